"""The steps of a gather-scatter that the PyTorch routes have in common."""

from typing import Any

import torch
from edge_input import Messages

NEUTRAL = {"sum": 0.0, "mean": 0.0, "max": -float("inf"), "min": float("inf")}


def neutral_rows(messages: Messages, count: int, reduce: str) -> Any:
    shape, dtype = (count, messages.table.shape[1]), getattr(torch, messages.precision)
    return messages.table.new_full(shape, NEUTRAL[reduce], dtype=dtype)


def scatter_into(result: Any, terms: Any, targets: Any, weights: Any, reduce: str) -> None:
    terms = terms.to(result.dtype)
    if weights is not None:
        terms = terms * weights[:, None]
    if reduce in ("max", "min"):
        result.scatter_reduce_(0, targets[:, None].expand_as(terms), terms, f"a{reduce}")
    else:
        result.index_add_(0, targets, terms)


def finished(result: Any, degrees: Any, reduce: str, empty: str, values: Any) -> dict[str, Any]:
    if reduce == "mean":
        result /= degrees.clamp(min=1)[:, None]
    if float(empty) != NEUTRAL[reduce]:
        result.masked_fill_((degrees == 0)[:, None], float(empty))
    return {"result": result.reshape(-1, *values.shape[1:])}
