"""A recipe's seeded problems as seams, each with the binding that a search would give it."""

import functools
import importlib
import random

import numpy as np

from recipes.bench import RECIPES, Bench
from warp_eval.patch.adapter import Adapter
from warp_eval.target import import_file

BENCHES = [Bench(file.parent.name) for file in sorted(RECIPES.glob("*/recipe.json"))]


@functools.cache
def problem(bench, seed):
    return import_file(bench.folder / "problems.py").problem(seed)


class BoundProblem:
    """The seam takes each role by its name, and returns some of the parts in a dict."""

    def __init__(self, bench, route, seed, container="array"):
        self.bench, self.route, self.file = bench, route, bench.folder / route["file"]
        self.container = "tensor" if route["requires"] == "torch" else container
        self.seed, (self.inputs, self.options) = seed, problem(bench, seed)
        self.parts = self._parts(random.Random(seed))
        self.options = {**self.options, "parts": self.parts}
        leaf = {"form": "plain", "container": "array", "dtype": "float64"}
        members = [{**leaf, "parts": [part]} for part in self.parts]
        result = {"form": "dict", "keys": self.parts, "members": members}
        options = {**self.options, "layout": {"parts": self.parts, "result": result}}
        roles = {name: self._role(name, value) for name, value in self.inputs.items()}
        binding = {"roles": roles, "settings": {}, "options": options}
        on_warp = route["name"] == "warp"
        self.adapter = Adapter(binding, bench.described["entry"], route["requires"], on_warp)

    def _parts(self, draw):
        found = self.bench.run(self.bench.described["routes"][0], self.inputs, self.options)
        if "parts" in self.options:
            return [part for part in self.options["parts"] if part in found]
        needed = [part for part in ("row", "column") if part in found]
        others = sorted(found.keys() - {*needed})
        return needed + draw.sample(others, draw.randint(not needed, len(others)))

    def _role(self, name, value):
        if not np.ndim(value):
            return {"access": [name], "container": "number", "rank": 0}
        kind = {"dtype": value.dtype.name, "rank": value.ndim}
        return {"access": [name], "container": self.container, **kind}

    def served(self, module, inputs):
        """The parts, or None if the route declines."""
        call = dict(inputs)
        if self.container != "array":
            library = importlib.import_module(
                {"tensor": "torch", "jax": "jax.numpy"}[self.container]
            )
            call |= {name: library.asarray(np.array(x)) for name, x in call.items() if np.ndim(x)}
        device = [self.route.get("device", "cpu")] * (self.route["name"] == "warp")
        found = module.serve(call, None, *device)
        return None if found is NotImplemented else found
