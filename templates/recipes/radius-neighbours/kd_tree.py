"""Neighbours within a radius, with SciPy's k-d tree."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Array = NDArray[Any]

SLACK = 1 + 1e-5


def neighbours(queries: Array, points: Array, limit: Any, keep: str) -> tuple[Array, Array] | None:
    """The tree selects with some slack, and `limit` then bounds the squared distance exactly."""
    if not (np.isfinite(queries).all() and np.isfinite(points).all()):
        return None
    tree, reach = cKDTree(points), float(limit) ** 0.5 * SLACK
    if keep == "all":
        found = cKDTree(queries).sparse_distance_matrix(tree, reach, output_type="ndarray")
        rows, columns = found["i"], found["j"]
    else:
        rows, columns = tree.query_pairs(reach, output_type="ndarray").T
    near = ((queries[rows] - points[columns]) ** 2).sum(axis=1) <= limit
    keys = rows[near] * len(points) + columns[near]
    if keep == "others":
        keys = np.concatenate([keys, columns[near] * len(points) + rows[near]])
    return np.divmod(np.sort(keys), len(points))
