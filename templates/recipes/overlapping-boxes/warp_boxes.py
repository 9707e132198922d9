"""Overlapping boxes with NVIDIA Warp.

The tree is single precision, so it only selects candidates, among boxes that are recentred and
slightly enlarged. The overlap is tested in the caller's precision.
"""

from typing import Any, Optional

import warp as wp
from arrays import in_three_dimensions
from box_rules import overlaps_for, with_survivors
from warp_arrays import REALS, to_device
from warp_pairs import KEEP, Pairs, add_pair, collect_pairs, end_row, is_kept
from warp_tree import in_tree_units, tree_of

# Fused multiply-adds would round the volumes differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})


TOUCH, CROSS, VOLUME, ABOVE, AT_LEAST = range(5)
TEST = {"touch": TOUCH, "cross": CROSS, "volume": VOLUME, "iou above": ABOVE}


@wp.func
def _volume(sides: Any, dimensions: int) -> Any:
    area = sides[0] * sides[1]
    return wp.where(dimensions == 2, area, area * sides[2])


@wp.func
def _shared(low: Any, high: Any, other_low: Any, other_high: Any, dimensions: int) -> Any:
    return _volume(wp.min(high, other_high) - wp.max(low, other_low), dimensions)


@wp.func
def _ratio(low: Any, high: Any, other_low: Any, other_high: Any, dimensions: int) -> Any:
    shared = _shared(low, high, other_low, other_high, dimensions)
    both = _volume(high - low, dimensions) + _volume(other_high - other_low, dimensions)
    return shared / (both - shared)


@wp.func
def _overlap(
    low: Any, high: Any, other_low: Any, other_high: Any, dimensions: int, test: int, threshold: Any
) -> bool:
    for axis in range(dimensions):
        if low[axis] > other_high[axis] or other_low[axis] > high[axis]:
            return False
        if test != TOUCH and (low[axis] == other_high[axis] or other_low[axis] == high[axis]):
            return False
    if test == TOUCH or test == CROSS:  # noqa: SIM109
        return True
    if test == VOLUME:
        return bool(_shared(low, high, other_low, other_high, dimensions) > threshold)
    ratio = _ratio(low, high, other_low, other_high, dimensions)
    return bool(ratio > threshold or (test == AT_LEAST and ratio == threshold))


@wp.kernel
def _search(
    tree: wp.uint64,
    centre: wp.vec3d,
    unit: wp.float64,
    keep: int,
    test: int,
    threshold: Any,
    dimensions: int,
    lows: wp.array[Any],
    highs: wp.array[Any],
    box_lows: wp.array[Any],
    box_highs: wp.array[Any],
    pairs: Pairs,
) -> None:
    row = wp.tid()
    low, high = lows[row], highs[row]
    boxes = wp.bvh_query_aabb(
        tree, in_tree_units(low, centre, unit, -1.0), in_tree_units(high, centre, unit, 1.0)
    )
    found = wp.int32(0)
    column = wp.int32(0)
    while wp.bvh_query_next(boxes, column):
        if is_kept(keep, column - row) and _overlap(
            low, high, box_lows[column], box_highs[column], dimensions, test, threshold
        ):
            found = add_pair(pairs, row, column, 0, found)
    end_row(pairs, row, found)


@wp.kernel
def _measure(
    dimensions: int,
    lows: wp.array[Any],
    highs: wp.array[Any],
    box_lows: wp.array[Any],
    box_highs: wp.array[Any],
    rows: wp.array[wp.int64],
    columns: wp.array[wp.int64],
    shared: wp.array[Any],
    ratios: wp.array[Any],
) -> None:
    at = wp.tid()
    row, column = wp.int32(rows[at]), wp.int32(columns[at])
    shared[at] = _shared(lows[row], highs[row], box_lows[column], box_highs[column], dimensions)
    ratios[at] = _ratio(lows[row], highs[row], box_lows[column], box_highs[column], dimensions)


for _real, _vector, _ in REALS.values():
    _sets = {"lows": wp.array[_vector], "highs": wp.array[_vector]}
    _boxes = {"box_lows": wp.array[_vector], "box_highs": wp.array[_vector]}
    _results = {"shared": wp.array[_real], "ratios": wp.array[_real]}
    wp.overload(_search, {**_sets, **_boxes, "threshold": _real})
    wp.overload(_measure, {**_sets, **_boxes, **_results})


def overlapping(device: Any, **call: Any) -> Optional[dict[str, Any]]:
    """The pairs in order of their indexes, or None for a call outside the envelope."""
    search = overlaps_for(**call)
    if search is None:
        return None
    (real, vector, _), dimensions = REALS[call["precision"]], search.boxes[0].shape[1]
    keep, test, threshold = (
        KEEP[call["keep"]],
        TEST.get(call["test"], AT_LEAST),
        real(search.threshold),
    )
    with tree_of(*search.boxes, call["precision"], device) as tree:
        box_lows, box_highs = tree.lows, tree.highs
        lows, highs = box_lows, box_highs
        if search.queries is not search.boxes:
            lows, highs = (
                to_device(in_three_dimensions(x), vector, device) for x in search.queries
            )
        sets = [dimensions, lows, highs, box_lows, box_highs]

        def find(pairs: Any) -> None:
            inputs = [*tree.arguments(), keep, test, threshold, *sets, pairs]
            wp.launch(_search, dim=len(lows), inputs=inputs, device=device)

        found = collect_pairs(find, len(lows), len(box_lows), call["parts"], False, device)
    if found is None:
        return None
    if {"iou", "volume"} & {*call["parts"]}:
        total = len(found["row"])
        found |= {part: wp.empty(total, dtype=real, device=device) for part in ("volume", "iou")}
        wp.launch(_measure, dim=total, inputs=[*sets, *found.values()], device=device)
    return with_survivors(search, found)
