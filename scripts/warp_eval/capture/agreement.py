"""Whether two runs of one code did the same, although their sums may come in another order."""

from __future__ import annotations

import cmath
import sys
from dataclasses import dataclass, field
from typing import Any

from warp_eval.capture.arrays import is_array
from warp_eval.capture.outcome import Outcome, pairs

ROUNDING = 1e-5
"""Of the largest magnitude in an array."""


@dataclass
class Agreement:
    max_error: float = 0.0
    """The largest gap that rounding explains."""
    paths: list[str] = field(default_factory=list)
    """Where they differ by more."""


def compare_but_for_rounding(expected: Outcome, actual: Outcome) -> Agreement:
    found = Agreement()
    for path, one, other in pairs(expected, actual):
        gap = _gap(
            *(each.item() if is_array(each) and not each.ndim else each for each in (one, other))
        )
        if gap is None:
            found.paths.append(path)
        else:
            found.max_error = max(found.max_error, gap)
    return found


def _gap(one: Any, other: Any) -> float | None:
    """None if rounding cannot explain it."""
    if is_array(one) or is_array(other):
        return _array_gap(one, other) if is_array(one) and is_array(other) else None
    if one == other or (one != one and other != other):
        return 0.0
    if not (isinstance(one, (float, complex)) and isinstance(other, (float, complex))):
        return None
    gap = abs(one - other)
    return gap if cmath.isfinite(gap) and gap <= ROUNDING * abs(one) else None


def _array_gap(one: Any, other: Any) -> float | None:
    numpy = sys.modules["numpy"]
    if one.shape != other.shape or one.dtype != other.dtype:
        return None
    if one.dtype.kind not in "fc":
        return 0.0 if one.tobytes() == other.tobytes() or numpy.array_equal(one, other) else None
    finite = numpy.isfinite(one)
    if not numpy.array_equal(one[~finite], other[~finite], equal_nan=True):
        return None
    gap = float(abs(one[finite] - other[finite]).max(initial=0.0))
    return gap if gap <= ROUNDING * abs(one[finite]).max(initial=0.0) else None
