"""Labels components by union-find. Each ends under its least node, in any order of threads."""

from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.guards import require
from warp_eval.lower.back.support.on_warp import launch, read


@wp.func
def top_of(parents: wp.array[int], start: int):
    """Halves the path on its way. A write that is lost leaves it longer, and no less right."""
    node = int(start)
    while parents[node] != node:
        grandparent = parents[parents[node]]
        parents[node] = grandparent
        node = grandparent
    return node


@wp.func
def unite(parents: wp.array[int], one: int, other: int):
    low = int(one)
    high = int(other)
    while low != high:
        a = top_of(parents, low)
        b = top_of(parents, high)
        low = wp.min(a, b)
        high = wp.max(a, b)
        if low != high:
            # If another thread has linked it meanwhile, its new parent is the one to join.
            parent = wp.atomic_cas(parents, high, high, low)
            high = low if parent == high else parent


@wp.kernel
def plant_nodes(parents: wp.array[int]):
    parents[wp.tid()] = wp.tid()


@wp.kernel
def unite_ends(ends: wp.array2d[int], parents: wp.array[int]):
    unite(parents, ends[0, wp.tid()], ends[1, wp.tid()])


@wp.kernel
def unite_pixels(mask: wp.array3d[wp.bool], steps: wp.array2d[int], parents: wp.array[int]):
    i, j, k = wp.tid()
    rows = mask.shape[1]
    columns = mask.shape[2]
    for step in range(steps.shape[0] if mask[i, j, k] else 0):
        x = i + steps[step, 0]
        y = j + steps[step, 1]
        z = k + steps[step, 2]
        if x >= 0 and y >= 0 and y < rows and z >= 0 and z < columns and mask[x, y, z]:
            unite(parents, (i * rows + j) * columns + k, (x * rows + y) * columns + z)


@wp.kernel
def find_tops(
    parents: wp.array[int], counted: wp.array[wp.bool], tops: wp.array[int], firsts: wp.array[int]
):
    node = wp.tid()
    tops[node] = top_of(parents, node)
    firsts[node] = 1 if tops[node] == node and counted[node] else 0


@wp.kernel
def number_tops(ranks: wp.array[int], counted: wp.array[wp.bool], first: int, tops: wp.array[int]):
    node = wp.tid()
    tops[node] = ranks[tops[node]] - 1 + first if counted[node] else 0


def new_forest(nodes: int) -> Any:
    parents = wp.empty(nodes, dtype=int)
    launch(plant_nodes, (nodes,), parents)
    return parents


def numbered(labels: Any, parents: Any, counted: Any, first: int) -> int:
    """Numbers from `first` the components of the `counted` nodes, and gives their count."""
    firsts, ranks = wp.empty_like(parents), wp.empty_like(parents)
    launch(find_tops, parents.shape, parents, counted, labels, firsts)
    wp.utils.array_scan(firsts, ranks, inclusive=True)
    launch(number_tops, parents.shape, ranks, counted, first, labels)
    return int(read(ranks, ranks.size - 1))


def label_graph(labels: Any, ends: Any) -> int:
    parents = new_forest(labels.size)
    launch(unite_ends, ends.shape[1:], ends, parents)
    return numbered(labels, parents, wp.ones(labels.size, dtype=wp.bool), 0)


def label_image(labels: Any, mask: Any, structure: Any) -> int:
    rank = mask.ndim
    steps = np.indices((3,) * rank).reshape(rank, -1).T - 1
    touches = np.abs(steps).sum(1) <= 1
    if structure is not None:
        touches = np.asarray(structure, bool).ravel()
        require(np.shape(structure) == (3,) * rank and np.array_equal(touches, touches[::-1]))
    earlier = steps[: len(steps) // 2][touches[: len(steps) // 2]]
    volume, parents = mask.reshape((1, 1, *mask.shape)[-3:]), new_forest(mask.size)
    if len(earlier):
        padded = wp.array(np.pad(earlier, ((0, 0), (3 - rank, 0))), dtype=int)
        launch(unite_pixels, volume.shape, volume, padded, parents)
    return numbered(labels.flatten(), parents, mask.flatten(), 1)
