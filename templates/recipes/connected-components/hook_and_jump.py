"""Connected components in NumPy: roots hook on to smaller roots, then pointers jump to the top."""

from typing import Any, Optional

import numpy as np
from graph_input import classes_of, graph_of, links_between_runs
from host_labels import renumbered
from member_lists import listing_members


@listing_members
def components(
    numbering: str, first: int, background: int, **given: Any
) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    if "grid" in given:
        classes = classes_of(**given)
        if classes is None:
            return None
        members = classes != 0
        starts = members.copy()
        starts[..., 1:] &= classes[..., 1:] != classes[..., :-1]
        runs = np.cumsum(starts, dtype=np.int32).reshape(classes.shape) - 1
        links = links_between_runs(classes, starts, runs, given["axes"], given["steps"])
        sources, targets = (np.concatenate(end) for end in zip(*links))
        groups, count = _groups(sources, targets, int(runs.flat[-1]) + 1)
        groups, members = groups[runs[members]], members.reshape(given["grid"].shape)
    else:
        graph = graph_of(**given)
        if graph is None:
            return None
        (groups, count), members = _groups(*graph), np.ones(graph[2], dtype=bool)
    return renumbered(groups, members, count, numbering, first, background)


def _groups(sources: Any, targets: Any, nodes: int) -> tuple[Any, int]:
    parents = np.arange(nodes, dtype=np.int32)
    while len(sources):
        sources, targets = parents[sources], parents[targets]
        apart = sources != targets
        sources, targets = sources[apart], targets[apart]
        np.minimum.at(parents, np.maximum(sources, targets), np.minimum(sources, targets))
        while not np.array_equal(above := parents[parents], parents):
            parents = above
    is_root = parents == np.arange(nodes)
    return (np.cumsum(is_root) - 1)[parents], int(is_root.sum())
