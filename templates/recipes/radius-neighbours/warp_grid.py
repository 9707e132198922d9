"""Neighbours within a radius with NVIDIA Warp.

The hash grid is single precision, so it only selects candidates, in coordinates that are centred on
the points and measured in radii. The distance test is made in the caller's precision.
"""

import functools
import threading
from typing import Any, Optional

import numpy as np
import warp as wp
from numpy.typing import NDArray

# Fused multiply-adds would round the distance differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})

Array = NDArray[Any]

MAX_SPREAD = 1e6
"""The extent of the points, in radii, up to which float32 can tell the cells apart."""
MAX_PAIRS = 2**30 - 1
CELLS_PER_POINT = 8
ALL, OTHERS, LATER = 0, 1, 2
KEEP = {"all": ALL, "others": OTHERS, "later": LATER}


@wp.kernel
def _to_grid_units(
    points: wp.array[Any], centre: wp.vec3d, radius: wp.float64, scaled: wp.array[wp.vec3]
) -> None:
    row = wp.tid()
    scaled[row] = wp.vec3((wp.vec3d(points[row]) - centre) / radius)


@wp.kernel
def _search(
    grid: wp.uint64,
    reach: float,
    scaled_queries: wp.array[wp.vec3],
    queries: wp.array[Any],
    points: wp.array[Any],
    limit: Any,
    keep: int,
    starts: wp.array[wp.int32],
    counts: wp.array[wp.int32],
    keys: wp.array[wp.int64],
    columns: wp.array[wp.int32],
) -> None:
    """Counts each query's neighbours, and writes them too once `columns` has been sized."""
    row = wp.tid()
    found = wp.int32(0)
    for column in wp.hash_grid_query(grid, scaled_queries[row], reach):
        if keep == ALL or column > row or (keep == OTHERS and column < row):
            gap = queries[row] - points[column]
            if wp.dot(gap, gap) <= limit:
                if columns.shape[0] > 0:
                    at = starts[row] + found
                    keys[at] = wp.int64(row) * wp.int64(points.shape[0]) + wp.int64(column)
                    columns[at] = column
                found += 1
    counts[row] = found


TYPES = {"float32": (wp.vec3f, wp.float32), "float64": (wp.vec3d, wp.float64)}
for _vector, _scalar in TYPES.values():
    wp.overload(_to_grid_units, {"points": wp.array[_vector]})
    wp.overload(
        _search, {"queries": wp.array[_vector], "points": wp.array[_vector], "limit": _scalar}
    )

_grid_in_use = threading.Lock()


@functools.lru_cache(maxsize=1)
def _grid(shape: tuple[int, ...], device: str) -> Any:
    return wp.HashGrid(*shape, device=device)


def _grid_shape(spread: Array, count: int) -> tuple[int, ...]:
    """Powers of two, so that a grid outlives small moves. A grid that is too small wraps around."""
    shape = 2 ** np.ceil(np.log2(spread + 3)).astype(np.int64)
    while shape.prod(dtype=float) > max(64, CELLS_PER_POINT * count):
        shape[shape.argmax()] //= 2
    return tuple(shape.tolist())


def neighbours(
    queries: Array, points: Array, limit: Any, keep: str, device: Any
) -> Optional[tuple[Array, Array]]:
    """Sorted pairs (query, point) within the squared distance `limit`, or None if out of range."""
    one_set, flat = queries is points, [(0, 0), (0, 3 - points.shape[1])]
    points = np.pad(points, flat)
    queries = points if one_set else np.pad(queries, flat)
    low = np.minimum(queries.min(axis=0), points.min(axis=0)).astype(np.float64)
    high = np.maximum(queries.max(axis=0), points.max(axis=0)).astype(np.float64)
    radius = float(limit) ** 0.5
    spread = (high - low) / radius
    if not spread.max() <= MAX_SPREAD:
        return None
    vector, scalar = TYPES[points.dtype.name]
    reach = 1 + 4 * float(np.finfo(np.float32).eps) * (float(spread.max()) + 2)

    def upload(coordinates: Array) -> tuple[Any, Any]:
        exact = wp.array(coordinates, dtype=vector, device=device)
        scaled = wp.empty(len(coordinates), dtype=wp.vec3, device=device)
        inputs = [exact, wp.vec3d(*(low + high) / 2), wp.float64(radius), scaled]
        wp.launch(_to_grid_units, dim=len(coordinates), inputs=inputs, device=device)
        return exact, scaled

    exact_points, scaled_points = upload(points)
    exact_queries, scaled_queries = (exact_points, scaled_points) if one_set else upload(queries)
    starts, counts = (wp.empty(len(queries), dtype=wp.int32, device=device) for _ in range(2))

    def search(grid: Any, capacity: int) -> list[Any]:
        found = [wp.empty(capacity, dtype=dtype, device=device) for dtype in (wp.int64, wp.int32)]
        inputs = [
            wp.uint64(grid.id),
            reach,
            scaled_queries,
            exact_queries,
            exact_points,
            scalar(limit),
            KEEP[keep],
        ]
        wp.launch(
            _search, dim=len(queries), inputs=[*inputs, starts, counts, *found], device=device
        )
        return found

    with _grid_in_use:
        grid = _grid(_grid_shape(spread, len(points)), str(device))
        grid.build(scaled_points, reach)
        search(grid, 0)
        per_query = counts.numpy()
        total = int(per_query.sum(dtype=np.int64))
        if total > MAX_PAIRS:
            return None
        rows = np.repeat(np.arange(len(queries)), per_query)
        if not total:
            return rows, rows.copy()
        wp.utils.array_scan(counts, starts, inclusive=False)
        # The sort needs the second half of each array as working space.
        keys, columns = search(grid, 2 * total)
        wp.utils.radix_sort_pairs(keys, columns, total)
        return rows, columns[:total].numpy()
