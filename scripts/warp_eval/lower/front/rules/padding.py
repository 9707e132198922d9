"""The rule for `np.pad`."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.lower.front.data.along import replaced
from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.borders import COPYING, brought_inside, is_inside, is_near
from warp_eval.lower.front.data.elementwise import apply, array_of, as_type
from warp_eval.lower.front.data.placing import copy, dense, formula, reused
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, NoRule, rule
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import TRUE, ZERO, cast, const, make, minus, plus, select
from warp_eval.lower.ir.expr import Expr

_STATISTICS = {"maximum": np.max, "minimum": np.min, "mean": np.mean, "median": np.median}
Pair = tuple[Expr, ...]


def _pairs(b: Walker, given: Any, rank: int) -> list[Pair]:
    rows: list[Any] = [given] if isinstance(given, Expr) else members_of(b, given)
    is_flat = all(isinstance(each, Expr) for each in rows)
    rows = [rows] if is_flat else [members_of(b, each) for each in rows]
    if len(rows) not in (1, rank) or {len(row) for row in rows} not in ({1}, {2}):
        raise NoRule
    return [tuple((row * 2)[:2]) for row in (rows * rank)[:rank]]


@rule("np.pad")
def _pad(
    b: Walker,
    array: Any,
    pad_width: Any,
    mode: Any = "constant",
    *,
    constant_values: Any = None,
    end_values: Any = None,
) -> Array:
    array = dense(b, array_of(b, array))
    mode = option(b, mode, ("constant", "linear_ramp", *COPYING, *_STATISTICS))
    given = {"constant": constant_values, "linear_ramp": end_values}
    values = given.pop(mode, None)
    if any(given.values()) or (mode == "linear_ramp" and array.dtype.kind != "f"):
        raise NoRule
    widths = [tuple(map(b.size, pair)) for pair in _pairs(b, pad_width, array.ndim)]
    for size in array.sizes if mode != "constant" else ():
        b.require(make("greater", size, ZERO))
    if mode in COPYING:
        return _copied(b, array, widths, mode)
    padded = copy(b, array)
    # Each axis pads what the ones before it have added, which settles the corners.
    for k, pair in enumerate(_pairs(b, ZERO if values is None else values, array.ndim)):
        if widths[k] != (ZERO, ZERO):
            ends = tuple(convert(b.pin(each, "filler"), array.kind) for each in pair)
            padded = _filled(b, padded, k, widths[k], mode, ends)
    return padded


def _copied(b: Walker, array: Array, widths: list[Pair], mode: str) -> Array:
    near = [all(is_near(b, size, w) for w in pair) for size, pair in zip(array.sizes, widths)]

    def source(k: int, i: Expr) -> Expr:
        if widths[k] == (ZERO, ZERO):
            return i
        return brought_inside(minus(i, widths[k][0]), array.sizes[k], mode, near=near[k])

    shape = [plus(plus(size, before), after) for size, (before, after) in zip(array.sizes, widths)]
    return formula(b, shape, lambda i: array.at(tuple(map(source, range(len(i)), i))), [array])


def _filled(b: Walker, array: Array, k: int, widths: Pair, mode: str, ends: Pair) -> Array:
    size, kind = array.sizes[k], array.kind
    statistic = _statistic(b, array, k, mode) if mode in _STATISTICS else None

    def beyond(index: Index, side: int, from_end: Expr) -> Expr:
        if statistic:
            return statistic.at(replaced(index, k, ZERO))
        if mode == "constant":
            return ends[side]
        edge = array.at(replaced(index, k, minus(size, 1) if side else ZERO))
        step = make("divide", make("subtract", edge, ends[side]), cast(widths[side], kind))
        return make("add", make("multiply", cast(from_end, kind), step), ends[side])

    length = plus(plus(size, widths[0]), widths[1])

    def element(index: Index) -> Expr:
        place = minus(index[k], widths[0])
        sides = beyond(index, 0, index[k]), beyond(index, 1, minus(minus(length, index[k]), 1))
        outside = select(make("less", place, ZERO), *sides)
        return select(is_inside(place, size), array.at(replaced(index, k, place)), outside)

    return formula(b, replaced(array.sizes, k, length), element, [array])


def _statistic(b: Walker, array: Array, k: int, mode: str) -> Array:
    if array.dtype.kind not in "iuf":
        raise NoRule
    found = FUNCTIONS[id(_STATISTICS[mode])](b, array, const(k), keepdims=TRUE)
    rounds = array.kind.is_whole and not found.kind.is_whole
    made: Array = as_type(b, apply(b, "rint", [found]) if rounds else found, array.dtype)
    reused(made)
    return made
