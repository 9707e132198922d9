"""Gather-scatter as the product of a SciPy sparse matrix and the values."""

from typing import Any, Optional

import numpy as np
from edge_input import KeptPlan, Messages, messages_of
from edge_result import finished
from scipy import sparse


def _compress_rows(messages: Messages, count: int) -> tuple[Any, ...]:
    order = np.argsort(messages.targets, kind="stable").astype(np.int32)
    columns = order if messages.sources is None else messages.sources[order].astype(np.int32)
    starts = np.searchsorted(messages.targets[order], np.arange(count + 1)).astype(np.int32)
    return order, columns, starts


_compressed = KeptPlan(_compress_rows)


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """A sum or a mean. None for malformed input."""
    messages = messages_of(**given)
    plan = messages and _compressed.plan_for(messages)
    if not (messages and plan):
        return None
    order, columns, starts = plan
    entries = np.ones(len(order)) if messages.weights is None else messages.weights[order]
    shape, degrees = (len(starts) - 1, len(messages.table)), np.diff(starts)
    matrix = sparse.csr_matrix((entries, columns, starts), shape=shape, dtype=messages.precision)
    return finished(matrix @ messages.table, degrees, reduce, empty, given["values"])
