"""The nearest points from a cell list, whose cells grow for the queries that found too few."""

from typing import Any, Optional

import numpy as np
from arrays import Array
from cells import pairs_in_adjoining_cells
from nearest_blocks import nearest_in_blocks
from nearest_rules import Nearest, nearest_for, nearest_parts, usual_reach

GROWTH = (1.3, 2.6, 5.2, 10.4)
MAX_HELD_PAIRS = 2**24


def _within(search: Nearest, pending: Array, reach: float) -> Optional[tuple[Array, Array]]:
    """The pairs in reach, by query and then nearest first. None if they are too many to hold."""
    queries, blocks, held = search.queries[pending], [], 0
    for row, column in pairs_in_adjoining_cells(queries, search.points, reach):
        gaps = queries[row].astype(np.float64) - search.points[column]
        squares = np.einsum("ij,ij->i", gaps, gaps)
        near = squares <= reach * reach
        if search.others:
            near &= pending[row] != column
        blocks.append((row[near], column[near], squares[near]))
        held += len(blocks[-1][0])
        if held > max(MAX_HELD_PAIRS, 16 * search.count * len(pending)):
            return None
    row, column, squares = map(np.concatenate, zip(*blocks))
    order = np.lexsort((squares, row))
    return row[order], column[order]


def nearest(**call: Any) -> Optional[dict[str, Any]]:
    search = nearest_for(**call)
    if search is None:
        return None
    pending, usual = np.arange(len(search.queries)), usual_reach(search)
    index = np.empty((len(pending), search.count), np.int64)
    for growth in GROWTH:
        pairs = _within(search, pending, usual * growth) if len(pending) else None
        if pairs is None:
            break
        counts = np.bincount(pairs[0], minlength=len(pending))
        enough, starts = counts >= search.count, np.cumsum(counts) - counts
        index[pending[enough]] = pairs[1][starts[enough, None] + np.arange(search.count)]
        pending = pending[~enough]
    if len(pending):
        index[pending] = nearest_in_blocks(search, pending)
    return nearest_parts(search, index)
