"""Reads the graph or the grid to label, whether it is held in arrays or in tensors."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, Callable, Optional

from arrays import library_of
from edge_list import MAX_INDEX, count_for, ends_of


def graph_of(
    ends: str,
    edges: Any = None,
    sources: Any = None,
    targets: Any = None,
    nodes: Any = None,
    per_node: Any = None,
    **_: Any,
) -> Optional[tuple[Any, Any, int]]:
    """The two ends of each edge and the number of nodes, or None if they do not fit together."""
    both = ends_of(edges, sources, targets, ends)
    if both is None:
        return None
    first, second = (count_for(end, nodes if per_node is None else len(per_node)) for end in both)
    return None if first is None or second is None else (*both, max(first, second))


def classes_of(
    grid: Any, foreground: str, axes: int, single: Any, level: Any = None, **_: Any
) -> Optional[Any]:
    """By image, slice, row and column: 0 for background, and equal values where cells may join.

    `single` names the axes that had length 1, where nothing shows how cells join along them.
    """
    if any(grid.shape[axis] != 1 for axis in single) or not 0 < math.prod(grid.shape) <= MAX_INDEX:
        return None
    cells = grid.reshape(-1, grid.shape[-3] if axes == 3 else 1, *grid.shape[-2:])
    if foreground == "equal values":
        return cells
    if foreground in ("above level", "from level"):
        return cells > level if foreground == "above level" else cells >= level
    return (
        cells == 1 if foreground == "one" else cells > 0 if foreground == "positive" else cells != 0
    )


def earlier_neighbours(axes: int, steps: int) -> list[tuple[int, ...]]:
    """Offsets (slice, row, column) along at most `steps` axes, one of each opposite pair."""
    offsets = itertools.product((-1, 0, 1) if axes == 3 else (0,), (-1, 0, 1), (-1, 0, 1))
    return [each for each in offsets if each < (0, 0, 0) and sum(map(abs, each)) <= steps]


def grouped(
    join: Callable[[Any, Any, int], tuple[Any, int]], **given: Any
) -> Optional[tuple[Any, Any, int]]:
    """Each member's group, a mask of the members, and the number of groups.

    `join` groups the nodes of a graph. A grid's nodes are its runs of equal cells in a row.
    """
    if "grid" not in given:
        graph = graph_of(**given)
        if graph is None:
            return None
        groups, count = join(*graph)
        return groups, groups >= 0, count
    classes = classes_of(**given)
    if classes is None:
        return None
    library, members, starts = library_of(classes), classes != 0, classes != 0
    starts[..., 1:] &= classes[..., 1:] != classes[..., :-1]
    runs = starts.flatten().cumsum(0, dtype=library.int32).reshape(classes.shape) - 1
    links = _links_between_runs(classes, starts, runs, given["axes"], given["steps"])
    sources, targets = map(library.concatenate, zip(*links))
    groups, count = join(sources, targets, int(runs[-1, -1, -1, -1]) + 1)
    return groups[runs[members]], members.reshape(given["grid"].shape), count


def _links_between_runs(
    classes: Any, starts: Any, runs: Any, axes: int, steps: int
) -> Iterator[Any]:
    windows = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}
    for offset in earlier_neighbours(axes, steps):
        if offset != (0, 0, -1):
            here = (slice(None), *(windows[step] for step in offset))
            there = (slice(None), *(windows[-step] for step in offset))
            # Where neither run has just begun, the cells before have made the same link.
            new = (classes[here] == classes[there]) & (starts[here] | starts[there])
            yield runs[here][new], runs[there][new]
