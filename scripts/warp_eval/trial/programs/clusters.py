"""The place of the least value along an axis, and a sum over everything."""

from typing import Any

import numpy as np

LARGE = 20_000


def run(points: Any, centres: Any) -> Any:
    squares = ((points[:, None] - centres) ** 2).sum(axis=2)
    return squares.argmin(axis=1), squares.min(axis=1).sum()


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"points": random.normal(size=(n, 2)), "centres": random.normal(size=(9, 2))}
