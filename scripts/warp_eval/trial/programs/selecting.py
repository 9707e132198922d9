"""A mask that picks values, whose number the host must learn."""

from typing import Any

import numpy as np

LARGE = 200_000


def run(speeds: Any, limit: float) -> Any:
    fast = (speeds**2).sum(axis=1) > limit
    return np.nonzero(fast)[0], speeds[fast] / 2


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"speeds": random.normal(size=(n, 3)), "limit": 2.5}
