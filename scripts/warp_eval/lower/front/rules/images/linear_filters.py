"""Rules for the linear filters of `scipy.ndimage`.

SciPy adds in float64, and cuts the fraction off for a whole type after each axis. There the last
bit shows, so those sums are spelled out in SciPy's own order.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.along import replaced
from warp_eval.lower.front.data.arrays import Array, Index, Nest
from warp_eval.lower.front.data.elementwise import apply, as_type, joined_rows
from warp_eval.lower.front.data.placing import reused
from warp_eval.lower.front.data.reducing import axes_of, joined_over
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.data.storage import places_of
from warp_eval.lower.front.host.demands import demand, demand_finite
from warp_eval.lower.front.host.inputs import adopt
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.images.neighbourhoods import (
    Window,
    chosen_axes,
    delivered,
    flipped,
    line_window,
    mode_of,
    output_dtype,
    over_windows,
    per_axis,
    real_array,
    real_number,
    require_reach,
    window_of,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    LAST,
    TRUE,
    ZERO,
    both,
    cast,
    const,
    make,
    minus,
    negation,
    plus,
    python,
    select,
    times,
)
from warp_eval.lower.ir.expr import FLOAT64, INT, Expr, Kind
from warp_eval.lower.ir.spelling import host_text, samples_of

_THREE, _FOUR = const(3), const(4.0)
_NOTHING, _TINY = const(0, FLOAT64), const(np.finfo(float).eps, FLOAT64)
_MOST_SPELLED = 125
Reader = Callable[[Index], Expr]


def _read_arguments(b: Walker, input: Any, output: Any, cval: Any) -> tuple[Array, Kind, Expr]:
    image = real_array(b, input)
    kind = Kind(output_dtype(image, output))
    if kind.family == "b":
        raise NoRule
    return image, kind, cast(real_number(b, cval), FLOAT64)


def _spelled(b: Walker, sizes: Sequence[Expr]) -> list[Index]:
    shape = b.static(tuple(sizes), "the size of a filter of whole numbers")
    if np.prod(shape) > _MOST_SPELLED:
        raise NoRule
    return [tuple(map(const, key)) for key in places_of(shape)]


def _sum(terms: Sequence[Expr]) -> Expr:
    return functools.reduce(lambda x, y: make("add", x, y), terms)


def _counts(weight: Expr) -> Expr:
    return make("greater", make("absolute", weight), _TINY)


def _of_all_axes(
    b: Walker,
    input: Any,
    weights: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    convolves: bool,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    weights = as_type(b, real_array(b, weights, image.ndim), FLOAT64.dtype)
    window, mode = window_of(b, weights.sizes, origin), mode_of(b, mode)
    reused(weights)
    if convolves:
        weights, window = flipped(b, weights), window.turned()
    require_reach(b, image, window, mode)
    spelled = _spelled(b, window.sizes) if kind.is_whole else None

    def element(read: Reader) -> Expr:
        nest = Nest(() if spelled else window.sizes, unroll=True, first=2)
        taps = [(weights.at(k), read(k)) for k in spelled or nest.indexes]
        terms = [select(_counts(w), make("multiply", x, w), _NOTHING) for w, x in taps]
        return convert(
            joined_over(b, nest, "add", [t for t in terms if t is not _NOTHING] or terms), kind
        )

    return delivered(b, over_windows(b, image, window, mode, filler, element), output)


rule("scipy.ndimage.correlate")(functools.partial(_of_all_axes, convolves=False))
rule("scipy.ndimage.convolve")(functools.partial(_of_all_axes, convolves=True))


def _symmetries(b: Walker, weights: Array) -> tuple[Expr, Expr]:
    """Whether SciPy takes them for even, and for odd. It then takes elements in pairs."""
    [size] = weights.sizes

    def holds(op: str) -> Expr:
        nest = Nest([make("quotient", size, const(2))], unroll=True)
        pairs = [
            [weights.at((k,)), weights.at((minus(minus(size, k), 1),))] for (k,) in nest.indexes
        ]
        alike = joined_over(
            b, nest, "logical_and", [negation(_counts(make(op, *p))) for p in pairs]
        )
        return b.pin(both(make("wrap", size, const(2)), alike), "is_symmetric")

    return holds("subtract"), holds("add")


def _weighted_line(
    b: Walker,
    image: Array,
    weights: Array,
    axis: int,
    window: Window,
    mode: str,
    filler: Expr,
    kind: Kind,
    symmetries: tuple[Expr, Expr] | None = None,
) -> Array:
    is_even, is_odd = symmetries or _symmetries(b, weights)
    [size], zeros = weights.sizes, (ZERO,) * image.ndim
    size = const(len(_spelled(b, [size]))) if kind.is_whole else size
    half, last = make("quotient", size, const(2)), minus(size, 1)

    def element(read: Reader) -> Expr:
        def value(k: Expr) -> Expr:
            return read(replaced(zeros, axis, k))

        def term(k: Expr) -> Expr:
            return make("multiply", value(k), weights.at((k,)))

        def pair(k: Expr) -> Expr:
            """A level stretch thus has a slope of exactly zero."""
            ends = value(k), value(minus(last, k))
            joined = select(is_even, make("add", *ends), make("subtract", *ends))
            return make("multiply", joined, weights.at((k,)))

        def summed(first: Expr, count: Expr, each: Callable[[Expr], Expr]) -> Expr:
            if kind.is_whole or count is ZERO:
                return _sum([first, *(each(k) for (k,) in _spelled(b, [count]))])
            nest = Nest([count], unroll=True, first=2)
            return _sum([first, joined_over(b, nest, "add", [each(k) for (k,) in nest.indexes])])

        paired, plain = summed(term(half), half, pair), summed(term(last), last, term)
        return convert(select(make("logical_or", is_even, is_odd), paired, plain), kind)

    return over_windows(b, image, window, mode, filler, element)


def _of_one_axis(
    b: Walker,
    input: Any,
    weights: Any,
    axis: Any = LAST,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    convolves: bool,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    weights, [k] = (
        as_type(b, real_array(b, weights, 1), FLOAT64.dtype),
        axes_of(b, axis, image.ndim),
    )
    window = line_window(b, image.ndim, k, weights.sizes[0], origin)
    reused(weights)
    if convolves:
        weights, window = flipped(b, weights), window.turned()
    result = _weighted_line(b, image, weights, k, window, mode_of(b, mode), filler, kind)
    return delivered(b, result, output)


rule("scipy.ndimage.correlate1d")(functools.partial(_of_one_axis, convolves=False))
rule("scipy.ndimage.convolve1d")(functools.partial(_of_one_axis, convolves=True))


def _three_taps(
    b: Walker, image: Array, taps: Sequence[float], axis: int, mode: Any, filler: Expr, kind: Kind
) -> Array:
    weights = joined_rows(b, [const(each, FLOAT64) for each in taps])
    window = line_window(b, image.ndim, axis, _THREE)
    return _weighted_line(b, image, weights, axis, window, mode_of(b, mode), filler, kind)


def _edges(
    b: Walker,
    input: Any,
    axis: Any = LAST,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    *,
    smoothing: Sequence[float],
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    [own], modes = axes_of(b, axis, image.ndim), per_axis(b, mode, image.ndim)
    for k in sorted(range(image.ndim), key=lambda k: k != own):
        image = _three_taps(
            b, image, (-1, 0, 1) if k == own else smoothing, k, modes[k], filler, kind
        )
    return delivered(b, image, output)


rule("scipy.ndimage.sobel")(functools.partial(_edges, smoothing=(1, 2, 1)))
rule("scipy.ndimage.prewitt")(functools.partial(_edges, smoothing=(1, 1, 1)))


@rule("scipy.ndimage.laplace")
def _laplace(
    b: Walker, input: Any, output: Any = None, mode: Any = "reflect", cval: Any = ZERO
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    if isinstance(output, Array) and output.storage is image.storage:
        raise NoRule
    modes = enumerate(per_axis(b, mode, image.ndim))
    terms = [_three_taps(b, image, (1, -2, 1), k, own, filler, kind) for k, own in modes]
    return delivered(b, functools.reduce(lambda *two: apply(b, "add", two), terms), output)


def _gaussian_line(
    b: Walker, image: Array, axis: int, settings: Sequence[Any], filler: Expr, kind: Kind
) -> Array:
    sigma, order, mode, truncate, radius = settings
    if b.in_kernel:
        raise NoRule
    sigma, order = b.to_host(real_number(b, sigma)), b.static(order, "the order of a derivative")
    if radius is None:
        radius = python("int({} * {} + 0.5)", [b.to_host(real_number(b, truncate)), sigma], INT)
    radius = b.size(radius)
    if kind.is_whole:
        radius = const(b.static(radius, "the radius of a filter of whole numbers"))
    size = plus(times(radius, 2), 1)
    text = f"gaussian_weights({host_text(sigma)}, {order}, {host_text(radius)})"
    found = adopt(b, text, "", (np.ones(1),), "weights")
    weights = found.view((size,), lambda index: index, None)
    window, mode = line_window(b, image.ndim, axis, size), mode_of(b, mode)
    return _weighted_line(
        b, image, weights, axis, window, mode, filler, kind, None if order else (TRUE, FALSE)
    )


@rule("scipy.ndimage.gaussian_filter1d")
def _gaussian_1d(
    b: Walker,
    input: Any,
    sigma: Any,
    axis: Any = LAST,
    order: Any = ZERO,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    truncate: Any = _FOUR,
    *,
    radius: Any = None,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    [k], settings = axes_of(b, axis, image.ndim), (sigma, order, mode, truncate, radius)
    return delivered(b, _gaussian_line(b, image, k, settings, filler, kind), output)


def _exceeds(b: Walker, value: Expr, limit: Expr) -> bool:
    """Whether an axis is filtered at all, which is guarded."""
    holds = make("greater", b.to_host(value), limit)
    is_so = all(samples_of(holds))
    b.require(holds if is_so else negation(holds))
    return is_so


@rule("scipy.ndimage.gaussian_filter")
def _gaussian(
    b: Walker,
    input: Any,
    sigma: Any,
    order: Any = ZERO,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    truncate: Any = _FOUR,
    *,
    radius: Any = None,
    axes: Any = None,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    axes = chosen_axes(b, axes, image.ndim)
    settings = [per_axis(b, each, len(axes)) for each in (sigma, order, mode, truncate, radius)]
    for k, *own in zip(axes, *settings):
        if _exceeds(b, real_number(b, own[0]), const(1e-15)):
            image = _gaussian_line(b, image, k, own, filler, kind)
    return delivered(b, as_type(b, image, kind.dtype), output)


def _mean_line(
    b: Walker, image: Array, window: Window, mode: str, filler: Expr, kind: Kind
) -> Array:
    """SciPy's running sum is exact for whole numbers, and never recovers from a NaN."""
    if kind.is_whole and image.dtype.kind == "f":
        raise NoRule
    demand_finite(b, image)
    if mode == "constant":
        demand_finite(b, filler)
        b.require(make("equal", filler, make("rint", filler)) if kind.is_whole else TRUE)
    if image.kind.is_whole and image.dtype.itemsize == 8:
        demand(
            b,
            image,
            lambda x: make("less", make("absolute", cast(x, FLOAT64)), const(2**32, FLOAT64)),
        )
    count = cast(functools.reduce(times, window.sizes), FLOAT64)

    def element(read: Reader) -> Expr:
        nest = Nest(window.sizes, unroll=True, first=2)
        return convert(
            make("divide", joined_over(b, nest, "add", [*map(read, nest.indexes)]), count), kind
        )

    return over_windows(b, image, window, mode, filler, element)


@rule("scipy.ndimage.uniform_filter1d")
def _uniform_1d(
    b: Walker,
    input: Any,
    size: Any,
    axis: Any = LAST,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    window = line_window(b, image.ndim, axes_of(b, axis, image.ndim)[0], size, origin)
    return delivered(b, _mean_line(b, image, window, mode_of(b, mode), filler, kind), output)


@rule("scipy.ndimage.uniform_filter")
def _uniform(
    b: Walker,
    input: Any,
    size: Any = _THREE,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    axes: Any = None,
) -> Array:
    image, kind, filler = _read_arguments(b, input, output, cval)
    axes = chosen_axes(b, axes, image.ndim)
    settings = [per_axis(b, each, len(axes)) for each in (size, origin, mode)]
    for k, width, shift, own in zip(axes, *settings):
        if _exceeds(b, real_number(b, width), const(1.0)):
            window = line_window(b, image.ndim, k, width, shift)
            image = _mean_line(b, image, window, mode_of(b, own), filler, kind)
    return delivered(b, as_type(b, image, kind.dtype), output)
