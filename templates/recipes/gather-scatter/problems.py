"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Inputs, Options
from warp_eval.binding.shapes import edges_held_as

REDUCTIONS = [("sum", "0"), ("mean", "0"), ("max", "-inf"), ("mean", "nan"), ("min", "0")]


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    nodes, edges = int(random.integers(20, 200)), int(random.integers(40, 900))
    dtype, channels = random.choice(["float32", "float64"]), [(5,), (), (2, 3)][seed % 3]
    sources, targets = random.integers(nodes, size=(2, edges))
    inputs, way = edges_held_as(random, sources, targets)
    rows = str(random.choice(["as values", "as needed", "stated"]))
    if seed % 4 == 3:
        inputs, way, rows = {"targets": targets}, "apart", "stated"
    elif "edges" in inputs and random.integers(2):
        way += " reversed"
    inputs["values"] = random.normal(size=(edges if seed % 4 == 3 else nodes, *channels)).astype(
        dtype
    )
    if random.integers(3):
        inputs["weights"] = random.normal(size=(edges, *[1] * random.integers(2))).astype(dtype)
    if rows == "stated":
        inputs["nodes"] = nodes + 2
    reduce, empty = REDUCTIONS[seed % 5]
    return inputs, {
        "ends": way,
        "rows": rows,
        "reduce": reduce,
        "empty": empty,
        "parts": ["result"],
    }
