"""64-bit integers, in loops whose length differs from thread to thread."""

from typing import Any

import numpy as np

LARGE = 3000


def run(starts: Any) -> Any:
    lengths = np.zeros(len(starts), dtype=np.int64)
    for i in range(len(starts)):
        value, length = starts[i], 0
        while value != 1:
            value = value // 2 if value % 2 == 0 else 3 * value + 1
            length += 1
        lengths[i] = length
    return lengths


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"starts": random.integers(1 << 33, 1 << 34, n)}
