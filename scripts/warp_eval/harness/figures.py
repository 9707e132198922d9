"""The summary of samples, rounding, and the rule for what counts as a difference."""

from __future__ import annotations

import math
from typing import Any

SMALLEST_DIFFERENCE = 1.5
SYNCHRONIZED = "synchronized_wall_clock"


def median(samples: list[float]) -> float:
    ordered, middle = sorted(samples), len(samples) // 2
    return (ordered[middle] + ordered[-middle - 1]) / 2


def summary(samples_s: list[float], *, warmup: int) -> dict[str, Any]:
    return {
        "seconds": median(samples_s),
        "min_s": min(samples_s),
        "max_s": max(samples_s),
        "samples": len(samples_s),
        "samples_s": samples_s,
        "warmup_discarded": warmup,
    }


def sig2(x: float | None) -> float | None:
    """Round to two significant digits. What is not a finite number becomes None."""
    if x is None or not math.isfinite(x):
        return None
    return float(f"{x:.2g}")


def comparison(baseline_s: float, candidate_s: float) -> dict[str, Any]:
    """Compare two times. A ratio above 1 means that the candidate took less."""
    for name, seconds in (("baseline_s", baseline_s), ("candidate_s", candidate_s)):
        if seconds is None or not 0 < seconds < math.inf:
            raise ValueError(f"{name} must be a measured time above zero, not {seconds!r}")
    factor = max(baseline_s, candidate_s) / min(baseline_s, candidate_s)
    # The tolerance only absorbs binary rounding: 0.3 / 0.2 is just under 1.5.
    differs = factor >= SMALLEST_DIFFERENCE or math.isclose(factor, SMALLEST_DIFFERENCE)
    verdict = "directional difference" if differs else "no measured difference at this precision"
    return {"ratio": sig2(baseline_s / candidate_s), "comparison": verdict}
