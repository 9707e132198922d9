"""Whether two calls did the same."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from warp_eval.capture.doubts import NO_DOUBTS, Doubts
from warp_eval.capture.outcome import Outcome, pairs
from warp_eval.values.columns import Column, columns
from warp_eval.values.comparison import Allowance, Comparison, compare
from warp_eval.values.path import ValuePath

ROUNDING = Allowance(rtol=0.0, atol=0.0, noise=1e-5)
"""Between two runs of one code, whose sums may come in another order."""


def compare_outcomes(
    expected: Outcome, actual: Outcome, allowance: Allowance, doubts: Doubts = NO_DOUBTS
) -> Comparison:
    """`doubts` are those about the expected one."""
    return compare(doubted_columns(pairs(expected, actual), expected, doubts), allowance)


def doubted_columns(
    values: Iterable[tuple[ValuePath, Any, Any]], expected: Outcome, doubts: Doubts
) -> list[Column]:
    nudged, refilled = (
        {path: value for path, _, value in pairs(expected, other)} if other else {}
        for other in doubts
    )
    return columns(values, nudged, refilled)
