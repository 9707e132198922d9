"""Neighbours within a radius with NVIDIA Warp.

The hash grid is single precision, so it only selects candidates, in coordinates that are wrapped
into the cell, centred and measured in radii. The distance test is made in the caller's precision.
"""

import itertools
from typing import Any, Optional

import numpy as np
import warp as wp
from arrays import in_three_dimensions
from neighbour_rules import Search, search_for
from warp_arrays import REALS, room_for, to_device
from warp_cells import MAX_SPREAD, grid_of
from warp_pairs import APART, KEEP, Pairs, add_pair, collect_pairs, end_row, is_kept

# Fused multiply-adds would round the distance differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})


FIXED, SUM, QUERY, POINT, LARGER = range(5)
REACH = {"sum": SUM, "query": QUERY, "point": POINT, "larger": LARGER}


@wp.struct
class Frame:
    """Where the grid lies. `steps` are the periodic images, and `offsets` the same in radii."""

    cell: wp.mat33d
    inverse: wp.mat33d
    centre: wp.vec3d
    unit: wp.float64
    reach: float
    half_extent: wp.vec3
    steps: wp.array[wp.vec3i]
    offsets: wp.array[wp.vec3]
    placed_queries: wp.array[wp.vec3]
    query_wraps: wp.array[wp.vec3i]
    point_wraps: wp.array[wp.vec3i]


@wp.struct
class Rules:
    keep: int
    reach: int
    closed: bool
    squared: bool
    one_set: bool
    periodic: bool


@wp.kernel
def _place(
    points: wp.array[Any], frame: Frame, placed: wp.array[wp.vec3], wraps: wp.array[wp.vec3i]
) -> None:
    row = wp.tid()
    point = wp.vec3d(points[row])
    fraction = point * frame.inverse
    whole = wp.vec3d(wp.floor(fraction[0]), wp.floor(fraction[1]), wp.floor(fraction[2]))
    placed[row] = wp.vec3((point - whole * frame.cell - frame.centre) / frame.unit)
    wraps[row] = wp.vec3i(whole)


@wp.func
def _side(row: int, column: int, shift: wp.vec3i) -> int:
    """A point's own image comes later than it if its first shift that is not zero is positive."""
    side = column - row
    for axis in range(3):
        if side == 0:
            side = shift[axis]
    return side


@wp.func
def _limit(rules: Rules, radii: wp.array[Any], row: int, column: int) -> Any:
    if rules.reach == FIXED:
        return radii[0]
    reach = radii[wp.where(rules.reach == POINT, column, row)]
    if rules.reach == SUM:
        reach += radii[column]
    if rules.reach == LARGER:
        reach = wp.max(reach, radii[column])
    return wp.where(rules.squared, reach * reach, reach)


@wp.func
def _translation(shift: wp.vec3i, cell: Any) -> Any:
    steps = type(cell[0])(shift)
    return steps[0] * cell[0] + steps[1] * cell[1] + steps[2] * cell[2]


@wp.kernel
def _search(
    grid: wp.uint64,
    frame: Frame,
    rules: Rules,
    queries: wp.array[Any],
    points: wp.array[Any],
    cell: Any,
    radii: wp.array[Any],
    pairs: Pairs,
) -> None:
    row = wp.tid()
    if rules.one_set:
        # Threads that follow the grid's order read the same cells.
        row = wp.hash_grid_point_id(grid, row)
    found = wp.int32(0)
    for image in range(frame.steps.shape[0]):
        centre = frame.placed_queries[row] - frame.offsets[image]
        if wp.max(wp.abs(centre) - frame.half_extent) <= frame.reach:
            for column in wp.hash_grid_query(grid, centre, frame.reach):
                shift = wp.vec3i()
                gap = points[column] - queries[row]
                if rules.periodic:
                    shift = frame.steps[image] + frame.query_wraps[row] - frame.point_wraps[column]
                    gap += _translation(shift, cell)
                square = wp.dot(gap, gap)
                length = wp.where(rules.squared, square, wp.sqrt(square))
                limit = _limit(rules, radii, row, column)
                near = length < limit or (rules.closed and length == limit)
                apart = rules.keep != APART or square > type(square)(0)
                if near and apart and is_kept(rules.keep, _side(row, column, shift)):
                    found = add_pair(pairs, row, column, image, found)
    end_row(pairs, row, found)


@wp.kernel
def _measure(
    frame: Frame,
    queries: wp.array[Any],
    points: wp.array[Any],
    cell: Any,
    direction: int,
    rows: wp.array[wp.int64],
    columns: wp.array[wp.int64],
    images: wp.array[wp.int32],
    shifts: wp.array2d[wp.int32],
    vectors: wp.array2d[Any],
    squares: wp.array[Any],
    distances: wp.array[Any],
) -> None:
    """Fills those of the last four arrays that are not empty."""
    at = wp.tid()
    row, column = wp.int32(rows[at]), wp.int32(columns[at])
    shift = frame.steps[images[at]] + frame.query_wraps[row] - frame.point_wraps[column]
    gap = points[column] - queries[row] + _translation(shift, cell)
    for axis in range(shifts.shape[1]):
        shifts[at, axis] = direction * shift[axis]
    for axis in range(vectors.shape[1]):
        vectors[at, axis] = vectors.dtype(direction) * gap[axis]
    if squares.shape[0] > 0:
        squares[at] = wp.length_sq(gap)
    if distances.shape[0] > 0:
        distances[at] = wp.length(gap)


for _real, _vector, _matrix in REALS.values():
    _sets = {"queries": wp.array[_vector], "points": wp.array[_vector], "cell": _matrix}
    _lengths = {"squares": wp.array[_real], "distances": wp.array[_real]}
    wp.overload(_place, {"points": wp.array[_vector]})
    wp.overload(_search, {**_sets, "radii": wp.array[_real]})
    wp.overload(_measure, {**_sets, **_lengths, "vectors": wp.array2d[_real]})


def _frame(search: Search, device: Any) -> tuple[Any, Any]:
    """The frame, and the extent of the wrapped points in radii."""
    flat = 3 - len(search.cell)
    cell, inverse = (np.pad(matrix, (0, flat)) for matrix in (search.cell, search.inverse))
    corners = np.pad(list(itertools.product(*zip(search.low, search.high))), [(0, 0), (0, flat)])
    across = corners - corners @ inverse @ cell
    low = across.min(axis=0) + cell.clip(None, 0).sum(axis=0)
    high = across.max(axis=0) + cell.clip(0, None).sum(axis=0)
    counts = np.pad(search.images, (0, flat))
    steps = np.array(list(itertools.product(*(range(-each, each + 1) for each in counts))))
    spread = (high - low) / search.reach
    frame = Frame()
    frame.cell, frame.inverse = wp.mat33d(cell), wp.mat33d(inverse)
    frame.centre, frame.unit = wp.vec3d((low + high) / 2), search.reach
    frame.reach = 1 + 16 * float(np.finfo(np.float32).eps) * (float(spread.max()) + 2)
    frame.half_extent = wp.vec3(spread / 2)
    frame.steps = to_device(steps, wp.vec3i, device)
    frame.offsets = to_device(steps @ cell / search.reach, wp.vec3, device)
    return frame, spread


def _rules(search: Search) -> Any:
    rules, options = Rules(), search.options
    rules.keep, rules.reach = KEEP[options["keep"]], REACH.get(options["reach"], FIXED)
    rules.closed, rules.squared = options["closed"], options["squared"]
    rules.one_set, rules.periodic = search.queries is search.points, bool(search.images.any())
    return rules


def neighbours(device: Any, **call: Any) -> Optional[dict[str, Any]]:
    """The pairs in order of their indexes, or None for a call outside the envelope."""
    search = search_for(**call)
    if search is None:
        return None
    (frame, spread), rules = _frame(search, device), _rules(search)
    if not spread.max() <= MAX_SPREAD:
        return None
    real, vector, matrix = REALS[call["precision"]]

    def upload(coordinates: Any) -> tuple[Any, Any, Any]:
        exact = to_device(in_three_dimensions(coordinates), vector, device)
        made = [wp.empty(len(exact), dtype=each, device=device) for each in (wp.vec3, wp.vec3i)]
        wp.launch(_place, dim=len(exact), inputs=[exact, frame, *made], device=device)
        return exact, made[0], made[1]

    points, placed, frame.point_wraps = uploaded = upload(search.points)
    queries, frame.placed_queries, frame.query_wraps = (
        uploaded if rules.one_set else upload(search.queries)
    )
    sets = [queries, points, matrix(np.pad(search.cell, (0, 3 - len(search.cell))))]
    radii = to_device([search.limit] if search.radii is None else search.radii, real, device)
    with grid_of(placed, spread, frame.reach) as grid:

        def find(pairs: Any) -> None:
            inputs = [wp.uint64(grid.id), frame, rules, *sets, radii, pairs]
            wp.launch(_search, dim=len(queries), inputs=inputs, device=device)

        found = collect_pairs(find, len(queries), len(points), call["parts"], device)
    if found is not None and "tag" in found:
        images = found.pop("tag")
        found |= _values(search, [frame, *sets], [found["row"], found["column"], images], device)
    return found


def _values(search: Search, geometry: list[Any], pairs: list[Any], device: Any) -> dict[str, Any]:
    options, total = search.options, len(pairs[0])
    real, wide = REALS[options["precision"]][0], (total, len(search.cell))
    kinds = {
        "shift": (wide, wp.int32),
        "vector": (wide, real),
        "square": (wide[:1], real),
        "distance": (wide[:1], real),
    }
    room = room_for(options["parts"], kinds, device)
    wanted = {part: room[part] for part in room if part in options["parts"]}
    if wanted and total:
        inputs = [*geometry, options["direction"], *pairs, *room.values()]
        wp.launch(_measure, dim=total, inputs=inputs, device=device)
    return wanted
