"""For each cell of a grid, the points in it and in the cells round it, in their own order."""

import math
from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.guards_cells import WORTH_CELLS, cell_axes
from warp_eval.lower.back.support.on_warp import f64, i64, launch, maximum, minimum, wrap

END_LANES = 1024


@wp.kernel
def lane_ends(points: wp.array2d[f64], ends: wp.array3d[f64]):
    axis, lane = wp.tid()
    low = f64(points[axis, lane])
    high = f64(points[axis, lane])
    for j in range(lane, points.shape[1], ends.shape[2]):
        low = minimum(low, points[axis, j])
        high = maximum(high, points[axis, j])
    ends[0, axis, lane] = low
    ends[1, axis, lane] = high


def ends_of(points: Any) -> Any:
    """The least and the greatest of each row, or NaN."""
    sizes = (points.shape[0], min(points.shape[1], END_LANES))
    ends = wp.empty((2, *sizes), dtype=f64)
    launch(lane_ends, sizes, points, ends)
    lows, highs = ends.numpy()
    return np.array([lows.min(1), highs.max(1)])


@wp.kernel
def cells_around(
    points: wp.array2d[f64],
    scales: wp.vec3d,
    cells: wp.vec3i,
    copies: int,
    keys: wp.array[int],
    members: wp.array[int],
):
    j, copy = wp.tid()
    key = wp.int32(0)
    rest = int(copy)
    for axis in range(points.shape[0]):
        if cells[axis] > 1:
            home = i64(wp.floor(points[axis, j] * scales[axis]))
            key = key * cells[axis] + int(wrap(home + i64(rest % 3 - 1), i64(cells[axis])))
            rest = rest // 3
    if copy == copies - 1:
        key = cells[0] * cells[1] * cells[2]
    keys[j * copies + copy] = key
    members[j * copies + copy] = j


@wp.kernel
def first_with_key(keys: wp.array[int], count: int, starts: wp.array[int]):
    key = wp.tid()
    low = wp.int32(0)
    high = int(count)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    starts[key] = low


def cell_lists(points: Any, reach: float, periods: Any, rounding: float, queries: int) -> Any:
    """Starts, members, a bound on a list's length, and the axes. A last list has all the points."""
    count = points.shape[1]
    ends = ends_of(points) if min(count, queries) >= WORTH_CELLS else None
    axes = cell_axes(ends, count, reach, periods, rounding)
    scales, cells, _ = zip(*[*axes, (0.0, 1, 0.0), (0.0, 1, 0.0)][:3])
    copies = 3 ** sum(each > 1 for each in cells) + 1
    # The sort is stable, and works in the second half of its arrays.
    keys, members = (wp.empty(2 * copies * count, dtype=int) for _ in range(2))
    grid = wp.vec3d(*scales), wp.vec3i(*cells)
    launch(cells_around, (count, copies), points, *grid, copies, keys, members)
    wp.utils.radix_sort_pairs(keys, members, copies * count)
    starts = wp.empty(math.prod(cells) + 2, dtype=int)
    launch(first_with_key, starts.shape, keys, copies * count, starts)
    return starts, members, count, *axes
