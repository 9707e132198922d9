"""Rules for the shapes of tensors, their views, and joining and splitting them."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import array_of
from warp_eval.lower.front.data.placing import copy, dense, reused
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.rules.shapes import (
    move_axis,
    permuted,
    reshaped,
    unpacked,
    with_new_axes,
)
from warp_eval.lower.front.tensors.operators import in_kind, tensor_item
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import is_tensor, kind_given, number_of, torch
from warp_eval.lower.front.values import TensorShape
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import LAST, ONE, ZERO, const, make, plus, product, times
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import samples_of


@spelled(".shape", gives_tensors=False)
def tensor_shape(b: Walker, input: Any) -> tuple[Expr, ...]:
    return TensorShape(as_numpy(b, "shape", input))


@spelled(".size()", gives_tensors=False)
def _size(b: Walker, input: Any, dim: Any = None) -> Any:
    return tensor_shape(b, input) if dim is None else tensor_shape(b, input)[axis_of(b, dim, input)]


spelled(".ndim .dim() .ndimension()", gives_tensors=False)(lambda b, input: const(input.ndim))
spelled("torch.numel .numel() .nelement()", gives_tensors=False)(
    lambda b, input: product(tensor_shape(b, input))
)


def axis_of(b: Walker, dim: Any, tensor: Array, extra: int = 0) -> int:
    if not isinstance(dim, Expr):
        raise NoRule
    return axes_of(b, dim, tensor.ndim + extra)[0]


def sizes_in(b: Walker, given: Any) -> tuple[Expr, ...]:
    """They may come one by one or together, and as tensors."""
    packed = unpacked([each for each in given if each is not None])
    if len(packed) == 1 and isinstance(packed[0], Array) and packed[0].is_list:
        packed = tuple(members_of(b, packed[0]))
    sizes: tuple[Expr, ...] = number_of(packed)
    if not all(isinstance(each, Expr) and each.kind.is_whole for each in sizes):
        raise NoRule
    return sizes


def _regrouped(b: Walker, input: Array, sizes: tuple[Expr, ...], *, is_view: bool) -> Array:
    if not sizes:
        for size in tensor_shape(b, input):
            b.require_equal(size, ONE, "a tensor and a single number")
        return tensor_item(b, input, (ZERO,) * input.ndim)
    sizes = tuple(
        LAST if set(samples_of(e)) == {-1} and b.static(e, "a size") else e for e in sizes
    )
    return reshaped(b, input if input.ndim else with_new_axes(input, [0]), sizes, is_view=is_view)


@spelled("torch.reshape .reshape()")
def _reshape(b: Walker, input: Any, *sizes: Any, shape: Any = None) -> Array:
    return _regrouped(b, input, sizes_in(b, (*sizes, shape)), is_view=False)


@spelled(".view()")
def _view(b: Walker, input: Any, *sizes: Any, size: Any = None) -> Array:
    """Today's code may raise for another layout of its inputs."""
    for symbol in b.symbols.by_path.values():
        if isinstance(symbol.sample, torch().Tensor) and symbol.sample.is_contiguous():
            b.first_guards.append(f"{symbol.var.data}.is_contiguous()")
    return _regrouped(b, input, sizes_in(b, (*sizes, size)), is_view=True)


spelled(".view_as()")(lambda b, input, other: _view(b, input, tensor_shape(b, other)))
spelled(".reshape_as()")(lambda b, input, other: _reshape(b, input, tensor_shape(b, other)))


@spelled("torch.flatten .flatten() torch.ravel .ravel()")
def _flatten(b: Walker, input: Any, start_dim: Any = ZERO, end_dim: Any = LAST) -> Array:
    input = input if input.ndim else with_new_axes(input, [0])
    first, last = axis_of(b, start_dim, input), axis_of(b, end_dim, input) + 1
    sizes = tensor_shape(b, input)
    joined = b.small(product(sizes[first:last]))
    return _regrouped(b, input, (*sizes[:first], joined, *sizes[last:]), is_view=False)


@spelled("torch.unflatten .unflatten()")
def _unflatten(b: Walker, input: Any, dim: Any, sizes: Any) -> Array:
    axis, own = axis_of(b, dim, input), tensor_shape(b, input)
    parted = (*own[:axis], *sizes_in(b, [sizes]), *own[axis + 1 :])
    return _regrouped(b, input, parted, is_view=True)


@spelled("torch.unsqueeze .unsqueeze()")
def _unsqueeze(b: Walker, input: Any, dim: Any) -> Array:
    return with_new_axes(input, [axis_of(b, dim, input, 1)])


@spelled("torch.squeeze .squeeze()")
def _squeeze(b: Walker, input: Any, dim: Any = None) -> Array:
    """An axis that is longer than one stays."""
    sizes, key = tensor_shape(b, input), [WHOLE_AXIS] * input.ndim
    for axis in axes_of(b, dim, input.ndim) if input.ndim else ():
        if b.may_be_equal(sizes[axis], ONE):
            b.require_equal(sizes[axis], ONE, "a squeezed axis and one")
            key[axis] = ZERO  # type: ignore[call-overload]
        else:
            b.require(make("not_equal", sizes[axis], ONE))
    return tensor_item(b, input, tuple(key))


@spelled("torch.permute .permute()")
def _permute(b: Walker, input: Any, *order: Any, dims: Any = None) -> Array:
    axes = axes_of(b, sizes_in(b, (*order, dims)), input.ndim)
    view = permuted(input, axes)
    view.spelling = input.spelling and f"{input.spelling}.permute({axes})"
    return view


@spelled("torch.transpose .transpose() torch.swapaxes .swapaxes()")
def _transpose(b: Walker, input: Any, dim0: Any, dim1: Any) -> Array:
    first, second = axis_of(b, dim0, input), axis_of(b, dim1, input)
    order = [{first: second, second: first}.get(k, k) for k in range(input.ndim)]
    return _permute(b, input, *map(const, order))


@spelled("torch.t .t() .T")
def _reversed(b: Walker, input: Any) -> Array:
    return _permute(b, input, *map(const, range(input.ndim)[::-1])) if input.ndim > 1 else input


spelled(".mT")(lambda b, input: _transpose(b, input, const(-2), LAST))
spelled("torch.movedim .movedim() torch.moveaxis .moveaxis()")(move_axis)


@spelled(".expand() torch.broadcast_to .broadcast_to()")
def expand(b: Walker, input: Array, *sizes: Any, size: Any = None) -> Array:
    wanted, input = sizes_in(b, (*sizes, size)), dense(b, input)
    if len(wanted) < input.ndim:
        raise NoRule
    own = (ONE,) * (len(wanted) - input.ndim) + input.sizes
    shape = [old if new is LAST else b.size(new) for old, new in zip(own, wanted)]
    for old, new in zip(own, shape):
        if old is not ONE:
            b.require_equal(old, new, "a tensor and the shape that it is stretched to")
    if any(old is ONE and not new.is_const for old, new in zip(own, shape)):
        reused(input)
    first = len(shape) - input.ndim
    view = input.view(
        shape, lambda i: tuple(ZERO if s is ONE else k for s, k in zip(own, i))[first:], None
    )
    view.scattered = True
    return view


spelled(".expand_as()")(lambda b, input, other: expand(b, input, tensor_shape(b, other)))


@spelled(".repeat() torch.tile .tile()")
def _repeat(b: Walker, input: Any, *counts: Any) -> Any:
    return as_numpy(
        b, "tile", input if input.ndim else with_new_axes(input, [0]), sizes_in(b, counts)
    )


@spelled("torch.repeat_interleave .repeat_interleave()")
def _repeat_each(b: Walker, input: Any, repeats: Any, dim: Any = None) -> Any:
    return as_numpy(b, "repeat", input, number_of(repeats), dim)


@spelled("torch.flip .flip()")
def _flip(b: Walker, input: Any, *axes: Any, dims: Any = None) -> Array:
    return copy(b, as_numpy(b, "flip", input, sizes_in(b, (*axes, dims))))


@spelled("torch.roll .roll()")
def _roll(b: Walker, input: Any, shifts: Any, dims: Any = None) -> Any:
    return as_numpy(b, "roll", input, shifts, dims)


def _alike(b: Walker, tensors: Any) -> tuple[Array, ...]:
    members = members_of(b, tensors)
    if not members or not all(map(is_tensor, members)):
        raise NoRule
    dtypes = [getattr(torch(), each.dtype.name) for each in members]
    kind = kind_given(lambda: functools.reduce(torch().promote_types, dtypes))
    return tuple(in_kind(b, each, kind) for each in members)


@spelled("torch.cat torch.concat torch.concatenate")
def _cat(b: Walker, tensors: Any, dim: Any = ZERO) -> Any:
    return as_numpy(b, "concatenate", _alike(b, tensors), dim)


@spelled("torch.stack")
def _stack(b: Walker, tensors: Any, dim: Any = ZERO) -> Any:
    return as_numpy(b, "stack", _alike(b, tensors), dim)


def _joined(b: Walker, tensors: Any, *, name: str) -> Any:
    return as_numpy(b, name, _alike(b, tensors))


for _name in ("hstack", "vstack", "dstack", "column_stack"):
    spelled(f"torch.{_name}")(functools.partial(_joined, name=_name))


def item_along(b: Walker, input: Array, dim: Any, part: Any) -> Array:
    return tensor_item(b, input, (*[WHOLE_AXIS] * axis_of(b, dim, input), part))


spelled("torch.select .select()")(lambda b, input, dim, index: item_along(b, input, dim, index))


@spelled("torch.narrow .narrow()")
def _narrow(b: Walker, input: Any, dim: Any, start: Any, length: Any) -> Array:
    start, length = (b.size(each) for each in sizes_in(b, (start, length)))
    b.require(make("less_equal", plus(start, length), _size(b, input, dim)))
    return item_along(b, input, dim, slice(start, plus(start, length)))


@spelled("torch.unbind .unbind()")
def _unbind(b: Walker, input: Any, dim: Any = ZERO) -> tuple[Array, ...]:
    return tuple(members_of(b, move_axis(b, input, dim, ZERO)))


@spelled("torch.split .split()")
def _split(b: Walker, input: Any, split_size: Any, dim: Any = ZERO) -> tuple[Array, ...]:
    total = _size(b, input, dim)
    if isinstance(split_size, Expr):
        width = b.size(split_size)
        b.require(make("greater", make("minimum", width, total), ZERO))
        count = make("quotient", plus(total, plus(width, -1)), width)
        ends = [times(width, k) for k in range(len(members_of(b, b.call(range, [count], {}))))]
    else:
        widths = [b.size(each) for each in members_of(b, split_size)]
        *ends, last = [functools.reduce(plus, widths[:k], ZERO) for k in range(len(widths) + 1)]
        b.require_equal(last, total, "a tensor and its parts")
    return tuple(item_along(b, input, dim, slice(*cut)) for cut in zip(ends, [*ends[1:], None]))


@spelled("torch.chunk .chunk()")
def _chunk(b: Walker, input: Any, chunks: Any, dim: Any = ZERO) -> tuple[Array, ...]:
    count = b.static(chunks, "the number of parts")
    width = make("quotient", plus(_size(b, input, dim), count - 1), const(count))
    return _split(b, input, width, dim)


spelled("torch.diagonal .diagonal()")(lambda b, input: as_numpy(b, "diagonal", input))
spelled("torch.diag .diag()")(lambda b, input: copy(b, as_numpy(b, "diag", input)))


def _triangle(b: Walker, input: Any, diagonal: Any = ZERO, *, name: str) -> Any:
    return as_numpy(b, name, array_of(b, input), diagonal)


for _name in ("triu", "tril"):
    spelled(_name)(functools.partial(_triangle, name=_name))


@spelled("torch.diff .diff()")
def _diff(b: Walker, input: Any, n: Any = ONE, dim: Any = LAST) -> Any:
    result = as_numpy(b, "diff", input, n, dim)
    return result if b.static(n, "the order of a difference") else copy(b, result)
