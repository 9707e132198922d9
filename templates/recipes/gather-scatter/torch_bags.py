"""Gather-scatter with PyTorch's `embedding_bag`, which gathers, weights and sums in one pass."""

from typing import Any, Optional

import torch
from edge_input import KeptPlan, Messages, messages_of
from edge_result import finished


def _fill_bags(messages: Messages, count: int, _device: Any) -> tuple[Any, ...]:
    order = torch.argsort(messages.targets, stable=True)
    members = order if messages.sources is None else messages.sources[order].long()
    degrees = torch.bincount(messages.targets, minlength=count)
    return order, members, degrees.cumsum(0) - degrees, degrees


_bags = KeptPlan(_fill_bags)


def gather_scatter(reduce: str, empty: str, **given: Any) -> Optional[dict[str, Any]]:
    """A sum or a mean. None for malformed input."""
    messages = messages_of(**given)
    plan = messages and _bags.plan_for(messages, messages.table.device)
    if not (messages and plan):
        return None
    order, members, starts, degrees = plan
    table = messages.table.to(getattr(torch, messages.precision))
    weights = None if messages.weights is None else messages.weights[order].to(table.dtype)
    sums = torch.nn.functional.embedding_bag(
        members, table, starts, mode="sum", per_sample_weights=weights
    )
    return finished(sums, degrees, reduce, empty, given["values"])
