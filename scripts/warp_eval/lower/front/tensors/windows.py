"""Rules for padding, windows, pooling and convolutions over a few channels."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import apply
from warp_eval.lower.front.data.placing import copy, dense, formula, reused
from warp_eval.lower.front.data.reducing import identity, reduce
from warp_eval.lower.front.data.scalars import operate
from warp_eval.lower.front.host.inputs import known_word
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.rules.shapes import permuted, reshaped, with_new_axes
from warp_eval.lower.front.tensors.operators import in_kind, tensor_item
from warp_eval.lower.front.tensors.shapes import axis_of, sizes_in
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import number_of
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    const,
    make,
    minus,
    plus,
    product,
    times,
)
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import samples_of
from warp_eval.lower.notes import Unsupported

MOST_CHANNELS = 8
"""Over more, a convolution is a dense product."""
_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _per_axis(b: Walker, given: Any, rank: int) -> list[Expr]:
    sizes = [b.size(each) for each in sizes_in(b, [given])]
    if len(sizes) not in (1, rank):
        raise NoRule
    return (sizes * rank)[:rank]


def _padded(
    b: Walker, input: Array, widths: Sequence[tuple[Expr, Expr]], mode: str, value: Any = ZERO
) -> Array:
    """`widths` are those of the last axes."""
    if all(pair == (ZERO, ZERO) for pair in widths):
        return input
    every = (*[(ZERO, ZERO)] * (input.ndim - len(widths)), *widths)
    options = {"constant_values": in_kind(b, value, input.kind)} if mode == "constant" else {}
    made: Array = as_numpy(b, "pad", input, every, mode, **options)
    return made


@spelled("F.pad")
def _pad(b: Walker, input: Any, pad: Any, mode: Any = "constant", value: Any = None) -> Array:
    widths, how = [b.size(each) for each in sizes_in(b, [pad])], known_word(b, mode, _MODES)
    pairs = list(zip(widths[::2], widths[1::2]))[::-1]
    if len(widths) % 2 or len(pairs) > input.ndim:
        raise NoRule
    if how != "constant":
        if input.ndim - len(pairs) not in (1, 2) or len(pairs) > 3:
            raise NoRule
        input = dense(b, input)
        for size, ends in zip(input.sizes[-len(pairs) :], pairs):
            # PyTorch goes round or back only once.
            for end in ends if how != "replicate" else ():
                b.require(make("less" if how == "reflect" else "less_equal", end, size))
    return copy(b, _padded(b, input, pairs, _MODES[how], number_of(value) or ZERO))


def _windows(b: Walker, input: Array, axes: Sequence[int], *options: Sequence[Expr]) -> Array:
    """With an axis at the end for each of `axes`. `options` are widths, strides and dilations."""
    input = dense(b, input)
    reused(input)
    shape, steps = list(input.sizes), {}
    for place, (axis, width, *spacing) in enumerate(zip(axes, *options)):
        stride, gap = (b.static(each, "the step of a window") for each in spacing)
        room = minus(shape[axis], plus(times(minus(width, 1), gap), 1))
        if min(stride, gap) < 1:
            raise NoRule
        b.require(make("greater_equal", room, ZERO))
        b.require(make("greater", width, ZERO))
        shape[axis] = plus(make("quotient", room, const(stride)), 1)
        steps[axis] = stride, input.ndim + place, gap

    def locate(index: Index) -> Index:
        return tuple(
            plus(times(k, steps[axis][0]), times(index[steps[axis][1]], steps[axis][2]))
            if axis in steps
            else k
            for axis, k in enumerate(index[: input.ndim])
        )

    view = input.view([*shape, *options[0]], locate, None)
    view.scattered = True
    return view


def _fixed(b: Walker, width: Expr) -> Expr:
    """A window's width is a setting, and a constant one lets a kernel spell its window out."""
    is_setting = len(set(samples_of(width))) == 1 and not any(v.is_size for v in width.free)
    return const(b.static(width, "a window's width")) if is_setting else b.size(width)


@spelled(".unfold()")
def _unfold(b: Walker, input: Any, dimension: Any, size: Any, step: Any) -> Array:
    view = _windows(b, input, [axis_of(b, dimension, input)], [_fixed(b, size)], [step], [ONE])
    made = copy(b, view)
    made.storage.follow(input.storage, "windows onto a tensor")
    return made


def _sliding(
    b: Walker,
    input: Array,
    widths: Sequence[Expr],
    stride: Any,
    padding: Any,
    dilation: Any,
    fill: Expr,
) -> Array:
    """The windows over the last axes."""
    rank = len(widths)
    strides, gaps = _per_axis(b, stride, rank), _per_axis(b, dilation, rank)
    if isinstance(getattr(padding, "sample", padding), str):
        is_same = known_word(b, padding, ("same", "valid")) == "same"
        spans = [times(minus(w, 1), gap) if is_same else ZERO for w, gap in zip(widths, gaps)]
        halves = [make("quotient", each, const(2)) for each in spans]
        pairs = [(half, minus(span, half)) for half, span in zip(halves, spans)]
    else:
        pairs = [(each, each) for each in _per_axis(b, padding, rank)]
    input = dense(b, input)
    for size in input.sizes[-rank - 1 :]:
        b.require(make("greater", size, ZERO))
    reused(input)
    padded = _padded(b, input, pairs, "constant", fill)
    return _windows(b, padded, range(input.ndim - rank, input.ndim), widths, strides, gaps)


@spelled("F.unfold")
def _columns(
    b: Walker,
    input: Any,
    kernel_size: Any,
    dilation: Any = ONE,
    padding: Any = ZERO,
    stride: Any = ONE,
) -> Array:
    if input.ndim != 4:
        raise NoRule
    widths = [_fixed(b, each) for each in _per_axis(b, kernel_size, 2)]
    taps = permuted(_sliding(b, input, widths, stride, padding, dilation, ZERO), (0, 1, 4, 5, 2, 3))
    sizes = [b.small(product(each)) for each in (taps.sizes[:1], taps.sizes[1:4], taps.sizes[4:])]
    return copy(b, reshaped(b, taps, sizes, is_view=True))


def _pooled(b: Walker, taps: Array, how: str, rank: int) -> Array:
    pooled: Array = reduce(b, taps, how, range(taps.ndim - rank, taps.ndim), kind=taps.kind)
    return pooled


def _max_pool(
    b: Walker,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = ZERO,
    dilation: Any = ONE,
    ceil_mode: Any = FALSE,
    return_indices: Any = FALSE,
    *,
    rank: int,
) -> Array:
    if any(b.static((ceil_mode, return_indices), "a setting of a pooling")):
        raise NoRule
    widths = [_fixed(b, each) for each in _per_axis(b, kernel_size, rank)]
    lowest = identity("maximum", input.kind)
    taps = _sliding(b, input, widths, stride or kernel_size, padding, dilation, lowest)
    return _pooled(b, taps, "maximum", rank)


def _mean_pool(
    b: Walker,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = ZERO,
    ceil_mode: Any = FALSE,
    count_include_pad: Any = TRUE,
    divisor_override: Any = None,
    *,
    rank: int,
) -> Any:
    if b.static(ceil_mode, "`ceil_mode`") or input.kind.family != "f":
        raise NoRule
    widths = [_fixed(b, each) for each in _per_axis(b, kernel_size, rank)]

    def sums(tensor: Array) -> Array:
        taps = _sliding(b, tensor, widths, stride or kernel_size, padding, ONE, ZERO)
        return _pooled(b, taps, "add", rank)

    count: Any = divisor_override or product(widths)
    if not divisor_override and not b.static(count_include_pad, "`count_include_pad`"):
        count = sums(formula(b, dense(b, input).shape[-rank:], lambda _: const(1, input.kind)))
    return apply(b, "divide", [sums(input), in_kind(b, count, input.kind)])


def _convolution(
    b: Walker,
    input: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = ONE,
    padding: Any = ZERO,
    dilation: Any = ONE,
    groups: Any = ONE,
    *,
    rank: int,
) -> Any:
    if input.ndim == rank + 1:
        options = (weight, bias, stride, padding, dilation, groups)
        return copy(
            b, tensor_item(b, _convolution(b, with_new_axes(input, [0]), *options, rank=rank), ZERO)
        )
    weight, groups = dense(b, weight), b.size(groups)
    if (input.ndim, input.dtype) != (weight.ndim, weight.dtype) or weight.ndim != rank + 2:
        raise NoRule
    outputs, inputs, *widths = weight.sizes
    if max(samples_of(inputs), default=0) > MOST_CHANNELS:
        raise Unsupported("a convolution over many channels is left to its library")
    taps = _sliding(b, input, widths, stride, padding, dilation, ZERO)
    b.require_equal(taps.sizes[1], times(inputs, groups), "a tensor's channels and its filter's")
    b.require(make("greater", groups, ZERO))
    per_group = ONE if outputs is groups else make("quotient", outputs, groups)
    b.require_equal(times(per_group, groups), outputs, "a filter's channels and its groups")
    reused(weight)

    def term(index: Index) -> Expr:
        image, output, *place = index[: rank + 2]
        channel, *tap = index[rank + 2 :]
        group = ZERO if groups is ONE else make("quotient", output, per_group)
        value = taps.at((image, plus(times(group, inputs), channel), *place, *tap))
        return operate(b, "multiply", [value, weight.at((output, channel, *tap))], input.kind)

    shape = (taps.sizes[0], outputs, *taps.sizes[2 : rank + 2], inputs, *widths)
    sums = _pooled(b, formula(b, shape, term), "add", rank + 1)
    return (
        sums if bias is None else apply(b, "add", [sums, with_new_axes(bias, range(1, rank + 1))])
    )


for _rank in (1, 2, 3):
    spelled(f"F.max_pool{_rank}d")(functools.partial(_max_pool, rank=_rank))
    spelled(f"F.avg_pool{_rank}d")(functools.partial(_mean_pool, rank=_rank))
    spelled(f"F.conv{_rank}d")(functools.partial(_convolution, rank=_rank))
