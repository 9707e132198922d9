"""The weights of SciPy's filters."""

from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import imported


def gaussian_weights(sigma: float, order: int, radius: int) -> Any:
    """To the last bit, since they are SciPy's own answer to an impulse."""
    impulse = np.zeros(2 * radius + 1)
    impulse[radius] = 1
    smooth = imported("scipy.ndimage").gaussian_filter1d
    return smooth(impulse, sigma, order=order, mode="constant", radius=radius)[::-1].copy()
