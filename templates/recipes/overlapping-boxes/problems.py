"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Array, Inputs, Options

TESTS = ("cross", "iou above", "touch", "iou at least", "volume")


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    dimensions, dtype = 2 + seed % 2, str(random.choice(["float32", "float64"]))
    scale, test = 10 ** random.uniform(-2, 2), TESTS[seed % 5]
    layout = str(random.choice(["corners", "corner and size", "centre and size"]))

    def boxes() -> tuple[Array, Array]:
        low = random.normal(size=(random.integers(100, 300), dimensions))
        sides = random.uniform(0.5, 1, low.shape) * random.lognormal(0, seed % 3 / 2, (len(low), 1))
        second = low + sides if layout == "corners" else sides
        return (low * scale).astype(dtype), (second * scale).astype(dtype)

    inputs: Inputs = (
        dict(zip(("boxes", "box_ends"), boxes())) if seed % 4 else {"boxes": np.hstack(boxes())}
    )
    keep = str(random.choice(["all", "others", "later", "earlier"]))
    if test.startswith("iou"):
        inputs["threshold"] = random.uniform(0.05, 0.3)
    if seed % 7 == 1:
        keep, inputs["scores"] = "others", random.uniform(size=len(inputs["boxes"])).astype(dtype)
    elif keep == "all":
        inputs["queries"] = np.hstack(boxes())
    options = {"format": layout, "keep": keep, "test": test, "precision": dtype}
    return inputs, {**options, "order": "by index"}
