"""Complex numbers, and a helper that returns from inside its loop."""

from typing import Any

import numpy as np

LARGE = 200


def turns_inside(c: complex) -> int:
    z = 0j
    for turn in range(16):
        if abs(z) > 2:
            return turn
        z = z * z + c
    return 16


def run(xs: Any, ys: Any) -> Any:
    image = np.zeros((len(ys), len(xs)), dtype=np.uint8)
    for row in range(len(ys)):
        for column in range(len(xs)):
            image[row, column] = turns_inside(complex(xs[column], ys[row]))
    return image


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"xs": random.uniform(-2, 1, n + 3), "ys": random.uniform(-1, 1, n)}
