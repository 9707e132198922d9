"""The rule for `np.unique`."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import as_type
from warp_eval.lower.front.data.indexing import places_where, subscript
from warp_eval.lower.front.data.placing import constant, dense, formula, stored
from warp_eval.lower.front.data.ranking import precedes
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.data.sorting import sorted_along, taken_along
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.sequences.ordering import lexical_order, sortable, without_nan
from warp_eval.lower.front.rules.sequences.running import accumulated
from warp_eval.lower.front.rules.shapes import flat_copy, permuted, reshaped
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ZERO, cast, const, make, minus, plus, select
from warp_eval.lower.ir.expr import INT, INT64, Expr


@rule("np.unique")
def _unique(
    b: Walker,
    ar: Any,
    return_index: Any = FALSE,
    return_inverse: Any = FALSE,
    return_counts: Any = FALSE,
    axis: Any = None,
) -> Any:
    array = dense(b, sortable(b, ar))
    wanted = b.static((return_index, return_inverse, return_counts), "what `np.unique` returns")
    by_rows = axis is not None and array.ndim > 1
    if b.in_kernel or (by_rows and (array.ndim, axes_of(b, axis, 2)) != (2, (0,))):
        raise NoRule
    if by_rows:
        columns = members_of(b, permuted(without_nan(b, array), [1, 0]))
    else:
        columns = [flat_copy(b, array)]
    if by_rows or wanted[0] or wanted[1]:
        order = lexical_order(b, tuple(columns[::-1]))
        ranked = [taken_along(b, column, order, 0) for column in columns]
    else:
        ranked = [sorted_along(b, columns[0], 0)]
    is_first = _starts_a_run(b, ranked)
    firsts = dense(b, places_where(b, is_first)[0])
    if by_rows or wanted[0]:
        sources = taken_along(b, order, firsts, 0)
    found = [subscript(b, array, sources) if by_rows else taken_along(b, ranked[0], firsts, 0)]
    if wanted[0]:
        found.append(sources)
    if wanted[1]:
        found.append(_shaped(b, _inverse(b, order, is_first), array, 0 if by_rows else None))
    if wanted[2]:
        found.append(_run_lengths(b, firsts, is_first.sizes[0]))
    return tuple(found) if any(wanted) else found[0]


def _starts_a_run(b: Walker, ranked: list[Array]) -> Array:
    def element(index: Index) -> Expr:
        rises = [precedes(each.at((minus(index[0], 1),)), each.at(index)) for each in ranked]
        either = functools.partial(make, "logical_or")
        return functools.reduce(either, rises, make("equal", index[0], ZERO))

    return formula(b, ranked[0].shape, element, ranked)


def _inverse(b: Walker, order: Array, is_first: Array) -> Array:
    runs = accumulated(b, as_type(b, is_first, INT64.dtype), "add", 0)
    inverse = stored(b, constant(b, order.shape, const(0, INT64), filled=False))
    # An order names each place once, so no two threads meet.
    in_order = inverse.view(order.shape, lambda index: (cast(order.at(index), INT),), None)
    numbers = formula(b, order.shape, lambda i: make("subtract", runs.at(i), const(1, INT64)))
    assign(b, in_order, numbers)
    return inverse


def _shaped(b: Walker, inverse: Array, array: Array, axis: int | None) -> Array:
    """NumPy's versions differ in the shape that they give it."""
    given = np.unique(np.zeros((1,) * array.ndim), return_inverse=True, axis=axis)[1]
    if given.ndim == 1:
        return inverse
    if axis is not None:
        raise NoRule
    return reshaped(b, inverse, array.sizes)


def _run_lengths(b: Walker, firsts: Array, total: Expr) -> Array:
    def element(index: Index) -> Expr:
        following = plus(index[0], 1)
        has_more = make("less", following, firsts.sizes[0])
        end = select(has_more, firsts.at((following,)), cast(total, INT64))
        return make("subtract", end, firsts.at(index))

    return formula(b, firsts.shape, element, [firsts])
