"""A stencil that writes its argument, in a time loop with a test for convergence."""

from typing import Any

import numpy as np

LARGE = 300


def run(plate: Any, enough: float) -> Any:
    turns = 0
    for _ in range(20):
        old = plate.copy()
        plate[1:-1, 1:-1] = (old[2:, 1:-1] + old[:-2, 1:-1] + old[1:-1, 2:] + old[1:-1, :-2]) / 4
        turns += 1
        if np.abs(plate - old).max() < enough:
            break
    return turns


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"plate": random.random((n, n + 2)), "enough": 0.15}
