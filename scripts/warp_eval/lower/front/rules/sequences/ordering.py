"""Rules that sort, or find an item in a list."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.data.along import replaced, without
from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import Numeric, apply, array_of, mapped
from warp_eval.lower.front.data.placing import dense, formula, reused
from warp_eval.lower.front.data.ranking import kth_least, precedes, row_of, sorted_members
from warp_eval.lower.front.data.reducing import axes_of, reduce
from warp_eval.lower.front.data.sorting import order_along, sorted_along, taken_along
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.host.provisional import in_any_order
from warp_eval.lower.front.language.lists import new_list
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import METHODS, NoRule, rule
from warp_eval.lower.front.rules.shapes import flat_copy
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    LAST,
    ZERO,
    both,
    cast,
    check,
    const,
    is_nan,
    make,
    minus,
    negation,
    plus,
)
from warp_eval.lower.ir.expr import BOOL, INT, NUMPY_BOOL, Expr

_IS_STABLE = {None: False, "quicksort": False, "heapsort": False, "stable": True, "mergesort": True}


def sortable(b: Walker, a: Any) -> Array:
    """Numba's versions do not agree on the place of a NaN."""
    array = array_of(b, a)
    if array.dtype.kind == "c":
        raise NoRule
    return array if b.numba is None else without_nan(b, array)


def without_nan(b: Walker, values: Numeric) -> Numeric:
    """The call is declined if a NaN is read."""
    if values.kind.family != "f":
        return values
    return mapped(b, [values], lambda each: check(each, negation(is_nan(each))))


def rows_along(b: Walker, a: Any, axis: Any) -> tuple[Array, int]:
    array = sortable(b, flat_copy(b, a) if axis is None else a)
    axes = axes_of(b, axis, array.ndim)
    if len(axes) != 1:
        raise NoRule
    return array, axes[0]


def kth(b: Walker, array: Array, axis: int, k: Expr | int) -> Numeric:
    """The k-th least of each row, from 0, without memory. It suits rows of a few hundred."""
    axis, place = axis % array.ndim, const(k) if isinstance(k, int) else cast(k, INT)

    def element(outer: Index) -> Expr:
        return kth_least(b, row_of(array, [axis], outer), place)

    reused(array)
    return formula(b, without(array.shape, axis), element) if array.ndim > 1 else element(())


@rule("sorted")
def _sorted(b: Walker, iterable: Any) -> Any:
    members = members_of(b, iterable) if b.in_kernel else []
    kinds = {getattr(each, "kind", None) for each in members}
    if len(kinds) != 1 or not isinstance(members[0], Expr) or members[0].kind.family not in "iuf":
        raise NoRule
    row = [b.pin(each, "value", named=True) for each in members]
    for each in row:
        b.require(negation(is_nan(each)))
    return new_list(b, sorted_members(row, lambda each: b.pin(each, "value", named=True)))


def _is_stable(b: Walker, kind: Any, stable: Any) -> bool:
    if kind and stable:
        raise NoRule
    return _IS_STABLE[option(b, kind, _IS_STABLE)] or bool(b.static(stable, "`stable`"))


@rule("np.sort")
def sort(b: Walker, a: Any, axis: Any = LAST, kind: Any = None, *, stable: Any = None) -> Array:
    _is_stable(b, kind, stable)
    return sorted_along(b, *rows_along(b, in_any_order(b, a, axis), axis))


@rule(".sort()")
def _sort_in_place(b: Walker, a: Any, axis: Any = LAST, kind: Any = None) -> None:
    if axis is None:
        raise NoRule
    assign(b, array_of(b, a), sort(b, a, axis, kind))


@rule("np.argsort .argsort()")
def _arg_sort(
    b: Walker, a: Any, axis: Any = LAST, kind: Any = None, *, stable: Any = None
) -> Array:
    array, k = rows_along(b, a, axis)
    if _is_stable(b, kind, stable):
        return order_along(b, array, k)
    # Whole numbers nearly always tie, so the host had better sort them than each call decline.
    if array.dtype.kind != "f" and not b.in_kernel:
        raise NoRule
    return untied_order(b, dense(b, array), k)


def untied_order(b: Walker, array: Array, axis: int) -> Array:
    """NumPy leaves the order of equal elements open, so reading the place of one declines."""
    order = order_along(b, array, axis, stable=False)
    ranked, last = taken_along(b, array, order, axis), minus(array.sizes[axis], 1)

    def element(index: Index) -> Expr:
        k = index[axis]
        before, own, after = (ranked.at(replaced(index, axis, plus(k, j))) for j in (-1, 0, 1))
        starts = make("logical_or", make("equal", k, ZERO), precedes(before, own))
        ends = make("logical_or", make("equal", k, last), precedes(own, after))
        return check(order.at(index), both(starts, ends))

    return formula(b, array.shape, element, [array])


@rule("np.lexsort")
def lexical_order(b: Walker, keys: Any, axis: Any = LAST) -> Array:
    columns = [dense(b, sortable(b, each)) for each in members_of(b, keys)]
    if axis is None or len({each.ndim for each in columns}) != 1:
        raise NoRule
    [k] = axes_of(b, axis, columns[0].ndim)
    order = order_along(b, columns[0], k)
    for column in columns[1:]:
        for own, size in zip(column.sizes, order.sizes):
            b.require_equal(own, size, "two keys")
        order = taken_along(b, order, order_along(b, taken_along(b, column, order, k), k), k)
    return order


def index_in(b: Walker, items: Any, value: Any) -> Expr:
    """`items.index(value)`."""
    row = array_of(b, items)
    if row.ndim != 1 or not isinstance(value, Expr):
        raise NoRule
    matches = apply(b, "equal", [row, b.pin(value, "wanted", named=True)])
    b.require(cast(reduce(b, matches, "logical_or", None, kind=NUMPY_BOOL), BOOL))
    return cast(METHODS["argmax"](b, matches), INT)
