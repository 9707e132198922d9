"""Overlapping boxes with SciPy's k-d trees of their low corners, one for each class of size."""

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
from arrays import Array
from box_rules import Overlaps, overlaps_among, overlaps_for
from scipy.spatial import cKDTree


def _trees(low: Array, high: Array) -> list[tuple[Array, Any, float]]:
    """For boxes whose longest sides are within a factor of four: their numbers, tree and side."""
    sides = (high.astype(np.float64) - low).max(axis=1)
    classes = np.frexp(np.maximum(sides, np.median(sides)))[1] // 2
    groups = [np.flatnonzero(classes == each) for each in np.unique(classes)]
    return [(group, cKDTree(low[group]), float(sides[group].max())) for group in groups]


def _candidates(search: Overlaps) -> Iterator[tuple[Array, Array]]:
    trees = _trees(*search.boxes)
    for rows, ours, side in trees if search.queries is search.boxes else _trees(*search.queries):
        for columns, theirs, other_side in trees:
            reach = max(side, other_side) * (1 + 1e-9)
            found = ours.sparse_distance_matrix(theirs, reach, p=np.inf, output_type="ndarray")
            yield rows[found["i"]], columns[found["j"]]


def overlapping(**call: Any) -> Optional[dict[str, Any]]:
    search = overlaps_for(**call)
    return None if search is None else overlaps_among(_candidates(search), search)
