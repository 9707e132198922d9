"""Rules that look numbers up in a sorted array."""

from __future__ import annotations

from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.bisecting import counting_leaders, demand_order
from warp_eval.lower.front.data.elementwise import Numeric, array_of, mapped, numeric
from warp_eval.lower.front.data.placing import dense, reused
from warp_eval.lower.front.data.ranking import count_in, precedes, row_of
from warp_eval.lower.front.data.sorting import sorted_along
from warp_eval.lower.front.data.storage import fixed_shape
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.sequences.ordering import sortable
from warp_eval.lower.front.rules.shapes import at_least, flat_copy
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    ONE,
    ZERO,
    both,
    cast,
    is_nan,
    make,
    minus,
    negation,
    plus,
    select,
)
from warp_eval.lower.ir.expr import BOOL, FLOAT64, INT64, Expr, Kind


def _line(b: Walker, a: Any) -> Array:
    line = dense(b, sortable(b, a))
    if line.ndim != 1:
        raise NoRule
    return line


def _shared_kind(*values: Numeric) -> Kind:
    """NumPy makes an array of a Python number first, so none is weak."""
    dtype = np.result_type(*(each.kind.dtype for each in values))
    if dtype.kind == "c":
        raise NoRule
    return Kind(dtype)


def _at_most(first: Expr, second: Expr) -> Expr:
    return negation(precedes(second, first))


def finder(b: Walker, line: Array, kind: Kind, side: str) -> Callable[[Expr], Expr]:
    """`np.searchsorted` for one number, in a line that is known to be sorted."""
    return counting_leaders(b, line, kind, precedes if side == "left" else _at_most)


@rule("np.searchsorted .searchsorted()")
def _search_sorted(b: Walker, a: Any, v: Any, side: Any = "left") -> Numeric:
    line, values = _line(b, a), numeric(b, v)
    find = finder(b, line, _shared_kind(line, values), option(b, side, ("left", "right")))
    demand_order(b, line, _at_most)
    return mapped(b, [values], lambda each: cast(find(each), INT64))


@rule("np.digitize")
def _digitize(b: Walker, x: Any, bins: Any, right: Any = FALSE) -> Numeric:
    """Falling bins decline."""
    line, values = _line(b, bins), numeric(b, x)
    side = "left" if b.static(right, "`right`") else "right"
    find = finder(b, line, _shared_kind(line, values), side)
    demand_order(b, line, lambda x, y: make("less_equal", cast(x, FLOAT64), cast(y, FLOAT64)))
    return mapped(b, [values], lambda each: cast(find(each), INT64))


@rule("np.isin")
def _is_in(b: Walker, element: Any, test_elements: Any, *, invert: Any = FALSE) -> Numeric:
    values = array_of(b, element)
    members = dense(b, flat_copy(b, at_least(b, test_elements, rank=1)))
    kind, inverts = _shared_kind(values, members), b.static(invert, "`invert`")
    if np.uint64 in (values.dtype, members.dtype):
        raise NoRule
    is_listed = b.in_kernel or fixed_shape(members.shape)
    line = members if is_listed else sorted_along(b, members, 0)
    find = None if is_listed else finder(b, line, kind, "left")

    def holds(value: Expr) -> Expr:
        def is_at(place: Expr) -> Expr:
            return make("equal", cast(line.at((place,)), kind), cast(value, kind))

        if find:
            found = both(make("less", find(value), line.sizes[0]), is_at(find(value)))
        else:
            found = cast(count_in(b, row_of(line, [0], ()), lambda i: is_at(i[0])), BOOL)
        return negation(found) if inverts else found

    return mapped(b, [values], holds)


@rule("np.interp")
def _interpolate(
    b: Walker, x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None
) -> Numeric:
    given = [numeric(b, each) for each in (x, left, right) if each is not None]
    _shared_kind(*given)
    if b.numba is not None or not all(isinstance(each, Expr) for each in given[1:]):
        raise NoRule
    knots, heights = _line(b, xp), _line(b, fp)
    b.require_equal(knots.sizes[0], heights.sizes[0], "the points of `np.interp` and their values")
    b.require(make("greater", knots.sizes[0], ONE))
    demand_order(b, knots, lambda x, y: make("less_equal", cast(x, FLOAT64), cast(y, FLOAT64)))
    find, last = finder(b, knots, FLOAT64, "right"), minus(knots.sizes[0], 1)
    reused(heights)

    def point(place: Expr) -> tuple[Expr, Expr]:
        return cast(knots.at((place,)), FLOAT64), cast(heights.at((place,)), FLOAT64)

    def element(value: Expr) -> Expr:
        value = cast(value, FLOAT64)
        start = make("maximum", minus(make("minimum", find(value), last), 1), ZERO)
        result = _on_segment(value, point(start), point(plus(start, 1)))
        (first, low), (final, high) = point(ZERO), point(last)
        below, above = (
            own if e is None else cast(e, FLOAT64) for e, own in ((left, low), (right, high))
        )
        result = select(make("equal", value, final), high, result)
        result = select(make("greater", value, final), above, result)
        return select(is_nan(value), value, select(make("less", value, first), below, result))

    return mapped(b, given[:1], element)


def _on_segment(x: Expr, start: tuple[Expr, Expr], end: tuple[Expr, Expr]) -> Expr:
    """Where an infinity spoils the line from one end, NumPy tries the other."""
    slope = make("divide", make("subtract", end[1], start[1]), make("subtract", end[0], start[0]))
    ahead, back = (
        make("add", make("multiply", slope, make("subtract", x, own)), height)
        for own, height in (start, end)
    )
    level = select(both(is_nan(back), make("equal", start[1], end[1])), start[1], back)
    return select(make("equal", x, start[0]), start[1], select(is_nan(ahead), level, ahead))
