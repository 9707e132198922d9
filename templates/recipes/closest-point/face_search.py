"""Closest points on triangles, and the side of a closed mesh that a point is on, in NumPy."""

from collections.abc import Iterable
from typing import Any, Optional

import numpy as np
from box_tree import BoxTree, least_of_each

ON_SURFACE = 1e-9
"""In mesh sizes."""


def describe_nearest(
    corners: Any, queries: Any, candidates: Iterable[tuple[Any, Any]], measure: str
) -> dict[str, Any]:
    """The best of each query's candidates, which come as blocks of pairs (query, face)."""
    offsets, chosen = np.empty_like(queries), np.empty(len(queries), dtype=np.intp)
    for owners, faces in candidates:
        found = _offsets(corners[faces] - queries[owners, None])
        best = least_of_each(owners, _dot(found, found))
        offsets[owners[best]], chosen[owners[best]] = found[best], faces[best]
    squares = _dot(offsets, offsets)
    distances = squares if measure == "squared" else np.sqrt(squares)
    return {"point": queries + offsets, "distance": distances, "face": chosen}


def _offsets(corners: Any) -> Any:
    """The point of each triangle that is closest to the origin."""
    a, b, c = corners[:, 0], corners[:, 1], corners[:, 2]
    normal = np.cross(b - a, c - a)
    area = _dot(normal, normal)
    best, least = np.empty_like(a), np.full(len(a), np.inf)
    above = np.ones(len(a), dtype=bool)
    for start, end in ((a, b), (b, c), (c, a)):
        edge = end - start
        length = _dot(edge, edge)
        along = np.clip(-_dot(start, edge) / np.where(length > 0, length, 1), 0, 1)
        point = start + along[:, None] * edge
        square = _dot(point, point)
        closer = square < least
        best[closer], least[closer] = point[closer], square[closer]
        above &= (_dot(np.cross(start, edge), normal) > 0) & (area > 1e-24 * length**2)
    best[above] = normal[above] * (_dot(a, normal)[above] / area[above])[:, None]
    return best


def _dot(first: Any, second: Any) -> Any:
    return np.einsum("ij,ij->i", first, second)


def near_faces(tree: BoxTree, queries: Any) -> Iterable[tuple[Any, Any]]:
    """The faces whose boxes are no farther than some point of the surface."""
    by_axis, bound = queries.T.copy(), np.full(len(queries), np.inf)

    def may_be_nearest(owners: Any, nodes: Any, level: Any) -> Any:
        to_box, to_surface = np.zeros(len(nodes)), np.zeros(len(nodes))
        for coordinates, lows, highs, on_surface in zip(by_axis, *level):
            at, low, high = coordinates[owners], lows[nodes], highs[nodes]
            to_box += (np.clip(at, low, high) - at) ** 2
            # A face's rounded centre may lie just outside its flat box.
            to_surface += (np.clip(on_surface[nodes], low, high) - at) ** 2
        best = least_of_each(owners, to_surface)
        bound[owners[best]] = np.minimum(bound[owners[best]], to_surface[best])
        return np.sqrt(to_box) <= np.sqrt(bound[owners]) + ON_SURFACE * tree.size

    return tree.descend(len(queries), may_be_nearest)


def lie_inside(tree: BoxTree, queries: Any) -> Optional[Any]:
    """Counts the faces above each query. None where shells overlap or are inside out."""
    x, y, z = queries.T.copy()

    def is_overhead(owners: Any, nodes: Any, level: Any) -> Any:
        lows, highs = level[0][:, nodes], level[1][:, nodes]
        within = (lows[0] <= x[owners]) & (x[owners] <= highs[0]) & (z[owners] <= highs[2])
        return within & (lows[1] <= y[owners]) & (y[owners] <= highs[1])

    windings = np.zeros(len(queries), dtype=np.int64)
    for owners, faces in tree.descend(len(queries), is_overhead):
        np.add.at(windings, owners, _crossings(tree.corners[faces] - queries[owners, None]))
    unclear = queries[(windings < 0) | (windings > 1)]
    if len(unclear):
        gaps = describe_nearest(tree.corners, unclear, near_faces(tree, unclear), "plain")
        if gaps["distance"].max() > ON_SURFACE * tree.size:
            return None
    return windings > 0


def _crossings(corners: Any) -> Any:
    """1 where the upward ray from the origin leaves through a face, -1 where it enters, or 0."""
    x, y, z = corners.T
    x1, y1, x2, y2 = x[[1, 2, 0]], y[[1, 2, 0]], x[[2, 0, 1]], y[[2, 0, 1]]
    areas = x1 * y2 - y1 * x2
    # A ray through an edge is nudged sideways, the same way for both faces of that edge.
    sides = np.sign(np.where(areas != 0, areas, np.where(y1 != y2, y1 - y2, x2 - x1)))
    crossed = (np.abs(sides.sum(axis=0)) == 3) & (sides[0] * (areas * z).sum(axis=0) > 0)
    return (sides[0] * crossed).astype(np.int64)
