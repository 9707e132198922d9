"""Labels a graph by union-find, as the Warp back end does. SciPy would first sort the edges."""

from typing import Any

from warp_eval.lower.back.support.on_numba import compiled


@compiled
def root_of(parents: Any, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@compiled
def label_graph_in_numba(labels: Any, ends: Any) -> int:
    """The labels first hold each node's parent, which is never a later node."""
    for node in range(len(labels)):
        labels[node] = node
    for edge in range(ends.shape[1]):
        one, other = root_of(labels, ends[0, edge]), root_of(labels, ends[1, edge])
        labels[max(one, other)] = min(one, other)
    count = 0
    for node in range(len(labels)):
        parent = labels[node]
        labels[node] = count if parent == node else labels[parent]
        count += parent == node
    return count
