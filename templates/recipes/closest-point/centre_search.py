"""Closest points on a triangle mesh, with SciPy's k-d tree over the centres of its faces."""

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
from face_search import describe_nearest
from kept_mesh import KeptMesh
from scipy.spatial import cKDTree
from triangle_mesh import indexed

from warp_eval.patch.parts.cores import usable_cores

CANDIDATES_PER_BLOCK = 262_144


class _CentreTree(KeptMesh):
    def build(self, vertices: Any, faces: Any) -> None:
        self.faces = faces.copy()
        self.refit(vertices)

    def refit(self, vertices: Any) -> None:
        self.corners = vertices[self.faces].astype(np.float64)
        centres = self.corners.mean(axis=1)
        self.radii = np.linalg.norm(self.corners - centres[:, None], axis=2).max(axis=1)
        self.tree = cKDTree(centres)

    def near_faces(self, queries: Any) -> Iterator[tuple[Any, Any]]:
        """Asks for more and more centres, until no face beyond them can beat the nearest one."""
        pending, count, radius = np.arange(len(queries)), 16, self.radii.max()
        while len(pending):
            count, unsettled = min(count, len(self.faces)), []
            step = max(1, CANDIDATES_PER_BLOCK // count)
            for start in range(0, len(pending), step):
                block = pending[start : start + step]
                found = self.tree.query(queries[block], count, workers=usable_cores())
                gaps, faces = (each.reshape(-1, count) for each in found)
                settled = (gaps[:, -1] - radius > gaps[:, 0]) | (count == len(self.faces))
                close = settled[:, None] & (gaps - self.radii[faces] <= gaps[:, :1])
                if settled.any():
                    yield block[np.nonzero(close)[0]], faces[close]
                unsettled.append(block[~settled])
            pending, count = np.concatenate(unsettled), 4 * count


_centres = _CentreTree()


def closest_points(queries: Any, measure: str, **call: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    mesh = indexed(**call)
    with _centres.lock:
        if not (mesh and _centres.follow(*mesh)):
            return None
        if queries.shape[1] != 3 or not np.isfinite(queries).all():
            return None
        queries = np.asarray(queries, dtype=np.float64)
        return describe_nearest(_centres.corners, queries, _centres.near_faces(queries), measure)
