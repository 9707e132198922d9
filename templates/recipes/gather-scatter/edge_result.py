"""The last step of a gather-scatter, for arrays and tensors: means, and targets with no edge."""

from __future__ import annotations

from typing import Any

NEUTRAL = {"sum": 0.0, "mean": 0.0, "max": -float("inf"), "min": float("inf")}


def finished(result: Any, degrees: Any, reduce: str, empty: str, values: Any) -> dict[str, Any]:
    """`result` started as NEUTRAL, and has taken in every edge."""
    if reduce == "mean":
        result /= degrees.clip(1)[:, None]
    if float(empty) != NEUTRAL[reduce]:
        result[degrees == 0] = float(empty)
    return {"result": result.reshape(-1, *values.shape[1:])}
