"""Whether a mesh has an inside."""

from typing import Any

import numpy as np
from arrays import on_host
from kept_mesh import KeptMesh

SIGN_INSIDE = {"negative inside": -1, "positive inside": 1}


def encloses(kept: KeptMesh, vertices: Any, faces: Any) -> bool:
    """For the mesh that `kept` last followed. Vertices that coincide count as one."""
    if "closed" not in kept.until_rebuilt:
        kept.until_rebuilt["closed"] = _edges_pair_up(on_host(faces))
    if not kept.until_rebuilt["closed"] and "closed" not in kept.until_moved:
        welded = np.unique(on_host(vertices) + 0.0, axis=0, return_inverse=True)[1].ravel()
        kept.until_moved["closed"] = _edges_pair_up(welded[on_host(faces)])
    return kept.until_rebuilt["closed"] or kept.until_moved["closed"]


def _edges_pair_up(faces: Any) -> bool:
    """Whether each edge is walked as often in one direction as in the other."""
    starts = faces.astype(np.int64)
    ends, count = np.roll(starts, -1, axis=1), starts.max() + 1
    there, back = starts * count + ends, ends * count + starts
    return bool(np.array_equal(np.sort(there, axis=None), np.sort(back, axis=None)))
