"""The device's own exponentials, logarithms and angles, in single precision."""

from typing import Any

import numpy as np

LARGE = 200_000


def run(x: Any, y: Any) -> Any:
    radius = np.hypot(x, y)
    ripple = np.exp(-radius) * np.cos(3 * np.arctan2(y, x))
    return np.where(x > 0, ripple, np.tanh(y) * np.log1p(radius))


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    x, y = random.normal(size=(2, n)).astype(np.float32)
    return {"x": x, "y": y}
