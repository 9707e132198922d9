"""A short sort in each thread."""

from typing import Any

import numpy as np

LARGE = 100


def run(image: Any) -> Any:
    smooth = image.copy()
    for y in range(1, image.shape[0] - 1):
        for x in range(1, image.shape[1] - 1):
            smooth[y, x] = np.median(image[y - 1 : y + 2, x - 1 : x + 2])
    return smooth


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"image": random.random((n, n + 2))}
