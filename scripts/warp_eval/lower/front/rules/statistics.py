"""Rules for sums, extremes, means and counts."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import (
    Numeric,
    apply,
    array_of,
    as_type,
    mapped,
    numeric,
)
from warp_eval.lower.front.data.indexing import selection
from warp_eval.lower.front.data.placing import constant, dense
from warp_eval.lower.front.data.reducing import axes_of, count, reduce
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.host.provisional import in_any_order
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import nonzero
from warp_eval.lower.front.rules.making import dtype_of
from warp_eval.lower.front.rules.moving import diagonal, stack
from warp_eval.lower.front.rules.shapes import as_one_axis
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ONE, ZERO, cast, check, const, make, plus, select
from warp_eval.lower.ir.expr import BOOL, FLOAT, FLOAT64, INT, INT64, NUMPY_BOOL, Expr, Kind


def _reduced(b: Walker, a: Any, how: str, axis: Any, kind: Kind, keepdims: Any) -> Numeric:
    if isinstance(a, Expr):
        return cast(a, kind)
    return reduce(b, a, how, axis, kind=kind, keepdims=b.static(keepdims, "`keepdims`"))


def total(
    b: Walker,
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    keepdims: Any = FALSE,
    how: str = "add",
) -> Numeric:
    a = numeric(b, in_any_order(b, a, axis))
    return _reduced(
        b, a, how, axis, Kind(dtype_of(dtype, np.zeros(1, a.kind.dtype).sum().dtype)), keepdims
    )


def _extreme(b: Walker, a: Any, axis: Any = None, *, keepdims: Any = FALSE, how: str) -> Numeric:
    a = numeric(b, in_any_order(b, a, axis))
    return _reduced(
        b, a, how, axis, NUMPY_BOOL if "logical" in how else Kind(a.kind.dtype), keepdims
    )


def _place(b: Walker, a: Any, axis: Any = None, *, keepdims: Any = FALSE, how: str) -> Numeric:
    if axis is None and keepdims is not FALSE:
        raise NoRule
    a = dense(b, as_one_axis(b, a) if axis is None else array_of(b, a))
    return _reduced(b, a, how, axis, INT64 if a.dtype.kind == "b" else a.kind, keepdims)


rule("np.sum .sum()")(total)
rule("np.prod .prod()")(functools.partial(total, how="multiply"))
rule("np.max np.amax .max()")(functools.partial(_extreme, how="maximum"))
rule("np.min np.amin .min()")(functools.partial(_extreme, how="minimum"))
rule("np.any .any()")(functools.partial(_extreme, how="logical_or"))
rule("np.all .all()")(functools.partial(_extreme, how="logical_and"))
rule("np.argmin .argmin()")(functools.partial(_place, how="argmin"))
rule("np.argmax .argmax()")(functools.partial(_place, how="argmax"))


def _inexact(a: Numeric) -> np.dtype[Any]:
    dtype: np.dtype[Any] = a.kind.dtype if a.kind.family in "fc" else FLOAT.dtype
    return dtype


def _per(b: Walker, sums: Numeric, number: Numeric) -> Numeric:
    return apply(b, "divide", [sums, as_type(b, number, sums.kind.real.dtype)])


@rule("np.mean .mean()")
def _mean(
    b: Walker, a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = FALSE
) -> Numeric:
    a = array_of(b, in_any_order(b, a, axis))
    if dtype_of(dtype).kind not in "fc":
        raise NoRule
    sums = total(b, a, axis, dtype_of(dtype, _inexact(a)), keepdims=keepdims)
    return _per(b, sums, count(b, a, axes_of(b, axis, a.ndim)))


@rule("np.average")
def _average(b: Walker, a: Any, axis: Any = None, weights: Any = None) -> Numeric:
    if weights is None:
        return _mean(b, a, axis)
    a, weights = array_of(b, a), array_of(b, weights)
    if weights.ndim != a.ndim or a.dtype != FLOAT.dtype:
        raise NoRule
    scale = mapped(b, [total(b, weights, axis, float)], lambda each: check(each, cast(each, BOOL)))
    return apply(b, "divide", [total(b, apply(b, "multiply", [a, weights]), axis), scale])


def _squares(b: Walker, a: Numeric) -> Numeric:
    return apply(b, "square", [apply(b, "absolute", [a]) if a.kind.family == "c" else a])


@rule("np.var .var()")
def _variance(
    b: Walker, a: Any, axis: Any = None, *, ddof: Any = ZERO, keepdims: Any = FALSE
) -> Numeric:
    a = array_of(b, a)
    if b.numba is not None:
        a = as_type(b, a, np.result_type(a.dtype, np.float64))
    gaps = apply(b, "subtract", [a, _mean(b, a, axis, keepdims=const(axis is not None))])
    number = apply(b, "subtract", [count(b, a, axes_of(b, axis, a.ndim)), ddof], "{} - {}")
    number = apply(b, "maximum", [number, ZERO])
    return _per(b, total(b, _squares(b, gaps), axis, keepdims=keepdims), number)


@rule("np.std .std()")
def _deviation(
    b: Walker, a: Any, axis: Any = None, *, ddof: Any = ZERO, keepdims: Any = FALSE
) -> Numeric:
    return apply(b, "sqrt", [_variance(b, a, axis, ddof=ddof, keepdims=keepdims)])


@rule("np.linalg.norm")
def _norm(b: Walker, x: Any, ord: Any = None, axis: Any = None, keepdims: Any = FALSE) -> Numeric:
    x = numeric(b, x)
    x = as_type(b, x, _inexact(x)) if x.kind.family not in "fc" else x
    rank = len(axes_of(b, axis, getattr(x, "ndim", 1)))
    order = ord.data if isinstance(ord, Expr) and ord.is_const else b.static(ord, "a norm's order")
    if order is None or order == (2 if rank == 1 else "fro"):
        return apply(b, "sqrt", [total(b, _squares(b, x), axis, keepdims=keepdims)])
    if rank > 1 or order not in (1, np.inf):
        raise NoRule
    sizes = apply(b, "absolute", [x])
    return _reduced(b, sizes, "add" if order == 1 else "maximum", axis, sizes.kind, keepdims)


@rule("np.nansum")
def _nan_sum(b: Walker, a: Any, axis: Any = None, *, keepdims: Any = FALSE) -> Numeric:
    a = array_of(b, a)
    missing = apply(b, "isnan", [a])
    kept = mapped(b, [missing, a], lambda gone, each: select(gone, const(0, each.kind), each))
    return total(b, kept, axis, keepdims=keepdims)


@rule("np.nanmean")
def _nan_mean(b: Walker, a: Any, axis: Any = None, *, keepdims: Any = FALSE) -> Numeric:
    a = as_type(b, array_of(b, a), _inexact(numeric(b, a)))
    present = apply(b, "logical_not", [apply(b, "isnan", [a])])
    return _per(
        b, _nan_sum(b, a, axis, keepdims=keepdims), total(b, present, axis, keepdims=keepdims)
    )


@rule("np.count_nonzero")
def _count_nonzero(b: Walker, a: Any, axis: Any = None) -> Numeric:
    counted = total(b, as_type(b, array_of(b, a), bool), axis)
    is_plain = axis is None and not hasattr(np.count_nonzero(np.ones(1)), "dtype")
    return cast(counted, INT) if is_plain else counted


@rule("np.trace .trace()")
def _trace(b: Walker, a: Any) -> Numeric:
    if array_of(b, a).ndim != 2:
        raise NoRule
    return total(b, diagonal(b, a))


@rule("np.flatnonzero")
def _flat_nonzero(b: Walker, a: Any) -> Array:
    return nonzero(b, as_one_axis(b, a))[0]


@rule("np.argwhere")
def _arg_where(b: Walker, a: Any) -> Array:
    return stack(b, nonzero(b, a), ONE)


@rule("np.bincount")
def _bin_count(b: Walker, x: Any, weights: Any = None, minlength: Any = ZERO) -> Array:
    x = array_of(b, x)
    if x.ndim != 1 or not x.kind.is_whole or x.dtype == np.uint64:
        raise NoRule
    places = as_type(b, x, INT.dtype)
    b.require(
        make("greater_equal", reduce(b, places, "minimum", None, kind=INT64), const(0, INT64))
    )
    highest = cast(reduce(b, places, "maximum", None, kind=INT64), INT)
    length = b.size(make("maximum", plus(highest, 1), b.size(minlength)))
    bins = constant(b, (length,), const(0, INT64 if weights is None else FLOAT64))
    assign(b, selection(b, bins, places)[0], ONE if weights is None else weights, join="add")
    return bins
