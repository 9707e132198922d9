"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Inputs, Options
from warp_eval.binding.shapes import held_as, lumpy_torus, soup

MEASURES = ["plain", "negative inside", "squared", "positive inside"]


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    measure = MEASURES[seed % 4]
    sided = measure.endswith("inside")
    vertices, faces = (lumpy_torus if sided else soup)(random)
    scale = 10 ** random.uniform(-3, 3)
    offset = random.choice([0, 1e5]) * scale
    inputs = held_as(random, vertices * scale + offset, faces)
    inputs["queries"] = random.normal(size=(150, 3)) * scale + offset
    parts = ["distance", "face", "point", *["inside"] * sided]
    return inputs, {"measure": measure, "sided": sided, "parts": parts}
