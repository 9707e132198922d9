"""Gather-scatter in NumPy, with one weighted `bincount` for each channel."""

from typing import Any, Optional

import numpy as np
from edge_input import messages_of, rows_needed


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """A sum or a mean. None for malformed input."""
    messages = messages_of(**given)
    count = messages and rows_needed(messages)
    if not (messages and count):
        return None
    sources = None if messages.sources is None else np.ascontiguousarray(messages.sources, np.intp)
    targets = np.ascontiguousarray(messages.targets, np.intp)
    sums = np.empty((count, messages.table.shape[1]), dtype=messages.precision)
    for channel, column in enumerate(messages.table.T):
        terms = column if sources is None else column.take(sources)
        if messages.weights is not None:
            terms = terms * messages.weights
        sums[:, channel] = np.bincount(targets, terms, count)
    if reduce == "mean":
        degrees = np.bincount(targets, minlength=count)[:, None]
        sums = np.divide(sums, degrees, out=np.full_like(sums, float(empty)), where=degrees > 0)
    return {"result": sums.reshape(-1, *given["values"].shape[1:])}
