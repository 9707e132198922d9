"""Rules for the filters of `scipy.ndimage` that pick one element of each window."""

from __future__ import annotations

import functools
from typing import Any, Callable

from warp_eval.lower.front.data.arrays import Array, Nest
from warp_eval.lower.front.data.elementwise import as_type
from warp_eval.lower.front.data.placing import reused
from warp_eval.lower.front.data.ranking import Row, kth_least
from warp_eval.lower.front.data.reducing import axes_of, join_in, joined_over
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.data.sorting import require_short
from warp_eval.lower.front.host.demands import demand
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.images.neighbourhoods import (
    Window,
    chosen_axes,
    covered,
    delivered,
    flipped,
    known_places,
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
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    LAST,
    ONE,
    ZERO,
    both,
    cast,
    const,
    is_nan,
    make,
    minus,
    negation,
    plus,
    product,
    select,
)
from warp_eval.lower.ir.expr import FLOAT, FLOAT64, INT, Expr

_EXACT = const(2**53, FLOAT64)


def _checked_image(b: Walker, input: Any, output: Any) -> Array:
    """What SciPy makes of a NaN depends on its algorithm, and most numbers go through float64."""
    image = real_array(b, input)
    if output_dtype(image, output) != image.dtype:
        raise NoRule
    if image.dtype.kind == "f":
        demand(b, image, lambda each: negation(is_nan(each)))
    elif image.dtype.itemsize == 8:
        demand(b, image, lambda each: make("less", make("absolute", cast(each, FLOAT64)), _EXACT))
    return image


def _filler(b: Walker, image: Array, mode: str, cval: Any) -> Expr:
    if mode != "constant":
        return const(0, image.kind)
    given = real_number(b, cval)
    own = convert(given, image.kind)
    kept = given if image.dtype.kind == "f" else cast(own, FLOAT)
    demand(b, kept, lambda each: make("equal", each, given))
    return own


def joined_row(b: Walker, row: Row, how: str) -> Expr:
    members = row.members() if len(row.shape) == 1 else None
    nest = Nest(() if members else row.shape, unroll=True, first=2)
    values = members or [row.at(index) for index in nest.indexes]
    return joined_over(b, nest, join_in(how, values[0].kind.dtype), values)


def footprint_of(b: Walker, given: Any, rank: int) -> Array:
    footprint: Array = as_type(b, real_array(b, given, rank), bool)
    reused(footprint)
    return footprint


def _marked(b: Walker, footprint: Array) -> Expr:
    known = known_places(footprint)
    count = const(len(known)) if known else b.pin(cast(total(b, footprint), INT), "marked")
    demand(b, count, lambda each: make("greater", each, ZERO))
    return count


def _extreme_in(
    b: Walker, image: Array, window: Window, mode: Any, cval: Any, how: str, footprint: Any = None
) -> Array:
    mode = mode_of(b, mode)
    filler = _filler(b, image, mode, cval)
    return over_windows(
        b,
        image,
        window,
        mode,
        filler,
        lambda at: joined_row(b, covered(window, footprint, at), how),
    )


def _extreme(
    b: Walker,
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    axes: Any = None,
    how: str,
    turns: bool = False,
) -> Array:
    image = _checked_image(b, input, output)
    if (size is None) == (footprint is None) or (footprint is not None and axes is not None):
        raise NoRule
    if footprint is not None:
        footprint = footprint_of(b, footprint, image.ndim)
        window = window_of(b, footprint.sizes, origin)
        _marked(b, footprint)
        require_reach(b, image, window, mode_of(b, mode))
        footprint, window = (
            (flipped(b, footprint), window.turned()) if turns else (footprint, window)
        )
        return delivered(b, _extreme_in(b, image, window, mode, cval, how, footprint), output)
    axes = chosen_axes(b, axes, image.ndim)
    for k, width, shift, own in zip(
        axes, *(per_axis(b, e, len(axes)) for e in (size, origin, mode))
    ):
        window = line_window(b, image.ndim, k, width, shift)
        image = _extreme_in(b, image, window.turned() if turns else window, own, cval, how)
    return delivered(b, image, output)


def _extreme_1d(
    b: Walker,
    input: Any,
    size: Any,
    axis: Any = LAST,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    how: str,
) -> Array:
    image = _checked_image(b, input, output)
    window = line_window(b, image.ndim, axes_of(b, axis, image.ndim)[0], size, origin)
    return delivered(b, _extreme_in(b, image, window, mode, cval, how), output)


for _how in ("minimum", "maximum"):
    rule(f"scipy.ndimage.{_how}_filter")(functools.partial(_extreme, how=_how))
    rule(f"scipy.ndimage.{_how}_filter1d")(functools.partial(_extreme_1d, how=_how))


def _grey(
    b: Walker,
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
    *,
    steps: tuple[str, ...],
) -> Array:
    if structure is not None:
        raise NoRule
    image = real_array(b, input)
    if output_dtype(image, output) != image.dtype:
        raise NoRule
    for how in steps:
        settings = size, footprint, None, mode, cval, origin
        image = _extreme(b, image, *settings, how=how, turns=how == "maximum")
    return delivered(b, image, output)


for _name, _steps in {
    "erosion": ("minimum",),
    "dilation": ("maximum",),
    "opening": ("minimum", "maximum"),
    "closing": ("maximum", "minimum"),
}.items():
    rule(f"scipy.ndimage.grey_{_name}")(functools.partial(_grey, steps=_steps))


def _ranked(
    b: Walker,
    input: Any,
    place: Callable[[Expr], Expr],
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = ZERO,
    origin: Any = ZERO,
) -> Array:
    """`place` gives the rank from the number of elements."""
    image, mode = _checked_image(b, input, output), mode_of(b, mode)
    if (size is None) == (footprint is None):
        raise NoRule
    footprint = None if footprint is None else footprint_of(b, footprint, image.ndim)
    window = window_of(b, footprint.sizes if footprint else per_axis(b, size, image.ndim), origin)
    require_short(b, window.sizes)
    require_reach(b, image, window, mode)
    if image.ndim == 1:
        # Along one axis, some versions of SciPy overlook a footprint's gaps, and a short input.
        demand(b, footprint or ONE, lambda mark: mark)
        b.require(make("greater_equal", image.sizes[0], window.sizes[0]))
    count = _marked(b, footprint) if footprint else product(window.sizes)
    rank = b.pin(place(count), "rank")
    demand(b, rank, lambda k: both(make("greater_equal", k, ZERO), make("less", k, count)))
    filler = _filler(b, image, mode, cval)
    result = over_windows(
        b,
        image,
        window,
        mode,
        filler,
        lambda at: kth_least(b, covered(window, footprint, at), rank),
    )
    return delivered(b, result, output)


def _with_signature(b: Walker, input: Any, place: Any, *args: Any, **kwargs: Any) -> Array:
    if len(args) > 6 or kwargs.keys() - {"size", "footprint", "output", "mode", "cval", "origin"}:
        raise NoRule
    return _ranked(b, input, place, *args, **kwargs)


@rule("scipy.ndimage.median_filter")
def _median(b: Walker, input: Any, *args: Any, **kwargs: Any) -> Array:
    return _with_signature(b, input, lambda n: make("quotient", n, const(2)), *args, **kwargs)


@rule("scipy.ndimage.rank_filter")
def _rank(b: Walker, input: Any, rank: Any, *args: Any, **kwargs: Any) -> Array:
    if not isinstance(rank, Expr):
        raise NoRule
    k = b.small(rank)
    return _with_signature(
        b, input, lambda n: select(make("less", k, ZERO), plus(k, n), k), *args, **kwargs
    )


@rule("scipy.ndimage.percentile_filter")
def _percentile(b: Walker, input: Any, percentile: Any, *args: Any, **kwargs: Any) -> Array:
    share, whole = real_number(b, percentile), const(100.0)
    demand(
        b, share, lambda p: both(make("less_equal", const(0.0), p), make("less_equal", p, whole))
    )

    def place(count: Expr) -> Expr:
        below = convert(make("divide", make("multiply", cast(count, FLOAT), share), whole), INT)
        return select(make("equal", share, whole), minus(count, 1), below)

    return _with_signature(b, input, place, *args, **kwargs)
