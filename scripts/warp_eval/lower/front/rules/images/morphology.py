"""Rules for the binary morphology of `scipy.ndimage`."""

from __future__ import annotations

import functools
from typing import Any, Callable

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import apply, as_type, mapped
from warp_eval.lower.front.data.placing import constant, formula, stored
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.rules import METHODS, NoRule, rule
from warp_eval.lower.front.rules.images.neighbourhoods import (
    covered,
    delivered,
    flipped,
    over_windows,
    real_array,
    window_of,
)
from warp_eval.lower.front.rules.images.rank_filters import footprint_of, joined_row
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ONE, ZERO, cast, combine, const, make, minus, select
from warp_eval.lower.ir.expr import NUMPY_BOOL, Expr
from warp_eval.lower.ir.spelling import host_text, samples_of
from warp_eval.lower.ir.statements import Block, Line

_UNTIL_STABLE = const(-1)


@rule("scipy.ndimage.generate_binary_structure")
def _structure(b: Walker, rank: Any, connectivity: Any) -> Array:
    rank, most = b.static(rank, "a rank"), make("maximum", b.small(connectivity), ONE)
    if rank < 1:
        raise NoRule

    def element(index: Index) -> Expr:
        steps = combine(*((1, make("absolute", minus(i, 1))) for i in index))
        return make("less_equal", steps, most)

    return formula(b, (const(3),) * rank, element)


def _repeated(b: Walker, image: Array, step: Callable[[Array], Array], iterations: Any) -> Array:
    """A count below one means until nothing changes."""
    if not isinstance(iterations, Expr):
        raise NoRule
    count = b.small(b.to_host(iterations))
    if count is ONE:
        return step(image)
    if b.in_kernel:
        raise NoRule
    is_counted = min(samples_of(count), default=1) > 0
    b.require(make("greater" if is_counted else "less_equal", count, ZERO))
    current = stored(b, image)
    with b.opened(loop=True) as turn:
        following = stored(b, step(current))
        if not is_counted:
            is_stable = METHODS["all"](b, apply(b, "equal", [following, current]))
            header = f"if {host_text(b.to_host(is_stable, 'is_stable'))}"
            turn.body.append(Block(b.origin, header, [Line("step", "break")]))
        assign(b, current, following)
    name = b.names.fresh("iteration")
    header = f"for {name} in range({host_text(count)})" if is_counted else "while True"
    b.scope.body.append(Block(b.origin, header, turn.body))
    return current


def _flags(b: Walker, value: Any, rank: int | None = None) -> Array:
    flags: Array = as_type(b, real_array(b, value, rank), bool)
    return flags


def _eroded(
    b: Walker,
    input: Any,
    structure: Any = None,
    iterations: Any = ONE,
    mask: Any = None,
    output: Any = None,
    border_value: Any = ZERO,
    origin: Any = ZERO,
    brute_force: Any = FALSE,
    *,
    dilates: bool,
) -> Array:
    image = _flags(b, input)
    structure = _structure(b, image.ndim, ONE) if structure is None else structure
    footprint = footprint_of(b, structure, image.ndim)
    window = window_of(b, footprint.sizes, origin)
    if dilates:
        footprint, window = flipped(b, footprint), window.turned()
    if not isinstance(border_value, Expr) or border_value.kind.family not in "biu":
        raise NoRule
    # After the first turn SciPy reads a mask as bytes.
    if mask is not None and iterations is not ONE and real_array(b, mask).dtype.kind != "b":
        raise NoRule
    changing = None if mask is None else _flags(b, mask, image.ndim)
    for own, size in zip(changing.sizes, image.sizes) if changing else ():
        b.require_equal(own, size, "an image and its mask")
    filler, how = (
        cast(b.pin(border_value, "border"), NUMPY_BOOL),
        "maximum" if dilates else "minimum",
    )

    def step(old: Array) -> Array:
        new = over_windows(
            b,
            old,
            window,
            "constant",
            filler,
            lambda read: joined_row(b, covered(window, footprint, read), how),
        )
        return mapped(b, [changing, new, old], select) if changing else new

    return _delivered(b, _repeated(b, image, step, iterations), output)


def _delivered(b: Walker, result: Array, output: Any) -> Array:
    if isinstance(output, Array) and output.dtype.kind == "c":
        raise NoRule
    return delivered(b, result, output)


rule("scipy.ndimage.binary_erosion")(functools.partial(_eroded, dilates=False))
rule("scipy.ndimage.binary_dilation")(functools.partial(_eroded, dilates=True))


def _there_and_back(
    b: Walker,
    input: Any,
    structure: Any = None,
    iterations: Any = ONE,
    output: Any = None,
    origin: Any = ZERO,
    mask: Any = None,
    border_value: Any = ZERO,
    brute_force: Any = FALSE,
    *,
    closes: bool,
) -> Array:
    half = _eroded(
        b, input, structure, iterations, mask, None, border_value, origin, dilates=closes
    )
    return _eroded(
        b, half, structure, iterations, mask, output, border_value, origin, dilates=not closes
    )


rule("scipy.ndimage.binary_opening")(functools.partial(_there_and_back, closes=False))
rule("scipy.ndimage.binary_closing")(functools.partial(_there_and_back, closes=True))


@rule("scipy.ndimage.binary_propagation")
def _propagation(
    b: Walker,
    input: Any,
    structure: Any = None,
    mask: Any = None,
    output: Any = None,
    border_value: Any = ZERO,
    origin: Any = ZERO,
) -> Array:
    return _eroded(
        b, input, structure, _UNTIL_STABLE, mask, output, border_value, origin, dilates=True
    )


@rule("scipy.ndimage.binary_fill_holes")
def _fill_holes(b: Walker, input: Any, structure: Any = None, *, origin: Any = ZERO) -> Any:
    background = apply(b, "logical_not", [_flags(b, input)])
    nothing = constant(b, background.shape, const(False, NUMPY_BOOL))
    outside = _propagation(b, nothing, structure, background, None, ONE, origin)
    return apply(b, "logical_not", [outside])
