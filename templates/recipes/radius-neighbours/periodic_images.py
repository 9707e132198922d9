"""Turns a search in a periodic cell into an open one, among copies of the points."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from arrays import Array
from neighbour_rules import Search, exact_pairs
from pair_blocks import in_index_order

Candidates = Callable[[Array, Array, Search], Iterator[tuple[Array, Array]]]


def neighbours_among(candidates: Candidates, search: Search) -> dict[str, Any]:
    """`candidates` gives, in blocks, at least the pairs of two open sets that are within reach."""
    if not (search.periodic and search.images.any()):
        blocks = [
            exact_pairs(search, row, column, _no_shifts(search, row))
            for row, column in candidates(search.queries, search.points, search)
        ]
        return in_index_order(blocks, len(search.points))
    query_wraps = np.floor(search.queries @ search.inverse).astype(np.int64)
    source, shifts = _images(search)
    queries = search.queries - query_wraps @ search.cell
    blocks = [
        exact_pairs(search, row, source[image], shifts[image] + query_wraps[row])
        for row, image in candidates(queries, search.points[source] + shifts @ search.cell, search)
    ]
    return in_index_order(blocks, len(search.points))


def _no_shifts(search: Search, row: Array) -> Any:
    wanted = search.periodic and "shift" in search.options["parts"]
    return np.zeros((len(row), len(search.cell)), np.int64) if wanted else None


def _images(search: Search) -> tuple[Array, Array]:
    """The point and the shift of each image that is within reach of the cell."""
    fractions = search.points @ search.inverse
    wraps = np.floor(fractions).astype(np.int64)
    margin = search.reach * np.linalg.norm(search.inverse, axis=0)
    sources, shifts = [], []
    for step in itertools.product(*(range(-count, count + 1) for count in search.images)):
        close = np.flatnonzero((np.abs(fractions - wraps + step - 0.5) <= 0.5 + margin).all(axis=1))
        sources.append(close)
        shifts.append(step - wraps[close])
    return np.concatenate(sources), np.concatenate(shifts)
