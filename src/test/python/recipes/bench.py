"""Runs a recipe's routes straight from its folder, and scores them with its reference."""

import functools
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from warp_eval.binding.recipe import FULL_BUDGET, load_recipe
from warp_eval.target import import_file
from warp_eval.trial.recipes import found_by, serves

RECIPES = Path(__file__).resolve().parents[4] / "templates" / "recipes"
sys.path.append(str(RECIPES / "shared"))


@functools.cache
def _load(file):
    return import_file(file)


class Bench:
    """Warp's kernels run on its CPU device, unless the route says `"device": "cuda:0"`."""

    def __init__(self, name):
        self.name, self.folder = name, RECIPES / name
        self.described = json.loads((self.folder / "recipe.json").read_text(encoding="utf-8"))
        self.recipe = load_recipe(self.folder)

    @property
    def routes(self):
        """As parameters for pytest."""
        params = []
        for route in self.described["routes"]:
            marks = [pytest.mark.heavy] if route["requires"] == "torch" else []
            params.append(pytest.param(route, id=f"{self.name}-{route['name']}", marks=marks))
            if route["name"] == "warp":
                on_cuda = {**route, "device": "cuda:0"}
                params.append(pytest.param(on_cuda, id=f"{self.name}-cuda", marks=pytest.mark.cuda))
        return params

    def route(self, name):
        return next(route for route in self.described["routes"] if route["name"] == name)

    def serves(self, route, options):
        return serves(route, options)

    def run(self, route, inputs, options, tensors=False, library=None):
        call = {}
        if route["name"] == "warp":
            call["device"] = route.get("device", "cpu")
            if call["device"] != "cpu" and not pytest.importorskip("warp").is_cuda_available():
                pytest.skip("no CUDA device")
        if tensors or route["requires"] == "torch":
            torch = pytest.importorskip("torch")
            call |= {role: torch.as_tensor(v) for role, v in inputs.items() if np.ndim(v)}
        elif library:
            call |= {role: library.asarray(v) for role, v in inputs.items() if np.ndim(v)}
        module = route.get("module") or _load(self.folder / route["file"])
        entry = getattr(module, self.described["entry"])
        return found_by(entry, self.recipe, inputs, options, **call)

    def score(self, inputs, options, found, tolerance=None):
        tolerance = tolerance or self.recipe.tolerance(inputs)
        return self.recipe.score(inputs, options, found, tolerance, FULL_BUDGET)

    def mutant(self, route, folder):
        """The route with its deliberate fault, which may lie in a file that it imports."""
        fault, copies = route["mutant"], folder / "mutant"
        shutil.copytree(RECIPES / "shared", copies)
        shutil.copytree(self.folder, copies, dirs_exist_ok=True)
        names = [file.stem for file in copies.glob("*.py")]
        own = copies / route["file"]
        files = [own] if fault["find"] in own.read_text() else copies.glob("*.py")
        faulty = [file for file in files if fault["find"] in file.read_text()]
        assert faulty, "the mutant's text is in no file"
        for file in faulty:
            file.write_text(file.read_text().replace(fault["find"], fault["replace"]))
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(copies)
            sound = {name: sys.modules.pop(name) for name in names if name in sys.modules}
            try:
                return {**route, "module": import_file(own.rename(copies / f"broken_{own.name}"))}
            finally:
                for name in names:
                    sys.modules.pop(name, None)
                sys.modules.update(sound)
