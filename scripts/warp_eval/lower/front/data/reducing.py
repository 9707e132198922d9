"""Reductions. They are formulas too, so what they reduce never needs memory."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Filter, Index, Nest, long_axes
from warp_eval.lower.front.data.elementwise import Numeric, mapped
from warp_eval.lower.front.data.placing import dense, formula, stored
from warp_eval.lower.front.data.scalars import convert, operate
from warp_eval.lower.front.data.storage import Formulas
from warp_eval.lower.ir.build import (
    ONE,
    TRUE,
    ZERO,
    both,
    cast,
    complex_from,
    complex_parts,
    const,
    make,
    product,
    select,
)
from warp_eval.lower.ir.expr import BOOL, INT, INT64, Expr, Kind
from warp_eval.lower.ir.loops import beats, reduction
from warp_eval.lower.notes import Unsupported

_IN_PLACE_OF = {"argmin": "minimum", "argmax": "maximum"}


def axes_of(b: Builder, axis: Any, rank: int) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(rank))
    given = b.static(tuple(axis) if not isinstance(axis, (Expr, int)) else (axis,), "an axis")
    if not all(isinstance(each, int) and -rank <= each < rank for each in given):
        raise Unsupported("an axis is out of range")
    return tuple(each % rank for each in given)


def identity(how: str, kind: Kind) -> Expr:
    how = _IN_PLACE_OF.get(how, how)
    if how not in ("minimum", "maximum"):
        return const(how in ("multiply", "logical_and"), kind)
    if kind.family == "f":
        return const(np.inf if how == "minimum" else -np.inf, kind)
    limits = np.iinfo(kind.dtype)
    return const(limits.max if how == "minimum" else limits.min, kind)


def join_in(how: str, dtype: np.dtype[Any]) -> str:
    """What a join comes to in this type."""
    if dtype.kind != "b":
        return how
    return "logical_and" if how in ("minimum", "multiply", "logical_and") else "logical_or"


def count(b: Builder, array: Array, axes: Sequence[int]) -> Expr:
    """How many elements lie along these axes."""
    sizes = []
    for axis in (array.shape[each] for each in axes):
        if isinstance(axis, Filter):
            known = next((scope.cache[axis][0] for scope in b.scopes if axis in scope.cache), None)
            counted = known or reduce(b, axis.mask, "add", None, kind=INT64)
            axis = b.pin(cast(counted, INT), "count")
        sizes.append(axis)
    return product(sizes)


def reduce(
    b: Builder, array: Array, how: str, axis: Any, *, kind: Kind, keepdims: bool = False
) -> Numeric:
    """`kind` is the type in which the elements are joined."""
    axes = axes_of(b, axis, array.ndim)
    if kind.family == "c" and how != "add":
        raise Unsupported(f"`{how}` over complex numbers has no rule")
    if how in ("minimum", "maximum", *_IN_PLACE_OF):
        b.require(make("greater", count(b, array, axes), ZERO))
    how = join_in(how, kind.dtype)
    kept = [k for k in range(array.ndim) if k not in axes]
    is_total = not b.in_kernel and not long_axes([array.shape[k] for k in kept])
    if is_total and long_axes(array.shape):
        result = _total(b, array, how, axes, kind)
    else:
        result = _along(b, array, how, axes, kind)
    if not keepdims:
        return result
    shape = [ONE if k in axes else array.shape[k] for k in range(array.ndim)]
    if isinstance(result, Expr):
        return formula(b, shape, lambda _: result)
    spelling = "{}[" + ", ".join("None" if k in axes else ":" for k in range(array.ndim)) + "]"
    return result.view(shape, lambda index: tuple(index[k] for k in kept), spelling)


def _along(b: Builder, array: Array, how: str, axes: Sequence[int], kind: Kind) -> Numeric:
    kept = [k for k in range(array.ndim) if k not in axes]

    def element(outer: Index) -> Expr:
        nest = Nest([array.shape[k] for k in axes], unroll=True, first=max(len(kept), 1))

        def value(inner: Index) -> Expr:
            index = {**dict(zip(kept, outer)), **dict(zip(axes, inner))}
            return convert(array.at(tuple(index[k] for k in range(array.ndim))), kind)

        return joined_over(b, nest, how, [value(index) for index in nest.indexes])

    if not kept:
        return element(())
    result = formula(b, [array.shape[k] for k in kept], element)
    result.storage.expanded = array.storage.expanded and long_axes(result.shape) > 1
    return result


def joined_over(b: Builder, nest: Nest, how: str, values: Sequence[Expr]) -> Expr:
    """Joins the values of each turn of a nest."""
    kind = values[0].kind
    if how in _IN_PLACE_OF:
        if nest.ranges:
            extreme = reduction(how, nest.variables, identity(how, kind), TRUE, values[0])
            return cast(extreme, INT64)
        return _first_extreme(how, values)
    body = functools.reduce(lambda x, y: operate(b, how, [x, y], kind), values)
    if not nest.ranges:
        return body
    where = nest.where()

    def looped(part: Expr) -> Expr:
        # A long serial sum loses digits in float32, where NumPy's pairwise one does not.
        wide = Kind(np.dtype("float64")) if part.kind.family == "f" and how == "add" else part.kind
        total = reduction(how, nest.variables, identity(how, wide), where, cast(part, wide))
        return cast(total, part.kind)

    return complex_from(*map(looped, complex_parts(body))) if kind.family == "c" else looped(body)


def _first_extreme(how: str, values: Sequence[Expr]) -> Expr:
    best, place = values[0], ZERO
    for k, value in enumerate(values[1:], 1):
        wins = beats(how, value, best)
        best, place = select(wins, value, best), select(wins, const(k), place)
    return cast(place, INT64)


def _total(b: Builder, array: Array, how: str, axes: Sequence[int], kind: Kind) -> Numeric:
    """Down to a few numbers, from the host: first each row, and then the rows."""
    if how in _IN_PLACE_OF:
        return _place_of_extreme(b, array, how, axes[0], kind)
    if any(isinstance(axis, Filter) for axis in array.shape):
        array, axes = _unfiltered(b, array, axes, identity(how, kind), kind)
    long = [k for k in axes if long_axes([array.shape[k]])]
    wide = (
        Kind(np.result_type(kind.dtype, np.float64))
        if kind.family in "fc" and how == "add"
        else kind
    )
    content = array.storage.content
    if len(long) > 1:
        inner = [k for k in axes if k != long[0]]
        axes = [long[0] - sum(k < long[0] for k in inner)]
        array = stored(
            b, _along(b, mapped(b, [array], lambda x: convert(x, kind)), how, inner, wide)
        )
    elif isinstance(content, Formulas) and content.parts[0].loops:
        array = stored(b, array)
    result = mapped(b, [_along(b, array, how, axes, wide)], lambda x: cast(x, kind))
    return b.pin(result, b.hint) if isinstance(result, Expr) else stored(b, result)


def _unfiltered(
    b: Builder, array: Array, axes: Sequence[int], neutral: Expr, kind: Kind
) -> tuple[Array, list[int]]:
    """Every place of each mask, with a neutral value where it does not hold."""
    groups = [a.mask.sizes if isinstance(a, Filter) else (a,) for a in array.shape]
    ends = np.cumsum([len(group) for group in groups]).tolist()
    spans = [range(end - len(group), end) for end, group in zip(ends, groups)]

    def element(index: Index) -> Expr:
        own, holds = [], TRUE
        for axis, span in zip(array.shape, spans):
            own.append(
                index[span.start : span.stop] if isinstance(axis, Filter) else index[span.start]
            )
            holds = both(holds, axis.mask.at(own[-1])) if isinstance(axis, Filter) else holds
        return select(holds, convert(array.at(tuple(own)), kind), neutral)

    whole = formula(b, [size for group in groups for size in group], element)
    return whole, [k for axis in axes for k in spans[axis]]


def _place_of_extreme(b: Builder, array: Array, how: str, axis: int, kind: Kind) -> Numeric:
    """The least place that holds the extreme, so that many threads can look for it."""
    array = dense(b, array)
    extreme = reduce(b, array, _IN_PLACE_OF[how], axis, kind=kind, keepdims=True)

    def place(index: Index) -> Expr:
        value = convert(array.at(index), kind)
        found = make("equal", value, extreme.at((*index[:axis], ZERO, *index[axis + 1 :])))
        if kind.family == "f":
            found = make("logical_or", found, make("isnan", value, kind=BOOL))
        return cast(select(found, index[axis], array.sizes[axis]), INT64)

    return _total(b, formula(b, array.shape, place), "minimum", [axis], INT64)
