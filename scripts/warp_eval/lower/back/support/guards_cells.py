"""Lays out a grid in which points within reach of each other lie in neighbouring cells."""

import math
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import SIZE_LIMIT, require

# With fewer points or queries than this, testing all pairs is quicker than listing them.
WORTH_CELLS = 64
# Up to this many cells from the origin, a coordinate's place is right to a thousandth of a cell.
FARTHEST_CELL = 2.0**40
ONE_CELL = (0.0, 1, 1e300)


def largest(array: Any) -> float:
    return float(np.abs(array, dtype=np.float64).max(initial=0))


def widest(widths: Any, conditions: Any = ()) -> float:
    """How far apart two points can be that act on each other. A hundredth more covers rounding."""
    return 1.01 * float(np.max(widths)) if all(conditions) else math.inf


def cell_axes(ends: Any, count: int, reach: float, periods: Any, rounding: float) -> Any:
    """For each axis: the scale of a coordinate, the number of cells, and the limit on a query.

    Every axis wraps round, so an outlier costs nothing. `ends` are the least and the greatest
    coordinates. Without them, or with anything that is not finite, all points share one cell.
    """
    require(28 * count < SIZE_LIMIT)
    if ends is None or not (np.abs(ends).max() < 1e300 and 0 <= reach < 1e280):
        return [ONE_CELL] * len(periods)
    widths, limits, wanted = [], [], []
    for low, high, period in zip(*ends.tolist(), map(float, periods)):
        size, is_periodic = max(-low, high), period != math.inf
        # The source's own wrapping rounds at the size of the coordinates, not of the gap.
        slack = 64 * rounding * (size + abs(period)) if is_periodic else 0
        widths.append(max(reach + slack, 2 * size / FARTHEST_CELL, 1e-280))
        limits.append(2 * (size + abs(period)) if is_periodic else widths[-1] * FARTHEST_CELL)
        cells = period / widths[-1] / 1.01 if is_periodic else (high - low) / widths[-1] + 2
        wanted.append(min(cells, count) if cells >= 4 else 1)
    axes, room = [ONE_CELL] * len(periods), 2.0 * count
    for done, k in enumerate(np.argsort(wanted, kind="stable")):
        cells = int(min(wanted[k], room ** (1 / (len(periods) - done))))
        if cells >= 4:
            scale = 1 / widths[k] if periods[k] == math.inf else cells / float(periods[k])
            axes[k], room = (scale, cells, limits[k]), room / cells
    return axes
