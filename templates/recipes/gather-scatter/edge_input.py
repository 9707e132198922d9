"""Reads the values, edges and weights of a gather-scatter, held in arrays or in tensors."""

import math
from dataclasses import dataclass
from typing import Any, Callable, Optional

from arrays import dtype_name, snapshot, unchanged
from edge_list import count_for, ends_of


@dataclass
class Messages:
    table: Any
    """The values, one row each."""
    sources: Any
    """None where each edge has a row of its own."""
    targets: Any
    weights: Any
    count: Any
    """The rows of the result, or None for as many as the targets need."""
    precision: str


def messages_of(
    values: Any,
    ends: str,
    rows: str,
    edges: Any = None,
    sources: Any = None,
    targets: Any = None,
    weights: Any = None,
    nodes: Any = None,
    per_node: Any = None,
    **_: Any,
) -> Optional[Messages]:
    """None if the shapes do not fit together."""
    both, channels = ends_of(edges, sources, targets, ends), math.prod(values.shape[1:])
    if both is None or not 0 < len(values) * channels < 2**31:
        return None
    sources, targets = both
    if sources is None and len(values) != len(targets):
        return None
    precisions = {dtype_name(values)}
    if weights is not None:
        if not len(weights) == math.prod(weights.shape) == len(targets):
            return None
        weights = weights.reshape(-1)
        precisions.add(dtype_name(weights))
    if rows != "stated":
        nodes = len(values) if rows == "as values" else None
    count = nodes if per_node is None else len(per_node)
    precision = "float64" if "float64" in precisions else "float32"
    return Messages(values.reshape(-1, channels), sources, targets, weights, count, precision)


def rows_needed(messages: Messages) -> Optional[int]:
    """The rows of the result, or None if an index is out of range."""
    if messages.sources is not None and count_for(messages.sources, len(messages.table)) is None:
        return None
    return count_for(messages.targets, messages.count)


class KeptPlan:
    """Keeps what `prepare` makes of the edges, for as long as their contents stay the same."""

    def __init__(self, prepare: Callable[..., Any]) -> None:
        self._prepare = prepare
        self._kept: Any = None

    def plan_for(self, messages: Messages, *place: Any) -> Any:
        """None if an index is out of range. `place` is passed on, and is part of the key."""
        ends = [end for end in (messages.sources, messages.targets) if end is not None]
        key, kept = (len(ends), len(messages.table), messages.count, place), self._kept
        if kept and kept[0] == key and all(map(unchanged, kept[1], ends)):
            return kept[2]
        self._kept = kept = None  # The old plan is freed before the new one is made.
        count = rows_needed(messages)
        if count is None:
            return None
        plan = self._prepare(messages, count, *place)
        self._kept = key, [snapshot(end) for end in ends], plan
        return plan
