"""Reads an array beyond its ends. The modes go by the names that `np.pad` has for them."""

from __future__ import annotations

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.ir.build import ONE, ZERO, both, make, minus, plus, times
from warp_eval.lower.ir.expr import Expr

COPYING = ("edge", "wrap", "reflect", "symmetric")


def is_inside(place: Expr, size: Expr) -> Expr:
    return both(make("greater_equal", place, ZERO), make("less", place, size))


def is_near(b: Builder, size: Expr, reach: Expr) -> bool:
    """Whether one reflection is enough, which spares a division for each element."""
    return b.is_natural(minus(minus(size, reach), 1))


def brought_inside(place: Expr, size: Expr, mode: str, *, near: bool) -> Expr:
    """The place whose element a copying mode puts here. The axis is not empty."""
    last = minus(size, 1)
    if mode == "edge":
        return make("minimum", make("maximum", place, ZERO), last)
    if mode == "wrap":
        return make("wrap", place, size)
    fold = int(mode == "symmetric")
    if near:
        ahead = make("maximum", place, minus(times(place, -1), fold))
    else:
        ahead = place = make("wrap", place, make("maximum", times(plus(last, fold), 2), ONE))
    return make("minimum", ahead, minus(plus(times(last, 2), fold), place))
