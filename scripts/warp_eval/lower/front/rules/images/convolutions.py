"""Rules for the convolutions of NumPy and `scipy.signal`."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.analyses.work import likely
from warp_eval.lower.front.data.arrays import Array, Index, Nest
from warp_eval.lower.front.data.borders import brought_inside, is_inside, is_near
from warp_eval.lower.front.data.elementwise import apply, array_of, as_type
from warp_eval.lower.front.data.placing import dense, formula, reused
from warp_eval.lower.front.data.reducing import joined_over
from warp_eval.lower.front.data.scalars import convert, operate
from warp_eval.lower.front.host.demands import demand_finite, option
from warp_eval.lower.front.rules import FUNCTIONS, NoRule, rule
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import TWO, ZERO, both, const, make, minus, plus, select
from warp_eval.lower.ir.expr import Expr

_MODES = ("full", "same", "valid")
_BOUNDARIES = {"fill": None, "wrap": "wrap", "symm": "symmetric"}


def _operands(b: Walker, first: Any, second: Any, rank: int, correlates: bool) -> list[Array]:
    """A correlation is a convolution with the second one turned round."""
    arrays = [dense(b, array_of(b, each)) for each in (first, second)]
    dtype = np.result_type(*(each.dtype for each in arrays))
    if {each.ndim for each in arrays} != {rank} or dtype.kind == "b" or b.numba is not None:
        raise NoRule
    for array in arrays:
        reused(array)
        # BLAS has its own way with an infinity in a complex product.
        demand_finite(b, array if dtype.kind == "c" else ZERO)
        for size in array.sizes:
            b.require(make("greater", size, ZERO))
    if correlates:
        arrays[1] = apply(b, "conjugate", [FUNCTIONS[id(np.flip)](b, arrays[1])])
    return [as_type(b, each, dtype) for each in arrays]


def _extent(mode: str, size: Expr, width: Expr, leans: int = 1) -> tuple[Expr, Expr]:
    """Which part of the full result a mode keeps: its start and its length."""
    if mode == "same":
        return make("quotient", minus(width, leans), TWO), size
    spare = minus(width, 1)
    return (ZERO, plus(size, spare)) if mode == "full" else (spare, minus(size, spare))


def _of_lines(b: Walker, a: Any, v: Any, mode: Any, *, correlates: bool) -> Array:
    signal, weights = _operands(b, a, v, 1, correlates)
    if not correlates and likely(weights.sizes[0]) > likely(signal.sizes[0]):
        signal, weights = weights, signal
    [size], [width], mode = signal.sizes, weights.sizes, option(b, mode, _MODES)
    if mode != "full":
        b.require(make("greater_equal", size, width))
    start, length = _extent(mode, size, width)

    def term(place: Expr, k: Expr) -> Expr:
        value = operate(b, "multiply", [signal.at((place,)), weights.at((k,))], signal.kind)
        zero = const(0, signal.kind)
        return value if mode == "valid" else select(is_inside(place, size), value, zero)

    def element(index: Index) -> Expr:
        nest = Nest([width], unroll=True, first=1)
        terms = [term(minus(plus(index[0], start), k), k) for (k,) in nest.indexes]
        return joined_over(b, nest, "add", terms)

    return formula(b, (length,), element, [signal])


rule("np.convolve")(lambda b, a, v, mode="full": _of_lines(b, a, v, mode, correlates=False))
rule("np.correlate")(lambda b, a, v, mode="valid": _of_lines(b, a, v, mode, correlates=True))


def _of_planes(
    b: Walker,
    in1: Any,
    in2: Any,
    mode: Any = "full",
    boundary: Any = "fill",
    fillvalue: Any = ZERO,
    *,
    correlates: bool,
) -> Array:
    signal, weights = _operands(b, in1, in2, 2, correlates)
    mode, border = option(b, mode, _MODES), _BOUNDARIES[option(b, boundary, _BOUNDARIES)]
    if not isinstance(fillvalue, Expr) or (signal.kind.is_whole and not fillvalue.kind.is_whole):
        raise NoRule
    filler, pairs = (
        convert(b.pin(fillvalue, "filler"), signal.kind),
        [*zip(signal.sizes, weights.sizes)],
    )
    for size, width in pairs if mode == "valid" else ():
        b.require(make("greater_equal", size, width))
    starts, shape = zip(*(_extent(mode, *pair, leans=int(not correlates)) for pair in pairs))
    near = [bool(border) and is_near(b, size, minus(width, 1)) for size, width in pairs]

    def read(places: list[Expr]) -> Expr:
        if mode == "valid":
            return signal.at(tuple(places))
        if border:
            axes = zip(places, signal.sizes, near)
            return signal.at(tuple(brought_inside(i, n, border, near=is_) for i, n, is_ in axes))
        return select(both(*map(is_inside, places, signal.sizes)), signal.at(tuple(places)), filler)

    def element(index: Index) -> Expr:
        nest = Nest(weights.shape, unroll=True, first=2)
        ends = list(map(plus, index, starts))
        factors = [[read(list(map(minus, ends, k))), weights.at(k)] for k in nest.indexes]
        return joined_over(
            b, nest, "add", [operate(b, "multiply", each, signal.kind) for each in factors]
        )

    return formula(b, shape, element, [signal])


rule("scipy.signal.convolve2d")(functools.partial(_of_planes, correlates=False))
rule("scipy.signal.correlate2d")(functools.partial(_of_planes, correlates=True))
