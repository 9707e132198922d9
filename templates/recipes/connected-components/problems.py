"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Inputs, Options
from warp_eval.binding.shapes import edges_held_as


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    inputs, options = (grid if seed % 2 else graph)(random)
    if seed % 4 == 2:
        numbers = {"numbering": "consecutive", "first": 0, "background": -1}
        lists = {
            "listed": ["all", "with an edge", "not alone"][seed % 3],
            "parts": ["column", "row"],
        }
        return inputs, {**options, **numbers, **lists, "order": "by first member"}
    first = int(random.integers(2))
    return inputs, {
        **options,
        "numbering": ["consecutive", "least member", "greatest member"][seed % 3],
        "first": first,
        "background": first - 1,
        "order": "by first member",
        "parts": ["count", "labels"],
    }


def graph(random: np.random.Generator) -> tuple[Inputs, Options]:
    nodes = int(random.integers(30, 400))
    ends = random.integers(nodes, size=(2, int(nodes * random.uniform(0.3, 1.2))))
    inputs, way = edges_held_as(random, *ends)
    counts: list[Inputs] = [{}, {"nodes": nodes}, {"per_node": np.zeros((nodes, 3))}]
    return inputs | counts[random.integers(3)], {"ends": way}


def grid(random: np.random.Generator) -> tuple[Inputs, Options]:
    axes = int(random.integers(2, 4))
    shape = (*random.integers(1, 3, random.integers(3)), *random.integers(4, 50 // axes, axes))
    rule = str(random.choice(["nonzero", "positive", "one", "equal values", "above level"]))
    cells = random.choice([-1, 1, 2], shape) * (
        random.uniform(size=shape) < random.uniform(0.3, 0.9)
    )
    inputs: Inputs = {"grid": cells != 0 if rule == "nonzero" else cells}
    if rule == "above level":
        inputs = {"grid": cells.astype(np.float32), "level": 0.5}
    steps = int(random.integers(1, axes + 1))
    return inputs, {"axes": axes, "steps": steps, "foreground": rule, "single": []}
