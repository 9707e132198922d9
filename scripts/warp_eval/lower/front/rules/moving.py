"""Rules for functions that shift, tile and join arrays."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array, Axis, Index
from warp_eval.lower.front.data.elementwise import apply, array_of, as_type, joined_rows, numeric
from warp_eval.lower.front.data.indexing import subscript
from warp_eval.lower.front.data.placing import copy, dense, formula
from warp_eval.lower.front.data.ragged import Ragged
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, NoRule, rule
from warp_eval.lower.front.rules.shapes import (
    at_least,
    flat_copy,
    move_axis,
    reshaped,
    unpacked,
    with_new_axes,
)
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    LAST,
    LONGEST_CHAIN,
    ONE,
    TWO,
    ZERO,
    cast,
    const,
    make,
    minus,
    plus,
    select,
    times,
)
from warp_eval.lower.ir.expr import FLOAT, INT, Expr, Kind
from warp_eval.lower.notes import Unsupported


def _moved(b: Walker, array: Array, shape: Sequence[Axis], moves: dict[int, Any]) -> Array:
    """A copy, in which each of some axes is read at another place."""

    def element(index: Index) -> Expr:
        return array.at(tuple(moves[k](i) if k in moves else i for k, i in enumerate(index)))

    return formula(b, shape, element, [array])


@rule("np.roll")
def _roll(b: Walker, a: Any, shift: Any, axis: Any = None) -> Array:
    a = dense(b, array_of(b, a))
    if axis is None and a.ndim > 1:
        return reshaped(b, _roll(b, flat_copy(b, a), shift, ZERO), a.sizes)
    shifts = [shift] if isinstance(shift, Expr) else members_of(b, shift)
    axes = axes_of(b, axis, a.ndim)
    if len(shifts) != len(axes) and 1 not in (len(shifts), len(axes)):
        raise NoRule
    totals: dict[int, Expr] = {}
    for k in range(max(len(shifts), len(axes))):
        own = axes[k % len(axes)]
        totals[own] = plus(totals.get(own, ZERO), b.small(shifts[k % len(shifts)]))

    def mover(k: int) -> Any:
        return lambda i: make("wrap", minus(i, totals[k]), a.sizes[k])

    return _moved(b, a, a.shape, {k: mover(k) for k in totals if totals[k] is not ZERO})


@rule("np.flip")
def _flip(b: Walker, m: Any, axis: Any = None) -> Any:
    m = array_of(b, m)
    axes = axes_of(b, axis, m.ndim)
    return subscript(
        b, m, tuple(slice(None, None, LAST) if k in axes else WHOLE_AXIS for k in range(m.ndim))
    )


rule("np.flipud")(functools.partial(_flip, axis=ZERO))
rule("np.fliplr")(functools.partial(_flip, axis=ONE))


@rule("np.tile")
def _tile(b: Walker, A: Any, reps: Any) -> Array:
    counts = [b.size(each) for each in unpacked([reps])]
    a = dense(b, at_least(b, A, rank=len(counts)))
    counts = [ONE] * (a.ndim - len(counts)) + counts

    def mover(size: Expr) -> Any:
        return lambda i: make("wrap", i, size)

    shape = [b.small(times(size, each)) for size, each in zip(a.sizes, counts)]
    return _moved(
        b, a, shape, {k: mover(a.sizes[k]) for k in range(a.ndim) if counts[k] is not ONE}
    )


@rule("np.concatenate")
def concatenate(b: Walker, arrays: Any, axis: Any = ZERO) -> Array:
    if isinstance(arrays, Ragged) and arrays.is_whole and axis is ZERO:
        return copy(b, arrays.values)
    pieces = [array_of(b, each) for each in members_of(b, arrays)]
    pieces = [flat_copy(b, each) for each in pieces] if axis is None else pieces
    if len({each.ndim for each in pieces}) != 1:
        raise NoRule
    [k] = axes_of(b, axis, pieces[0].ndim)
    is_lined_up = len({each.shape[:k] + each.shape[k + 1 :] for each in pieces}) == 1
    if not is_lined_up or not all(isinstance(each.shape[k], Expr) for each in pieces):
        pieces = [dense(b, each) for each in pieces]
        for each in pieces[1:]:
            for own, first in zip(
                each.sizes[:k] + each.sizes[k + 1 :], pieces[0].sizes[:k] + pieces[0].sizes[k + 1 :]
            ):
                b.require_equal(first, own, "two arrays that are joined")
    kind = Kind(np.result_type(*(each.dtype for each in pieces)))
    starts = [ZERO]
    for each in pieces:
        starts.append(plus(starts[-1], each.shape[k]))  # type: ignore[arg-type]

    def element(index: Index, first: int = 0, end: int = len(pieces)) -> Expr:
        if first + 1 == end:
            own = ZERO if pieces[first].shape[k] is ONE else minus(index[k], starts[first])
            return cast(pieces[first].at((*index[:k], own, *index[k + 1 :])), kind)
        cut = (first + end) // 2 if end - first > LONGEST_CHAIN else first + 1
        halves = element(index, first, cut), element(index, cut, end)
        return select(make("less", index[k], starts[cut]), *halves)

    return formula(
        b, (*pieces[0].shape[:k], starts[-1], *pieces[0].shape[k + 1 :]), element, pieces
    )


@rule("np.stack")
def stack(b: Walker, arrays: Any, axis: Any = ZERO) -> Array:
    rows = joined_rows(b, [numeric(b, each) for each in members_of(b, arrays)])
    return rows if axis is ZERO else copy(b, move_axis(b, rows, ZERO, axis))


@rule("np.vstack")
def _vstack(b: Walker, tup: Any) -> Array:
    return concatenate(b, tuple(at_least(b, each, rank=2) for each in members_of(b, tup)))


@rule("np.hstack")
def _hstack(b: Walker, tup: Any) -> Array:
    pieces = tuple(at_least(b, each, rank=1) for each in members_of(b, tup))
    return concatenate(b, pieces, ZERO if pieces[0].ndim == 1 else ONE)


@rule("np.column_stack np.c_[]")
def _column_stack(b: Walker, tup: Any) -> Array:
    pieces = [at_least(b, each, rank=1) for each in members_of(b, tup)]
    if any(each.ndim > 2 for each in pieces):
        raise Unsupported("columns of more than two axes are joined")
    return concatenate(b, tuple(with_new_axes(e, [1]) if e.ndim == 1 else e for e in pieces), ONE)


@rule("np.r_[]")
def _joined(b: Walker, key: Any) -> Array:
    """NumPy's releases differ in what a Python number does to a narrower array's dtype."""
    members = key if isinstance(key, tuple) else (key,)
    if not all(isinstance(each, (Array, Expr, Items)) for each in members):
        raise Unsupported("`np.r_` has a rule only for arrays and numbers")
    pieces = tuple(at_least(b, each, rank=1) for each in members)
    if any(each.dtype not in (FLOAT.dtype, INT.dtype) for each in pieces):
        raise Unsupported("`np.r_` has a rule only for float64 and int64")
    return concatenate(b, pieces, ZERO)


@rule("np.dstack")
def _dstack(b: Walker, tup: Any) -> Array:
    pieces = [at_least(b, each, rank=2) for each in members_of(b, tup)]
    return concatenate(
        b, tuple(with_new_axes(e, [2]) if e.ndim == 2 else e for e in pieces), const(2)
    )


@rule("np.append")
def _append(b: Walker, arr: Any, values: Any, axis: Any = None) -> Array:
    return concatenate(b, (at_least(b, arr, rank=1), at_least(b, values, rank=1)), axis)


def subscript_along(b: Walker, array: Array, axis: int, part: Any) -> Any:
    return subscript(b, array, (*[WHOLE_AXIS] * axis, part))


@rule("np.take .take()")
def _take(b: Walker, a: Any, indices: Any, axis: Any = None) -> Any:
    a = flat_copy(b, a) if axis is None else array_of(b, a)
    if numeric(b, indices).kind.family == "b":
        raise NoRule
    taken = subscript_along(b, a, axes_of(b, axis, a.ndim)[0], indices)
    return copy(b, taken) if isinstance(taken, Array) else taken


@rule("np.diff")
def _diff(b: Walker, a: Any, n: Any = ONE, axis: Any = LAST) -> Any:
    a = array_of(b, a)
    [k] = axes_of(b, axis, a.ndim)
    for _ in range(b.static(n, "the order of a difference")):
        ends = [
            subscript_along(b, a, k, slice(ONE, None)),
            subscript_along(b, a, k, slice(None, LAST)),
        ]
        a = apply(b, "not_equal" if a.dtype.kind == "b" else "subtract", ends)
    return a


@rule("np.gradient")
def _gradient(b: Walker, f: Any, *spacing: Any, axis: Any = None) -> Any:
    f = dense(b, array_of(b, f))
    f = as_type(b, f, np.float64) if f.kind.is_whole else f
    axes = axes_of(b, axis, f.ndim)
    steps = list(spacing) * len(axes) if len(spacing) == 1 else list(spacing) or [ONE] * len(axes)
    if (
        len(steps) != len(axes)
        or not all(isinstance(s, Expr) for s in steps)
        or f.dtype.kind != "f"
    ):
        raise NoRule

    def slope(k: int, step: Expr) -> Array:
        b.require(make("greater", f.sizes[k], ONE))

        def element(index: Index) -> Expr:
            low = make("maximum", minus(index[k], 1), ZERO)
            high = make("minimum", plus(index[k], 1), minus(f.sizes[k], 1))
            ends = [f.at((*index[:k], end, *index[k + 1 :])) for end in (high, low)]
            run = make("multiply", cast(minus(high, low), f.kind), cast(step, f.kind))
            return make("divide", make("subtract", *ends), run)

        return formula(b, f.shape, element, [f])

    slopes = tuple(slope(k, b.pin(step, "step")) for k, step in zip(axes, steps))
    return slopes[0] if len(slopes) == 1 else slopes


@rule("np.diag np.diagonal .diagonal()")
def diagonal(b: Walker, v: Any) -> Array:
    a = dense(b, array_of(b, v))
    if a.ndim == 2:
        return a.view((make("minimum", *a.sizes),), lambda index: index * 2, "{}.diagonal()")
    if a.ndim > 2:
        raise NoRule
    zero = const(0, a.kind)
    return formula(b, a.shape * 2, lambda i: select(make("equal", *i), a.at(i[:1]), zero), [a])


@rule("np.diag_indices")
def _diagonal_places(b: Walker, n: Any, ndim: Any = TWO) -> tuple[Array, ...]:
    return (FUNCTIONS[id(np.arange)](b, n),) * int(b.static(ndim, "the number of axes"))


@rule("np.diag_indices_from")
def _diagonal_places_of(b: Walker, arr: Any) -> tuple[Array, ...]:
    first, *others = dense(b, array_of(b, arr)).sizes
    if not others:
        raise NoRule
    for size in others:
        b.require_equal(first, size, "the axes of a square")
    return _diagonal_places(b, first, const(1 + len(others)))
