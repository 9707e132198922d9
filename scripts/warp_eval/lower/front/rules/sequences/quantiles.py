"""Rules for medians and percentiles."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import Numeric, apply, mapped, numeric, reader
from warp_eval.lower.front.data.placing import dense, formula, reused
from warp_eval.lower.front.data.ranking import kth_least, row_of
from warp_eval.lower.front.data.reducing import axes_of, count, reduce
from warp_eval.lower.front.data.sorting import sorted_along, suits_a_thread
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.sequences.ordering import sortable
from warp_eval.lower.front.rules.shapes import permuted, with_new_axes
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    ONE,
    TWO,
    ZERO,
    both,
    cast,
    check,
    const,
    is_nan,
    make,
    minus,
    plus,
    product,
    select,
)
from warp_eval.lower.ir.expr import BOOL, FLOAT, INT, INT64, NUMPY_BOOL, Expr, Kind
from warp_eval.lower.ir.loops import unravelled

_HALF = const(0.5)
_ROUNDINGS = {"lower": "floor", "higher": "ceil", "nearest": "rint"}
Statistic = Callable[[Callable[[Expr], Expr], Expr, Index], Expr]
"""From a row's k-th least, the number of its elements, and an index into the leading axes."""


def _of_each_row(
    b: Walker,
    array: Array,
    axis: Any,
    keepdims: Any,
    skips_nan: bool,
    statistic: Statistic,
    leading: Sequence[Expr] = (),
) -> Numeric:
    axes = sorted(axes_of(b, axis, array.ndim))
    kept = [k for k in range(array.ndim) if k not in axes]
    if len(set(axes)) != len(axes) or not axes:
        raise NoRule
    is_short = suits_a_thread(b, array, axes)
    array = array if is_short else dense(b, array)
    ranked = None if is_short else _sorted_rows(b, array, kept, axes)
    length, shape = count(b, array, axes), [array.shape[k] for k in kept]
    b.require(make("greater", length, ZERO))
    reused(array)
    gaps: Numeric = ZERO
    if array.dtype.kind == "f" and skips_nan:
        gaps = reduce(b, apply(b, "isnan", [array]), "add", tuple(axes), kind=INT64)
    elif array.dtype.kind == "f" and is_short:
        gaps = reduce(b, apply(b, "isnan", [array]), "add", tuple(axes), kind=NUMPY_BOOL)

    def element(index: Index) -> Expr:
        outer = index[len(leading) :]
        missing = reader(gaps, shape)(outer)

        def kth(k: Expr) -> Expr:
            return ranked.at((*outer, k)) if ranked else kth_least(b, row_of(array, axes, outer), k)

        # A row of nothing but NaN gives its first.
        present = make("maximum", minus(length, cast(missing, INT)), ONE) if skips_nan else length
        value = statistic(kth, present, index[: len(leading)])
        if skips_nan or array.dtype.kind != "f":
            return value
        has_nan = is_nan(kth(minus(length, 1))) if ranked else cast(missing, BOOL)
        return select(has_nan, const(np.nan, value.kind), value)

    result = formula(b, [*leading, *shape], element) if leading or shape else element(())
    if not b.static(keepdims, "`keepdims`"):
        return result if isinstance(result, Array) else b.pin(result, b.hint)
    if isinstance(result, Expr):
        return formula(b, [ONE] * array.ndim, lambda _: result)
    return with_new_axes(result, [len(leading) + k for k in axes])


def _sorted_rows(b: Walker, array: Array, kept: list[int], axes: list[int]) -> Array:
    moved, rank = permuted(array, [*kept, *axes]), len(kept)
    inner = moved.sizes[rank:]
    shape = [*moved.sizes[:rank], b.small(product(inner))]
    rows = moved.view(shape, lambda index: (*index[:rank], *unravelled(index[rank], inner)), None)
    return sorted_along(b, rows, rank)


def _median(
    b: Walker, a: Any, axis: Any = None, *, keepdims: Any = FALSE, skips_nan: bool
) -> Numeric:
    array = sortable(b, a)
    is_own = array.dtype.kind == "f" and b.numba is None
    kind = Kind(array.dtype if is_own else FLOAT.dtype)

    def middle(kth: Callable[[Expr], Expr], length: Expr, _: Index) -> Expr:
        high, low = (kth(make("quotient", minus(length, k), TWO)) for k in (0, 1))
        is_single = array.dtype.kind == "f"
        total = make("add", *(each if is_single else cast(each, kind) for each in (high, low)))
        mean = make("divide", cast(total, kind), const(2, kind))
        return select(make("equal", make("wrap", length, TWO), ONE), cast(high, kind), mean)

    return _of_each_row(b, array, axis, keepdims, skips_nan, middle)


def _between(low: Expr, high: Expr, share: Expr, kind: Kind) -> Expr:
    """NumPy counts from the nearer end."""
    gap = cast(make("subtract", high, low), kind)
    rest = make("subtract", const(1.0), share)
    up = make("add", cast(low, kind), make("multiply", gap, cast(share, kind)))
    down = make("subtract", cast(high, kind), make("multiply", gap, cast(rest, kind)))
    return select(make("less", share, _HALF), up, down)


def _quantile(
    b: Walker,
    a: Any,
    q: Any,
    axis: Any = None,
    *,
    method: Any = "linear",
    keepdims: Any = FALSE,
    name: str,
) -> Numeric:
    array, q, whole = sortable(b, a), numeric(b, q), 100.0 if "percent" in name else 1.0
    is_covered = q.kind.dtype == FLOAT.dtype or (q.kind.is_whole and "percent" in name)
    if (
        not is_covered
        or getattr(q, "ndim", 0) > 1
        or array.dtype.kind == "b"
        or b.numba is not None
    ):
        raise NoRule
    method = option(b, method, ("linear", "midpoint", *_ROUNDINGS))
    # In float32, NumPy's versions round the wanted place in different ways.
    if array.dtype == np.float32 and (method != "linear" or "nan" in name):
        raise NoRule
    sample = np.ones(1, q.kind.dtype) if isinstance(q, Array) else q.kind.of(1)
    kind = Kind(getattr(np, name)(np.ones(2, array.dtype), sample, method=method).dtype)

    def fraction(each: Expr) -> Expr:
        share = make("divide", cast(each, FLOAT), const(whole))
        is_valid = both(
            make("less_equal", const(0.0), share), make("less_equal", share, const(1.0))
        )
        return check(share, is_valid)

    shares = mapped(b, [dense(b, q) if isinstance(q, Array) else b.pin(q, "share")], fraction)
    leading = getattr(shares, "sizes", ())
    insist_on(b, shares)

    def statistic(kth: Callable[[Expr], Expr], length: Expr, index: Index) -> Expr:
        last = minus(length, 1)
        place = make("multiply", cast(last, FLOAT), cast(reader(shares, leading)(index), FLOAT))
        rounded = make(_ROUNDINGS.get(method, "floor"), place)
        # A share that failed its check must not lead outside the row.
        low = make("minimum", make("maximum", cast(rounded, INT), ZERO), last)
        if method in _ROUNDINGS:
            return cast(kth(low), kind)
        share = make("subtract", place, rounded)
        if method == "midpoint":
            share = select(cast(share, BOOL), _HALF, share)
        return _between(kth(low), kth(make("minimum", plus(low, 1), last)), share, kind)

    return _of_each_row(b, array, axis, keepdims, "nan" in name, statistic, leading)


rule("np.median")(functools.partial(_median, skips_nan=False))
rule("np.nanmedian")(functools.partial(_median, skips_nan=True))
for _name in ("percentile", "quantile", "nanpercentile", "nanquantile"):
    rule(f"np.{_name}")(functools.partial(_quantile, name=_name))
