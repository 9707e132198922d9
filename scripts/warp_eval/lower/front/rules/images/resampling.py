"""Rules for the interpolation of `scipy.ndimage`, from the nearest element or linear."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.borders import brought_inside, is_inside
from warp_eval.lower.front.data.placing import formula, reused
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.images.neighbourhoods import (
    MODES,
    delivered,
    output_dtype,
    per_axis,
    real_array,
    real_number,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    ONE,
    TRUE,
    ZERO,
    both,
    cast,
    check,
    const,
    make,
    minus,
    plus,
    select,
)
from warp_eval.lower.ir.expr import FLOAT64, INT, Expr, Kind

_CUBIC = const(3)
_NOUGHT, _HALF, _UNIT, _FAR = (const(each, FLOAT64) for each in (0, 0.5, 1, 2**28))
_add, _subtract, _multiply = (functools.partial(make, op) for op in ("add", "subtract", "multiply"))


def _folded(x: Expr, size: Expr, mode: str) -> Expr:
    """A coordinate beyond an end, brought back as SciPy does it. That settles which of two
    elements is nearest to a half, and which one has no weight and yet passes on its NaN."""
    length, last = cast(size, FLOAT64), cast(minus(size, 1), FLOAT64)
    flipped = make("negative", x)

    def periods(distance: Expr, period: Expr, more: Expr = _NOUGHT) -> Expr:
        return _multiply(period, _add(make("trunc", make("divide", distance, period)), more))

    if mode in ("wrap", "grid-wrap"):
        period = last if mode == "wrap" else length
        below = _add(
            x, periods(flipped if mode == "wrap" else _subtract(flipped, _UNIT), period, _UNIT)
        )
        above = _subtract(x, periods(x, period))
    elif mode == "mirror":
        period = _add(last, last)
        near, rest = _add(periods(flipped, period), x), _subtract(x, periods(x, period))
        is_far = make("less_equal", near, make("negative", last))
        below = select(is_far, _add(near, period), make("negative", near))
        above = select(make("less", rest, length), rest, _subtract(period, rest))
    else:
        period = _add(length, length)
        near = select(make("greater", flipped, period), _add(periods(flipped, period), x), x)
        rest, is_far = (
            _subtract(x, periods(x, period)),
            make("less", near, make("negative", length)),
        )
        back = make("maximum", make("negative", near), const(1e-15, FLOAT64))
        below = select(is_far, _add(near, period), _subtract(back, _UNIT))
        above = select(make("less", rest, length), rest, _subtract(_subtract(period, rest), _UNIT))
    folded = select(make("less", x, _NOUGHT), below, select(make("greater", x, last), above, x))
    return select(make("greater", size, ONE), folded, _NOUGHT)


def _is_near(x: Expr) -> Expr:
    return make("less", make("absolute", x), _FAR)


def _taps(x: Expr, size: Expr, mode: str, order: int) -> list[tuple[Expr, Expr]]:
    """The places along one axis, and the weight of each."""
    x = select(_is_near(x), x, _NOUGHT)
    if "constant" not in mode and mode != "nearest":
        x = _folded(x, size, mode)
    start = make("floor", x if order else _add(x, _HALF))
    first, nearer = make("narrow", cast(start, INT)), _subtract(_UNIT, _subtract(x, start))
    taps = (
        [(first, nearer), (plus(first, 1), _subtract(_UNIT, nearer))] if order else [(first, _UNIT)]
    )
    if mode == "grid-constant":
        return taps
    border = "reflect" if mode in ("constant", "wrap") else MODES[mode]
    return [(brought_inside(place, size, border, near=False), weight) for place, weight in taps]


def _sampled(image: Array, point: Sequence[Expr], mode: str, order: int, filler: Expr) -> Expr:
    terms = []
    axes = [_taps(x, size, mode, order) for x, size in zip(point, image.sizes)]
    for corner in itertools.product(*axes):
        place, weights = zip(*corner)
        value = cast(image.at(place), FLOAT64)
        if mode == "grid-constant":
            value = select(both(*map(is_inside, place, image.sizes)), value, filler)
        terms.append(functools.reduce(_multiply, weights if order else (), value))
    value = functools.reduce(_add, terms)
    for x, size in zip(point, image.sizes) if mode == "constant" else ():
        beyond = make("less", x, _NOUGHT), make("greater", x, cast(minus(size, 1), FLOAT64))
        value = select(make("logical_or", *beyond), filler, value)
    # On the value, since an image that is a constant leaves the places unread.
    return check(value, both(*map(_is_near, point)))


def _rounded(value: Expr, kind: Kind) -> Expr:
    """Halves go away from zero, and what does not fit becomes the nearest number that does."""
    if not kind.is_whole:
        return cast(value, kind)
    limits = np.iinfo(kind.dtype)
    value = _add(value, make("copysign", _HALF, value))
    value = make("maximum", value, const(max(limits.min, -(2**62)), FLOAT64))
    return convert(make("minimum", value, const(limits.max, FLOAT64)), kind)


def _resampled(
    b: Walker,
    image: Array,
    shape: Sequence[Expr],
    point: Callable[[Index], Sequence[Expr]],
    settings: Sequence[Any],
) -> Array:
    output, order, mode, cval = settings
    kind, order = Kind(output_dtype(image, output)), b.static(order, "the order of a spline")
    if (
        order not in (0, 1)
        or kind.family == "b"
        or getattr(output, "storage", None) is image.storage
    ):
        raise NoRule
    mode, filler = option(b, mode, MODES), cast(real_number(b, cval), FLOAT64)
    for size in image.sizes:
        b.require(make("greater", size, ZERO))
    reused(image)

    def element(index: Index) -> Expr:
        return _rounded(_sampled(image, point(index), mode, order, filler), kind)

    return delivered(b, formula(b, shape, element), output)


@rule("scipy.ndimage.map_coordinates")
def _map_coordinates(
    b: Walker,
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: Any = _CUBIC,
    mode: Any = "constant",
    cval: Any = ZERO,
    prefilter: Any = TRUE,
) -> Array:
    image, points = real_array(b, input), real_array(b, coordinates)
    if points.ndim < 2 or getattr(output, "storage", None) is points.storage:
        raise NoRule
    b.require_equal(points.sizes[0], const(image.ndim), "the coordinates and the axes")

    def point(index: Index) -> list[Expr]:
        return [cast(points.at((const(k), *index)), FLOAT64) for k in range(image.ndim)]

    return _resampled(b, image, points.sizes[1:], point, (output, order, mode, cval))


@rule("scipy.ndimage.shift")
def _shift(
    b: Walker,
    input: Any,
    shift: Any,
    output: Any = None,
    order: Any = _CUBIC,
    mode: Any = "constant",
    cval: Any = ZERO,
    prefilter: Any = TRUE,
) -> Array:
    image = real_array(b, input)
    shifts = [cast(real_number(b, each), FLOAT64) for each in per_axis(b, shift, image.ndim)]

    def point(index: Index) -> list[Expr]:
        return [_subtract(cast(i, FLOAT64), each) for i, each in zip(index, shifts)]

    return _resampled(b, image, image.sizes, point, (output, order, mode, cval))
