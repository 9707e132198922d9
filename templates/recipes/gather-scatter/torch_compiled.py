"""Gather-scatter under `torch.compile`, which may fuse the gather into the scatter."""

from typing import Any, Optional

import torch
from edge_input import messages_of, rows_needed
from torch_rows import finished, neutral_rows, scatter_into


def _scatter_all(
    result: Any, table: Any, sources: Any, targets: Any, weights: Any, reduce: str
) -> None:
    terms = table if sources is None else table[sources.long()]
    scatter_into(result, terms, targets.long(), weights, reduce)


_fused = torch.compile(_scatter_all, dynamic=True)


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    messages = messages_of(**given)
    count = messages and rows_needed(messages)
    if not (messages and count):
        return None
    rows = neutral_rows(messages, count, reduce)
    _fused(rows, *messages[:4], reduce)
    degrees = torch.bincount(messages.targets, minlength=count)
    return finished(rows, degrees, reduce, empty, given["values"])
