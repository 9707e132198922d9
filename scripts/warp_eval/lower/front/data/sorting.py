"""Sorts along an axis: short rows inside a thread, and long ones by the back end's own sort."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from warp_eval.lower.analyses.work import likely
from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.along import replaced, without
from warp_eval.lower.front.data.arrays import SHORT, Array, Axis, Filter, Index, Nest, buffer_name
from warp_eval.lower.front.data.elementwise import as_type, mapped
from warp_eval.lower.front.data.placing import constant, dense, formula, reused, stored, unfilled
from warp_eval.lower.front.data.ranking import kth_least, rank_of, row_of, sorted_members
from warp_eval.lower.front.data.reducing import joined_over
from warp_eval.lower.front.data.storage import MOST_REGISTERS, fixed_shape
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.ir.build import ZERO, cast, const, make, pick, product, select
from warp_eval.lower.ir.expr import INT, INT64, Expr
from warp_eval.lower.notes import Unsupported

MOST_COUNTED = 400
"""A thread compares each element of such a row with every other."""
_MOST_TOLERATED = const(4 * MOST_COUNTED)


def suits_a_thread(b: Builder, array: Array, axes: Sequence[int]) -> bool:
    """Whether these rows are short. A call whose rows are far longer is declined."""
    shape: list[Axis] = [array.shape[k] for k in axes]
    sizes = [s for axis in shape for s in (axis.mask.sizes if isinstance(axis, Filter) else [axis])]
    # Windows are far larger than their source. Other rows lose little by a sort in memory.
    is_window = array.storage.source is not None or (array.ndim > len(axes) > 1)
    most = MOST_COUNTED if b.in_kernel or is_window else MOST_REGISTERS
    is_short = math.prod(map(likely, sizes)) <= most
    if b.in_kernel and any(isinstance(axis, Filter) or not axis.on_host for axis in shape):
        return True
    if b.in_kernel and not is_short:
        raise Unsupported("each turn would sort a long array")
    is_fixed = all(size.is_const for size in sizes)
    if not (is_short and (b.in_kernel or is_fixed or array.storage.expanded)):
        return False
    if not is_fixed and (len(axes) == array.ndim and not b.in_kernel):
        return False
    require_short(b, sizes)
    return True


def require_short(b: Builder, sizes: Sequence[Expr]) -> None:
    if math.prod(map(likely, sizes)) > MOST_COUNTED:
        raise Unsupported("each thread would rank a long row")
    b.require(make("less_equal", product(sizes), _MOST_TOLERATED))


def sorted_along(b: Builder, array: Array, axis: int) -> Array:
    array, site = dense(b, array), b.next_site()
    size = array.sizes[axis]
    if b.in_kernel and array.ndim == 1 and (members := row_of(array, [0], ()).members()):
        named = sorted_members(members, lambda each: b.pin(each, "value", named=True))
        return formula(b, array.shape, lambda index: pick(index[0], named))
    is_tiny = bool(fixed_shape([size], SHORT))
    if not is_tiny and (site in b.facts.in_memory or not suits_a_thread(b, array, [axis])):
        return _in_memory(b, array, axis)
    if not is_tiny and b.in_kernel and size.on_host:
        return _in_memory(b, array, axis)

    def element(index: Index) -> Expr:
        row = row_of(array, [axis], without(index, axis))
        members = row.members() if is_tiny else None
        return (
            pick(index[axis], sorted_members(members))
            if members
            else kth_least(b, row, index[axis])
        )

    reused(array)
    made = formula(b, array.shape, element, [array])
    if not is_tiny:
        # Where all of each row is wanted, sorting it once beats finding each element.
        made.storage.site = site
    return made


def _in_memory(b: Builder, array: Array, axis: int) -> Array:
    if b.in_kernel:
        return taken_along(b, array, order_along(b, array, axis), axis)
    keys = _keys(b, array, axis)
    b.line("device", f"sort_rows({buffer_name(keys)})")
    made: Array = as_type(b, _moved(keys, array.ndim - 1, axis), array.dtype)
    return made


def order_along(b: Builder, array: Array, axis: int, *, stable: bool = True) -> Array:
    """The places of each row's elements, from the least to the greatest."""
    array = dense(b, array)
    size = array.sizes[axis]

    def rank(index: Index) -> Expr:
        return rank_of(b, row_of(array, [axis], without(index, axis)), index[axis])

    def place(index: Index) -> Expr:
        nest = Nest([size], unroll=True, first=2)
        ranks = [(i, rank(replaced(index, axis, i))) for (i,) in nest.indexes]
        found = [select(make("equal", own, index[axis]), i, ZERO) for i, own in ranks]
        return cast(joined_over(b, nest, "add", found), INT64)

    if fixed_shape([size], SHORT) or (b.in_kernel and not size.on_host):
        reused(array)
        return formula(b, array.shape, place, [array])
    if b.in_kernel and suits_a_thread(b, array, [axis]):
        array = stored(b, array)
        order = stored(b, constant(b, array.shape, const(0, INT64), filled=False))
        by_rank = order.view(array.shape, lambda index: replaced(index, axis, rank(index)), None)
        assign(b, by_rank, formula(b, array.shape, lambda index: cast(index[axis], INT64)))
        return order
    keys = _keys(b, array, axis)
    order = unfilled(b, keys.sizes, "int32", "order")
    b.line("device", f"order_rows({buffer_name(order)}, {buffer_name(keys)}, stable={stable})")
    made: Array = mapped(b, [_moved(order, array.ndim - 1, axis)], lambda each: cast(each, INT64))
    return made


def taken_along(b: Builder, array: Array, order: Array, axis: int) -> Array:
    """`order` holds places that are known to be in range."""

    def element(index: Index) -> Expr:
        return array.at(replaced(index, axis, cast(order.at(index), INT)))

    return formula(b, order.shape, element, [array, order])


def _keys(b: Builder, array: Array, axis: int) -> Array:
    if array.dtype == np.uint64:
        raise Unsupported("sorting uint64 has no rule")
    wide = as_type(b, array, np.float64 if array.dtype.kind == "f" else np.int64)
    return stored(b, _moved(wide, axis, array.ndim - 1))


def _moved(array: Array, source: int, destination: int) -> Array:
    shape = list(without(array.shape, source))
    shape.insert(destination, array.shape[source])

    def locate(index: Index) -> Index:
        rest = without(index, destination)
        return (*rest[:source], index[destination], *rest[source:])

    return array.view(shape, locate, None)
