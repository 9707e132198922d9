"""Overlapping boxes from a cell list where their sizes are alike, and else from a sweep."""

from collections.abc import Iterator
from typing import Any, Optional

from arrays import bounds, library_of
from box_rules import Overlaps, overlaps_among, overlaps_for
from cells import pairs_in_adjoining_cells
from pair_blocks import pairs_in_runs

ALIKE = 3
"""The longest side, in mean sides, up to which cells of that width hold few boxes."""


def _starting_within(spans: Any, starts: Any, side: str) -> Iterator[tuple[Any, Any]]:
    """Each span with each start that lies in it. With the side "right", not at its beginning."""
    order, library = starts.argsort(), library_of(starts)
    first = library.searchsorted(starts[order], spans[0] + 0, side=side)
    last = library.searchsorted(starts[order], spans[1] + 0, side="right")
    return ((span, order[place]) for span, place in pairs_in_runs(first, last - first))


def _candidates(search: Overlaps) -> Iterator[tuple[Any, Any]]:
    (lows, highs), (box_lows, box_highs) = search.queries, search.boxes
    sides = library_of(lows).concatenate([highs - lows, box_highs - box_lows])
    longest = float(sides.max())
    if 0 < longest <= ALIKE * float(sides.mean()):
        yield from pairs_in_adjoining_cells(lows, box_lows, longest * (1 + 1e-6))
        return
    low, high = bounds(box_lows)
    axis = int((high - low).argmax())
    yield from _starting_within((lows[:, axis], highs[:, axis]), box_lows[:, axis], "left")
    spans = (box_lows[:, axis], box_highs[:, axis])
    yield from ((row, column) for column, row in _starting_within(spans, lows[:, axis], "right"))


def overlapping(**call: Any) -> Optional[dict[str, Any]]:
    search = overlaps_for(**call)
    return None if search is None else overlaps_among(_candidates(search), search)
