"""The nearest points with SciPy's k-d tree, on all cores. It is kept while the points are equal."""

from typing import Any, Optional

import numpy as np
from arrays import snapshot, unchanged
from nearest_rules import nearest_for, nearest_parts
from scipy.spatial import cKDTree

from warp_eval.patch.parts.cores import usable_cores

_kept: dict[str, tuple[Any, Any]] = {}


def nearest(**call: Any) -> Optional[dict[str, Any]]:
    search, kept = nearest_for(**call), _kept.get("tree")
    if search is None:
        return None
    if kept is None or not unchanged(kept[0], search.points):
        points = snapshot(search.points)
        kept = _kept["tree"] = points, cKDTree(points)
    ranks = np.arange(search.count + 1 if search.others else search.count) + 1
    _, index = kept[1].query(search.queries, ranks, workers=usable_cores())
    if search.others:
        # Among points that coincide, a point itself may come anywhere, or not at all.
        own = index == np.arange(len(index))[:, None]
        own[:, -1] |= ~own.any(axis=1)
        index = index[~own].reshape(len(index), -1)
    return nearest_parts(search, index)
