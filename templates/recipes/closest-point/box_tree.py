"""Closest points on a triangle mesh, with a tree of boxes that all queries descend together."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

QUERIES_PER_BLOCK = 2048
SLACK = 1 + 1e-9


class _Tree:
    """A complete binary tree, split at the median of the longest axis, with one face a leaf."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.vertices, self.faces = vertices.copy(), faces.copy()
        self.corners = vertices[faces].astype(np.float64)
        centres = self.corners.mean(axis=1)
        depth = (len(faces) - 1).bit_length()
        order = np.arange(2**depth) * len(faces) // 2**depth
        for level in range(depth):
            groups = order.reshape(2**level, -1)
            axes = np.ptp(centres[groups], axis=1).argmax(axis=1)
            ranks = centres[groups, axes[:, None]].argsort(axis=1)
            order = np.take_along_axis(groups, ranks, axis=1).ravel()
        self.leaves = order
        lows, highs = self.corners.min(axis=1)[order], self.corners.max(axis=1)[order]
        self.levels = [
            (
                lows.reshape(2**level, -1, 3).min(axis=1).T.copy(),
                highs.reshape(2**level, -1, 3).max(axis=1).T.copy(),
                _central(centres[order].reshape(2**level, -1, 3)).T.copy(),
            )
            for level in range(1, depth + 1)
        ]

    def candidates(self, queries: Array) -> tuple[Array, Array]:
        """Pairs of a query and a face that may be its closest, grouped by query."""
        owners, nodes = np.arange(len(queries)), np.zeros(len(queries), dtype=np.intp)
        bound = np.full(len(queries), np.inf)
        for lows, highs, on_surface in self.levels:
            owners, nodes = np.repeat(owners, 2), (2 * nodes[:, None] + (0, 1)).ravel()
            to_box, to_surface = np.zeros(len(nodes)), np.zeros(len(nodes))
            for axis in range(3):
                at = queries[:, axis][owners]
                to_box += (np.clip(at, lows[axis][nodes], highs[axis][nodes]) - at) ** 2
                to_surface += (on_surface[axis][nodes] - at) ** 2
            starts = _group_starts(owners)
            present = owners[starts]
            bound[present] = np.minimum(bound[present], np.minimum.reduceat(to_surface, starts))
            keep = to_box <= bound[owners] * SLACK
            owners, nodes = owners[keep], nodes[keep]
        return owners, self.leaves[nodes]


_kept: _Tree | None = None


def closest_points(
    vertices: Array, faces: Array, queries: Array
) -> tuple[Array, Array, Array] | None:
    """The point, distance and face for each query, or None for input that is not finite."""
    global _kept
    if not (np.isfinite(vertices).all() and np.isfinite(queries).all()):
        return None
    tree = _kept
    if not (tree and np.array_equal(tree.vertices, vertices) and np.array_equal(tree.faces, faces)):
        tree = _kept = _Tree(vertices, faces)
    blocks = [
        _closest(tree, queries[start : start + QUERIES_PER_BLOCK].astype(np.float64))
        for start in range(0, len(queries), QUERIES_PER_BLOCK)
    ]
    points, distances, chosen = (np.concatenate(part) for part in zip(*blocks))
    return points, distances, chosen


def _closest(tree: _Tree, queries: Array) -> tuple[Array, Array, Array]:
    owners, faces = tree.candidates(queries)
    offsets = _offsets(tree.corners[faces] - queries[owners, None])
    squares = _dot(offsets, offsets)
    least = np.minimum.reduceat(squares, _group_starts(owners))
    ties = np.flatnonzero(squares == least[owners])
    best = ties[_group_starts(owners[ties])]
    return queries + offsets[best], np.sqrt(least), faces[best]


def _offsets(corners: Array) -> Array:
    """The point of each triangle that is closest to the origin."""
    a, b, c = corners[:, 0], corners[:, 1], corners[:, 2]
    normal = np.cross(b - a, c - a)
    area = _dot(normal, normal)
    best, least = np.empty_like(a), np.full(len(a), np.inf)
    inside = np.ones(len(a), dtype=bool)
    for start, end in ((a, b), (b, c), (c, a)):
        edge = end - start
        length = _dot(edge, edge)
        along = np.clip(-_dot(start, edge) / np.where(length > 0, length, 1), 0, 1)
        point = start + along[:, None] * edge
        square = _dot(point, point)
        closer = square < least
        best[closer], least[closer] = point[closer], square[closer]
        inside &= (_dot(np.cross(start, edge), normal) > 0) & (area > 1e-24 * length**2)
    best[inside] = normal[inside] * (_dot(a, normal)[inside] / area[inside])[:, None]
    return best


def _central(groups: Array) -> Array:
    """The member of each group that lies closest to the group's mean."""
    spread = ((groups - groups.mean(axis=1, keepdims=True)) ** 2).sum(axis=2)
    central: Array = groups[np.arange(len(groups)), spread.argmin(axis=1)]
    return central


def _group_starts(owners: Array) -> Array:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def _dot(first: Array, second: Array) -> Array:
    product: Array = np.einsum("ij,ij->i", first, second)
    return product
