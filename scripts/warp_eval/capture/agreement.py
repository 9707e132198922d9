"""How far two outcomes lie apart, leaf by leaf."""

from __future__ import annotations

import cmath
import sys
from dataclasses import dataclass, field
from typing import Any

from warp_eval.capture.arrays import is_array
from warp_eval.capture.outcome import Outcome, pairs

ROUNDING = 1e-5


@dataclass
class Agreement:
    values: int = 0
    differing: int = 0
    max_error: float = 0.0
    """The largest finite gap between two floats, within the tolerance or not."""
    paths: list[str] = field(default_factory=list)
    """Where they differ."""


def compare(expected: Outcome, actual: Outcome, absolute: float, relative: float) -> Agreement:
    """Floats may differ by `absolute + relative * |expected|`, and nothing else at all."""
    found = Agreement()
    for path, one, other in pairs(expected, actual):
        _add(found, path, *_compare_leaf(one, other, absolute, relative))
    return found


def compare_but_for_rounding(expected: Outcome, actual: Outcome) -> Agreement:
    """For two runs of one code, whose sums may come in another order."""
    found = Agreement()
    for path, one, other in pairs(expected, actual):
        _add(found, path, *_compare_leaf(one, other, ROUNDING * _magnitude(one), 0.0))
    return found


def _add(found: Agreement, path: str, values: int, differing: int, error: float) -> None:
    found.values += values
    found.differing += differing
    found.max_error = max(found.max_error, error)
    if differing:
        found.paths.append(path)


def _magnitude(leaf: Any) -> float:
    if is_array(leaf) and leaf.dtype.kind in "fc":
        return float(abs(leaf[sys.modules["numpy"].isfinite(leaf)]).max(initial=0.0))
    return abs(leaf) if isinstance(leaf, (float, complex)) and cmath.isfinite(leaf) else 0.0


def _compare_leaf(one: Any, other: Any, absolute: float, relative: float) -> tuple[int, int, float]:
    one, other = (
        each.item() if is_array(each) and not each.ndim else each for each in (one, other)
    )
    if is_array(one) and is_array(other):
        return _compare_arrays(one, other, absolute, relative)
    if is_array(one) or is_array(other):
        return 1, 1, 0.0
    if one == other or (one != one and other != other):
        return 1, 0, 0.0
    if isinstance(one, (float, complex)) and isinstance(other, (int, float, complex)):
        gap = abs(one - other)
        if cmath.isfinite(gap):
            return 1, int(gap > absolute + relative * abs(one)), gap
    return 1, 1, 0.0


def _compare_arrays(
    one: Any, other: Any, absolute: float, relative: float
) -> tuple[int, int, float]:
    numpy, size = sys.modules["numpy"], max(one.size, 1)
    if one.shape != other.shape or one.dtype != other.dtype:
        return size, size, 0.0
    if one.dtype.kind not in "fc":
        return size, int(numpy.count_nonzero(one != other)), 0.0
    with numpy.errstate(all="ignore"):
        gap = abs(one - other)
        finite = numpy.isfinite(gap)
        same = (one == other) | (numpy.isnan(one) & numpy.isnan(other))
        same |= finite & (gap <= absolute + relative * abs(one))
    return size, int(numpy.count_nonzero(~same)), float(gap[finite].max(initial=0.0))
