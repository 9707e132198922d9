"""The lists of `on_host_cells` by a counting sort, in which each thread fills a slab of cells."""

from typing import Any

import numba
import numpy as np

from warp_eval.lower.back.support.on_host_cells import home_cells
from warp_eval.lower.back.support.on_numba import compiled, in_parallel, launch, parts_for


@compiled
def next_cell(home: int, step: int, cells: int) -> int:
    cell = home + step
    return cells - 1 if cell < 0 else 0 if cell == cells else cell


@compiled
def deal_points(part: int, parts: int, homes: Any, slots: Any, members: Any) -> None:
    """Moves on the slot of each cell round a point. Without members it only counts."""
    nx, ny, nz = slots.shape
    wx, wy, wz = min(nx - 1, 1), min(ny - 1, 1), min(nz - 1, 1)
    first, end = nx * part // parts, nx * (part + 1) // parts
    for j in range(homes.shape[1]):
        for dx in range(-wx, wx + 1):
            x = next_cell(homes[0, j], dx, nx)
            if first <= x < end:
                for dy in range(-wy, wy + 1):
                    y = next_cell(homes[1, j], dy, ny)
                    for dz in range(-wz, wz + 1):
                        z = next_cell(homes[2, j], dz, nz)
                        if len(members):
                            members[slots[x, y, z]] = j
                        slots[x, y, z] += 1


@in_parallel
def deal_points_threaded(parts: int, homes: Any, slots: Any, members: Any) -> None:
    for part in numba.prange(parts):
        deal_points(np.int64(part), parts, homes, slots, members)


def cell_lists_in_numba(
    points: Any, reach: float, periods: Any, rounding: float, queries: int
) -> Any:
    axes, homes = home_cells(points, reach, periods, rounding, queries)
    count, shape = points.shape[1], [*(cells for _, cells, _ in axes), 1, 1][:3]
    lengths, parts = np.zeros(shape, np.int32), parts_for(27 * count)
    launch(deal_points, deal_points_threaded, parts, homes, lengths, np.empty(0, np.int32))
    starts = np.cumsum(np.concatenate([[0], lengths.ravel(), [count]]), dtype=np.int32)
    members = np.empty(starts[-1], np.int32)
    members[starts[-2] :] = np.arange(count)
    slots = starts[:-2].reshape(shape).copy()
    launch(deal_points, deal_points_threaded, parts, homes, slots, members)
    return starts, members, int(lengths.max()), *axes
