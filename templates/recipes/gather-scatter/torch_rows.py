"""The last step of a gather-scatter in PyTorch: means, and targets that have no edge."""

from typing import Any

NEUTRAL = {"sum": 0.0, "mean": 0.0, "max": -float("inf"), "min": float("inf")}


def finished(result: Any, degrees: Any, reduce: str, empty: str, values: Any) -> dict[str, Any]:
    if reduce == "mean":
        result /= degrees.clamp(min=1)[:, None]
    if float(empty) != NEUTRAL[reduce]:
        result.masked_fill_((degrees == 0)[:, None], float(empty))
    return {"result": result.reshape(-1, *values.shape[1:])}
