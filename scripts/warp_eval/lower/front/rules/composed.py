"""Rules for functions that other operations add up to."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import (
    Numeric,
    apply,
    array_of,
    as_type,
    mapped,
    numeric,
)
from warp_eval.lower.front.data.indexing import checked, selection, subscript
from warp_eval.lower.front.data.placing import dense, formula
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.data.scalars import operate
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, NoRule, rule
from warp_eval.lower.front.rules.moving import subscript_along
from warp_eval.lower.front.rules.shapes import with_new_axes
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.values import Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    LAST,
    ONE,
    ZERO,
    cast,
    check,
    complex_from,
    complex_parts,
    const,
    make,
    minus,
    plus,
    select,
)
from warp_eval.lower.ir.expr import BOOL, COMPLEX, FLOAT, FLOAT64, Expr, Kind


def _numpy(b: Walker, function: Any, *args: Any, **kwargs: Any) -> Any:
    return FUNCTIONS[id(function)](b, *args, **kwargs)


@rule("np.select")
def _select(b: Walker, condlist: Any, choicelist: Any, default: Any = ZERO) -> Numeric:
    result = default
    for condition, choice in [*zip(members_of(b, condlist), members_of(b, choicelist))][::-1]:
        result = _numpy(b, np.where, condition, choice, result)
    return result


@rule("np.putmask")
def _put_mask(b: Walker, a: Any, mask: Any, values: Any) -> None:
    a, values, mask = array_of(b, a), numeric(b, values), array_of(b, mask)
    if mask.dtype.kind != "b" or mask.ndim != a.ndim:
        raise NoRule
    if isinstance(values, Array):
        if values.ndim != a.ndim:
            raise NoRule
        values = subscript(b, values, mask)
    assign(b, selection(b, a, mask)[0], values)


@rule("np.heaviside")
def _heaviside(b: Walker, x: Any, at_zero: Any) -> Numeric:
    x = numeric(b, x)
    if x.kind.dtype != FLOAT.dtype:
        raise NoRule

    def element(value: Expr, middle: Expr) -> Expr:
        value, zero = cast(value, FLOAT64), const(0, FLOAT64)
        step = select(
            make("equal", value, zero),
            cast(middle, FLOAT64),
            cast(make("greater", value, zero), FLOAT64),
        )
        return select(make("isnan", value, kind=BOOL), value, step)

    return mapped(b, [x, numeric(b, at_zero)], element)


@rule("np.sinc")
def _sinc(b: Walker, x: Any) -> Numeric:
    tiny = _numpy(b, np.where, apply(b, "equal", [x, ZERO]), const(1e-20), x)
    angle = apply(b, "multiply", [const(np.pi), tiny])
    return apply(b, "divide", [apply(b, "sin", [angle]), angle])


def _error_function(b: Walker, x: Any, *, name: str) -> Numeric:
    x = numeric(b, x)
    if x.kind.family != "f":
        raise NoRule
    kind = Kind(x.kind.dtype)
    return mapped(b, [x], lambda each: operate(b, name, [cast(each, kind)], kind))


for _name in ("erf", "erfc"):
    rule(f"scipy.special.{_name}")(functools.partial(_error_function, name=_name))


def _of_cmath(b: Walker, z: Any, *, name: str) -> Expr:
    if not isinstance(z, Expr):
        raise NoRule
    halves = complex_parts(operate(b, name, [cast(z, COMPLEX)], COMPLEX))
    return complex_from(*(check(each, make("isfinite", each, kind=BOOL)) for each in halves))


for _name in ("exp", "log", "sqrt", "sin", "cos"):
    rule(f"cmath.{_name}")(functools.partial(_of_cmath, name=_name))


@rule("cmath.phase")
def _phase(b: Walker, z: Any) -> Expr:
    if not isinstance(z, Expr):
        raise NoRule
    return cast(_numpy(b, np.angle, cast(z, COMPLEX)), FLOAT)


@rule("math.dist")
def _distance(b: Walker, p: Any, q: Any) -> Expr:
    first, second = (dense(b, as_type(b, array_of(b, each), float)) for each in (p, q))
    if (first.ndim, second.ndim) != (1, 1):
        raise NoRule
    b.require_equal(first.sizes[0], second.sizes[0], "two points")
    squares = apply(b, "square", [apply(b, "subtract", [first, second])])
    return cast(apply(b, "sqrt", [total(b, squares)]), FLOAT)


@rule("np.delete")
def _delete(b: Walker, arr: Any, obj: Any, axis: Any = None) -> Array:
    array = dense(b, array_of(b, arr))
    if not isinstance(obj, Expr) or (axis is None and array.ndim > 1):
        raise NoRule
    [k] = axes_of(b, axis, array.ndim)
    gone = b.pin(checked(b, obj, array.sizes[k]), "gone")

    def element(index: Index) -> Expr:
        place = select(make("less", index[k], gone), index[k], plus(index[k], 1))
        return array.at((*index[:k], place, *index[k + 1 :]))

    shape = (*array.sizes[:k], minus(array.sizes[k], 1), *array.sizes[k + 1 :])
    return formula(b, shape, element, [array])


@rule("np.ndenumerate")
def _nd_enumerate(b: Walker, arr: Any) -> Series:
    array = dense(b, array_of(b, arr))
    places = _numpy(b, np.ndindex, array.sizes)
    return Series(ZERO, places.stop, 1, lambda k: (places.item(k), array.at(places.item(k))))


@rule("np.array_equal")
def _array_equal(b: Walker, a1: Any, a2: Any) -> Expr:
    first, second = dense(b, array_of(b, a1)), dense(b, array_of(b, a2))
    if first.ndim != second.ndim or (ONE in first.sizes) != (ONE in second.sizes):
        raise NoRule
    return cast(_numpy(b, np.all, apply(b, "equal", [first, second])), BOOL)


@rule("np.ptp")
def _peak_to_peak(b: Walker, a: Any, axis: Any = None) -> Numeric:
    return apply(b, "subtract", [_numpy(b, end, a, axis) for end in (np.max, np.min)])


@rule("np.trapezoid np.trapz")
def _trapezoid(b: Walker, y: Any, x: Any = None, dx: Any = None, axis: Any = LAST) -> Numeric:
    y = array_of(b, y)
    [k] = axes_of(b, axis, y.ndim)
    width = const(1.0) if dx is None else dx
    if x is not None:
        x = array_of(b, x)
        width = _numpy(b, np.diff, x, axis=axis if x.ndim > 1 else ZERO)
        width = with_new_axes(width, [j for j in range(y.ndim) if j != k]) if x.ndim == 1 else width
    ends = [subscript_along(b, y, k, slice(ONE, None)), subscript_along(b, y, k, slice(None, LAST))]
    areas = apply(b, "multiply", [width, apply(b, "add", ends)])
    return total(b, apply(b, "divide", [areas, const(2.0)]), axis)


@rule("np.take_along_axis")
def _take_along_axis(b: Walker, arr: Any, indices: Any, axis: Any = LAST) -> Array:
    array, places = dense(b, array_of(b, arr)), dense(b, array_of(b, indices))
    if axis is None or array.ndim != places.ndim:
        raise NoRule
    [k] = axes_of(b, axis, array.ndim)
    for own, size in zip(
        places.sizes[:k] + places.sizes[k + 1 :], array.sizes[:k] + array.sizes[k + 1 :]
    ):
        b.require_equal(own, size, "an array and its indexes")

    def element(index: Index) -> Expr:
        return array.at((*index[:k], checked(b, places.at(index), array.sizes[k]), *index[k + 1 :]))

    taken = formula(b, places.shape, element, [array, places])
    insist_on(b, taken)
    return taken


@rule("np.lib.stride_tricks.sliding_window_view")
def _windows(b: Walker, x: Any, window_shape: Any, axis: Any = None) -> Array:
    array = dense(b, array_of(b, x))
    widths = [window_shape] if isinstance(window_shape, Expr) else members_of(b, window_shape)
    axes = axes_of(b, axis, array.ndim)
    if len(widths) != len(axes) or len(set(axes)) < len(axes):
        raise NoRule
    width = {k: b.size(each) for k, each in zip(axes, widths)}
    for k in axes:
        b.require(make("greater_equal", array.sizes[k], width[k]))
    starts = [minus(size, minus(width.get(k, ONE), 1)) for k, size in enumerate(array.sizes)]

    def element(index: Index) -> Expr:
        inside = dict(zip(axes, index[array.ndim :]))
        return array.at(tuple(plus(index[k], inside.get(k, ZERO)) for k in range(array.ndim)))

    made = formula(b, [*starts, *width.values()], element, [array])
    made.storage.follow(array.storage, "windows onto an array")
    return made


@rule("scipy.spatial.distance.cdist")
def cross_distances(b: Walker, XA: Any, XB: Any, metric: Any = "euclidean") -> Numeric:
    first, second = (as_type(b, array_of(b, each), float) for each in (XA, XB))
    if (first.ndim, second.ndim) != (2, 2) or metric not in (
        "euclidean",
        "sqeuclidean",
        "cityblock",
    ):
        raise NoRule
    b.require_equal(dense(b, first).sizes[1], dense(b, second).sizes[1], "the points of two sets")
    gaps = apply(b, "subtract", [with_new_axes(first, [1]), second])
    sums = total(b, apply(b, "absolute" if metric == "cityblock" else "square", [gaps]), LAST)
    return apply(b, "sqrt", [sums]) if metric == "euclidean" else sums


rule("scipy.spatial.distance_matrix")(functools.partial(cross_distances, metric="euclidean"))
