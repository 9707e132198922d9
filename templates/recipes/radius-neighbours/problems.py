"""Seeded inputs and options, for the tests and for `doctor --trial`."""

import numpy as np

from warp_eval.binding.recipe import Array, Inputs, Options


def problem(seed: int) -> tuple[Inputs, Options]:
    random = np.random.default_rng(seed)
    dimensions, dtype = 2 + seed % 2, str(random.choice(["float32", "float64"]))
    scale, periodic = 10 ** random.uniform(-4, 4), seed % 3 == 1

    def cloud() -> Array:
        spread = random.normal(size=(random.integers(60, 90 if periodic else 300), dimensions))
        return ((spread + random.uniform(-1, 1)) * scale).astype(dtype)

    inputs: Inputs = {"points": cloud(), "radius": scale * random.uniform(0.2, 0.6)}
    keep = str(random.choice(["all", "others", "later", "earlier", "apart"]))
    reach = str(random.choice(["radius", "diameter", "sum", "query", "point", "larger"]))
    if keep == "all" and reach not in ("sum", "larger"):
        inputs["queries"] = cloud()
    if reach not in ("radius", "diameter"):
        count = len(inputs["queries" if reach == "query" and "queries" in inputs else "points"])
        inputs["radius"] = (inputs["radius"] * random.uniform(0.2, 1, count)).astype(dtype)
    if periodic:
        skew = random.uniform(-0.3, 0.3, (dimensions, dimensions))
        inputs["cell"] = ((np.eye(dimensions) + skew) * scale * random.uniform(0.8, 4)).astype(
            dtype
        )
        inputs["periodic"] = np.arange(dimensions) != random.integers(2 * dimensions)
    return inputs, {
        "reach": reach,
        "keep": keep,
        "direction": int(random.choice([1, -1])),
        "images": "all" if periodic else "none",
        "order": "by index",
        "closed": bool(random.integers(2)),
        "squared": bool(random.integers(2)),
        "precision": dtype,
        "rounding": "exact",
    }
