"""Rules for running sums, products and extremes."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.analyses.work import likely, likely_product
from warp_eval.lower.front.data.along import replaced, without
from warp_eval.lower.front.data.arrays import SHORT, Array, Index, Nest, long_axes
from warp_eval.lower.front.data.elementwise import array_of, as_type
from warp_eval.lower.front.data.placing import array_over, dense, formula, run_turns
from warp_eval.lower.front.data.reducing import axes_of, identity, join_in, joined_over
from warp_eval.lower.front.data.scalars import operate
from warp_eval.lower.front.data.storage import fixed_shape, memory
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import UFUNC_METHODS
from warp_eval.lower.front.rules.making import dtype_of
from warp_eval.lower.front.rules.shapes import flat_copy
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO, make, minus, plus, python, select, times
from warp_eval.lower.ir.expr import INT, Expr, Var
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.statements import Assign, Loop

JOINS = ("add", "multiply", "minimum", "maximum", "logical_and", "logical_or")
_WIDE = np.dtype("float64")


def accumulated(b: Walker, array: Array, how: str, axis: int) -> Array:
    """In the array's own type."""
    array, how = dense(b, array), join_in(how, array.dtype)
    size, others = array.sizes[axis], without(array.sizes, axis)
    if fixed_shape([size], SHORT) or not all(each.on_host for each in array.sizes):
        return _by_formula(b, array, how, axis)
    has_threads = long_axes(others) and likely(size) <= 16 * likely_product(others)
    if b.in_kernel or has_threads or fixed_shape([size]):
        return _in_lines(b, array, how, axis)
    if how == "multiply" and array.dtype.kind == "f":
        # A block's product may overflow or vanish where the running one does not.
        if not long_axes(others):
            raise NoRule
        return _in_lines(b, array, how, axis)
    wide = as_type(b, array, _WIDE) if how == "add" and array.dtype.kind == "f" else array
    made: Array = as_type(b, _in_blocks(b, wide, how, axis), array.dtype)
    return made


def _by_formula(b: Walker, array: Array, how: str, axis: int) -> Array:
    def element(index: Index) -> Expr:
        nest, neutral = Nest([array.sizes[axis]], unroll=True, first=1), identity(how, array.kind)
        terms = [
            select(make("less_equal", k, index[axis]), array.at(replaced(index, axis, k)), neutral)
            for (k,) in nest.indexes
        ]
        return joined_over(b, nest, how, terms)

    return formula(b, array.shape, element, [array])


def _in_lines(b: Walker, array: Array, how: str, axis: int) -> Array:
    """A thread goes along each line."""
    content = memory(b, array.sizes, array.dtype, b.hint)
    lines, turn = Nest(without(array.sizes, axis) or (ONE,)), counter("k", array.sizes[axis])
    index = (*lines.index[:axis], turn.var, *lines.index[axis:])[: array.ndim]
    so_far = Var("so_far", array.kind, mutable=True)
    joined = operate(b, how, [so_far, array.at(index)], array.kind)
    step = [Assign(b.origin, so_far, joined), *content.write(b.origin, index, so_far)]
    start = Assign(b.origin, so_far, identity(how, array.kind))
    run_turns(b, lines.ranges, [start, Loop(b.origin, turn, step)])
    return array_over(b, content, array.sizes, array.dtype)


def _in_blocks(b: Walker, array: Array, how: str, axis: int) -> Array:
    """First inside each block, and then over the blocks' ends. Unlike a tree of sums, that keeps
    the running sum of positive numbers from ever falling."""
    size, neutral = array.sizes[axis], identity(how, array.kind)
    side = b.let(make("narrow", python("math.isqrt({}) + 1", [size], INT)), "block")
    side.is_size = True
    b.host_scope.known.append(minus(side, 1))

    def padded(index: Index) -> Expr:
        place = plus(times(index[axis], side), index[axis + 1])
        own = array.at(replaced(without(index, axis), axis, place))
        return select(make("less", place, size), own, neutral)

    blocks = formula(b, replaced(array.sizes, axis, side, side), padded)
    inside = _in_lines(b, blocks, how, axis + 1)

    def end_before(index: Index) -> Expr:
        end = inside.at(replaced(index, axis, minus(index[axis], 1), minus(side, 1)))
        return select(make("greater", index[axis], ZERO), end, neutral)

    starts = _in_lines(b, formula(b, replaced(array.sizes, axis, side), end_before), how, axis)

    def element(index: Index) -> Expr:
        block, rest = (make(op, index[axis], side) for op in ("quotient", "wrap"))
        both = [
            starts.at(replaced(index, axis, block)),
            inside.at(replaced(index, axis, block, rest)),
        ]
        return operate(b, how, both, array.kind)

    return formula(b, array.shape, element, [array])


def joined_dtype(function: np.ufunc, array: Array, dtype: Any) -> np.dtype[Any]:
    found = dtype_of(dtype, function.reduce(np.ones(1, array.dtype)).dtype)
    is_odd = "logical" in function.__name__ and found.kind != "b"
    if function.__name__ not in JOINS or "c" in (found.kind, array.dtype.kind) or is_odd:
        raise NoRule
    return found


def _accumulate(
    b: Walker, function: np.ufunc, array: Any, axis: Any = ZERO, dtype: Any = None, out: Any = None
) -> Array:
    array = array_of(b, array)
    axes, dtype = axes_of(b, axis, array.ndim), joined_dtype(function, array, dtype)
    if len(axes) != 1 or (out is not None and getattr(out, "dtype", None) != dtype):
        raise NoRule
    result = accumulated(b, as_type(b, array, dtype), function.__name__, axes[0])
    if out is None:
        return result
    for own, size in zip(dense(b, out).sizes, result.sizes):
        b.require_equal(own, size, "a result and the array that takes it")
    assign(b, out, result)
    return array_of(b, out)


def _cumulative(
    b: Walker, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, *, function: np.ufunc
) -> Array:
    return _accumulate(b, function, flat_copy(b, a) if axis is None else a, axis, dtype, out)


UFUNC_METHODS["accumulate"] = _accumulate
rule("np.cumsum .cumsum()")(functools.partial(_cumulative, function=np.add))
rule("np.cumprod .cumprod()")(functools.partial(_cumulative, function=np.multiply))
