"""For each cell of a grid, the points in it and in the cells round it, in their own order."""

import math
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards_cells import WORTH_CELLS, cell_axes


def home_cells(points: Any, reach: float, periods: Any, rounding: float, queries: int) -> Any:
    """The grid's axes, and each point's cell along three."""
    count = points.shape[1]
    ends = np.array([points.min(1), points.max(1)]) if min(count, queries) >= WORTH_CELLS else None
    axes = cell_axes(ends, count, reach, periods, rounding)
    homes = np.zeros((3, count), np.int32)
    for home, row, (scale, cells, _) in zip(homes, points, axes):
        if cells > 1:
            home[:] = np.floor(row * scale).astype(np.int64) % cells
    return axes, homes


def cell_lists(points: Any, reach: float, periods: Any, rounding: float, queries: int) -> Any:
    """Starts, members, the longest list's length, and the axes. A last list has all the points."""
    axes, homes = home_cells(points, reach, periods, rounding, queries)
    count, total = points.shape[1], math.prod(cells for _, cells, _ in axes)
    keys = np.zeros((count, 1), np.int64)
    for home, (_, cells, _) in zip(homes, axes):
        if cells > 1:
            around = (home[:, None] + np.arange(-1, 2)) % cells
            keys = (keys[:, :, None] * cells + around[:, None, :]).reshape(count, -1)
    lengths = np.bincount(keys.ravel(), minlength=total)
    listed = np.sort((keys << 32 | np.arange(count)[:, None]).ravel()).astype(np.int32)
    starts = np.cumsum(np.concatenate([[0], lengths, [count]]), dtype=np.int32)
    members = np.concatenate([listed, np.arange(count, dtype=np.int32)])
    return starts, members, int(lengths.max()), *axes
