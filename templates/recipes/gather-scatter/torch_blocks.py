"""Gather-scatter in PyTorch, a block of edges at a time, so that no edge-sized tensor is made."""

from typing import Any, Optional

import torch
from edge_input import messages_of, rows_needed
from edge_result import NEUTRAL, finished

VALUES_PER_HOST_BLOCK = 2**19
VALUES_PER_DEVICE_BLOCK = 2**24


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    messages = messages_of(**given)
    count = messages and rows_needed(messages)
    if not (messages and count):
        return None
    table, sources, weights = messages.table, messages.sources, messages.weights
    dtype, targets = getattr(torch, messages.precision), messages.targets.long()
    result = table.new_full((count, table.shape[1]), NEUTRAL[reduce], dtype=dtype)
    limit = VALUES_PER_DEVICE_BLOCK if table.is_cuda else VALUES_PER_HOST_BLOCK
    step = max(1, limit // table.shape[1])
    for start in range(0, len(targets), step):
        block = slice(start, start + step)
        terms = table[block] if sources is None else table.index_select(0, sources[block].long())
        terms, rows = terms.to(dtype), targets[block]
        if weights is not None:
            terms = terms * weights[block, None]
        if reduce in ("max", "min"):
            result.scatter_reduce_(0, rows[:, None].expand_as(terms), terms, f"a{reduce}")
        else:
            result.index_add_(0, rows, terms)
    degrees = torch.bincount(targets, minlength=count)
    return finished(result, degrees, reduce, empty, given["values"])
