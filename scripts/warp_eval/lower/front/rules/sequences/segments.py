"""Rules for arrays that are cut into segments of any lengths."""

from __future__ import annotations

import functools
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.along import replaced
from warp_eval.lower.front.data.arrays import Array, Index, Nest
from warp_eval.lower.front.data.elementwise import array_of, as_type
from warp_eval.lower.front.data.placing import dense, formula
from warp_eval.lower.front.data.ragged import Ragged
from warp_eval.lower.front.data.reducing import axes_of, join_in, joined_over
from warp_eval.lower.front.host.demands import demand
from warp_eval.lower.front.host.provisional import Provisional
from warp_eval.lower.front.language.lists import new_list
from warp_eval.lower.front.looping.iterating import MOST_SPELLED_OUT
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import UFUNC_METHODS
from warp_eval.lower.front.rules.moving import subscript_along
from warp_eval.lower.front.rules.sequences.running import accumulated, joined_dtype
from warp_eval.lower.front.rules.sequences.searching import finder
from warp_eval.lower.front.rules.shapes import at_least, flat_copy
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO, both, cast, const, make, minus, plus, select, times
from warp_eval.lower.ir.expr import INT, INT64, Expr
from warp_eval.lower.ir.spelling import samples_of


def _whole_numbers(b: Walker, value: Any) -> Array:
    line = dense(b, array_of(b, value))
    if line.ndim != 1 or not line.kind.is_whole or line.dtype == np.uint64:
        raise NoRule
    made: Array = as_type(b, line, INT64.dtype)
    return made


@rule("np.repeat .repeat()")
def _repeat(b: Walker, a: Any, repeats: Any, axis: Any = None) -> Array:
    a = dense(b, flat_copy(b, at_least(b, a, rank=1)) if axis is None else array_of(b, a))
    [k] = axes_of(b, axis, a.ndim)
    length, source = (_evenly if isinstance(repeats, Expr) else _by_counts)(b, a.sizes[k], repeats)
    shape = replaced(a.sizes, k, length)
    return formula(b, shape, lambda index: a.at(replaced(index, k, source(index[k]))), [a])


def _evenly(b: Walker, size: Expr, repeats: Expr) -> tuple[Expr, Callable[[Expr], Expr]]:
    each = b.size(repeats)
    return b.small(times(size, each)), lambda i: ZERO if size is ONE else make("quotient", i, each)


def _by_counts(b: Walker, size: Expr, repeats: Any) -> tuple[Expr, Callable[[Expr], Expr]]:
    """Each result looks its source up, so one large count does not hold up a thread."""
    counts = _whole_numbers(b, repeats)
    b.require_equal(counts.sizes[0], size, "an array and its counts")
    b.require(make("greater", size, ZERO))
    limits = const(0, INT64), const(2**31, INT64)
    demand(b, counts, lambda n: both(make("less_equal", limits[0], n), make("less", n, limits[1])))
    ends = accumulated(b, counts, "add", 0)
    find, last = finder(b, ends, INT64, "right"), minus(size, 1)
    return b.size(ends.at((last,))), lambda i: make("minimum", find(i), last)


def _reduce_at(
    b: Walker, function: np.ufunc, array: Any, indices: Any, axis: Any = ZERO, dtype: Any = None
) -> Array:
    array, starts = dense(b, array_of(b, array)), _whole_numbers(b, indices)
    values = as_type(b, array, joined_dtype(function, array, dtype))
    [k], how = axes_of(b, axis, array.ndim), join_in(function.__name__, values.dtype)
    size, count = array.sizes[k], starts.sizes[0]
    b.require(make("greater", size, ZERO))
    demand(b, starts, lambda i: both(make("greater_equal", i, ZERO), make("less", i, size)))

    def start(place: Expr) -> Expr:
        return make("narrow", make("wrap", cast(starts.at((place,)), INT), size))

    def element(index: Index) -> Expr:
        first, following = start(index[k]), plus(index[k], 1)
        stop = select(make("less", following, count), start(following), size)
        nest = Nest([make("maximum", minus(stop, first), ONE)], first=1)
        return joined_over(
            b, nest, how, [values.at(replaced(index, k, plus(first, nest.index[0])))]
        )

    return formula(b, replaced(array.sizes, k, count), element, [values])


UFUNC_METHODS["reduceat"] = _reduce_at


def _split(
    b: Walker, ary: Any, indices_or_sections: Any, axis: Any = ZERO, *, is_even: bool = True
) -> Any:
    array = dense(b, array_of(b, ary))
    [k] = axes_of(b, axis, array.ndim)
    if isinstance(indices_or_sections, Expr):
        count, cut = _in_sections(b, array.sizes[k], indices_or_sections, is_even)
    else:
        count, cut = _at_places(b, array.sizes[k], indices_or_sections)
    if count.is_const and count.data <= MOST_SPELLED_OUT:
        ends = [cut(const(j)) for j in range(count.data + 1)]
        return new_list(
            b, [subscript_along(b, array, k, slice(*pair)) for pair in zip(ends, ends[1:])]
        )
    return Ragged(array, k, count, cut, Provisional(b, "the pieces of an array are kept").text)


def _in_sections(
    b: Walker, size: Expr, sections: Expr, is_even: bool
) -> tuple[Expr, Callable[[Expr], Expr]]:
    count = b.size(sections)
    if len(seen := set(samples_of(count))) == 1 and seen.pop() <= MOST_SPELLED_OUT:
        count = const(b.static(count, "the number of parts"))
    b.require(make("greater", count, ZERO))
    each = make("quotient", size, count)
    if is_even:
        b.require_equal(times(each, count), size, "an array and its equal parts")
        return count, lambda j: times(each, j)
    return count, lambda j: plus(times(each, j), make("minimum", j, make("wrap", size, count)))


def _at_places(b: Walker, size: Expr, places: Any) -> tuple[Expr, Callable[[Expr], Expr]]:
    inner = _whole_numbers(b, places)
    count = plus(inner.sizes[0], 1)

    def cut(j: Expr) -> Expr:
        if j is ZERO or j is count:
            return ZERO if j is ZERO else size
        later = select(make("less", j, count), cast(inner.at((minus(j, 1),)), INT), size)
        return select(make("greater", j, ZERO), later, ZERO)

    return count, cut


rule("np.split")(_split)
rule("np.array_split")(functools.partial(_split, is_even=False))


@rule("np.vsplit")
def _split_rows(b: Walker, ary: Any, indices_or_sections: Any) -> Any:
    if array_of(b, ary).ndim < 2:
        raise NoRule
    return _split(b, ary, indices_or_sections)


@rule("np.hsplit")
def _split_columns(b: Walker, ary: Any, indices_or_sections: Any) -> Any:
    return _split(b, ary, indices_or_sections, ONE if array_of(b, ary).ndim > 1 else ZERO)
