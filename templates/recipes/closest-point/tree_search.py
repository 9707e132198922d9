"""Closest points and signed distances on a triangle mesh, with a tree of boxes in NumPy."""

from typing import Any, Optional

import numpy as np
from box_tree import BoxTree
from closed_mesh import SIGN_INSIDE, encloses
from face_search import describe_nearest, lie_inside, near_faces
from triangle_mesh import indexed

_tree = BoxTree()


def closest_points(
    queries: Any, measure: str, parts: tuple[str, ...], **call: Any
) -> Optional[dict[str, Any]]:
    """None for malformed input, and for a side where the mesh has no clear inside."""
    mesh = indexed(**call)
    if mesh is None or queries.shape[1] != 3 or not np.isfinite(queries).all():
        return None
    queries = np.asarray(queries, dtype=np.float64)
    with _tree.lock:
        if not _tree.follow(*mesh):
            return None
        inside = None
        if "inside" in parts or measure in SIGN_INSIDE:
            inside = lie_inside(_tree, queries) if encloses(_tree, *mesh) else None
            if inside is None:
                return None
        if parts == ("inside",):
            return {"inside": inside}
        found = describe_nearest(_tree.corners, queries, near_faces(_tree, queries), measure)
    if inside is not None and measure in SIGN_INSIDE:
        found["distance"] *= np.where(inside, SIGN_INSIDE[measure], -SIGN_INSIDE[measure])
    return found if inside is None else {**found, "inside": inside}
