"""A tree of bounding boxes over a mesh's faces, which many queries descend together in NumPy."""

from collections.abc import Iterator
from typing import Any, Callable

import numpy as np
from kept_mesh import KeptMesh

PAIRS_PER_BLOCK = 32_768


class BoxTree(KeptMesh):
    """Complete and binary, split at the median of the longest axis, with one face a leaf.

    Each level has, by axis and node, the boxes' low and high sides and a point on a face inside.
    """

    def build(self, vertices: Any, faces: Any) -> None:
        self.faces = faces.copy()
        centres = vertices[faces].mean(axis=1, dtype=np.float64)
        self.depth = max(1, (len(faces) - 1).bit_length())
        order = np.arange(2**self.depth) * len(faces) // 2**self.depth
        for level in range(self.depth):
            groups = order.reshape(2**level, -1)
            axes = np.ptp(centres[groups], axis=1).argmax(axis=1)
            ranks = centres[groups, axes[:, None]].argsort(axis=1)
            order = np.take_along_axis(groups, ranks, axis=1).ravel()
        self.leaves = order
        # Some faces fill two leaves, and must be reported once.
        self.is_original = np.zeros(len(order), dtype=bool)
        self.is_original[np.unique(order, return_index=True)[1]] = True
        self.refit(vertices)

    def refit(self, vertices: Any) -> None:
        self.corners = vertices[self.faces].astype(np.float64)
        corners = self.corners[self.leaves].T
        lows, highs, centres = corners.min(axis=1), corners.max(axis=1), corners.mean(axis=1)
        self.levels = []
        for level in range(1, self.depth + 1):
            groups = centres.reshape(3, 2**level, -1)
            spread = ((groups - groups.mean(axis=2, keepdims=True)) ** 2).sum(axis=0)
            self.levels.append(
                (
                    lows.reshape(groups.shape).min(axis=2),
                    highs.reshape(groups.shape).max(axis=2),
                    groups[:, np.arange(2**level), spread.argmin(axis=1)].copy(),
                )
            )

    def descend(self, count: int, enters: Callable[..., Any]) -> Iterator[tuple[Any, Any]]:
        """Blocks of pairs (query, face), grouped by query, with no query in two blocks.

        `enters(queries, nodes, level)` says which of those pairs to follow.
        """
        pending = [(0, np.arange(count), np.zeros(count, dtype=np.intp))]
        while pending:
            depth, owners, nodes = pending.pop()
            if len(owners) > PAIRS_PER_BLOCK and owners[0] != owners[-1]:
                cut = np.searchsorted(owners, (owners[0] + owners[-1] + 1) // 2)
                pending += [(depth, owners[cut:], nodes[cut:]), (depth, owners[:cut], nodes[:cut])]
            elif depth == self.depth:
                original = self.is_original[nodes]
                yield owners[original], self.leaves[nodes[original]]
            else:
                owners, nodes = np.repeat(owners, 2), (2 * nodes[:, None] + (0, 1)).ravel()
                entered = enters(owners, nodes, self.levels[depth])
                if entered.any():
                    pending.append((depth + 1, owners[entered], nodes[entered]))


def group_starts(owners: Any) -> Any:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def least_of_each(owners: Any, values: Any) -> Any:
    """Where each owner has its least value."""
    starts = group_starts(owners)
    least = np.repeat(np.minimum.reduceat(values, starts), np.diff(starts, append=len(owners)))
    ties = np.flatnonzero(values == least)
    return ties[group_starts(owners[ties])]
