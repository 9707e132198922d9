"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Inputs, Options
from warp_eval.binding.shapes import held_as, lumpy_torus, soup


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    vertices, faces = (lumpy_torus if seed % 2 else soup)(random)
    scale = 10 ** random.uniform(-3, 3)
    offset = random.choice([0, 1e5]) * scale
    inputs = held_as(random, vertices * scale + offset, faces)
    origins = random.normal(size=(150, 3)) * 1.5
    directions = (random.normal(size=(150, 3)) - origins) * 10 ** random.uniform(-2, 2)
    inputs["origins"] = (origins[0] if seed % 5 == 3 else origins) * scale + offset
    inputs["directions"] = directions[0] if seed % 5 == 4 else directions
    return inputs, {
        "unit": str(random.choice(["directions", "length"])),
        "touching": bool(random.integers(2)),
        "no_distance": str(random.choice(["inf", "nan", "-1"])),
        "no_point": str(random.choice(["nan", "0"])),
        "parts": ["distance", "face", "point", "ray" if seed % 3 == 2 else "hit"],
    }
