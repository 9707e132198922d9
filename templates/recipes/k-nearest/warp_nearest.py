"""The nearest points with NVIDIA Warp.

Each thread searches a cube around its query, and widens it until the last neighbour lies inside.
The tree is single precision and only selects; distances are compared in the caller's precision.
"""

from typing import Any, Optional

import numpy as np
import warp as wp
from arrays import bounds, dtype_name, in_three_dimensions
from nearest_rules import TIE, flattened, nearest_for, usual_reach
from warp_arrays import REALS, room_for, to_device
from warp_tree import MAX_REACH, in_tree_units, tree_of

# Fused multiply-adds would round the distances differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})

MAX_NEIGHBOURS = 256
"""A row is kept in order by insertion, which is quadratic in its length."""


@wp.func
def _insert(
    indexes: wp.array[wp.int32], squares: wp.array[Any], found: int, column: int, square: Any
) -> int:
    at = wp.int32(found)
    while at > 0:
        if squares[at - 1] <= square:
            break
        if at < indexes.shape[0]:
            indexes[at] = indexes[at - 1]
            squares[at] = squares[at - 1]
        at -= 1
    if at < indexes.shape[0]:
        indexes[at] = column
        squares[at] = square
    return int(wp.min(found + 1, indexes.shape[0]))


@wp.kernel
def _search(
    tree: wp.uint64,
    centre: wp.vec3d,
    unit: wp.float64,
    first_reach: float,
    others: bool,
    queries: wp.array[Any],
    points: wp.array[Any],
    indexes: wp.array2d[wp.int32],
    squares: wp.array2d[Any],
) -> None:
    row = wp.tid()
    query, wanted = queries[row], indexes.shape[1]
    low, high = in_tree_units(query, centre, unit, -1.0), in_tree_units(query, centre, unit, 1.0)
    reach = first_reach + wp.max(wp.max(wp.abs(low)) - 1.0, 0.0)
    while reach >= 0.0:
        half = wp.vec3(reach * 1.00001)
        boxes = wp.bvh_query_aabb(tree, low - half, high + half)
        found = wp.int32(0)
        column = wp.int32(0)
        while wp.bvh_query_next(boxes, column):
            if not others or column != row:
                square = wp.length_sq(points[column] - query)
                found = _insert(indexes[row], squares[row], found, column, square)
        if found < wanted:
            reach *= 2.0
        else:
            furthest = wp.float32(wp.sqrt(wp.float64(squares[row, wanted - 1])) / unit)
            reach = wp.where(furthest <= reach, -1.0, furthest)


@wp.kernel
def _describe(
    points: wp.array[Any],
    indexes: wp.array2d[wp.int32],
    squares: wp.array2d[Any],
    rows: wp.array2d[wp.int64],
    distances: wp.array2d[Any],
    chosen: wp.array3d[Any],
) -> None:
    """Fills those of the last three arrays that are not empty."""
    row, rank = wp.tid()
    if rows.shape[0] > 0:
        rows[row, rank] = wp.int64(row)
    if distances.shape[0] > 0:
        distances[row, rank] = wp.sqrt(squares[row, rank])
    for axis in range(chosen.shape[2]):
        chosen[row, rank, axis] = points[indexes[row, rank]][axis]


@wp.func
def _exact_square(point: Any, query: Any) -> wp.float64:
    gap = wp.vec3d(point) - wp.vec3d(query)
    return wp.dot(gap, gap)


@wp.kernel
def _find_ties(
    queries: wp.array[Any],
    points: wp.array[Any],
    indexes: wp.array2d[wp.int32],
    share: wp.float64,
    tied: wp.array[wp.int32],
) -> None:
    row, rank = wp.tid()
    square = _exact_square(points[indexes[row, rank]], queries[row])
    following = _exact_square(points[indexes[row, rank + 1]], queries[row])
    if wp.abs(following - square) <= share * following:
        tied[0] = 1


for _real, _vector, _ in REALS.values():
    wp.overload(_find_ties, {"queries": wp.array[_vector], "points": wp.array[_vector]})
    _shared = {"points": wp.array[_vector], "squares": wp.array2d[_real]}
    wp.overload(_search, {**_shared, "queries": wp.array[_vector]})
    wp.overload(_describe, {**_shared, "distances": wp.array2d[_real], "chosen": wp.array3d[_real]})


def nearest(device: Any, **call: Any) -> Optional[dict[str, Any]]:
    """Each query's neighbours, nearest first, or None for a call outside the envelope."""
    search = nearest_for(**call)
    if search is None or search.count > MAX_NEIGHBOURS:
        return None
    precision, dimensions = dtype_name(search.points), search.points.shape[1]
    real, shape = REALS[precision][0], (len(search.queries), search.count)

    with tree_of(search.points, search.points, precision, device) as tree:
        away = np.abs(np.array(bounds(search.queries)) - np.array(tree.centre)[:dimensions]).max()
        if away > MAX_REACH * tree.unit:
            return None
        queries = tree.lows
        if search.queries is not search.points:
            queries = to_device(in_three_dimensions(search.queries), REALS[precision][1], device)
        index, square = (wp.empty(shape, dtype=each, device=device) for each in (wp.int32, real))
        first_reach = max(usual_reach(search) / tree.unit, 1e-7)
        inputs = [*tree.arguments(), first_reach, search.others, queries, tree.lows, index, square]
        wp.launch(_search, dim=len(queries), inputs=inputs, device=device)
        if search.leaves_ties:
            tied = wp.zeros(1, dtype=wp.int32, device=device)
            inputs = [queries, tree.lows, index, wp.float64(TIE), tied]
            wp.launch(_find_ties, dim=(shape[0], shape[1] - 1), inputs=inputs, device=device)
            if tied.numpy()[0]:
                return None
            shape = (shape[0], search.wanted)
            index, square = (each[:, : search.wanted].contiguous() for each in (index, square))
        found = {"index": index, "column": index, "square": square}
        if {"row", "distance", "point"} & {*search.parts}:
            kinds = {
                "row": (shape, wp.int64),
                "distance": (shape, real),
                "point": ((*shape, dimensions), real),
            }
            room = room_for(search.parts, kinds, device)
            inputs = [tree.lows, index, square, *room.values()]
            wp.launch(_describe, dim=shape, inputs=inputs, device=device)
            found |= room
    return flattened(search, found)
