"""Nearest points on the host: the SciPy that the source calls, on all usable cores."""

import os
from typing import Any

from warp_eval.lower.back.support.guards import imported

# Fewer queries than this are answered before a thread has started.
QUERIES_FOR_A_THREAD = 1000


def point_tree(points: Any) -> Any:
    return imported("scipy.spatial").cKDTree(points, balanced_tree=False)


def find_nearest(places: Any, tree: Any, queries: Any) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    workers = max(min(cores, len(queries) // QUERIES_FOR_A_THREAD), 1)
    # A query that is not finite raises here, and so declines the call.
    places[...] = tree.query(queries, places.shape[1], workers=workers)[1]
