"""Candidate pairs from a cell list, for NumPy arrays and PyTorch tensors alike."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from arrays import bounds, cast_to, library_of
from pair_blocks import pairs_in_runs

MAX_CELLS_PER_AXIS = 2**20


def pairs_in_adjoining_cells(queries: Any, points: Any, reach: float) -> Iterator[tuple[Any, Any]]:
    """In blocks, every pair that is within `reach` along each axis, and some that are not."""
    library, dimensions = library_of(points), points.shape[1]
    ends = np.vstack([*bounds(queries), *bounds(points)])
    low, extent = ends.min(axis=0).tolist(), np.ptp(ends, axis=0)
    width = max(reach * (1 + 1e-9), float(extent.max()) / MAX_CELLS_PER_AXIS) or 1.0
    # An empty border keeps a neighbouring cell's number from wrapping into the next row.
    strides = np.cumprod([1, *(extent[:-1] / width).astype(np.int64) + 3]).tolist()

    def sorted_cells(coordinates: Any) -> tuple[Any, Any]:
        exact = cast_to(coordinates, "float64")
        cells: Any = sum(
            (cast_to((exact[:, axis] - low[axis]) / width, "int64") + 1) * strides[axis]
            for axis in range(dimensions)
        )
        order = cells.argsort()
        return cells[order], order

    cells, order = sorted_cells(points)
    query_cells, query_order = (cells, order) if queries is points else sorted_cells(queries)
    for step in itertools.product((-1, 0, 1), repeat=dimensions - 1):
        # Three cells that adjoin along the first axis are one run of the sorted points.
        middle = query_cells + int(np.dot(step, strides[1:]))
        starts = library.searchsorted(cells, middle - 1)
        for run, place in pairs_in_runs(starts, library.searchsorted(cells, middle + 2) - starts):
            yield query_order[run], order[place]
