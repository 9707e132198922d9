"""Neighbours within a radius, with SciPy's k-d tree."""

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
from arrays import Array
from neighbour_rules import Search, search_for
from periodic_images import neighbours_among
from scipy.spatial import cKDTree


def _candidates(queries: Array, points: Array, search: Search) -> Iterator[tuple[Array, Array]]:
    tree, reach, keep = cKDTree(points), search.reach, search.options["keep"]
    if queries is not points:
        found = cKDTree(queries).sparse_distance_matrix(tree, reach, output_type="ndarray")
        yield found["i"], found["j"]
        return
    first, second = tree.query_pairs(reach, output_type="ndarray").T
    if keep != "earlier":
        yield first, second
    if keep != "later":
        yield second, first
    if keep == "all":
        yield np.arange(len(points)), np.arange(len(points))


def neighbours(**call: Any) -> Optional[dict[str, Any]]:
    search = search_for(**call)
    return None if search is None else neighbours_among(_candidates, search)
