"""Gather-scatter in NumPy, over edges sorted by target, in blocks that stay in the cache."""

from typing import Any, Optional

import numpy as np
from edge_input import KeptPlan, Messages, messages_of
from edge_result import NEUTRAL, finished

VALUES_PER_BLOCK = 65_536
COMBINE = {"sum": np.add, "mean": np.add, "max": np.maximum, "min": np.minimum}


def _sort_by_target(messages: Messages, count: int) -> tuple[Any, ...]:
    order = np.argsort(messages.targets, kind="stable")
    targets = messages.targets[order].astype(np.intp)
    sources = order if messages.sources is None else messages.sources[order].astype(np.intp)
    return order, sources, targets, np.bincount(targets, minlength=count)


_sorted = KeptPlan(_sort_by_target)


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    messages = messages_of(**given)
    plan = messages and _sorted.plan_for(messages)
    if not (messages and plan):
        return None
    order, sources, targets, degrees = plan
    table = np.ascontiguousarray(messages.table, dtype=messages.precision)
    combine, neutral = COMBINE[reduce], NEUTRAL[reduce]
    result = np.full((len(degrees), table.shape[1]), neutral, dtype=table.dtype)
    step = max(1, VALUES_PER_BLOCK // table.shape[1])
    for start in range(0, len(order), step):
        block = slice(start, start + step)
        terms = table.take(sources[block], axis=0)
        if messages.weights is not None:
            terms *= messages.weights[order[block], None]
        firsts = np.flatnonzero(np.diff(targets[block], prepend=-1))
        rows = targets[block][firsts]
        result[rows] = combine(result[rows], combine.reduceat(terms, firsts))
    return finished(result, degrees, reduce, empty, given["values"])
