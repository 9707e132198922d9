"""Neighbours within a radius, by sorting the points into cells as wide as that radius."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MAX_CELLS_PER_AXIS = 2**20
SLACK = 1 + 1e-5


def neighbours(queries: Array, points: Array, limit: Any, keep: str) -> tuple[Array, Array] | None:
    """Sorted pairs (query, point) whose squared distance is at most `limit`.

    `keep` is "all", "others" (no pair of equal indexes) or "later" (the point's index is larger).
    The result is None for coordinates that are not finite.
    """
    low = np.minimum(queries.min(axis=0), points.min(axis=0)).astype(np.float64)
    extent = np.maximum(queries.max(axis=0), points.max(axis=0)) - low
    if not np.isfinite(extent).all():
        return None
    width = max(float(limit) ** 0.5 * SLACK, extent.max() / MAX_CELLS_PER_AXIS)
    # An empty border keeps a neighbouring cell's number from wrapping into the next row.
    shape = (extent / width).astype(np.int64) + 3
    strides = np.cumprod([1, *shape[:-1]])

    def sorted_cells(coordinates: Array) -> tuple[Array, Array]:
        cells = (((coordinates - low) / width).astype(np.int64) + 1) @ strides
        order = np.argsort(cells)
        return cells[order], order

    cells, order = sorted_cells(points)
    query_cells, query_order = (cells, order) if queries is points else sorted_cells(queries)
    keys = []
    for step in itertools.product((-1, 0, 1), repeat=points.shape[1] - 1):
        # Three cells that adjoin along the first axis are one run of the sorted points.
        middle = query_cells + np.dot(step, strides[1:])
        starts = np.searchsorted(cells, middle - 1)
        counts = np.searchsorted(cells, middle + 2) - starts
        rows = np.repeat(query_order, counts)
        columns = order[
            np.arange(len(rows)) + np.repeat(starts + counts - np.cumsum(counts), counts)
        ]
        if keep != "all":
            kept = columns > rows if keep == "later" else columns != rows
            rows, columns = rows[kept], columns[kept]
        near = ((queries[rows] - points[columns]) ** 2).sum(axis=1) <= limit
        keys.append(rows[near] * len(points) + columns[near])
    return np.divmod(np.sort(np.concatenate(keys)), len(points))
