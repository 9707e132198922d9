"""A triangular loop whose threads add to the same elements."""

from typing import Any

import numpy as np

LARGE = 250


def run(positions: Any, reach: float) -> Any:
    forces, energy = np.zeros_like(positions), 0.0
    for i in range(len(positions)):
        for j in range(i):
            gap = positions[i] - positions[j]
            square = np.dot(gap, gap)
            if square < reach:
                energy += square / 2
                forces[i] -= gap
                forces[j] += gap
    return forces, energy


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"positions": random.random((n, 3)), "reach": 0.3}
