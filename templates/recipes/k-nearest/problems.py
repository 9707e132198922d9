"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Array, Inputs, Options


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    dimensions, dtype = 2 + seed % 2, random.choice(["float64", "float32"])
    scale = 10 ** random.uniform(-4, 4)

    def cloud() -> Array:
        spread = random.normal(size=(random.integers(40, 400), dimensions)) ** (
            1 + seed % 4 // 3 * 2
        )
        return ((spread + random.uniform(-1, 1)) * scale).astype(dtype)

    inputs: Inputs = {"points": cloud(), "k": int(random.integers(2, 12))}
    if seed % 3:
        inputs["queries"] = cloud()
    options = {"extra": int(random.integers(2)), "others": seed % 6 == 0, "order": "by distance"}
    return inputs, {**options, "shape": str(random.choice(["rows", "pairs"])), "keeps_axis": False}
