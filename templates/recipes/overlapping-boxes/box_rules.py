"""What counts as an overlap, and the envelope that every route shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
from arrays import bounds, cast_to, library_of, on_host
from pair_blocks import in_index_order, on_kept_side


@dataclass
class Overlaps:
    """One call. Each set of boxes is its low and its high corners."""

    queries: tuple[Any, Any]
    boxes: tuple[Any, Any]
    threshold: float
    scores: Any
    options: dict[str, Any]


def _corners(first: Any, second: Any, options: dict[str, Any]) -> tuple[Any, Any]:
    """From two arrays, or from one that holds both."""
    first = cast_to(first, options["precision"])
    if second is None:
        joined = first.reshape(len(first), -1)
        first, second = joined[:, : joined.shape[1] // 2], joined[:, joined.shape[1] // 2 :]
    second = cast_to(second, options["precision"])
    if first.shape != second.shape or options["format"] == "corners":
        return first, second
    if options["format"] == "corner and size":
        return first, first + second
    half = second / 2 if options["format"] == "centre and size" else second
    return first - half, first + half


def overlaps_for(
    boxes: Any,
    box_ends: Any = None,
    queries: Any = None,
    query_ends: Any = None,
    threshold: float = 0.0,
    scores: Any = None,
    **options: Any,
) -> Optional[Overlaps]:
    """None for a call outside the envelope."""
    own = _corners(boxes, box_ends, options)
    asked = own if queries is None else _corners(queries, query_ends, options)
    ratio, dimensions = options["test"].startswith("iou"), own[0].shape[1]
    for low, high in (own,) if asked is own else (own, asked):
        if dimensions not in (2, 3) or not low.shape == high.shape == (len(low), dimensions):
            return None
        if not ((high >= low).all() and np.abs([*bounds(low), *bounds(high)]).max() < 1e12):
            return None
        # Two boxes without volume have no ratio, and code differs in what it makes of that.
        if ratio and not (volumes(low, high) > 0).all():
            return None
    if ratio and not (threshold > 0 or (threshold == 0 and options["test"] == "iou above")):
        return None
    if scores is not None and (len(scores) != len(own[0]) or (scores != scores).any()):
        return None
    # Which of two boxes with one score comes first is the present code's to decide.
    if scores is not None and options.get("leaves_ties") and _has_ties(scores):
        return None
    return Overlaps(asked, own, threshold, scores, options)


def _has_ties(scores: Any) -> bool:
    return len(library_of(scores).unique(scores)) < len(scores)


def volumes(low: Any, high: Any) -> Any:
    sides = high - low
    area = sides[:, 0] * sides[:, 1]
    return area if sides.shape[1] == 2 else area * sides[:, 2]


def _exact_overlaps(search: Overlaps, row: Any, column: Any) -> dict[str, Any]:
    keep, test, library = search.options["keep"], search.options["test"], library_of(row)
    if keep != "all":
        kept = on_kept_side(keep, column - row)
        row, column = row[kept], column[kept]
    (lows, highs), (box_lows, box_highs) = search.queries, search.boxes
    for axis in range(lows.shape[1]):
        before = lows[row, axis] - box_highs[column, axis]
        after = box_lows[column, axis] - highs[row, axis]
        gap = library.maximum(before, after)
        meet = gap <= 0 if test == "touch" else gap < 0
        row, column = row[meet], column[meet]
    found = {"row": row, "column": column}
    if test in ("touch", "cross") and not {"iou", "volume"} & {*search.options["parts"]}:
        return found
    ours, theirs = (lows[row], highs[row]), (box_lows[column], box_highs[column])
    shared = volumes(library.maximum(ours[0], theirs[0]), library.minimum(ours[1], theirs[1]))
    with np.errstate(invalid="ignore"):
        found |= {"volume": shared, "iou": shared / (volumes(*ours) + volumes(*theirs) - shared)}
    if test in ("touch", "cross"):
        return found
    measure = shared if test == "volume" else found["iou"]
    enough = measure >= search.threshold if test == "iou at least" else measure > search.threshold
    return {name: part[enough] for name, part in found.items()}


def overlaps_among(candidates: Iterable[tuple[Any, Any]], search: Overlaps) -> dict[str, Any]:
    """`candidates` are blocks that hold at least the pairs that touch."""
    blocks = [_exact_overlaps(search, row, column) for row, column in candidates]
    return with_survivors(search, in_index_order(blocks, len(search.boxes[0])))


def with_survivors(search: Overlaps, found: dict[str, Any]) -> dict[str, Any]:
    """With scores: from the best box down, each that is still there removes those it overlaps."""
    if search.scores is None:
        return found
    scores, columns = on_host(search.scores), on_host(found["column"])
    starts = np.searchsorted(on_host(found["row"]), np.arange(len(scores) + 1)).tolist()
    removed, survivors = np.zeros(len(scores), bool), []
    for box in np.argsort(-scores, kind="stable").tolist():
        if not removed[box]:
            survivors.append(box)
            removed[columns[starts[box] : starts[box + 1]]] = True
    return {"survivor": np.array(survivors)}
