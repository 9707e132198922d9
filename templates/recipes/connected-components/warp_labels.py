"""Connected components with NVIDIA Warp: a lock-free union-find, in a fixed number of launches.

A node's parent is always a smaller node of its own component, and only a compare-and-swap gives a
root a parent. So each component ends with its least node as the root, in any order of threads.
"""

from typing import Any, Optional

import warp as wp
from arrays import dtype_name, is_tensor
from graph_input import classes_of, earlier_neighbours, graph_of
from member_lists import member_lists
from warp_arrays import to_device

wp.set_module_options({"enable_backward": False})

CONSECUTIVE, LEAST, GREATEST = range(3)
NUMBERINGS = {"consecutive": CONSECUTIVE, "least member": LEAST, "greatest member": GREATEST}
BACKGROUND = -1


@wp.func
def _root(parents: wp.array[wp.int32], start: int) -> int:
    """Shortens the path as it goes. A stale read or a lost write only leaves the path longer."""
    node = wp.int32(start)
    parent = parents[node]
    while parent != node:
        above = parents[parent]
        if above != parent:
            parents[node] = above
        node = parent
        parent = above
    return int(node)


@wp.func
def _join(parents: wp.array[wp.int32], one: int, other: int) -> None:
    first = _root(parents, one)
    second = _root(parents, other)
    while first != second:
        high = wp.max(first, second)
        second = wp.min(first, second)
        seen = wp.atomic_cas(parents, high, high, second)
        if seen == high:
            return
        # Another thread linked that root first. The swap saw its parent, which a read may not.
        first = _root(parents, seen)


@wp.kernel
def _separate(parents: wp.array[wp.int32]) -> None:
    node = wp.tid()
    parents[node] = node


@wp.kernel
def _join_edges(
    sources: wp.array[wp.int64], targets: wp.array[wp.int64], parents: wp.array[wp.int32]
) -> None:
    edge = wp.tid()
    _join(parents, int(sources[edge]), int(targets[edge]))


@wp.kernel
def _join_cells(
    classes: wp.array[Any],
    shape: wp.vec3i,
    offsets: wp.array[wp.vec3i],
    parents: wp.array[wp.int32],
) -> None:
    cell = wp.tid()
    if classes[cell] == classes.dtype(0):
        # No other thread comes here, since a cell only joins cells of its own class.
        parents[cell] = BACKGROUND
        return
    row = cell // shape[2]
    at = wp.vec3i((row // shape[1]) % shape[0], row % shape[1], cell % shape[2])
    strides = wp.vec3i(shape[1] * shape[2], shape[2], 1)
    for index in range(offsets.shape[0]):
        there = at + offsets[index]
        if wp.min(there) >= 0 and wp.min(shape - there) > 0:
            other = cell + wp.dot(offsets[index], strides)
            if classes[other] == classes[cell]:
                _join(parents, cell, other)


wp.overload(_join_cells, {"classes": wp.array[wp.bool]})
wp.overload(_join_cells, {"classes": wp.array[wp.int64]})


@wp.kernel
def _settle(
    parents: wp.array[wp.int32],
    roots: wp.array[wp.int32],
    is_root: wp.array[wp.int32],
    greatest: wp.array[wp.int32],
    numbering: int,
) -> None:
    """Roots get an array of their own, where no thread that shortens a path can overwrite them."""
    # The greatest nodes come first, so that few threads of a large component need the atomic.
    node = parents.shape[0] - 1 - wp.tid()
    root = wp.int32(BACKGROUND)
    if parents[node] != BACKGROUND:
        root = _root(parents, node)
        if numbering == GREATEST:  # noqa: SIM102
            if greatest[root] < node:
                wp.atomic_max(greatest, root, node)
    roots[node] = root
    is_root[node] = wp.where(root == node, 1, 0)


@wp.kernel
def _number(
    ranks: wp.array[wp.int32],
    greatest: wp.array[wp.int32],
    numbering: int,
    first: int,
    background: int,
    labels: wp.array[wp.int32],
) -> None:
    """Replaces each node's root with its label."""
    node = wp.tid()
    root = labels[node]
    if root == BACKGROUND:
        labels[node] = background
    elif numbering == CONSECUTIVE:
        labels[node] = first + ranks[root] - 1
    elif numbering == GREATEST:
        labels[node] = first + greatest[root]
    else:
        labels[node] = first + root


def components(listed: Optional[str] = None, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    found = _labels(**given)
    return member_lists(found, listed, **given) if listed and found else found


def _labels(
    numbering: str, first: int, background: int, parts: tuple[str, ...], device: Any, **given: Any
) -> Optional[dict[str, Any]]:
    parents = _grid_forest(device, **given) if "grid" in given else _graph_forest(device, **given)
    if parents is None:
        return None
    nodes = len(parents)
    labels, is_root = wp.empty_like(parents), wp.empty_like(parents)
    greatest = wp.zeros(
        nodes if numbering == "greatest member" else 0, dtype=wp.int32, device=device
    )
    inputs = [parents, labels, is_root, greatest, NUMBERINGS[numbering]]
    wp.launch(_settle, nodes, inputs, device=device)
    ranks = parents  # The forest has served, and its memory is used again.
    wp.utils.array_scan(is_root, ranks, inclusive=True)
    inputs = [ranks, greatest, NUMBERINGS[numbering], first, background, labels]
    wp.launch(_number, nodes, inputs, device=device)
    count = int(ranks[nodes - 1 :].numpy()[0])
    if "grid" in given and "labels" in parts:
        grid = given["grid"]
        # A Warp array has at most four axes.
        if grid.ndim > 4:
            labels = wp.to_torch(labels) if is_tensor(grid) and grid.is_cuda else labels.numpy()
        labels = labels.reshape(tuple(grid.shape))
    return {"labels": labels, "count": count}


def _forest(nodes: int, device: Any) -> Any:
    parents = wp.empty(nodes, dtype=wp.int32, device=device)
    wp.launch(_separate, nodes, [parents], device=device)
    return parents


def _graph_forest(device: Any, **given: Any) -> Any:
    graph = graph_of(**given)
    if graph is None:
        return None
    parents = _forest(graph[2], device)
    ends = [to_device(end, wp.int64, device) for end in graph[:2]]
    wp.launch(_join_edges, len(ends[0]), [*ends, parents], device=device)
    return parents


def _grid_forest(device: Any, **given: Any) -> Any:
    classes = classes_of(**given)
    if classes is None:
        return None
    dtype = wp.bool if dtype_name(classes) == "bool" else wp.int64
    cells = to_device(classes.reshape(-1), dtype, device)
    offsets = wp.array(earlier_neighbours(given["axes"], given["steps"]), wp.vec3i, device=device)
    parents = _forest(len(cells), device)
    inputs = [cells, wp.vec3i(*classes.shape[1:]), offsets, parents]
    wp.launch(_join_cells, len(cells), inputs, device=device)
    return parents
