"""Neighbours within a radius with NVIDIA Warp.

The hash grid is single precision, so it only selects candidates, in coordinates that are centred
and measured in radii. The distance test is made in the caller's precision.
"""

import itertools
from typing import Any, Optional

import numpy as np
import warp as wp
from arrays import Array, in_three_dimensions
from neighbour_rules import Search, search_for
from warp_arrays import REALS, room_for, to_device
from warp_cells import MAX_SPREAD, grid_of
from warp_pairs import APART, KEEP, Pairs, add_pair, collect_pairs, end_row, is_kept

# Fused multiply-adds would round the distance differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})


FIXED, SUM, QUERY, POINT, LARGER = range(5)
MEASURES = {"shift", "vector", "square", "distance"}
REACH = {"sum": SUM, "query": QUERY, "point": POINT, "larger": LARGER}


@wp.struct
class Lattice:
    """A periodic cell. `steps` are its images, and `offsets` the same in radii."""

    cell: wp.mat33d
    inverse: wp.mat33d
    half_extent: wp.vec3
    steps: wp.array[wp.vec3i]
    offsets: wp.array[wp.vec3]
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
    points: wp.array[Any],
    middle: wp.vec3d,
    unit: wp.float64,
    lattice: Lattice,
    periodic: bool,
    placed: wp.array[wp.vec3],
    wraps: wp.array[wp.vec3i],
) -> None:
    row = wp.tid()
    point = wp.vec3d(points[row])
    if periodic:
        fraction = point * lattice.inverse
        whole = wp.vec3d(wp.floor(fraction[0]), wp.floor(fraction[1]), wp.floor(fraction[2]))
        point = point - whole * lattice.cell
        wraps[row] = wp.vec3i(whole)
    placed[row] = wp.vec3((point - middle) / unit)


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
    width: float,
    lattice: Lattice,
    rules: Rules,
    placed: wp.array[wp.vec3],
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
    for image in range(wp.where(rules.periodic, lattice.steps.shape[0], 1)):
        centre = placed[row]
        if rules.periodic:
            centre = centre - lattice.offsets[image]
        if not rules.periodic or wp.max(wp.abs(centre) - lattice.half_extent) <= width:
            for column in wp.hash_grid_query(grid, centre, width):
                side = column - row
                gap = points[column] - queries[row]
                if rules.periodic:
                    shift = (
                        lattice.steps[image]
                        + lattice.query_wraps[row]
                        - lattice.point_wraps[column]
                    )
                    side = _side(row, column, shift)
                    gap += _translation(shift, cell)
                square = wp.dot(gap, gap)
                length = wp.where(rules.squared, square, wp.sqrt(square))
                limit = _limit(rules, radii, row, column)
                near = length < limit or (rules.closed and length == limit)
                apart = rules.keep != APART or square > type(square)(0)
                if near and apart and is_kept(rules.keep, side):
                    found = add_pair(pairs, row, column, image, found)
    end_row(pairs, row, found)


@wp.kernel
def _measure(
    lattice: Lattice,
    periodic: bool,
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
    gap = points[column] - queries[row]
    if periodic:
        shift = lattice.steps[images[at]] + lattice.query_wraps[row] - lattice.point_wraps[column]
        gap += _translation(shift, cell)
        for axis in range(shifts.shape[1]):
            shifts[at, axis] = direction * shift[axis]
    for axis in range(vectors.shape[1]):
        vectors[at, axis] = vectors.dtype(direction) * gap[axis]
    if squares.shape[0] > 0:
        squares[at] = wp.length_sq(gap)
    if distances.shape[0] > 0:
        distances[at] = wp.length(gap)


for _real, _vector, _matrix in REALS.values():
    wp.overload(_place, {"points": wp.array[_vector]})
    _sets = {"queries": wp.array[_vector], "points": wp.array[_vector], "cell": _matrix}
    _lengths = {"squares": wp.array[_real], "distances": wp.array[_real]}
    wp.overload(_search, {**_sets, "radii": wp.array[_real]})
    wp.overload(_measure, {**_sets, **_lengths, "vectors": wp.array2d[_real]})


def _padded(values: Array) -> Array:
    """A vector or a matrix in three dimensions."""
    return np.pad(values, (0, 3 - len(values)))


def _wrapped_bounds(search: Search, low: Array, high: Array) -> tuple[Array, Array]:
    cell, corners = _padded(search.cell), np.array(list(itertools.product(*zip(low, high))))
    across = corners - corners @ _padded(search.inverse) @ cell
    below, above = cell.clip(None, 0).sum(axis=0), cell.clip(0, None).sum(axis=0)
    return across.min(axis=0) + below, across.max(axis=0) + above


def _add_images(lattice: Lattice, search: Search, spread: Array, device: Any) -> None:
    cell, counts = _padded(search.cell), _padded(search.images)
    steps = np.array(list(itertools.product(*(range(-each, each + 1) for each in counts))))
    lattice.cell, lattice.inverse = wp.mat33d(cell), wp.mat33d(_padded(search.inverse))
    lattice.half_extent = wp.vec3(spread / 2)
    lattice.steps = to_device(steps, wp.vec3i, device)
    lattice.offsets = to_device(steps @ cell / search.reach, wp.vec3, device)


def _rules(search: Search) -> Rules:
    options = search.options
    rules = Rules()
    rules.keep, rules.reach = KEEP[options["keep"]], REACH.get(options["reach"], FIXED)
    rules.closed, rules.squared = options["closed"], options["squared"]
    rules.one_set, rules.periodic = search.queries is search.points, search.periodic
    return rules


def _placed(
    exact: Any, middle: Any, unit: Any, lattice: Lattice, periodic: bool, wraps: Any, device: Any
) -> Any:
    placed = wp.empty(len(exact), dtype=wp.vec3, device=device)
    wp.launch(
        _place, len(exact), [exact, middle, unit, lattice, periodic, placed, wraps], device=device
    )
    return placed


def neighbours(device: Any, **call: Any) -> Optional[dict[str, Any]]:
    """The pairs in order of their indexes, or None for a call outside the envelope."""
    search = search_for(**call)
    if search is None:
        return None
    (real, vector, matrix), parts = REALS[call["precision"]], call["parts"]
    reach, periodic = search.reach, search.periodic
    low, high = _padded(search.low), _padded(search.high)
    if periodic:
        low, high = _wrapped_bounds(search, low, high)
    spread = (high - low) / reach
    if not spread.max() <= MAX_SPREAD:
        return None
    middle, unit = wp.vec3d((low + high) / 2), wp.float64(reach)
    lattice, rules = Lattice(), _rules(search)
    width = 1 + 16 * float(np.finfo(np.float32).eps) * (float(spread.max()) + 2)
    if periodic:
        _add_images(lattice, search, spread, device)
    points = to_device(in_three_dimensions(search.points), vector, device)
    lattice.point_wraps = wp.empty(len(points), dtype=wp.vec3i, device=device)
    placed = _placed(points, middle, unit, lattice, periodic, lattice.point_wraps, device)
    queries, centres, lattice.query_wraps = points, placed, lattice.point_wraps
    if search.queries is not search.points:
        queries = to_device(in_three_dimensions(search.queries), vector, device)
        lattice.query_wraps = wp.empty(len(queries), dtype=wp.vec3i, device=device)
        centres = _placed(queries, middle, unit, lattice, periodic, lattice.query_wraps, device)
    cell = matrix(_padded(search.cell)) if periodic else matrix()
    radii = to_device([search.limit] if search.radii is None else search.radii, real, device)
    sets, measured = [queries, points, cell], bool(MEASURES & {*parts})
    with grid_of(placed, spread, width) as grid:

        def find(pairs: Any) -> None:
            inputs = [wp.uint64(grid.id), width, lattice, rules, centres, *sets, radii, pairs]
            wp.launch(_search, len(queries), inputs, device=device)

        found = collect_pairs(find, len(queries), len(points), parts, measured and periodic, device)
    if measured and found is not None:
        total = len(found["row"])
        wide = (total, len(search.low))
        kinds = {
            "shift": (wide, wp.int32),
            "vector": (wide, real),
            "square": (wide[:1], real),
            "distance": (wide[:1], real),
        }
        room = room_for(parts, kinds, device)
        images = found.pop("tag") if periodic else wp.empty(0, dtype=wp.int32, device=device)
        if total:
            direction, rows, columns = call["direction"], found["row"], found["column"]
            inputs = [lattice, periodic, *sets, direction, rows, columns, images, *room.values()]
            wp.launch(_measure, dim=total, inputs=inputs, device=device)
        found |= {part: room[part] for part in room if part in parts}
    return found
