"""A list that threads append to, which must keep its order."""

from typing import Any

import numpy as np

LARGE = 600


def run(times: Any, window: float) -> Any:
    close = []
    for i in range(len(times)):
        for j in range(i + 1, len(times)):
            if abs(times[i] - times[j]) < window:
                close.append((i, j))
    return close


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"times": random.random(n), "window": 0.1}
