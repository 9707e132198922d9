"""Rules that make and fill tensors."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import as_type, numeric
from warp_eval.lower.front.data.placing import constant, formula
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.converting import borrowed, converted
from warp_eval.lower.front.tensors.devices import placed
from warp_eval.lower.front.tensors.operators import in_kind, write_tensor
from warp_eval.lower.front.tensors.shapes import sizes_in, tensor_shape
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import (
    is_tensor,
    kind_given,
    number_of,
    numpy_dtype,
    torch,
    torch_dtype,
)
from warp_eval.lower.front.values import Items, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ONE, ZERO, cast, const, make, minus, select
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.notes import Unsupported


def _kind(dtype: Any, *values: Any) -> Kind:
    """That of `dtype`, or else PyTorch's own choice for these numbers."""
    if dtype is not None:
        return Kind(numpy_dtype(dtype))
    return kind_given(lambda *each: torch().tensor(each), *values)


def _without_gradients(b: Walker, requires_grad: Any) -> None:
    if b.static(requires_grad, "`requires_grad`"):
        raise Unsupported("it makes a tensor that needs gradients, which kernels do not give")


def _new(
    b: Walker,
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: Any = FALSE,
    value: Any,
    like: Any = None,
) -> Array:
    _without_gradients(b, requires_grad)
    shape = [b.size(each) for each in sizes_in(b, (*sizes, size))]
    number = number_of(value or ZERO)
    kind = like.kind if like and dtype is None else _kind(dtype, number if value else const(0.0))
    made = constant(b, shape, in_kind(b, b.pin(number, b.hint), kind), filled=value is not None)
    return placed(b, made, device, like)


def _like(b: Walker, input: Any, *, memory_format: Any = None, value: Any, **options: Any) -> Array:
    made = _beside(b, input, tensor_shape(b, input), value=value, **options)
    made.storage.in_c_order = input.ndim < 2
    return made


def _beside(b: Walker, input: Any, *sizes: Any, value: Any, **options: Any) -> Array:
    if not is_tensor(input) or options.keys() - {"size", "dtype", "device", "requires_grad"}:
        raise NoRule
    return _new(b, *sizes, value=value, like=input, **options)


for _name, _value in (("zeros", const(0.0)), ("ones", const(1.0)), ("empty", None)):
    spelled(f"torch.{_name}")(functools.partial(_new, value=_value))
    spelled(f"torch.{_name}_like")(functools.partial(_like, value=_value))
    spelled(f".new_{_name}()")(functools.partial(_beside, value=_value))


@spelled("torch.full")
def _full(b: Walker, size: Any, fill_value: Any, *, dtype: Any = None, device: Any = None) -> Array:
    return _new(b, size, dtype=dtype, device=device, value=fill_value)


@spelled("torch.full_like")
def _full_like(b: Walker, input: Any, fill_value: Any, **options: Any) -> Array:
    return _like(b, input, value=fill_value, **options)


@spelled(".new_full()")
def _full_beside(b: Walker, input: Any, size: Any, fill_value: Any, **options: Any) -> Array:
    return _beside(b, input, size, value=fill_value, **options)


@spelled(".fill_()")
def _fill(b: Walker, input: Any, value: Any) -> Any:
    write_tensor(b, input, value)
    return input


spelled(".copy_()")(lambda b, input, src, non_blocking=None: _fill(b, input, src))
spelled(".zero_()")(lambda b, input: _fill(b, input, ZERO))


@spelled(".fill_diagonal_()")
def _fill_diagonal(b: Walker, input: Any, fill_value: Any) -> Any:
    as_numpy(b, "fill_diagonal", input, in_kind(b, fill_value, input.kind))
    return input


@spelled("torch.arange")
def _arange(
    b: Walker,
    start: Any = None,
    end: Any = None,
    step: Any = ONE,
    *,
    dtype: Any = None,
    device: Any = None,
) -> Array:
    ends = number_of((ZERO, start or end, step) if None in (start, end) else (start, end, step))
    if not all(isinstance(each, Expr) for each in ends):
        raise NoRule
    kind = _kind(dtype, *ends)
    if kind.is_whole and not all(each.kind.is_whole for each in ends):
        raise NoRule
    return placed(b, as_type(b, as_numpy(b, "arange", *ends), kind.dtype), device)


@spelled("torch.linspace")
def _linspace(
    b: Walker, start: Any, end: Any, steps: Any, *, dtype: Any = None, device: Any = None
) -> Array:
    """PyTorch counts up from the start and down from the end, in the tensor's own precision."""
    kind, count = _kind(dtype, const(0.0)), b.size(number_of(steps))
    if kind.family != "f":
        raise NoRule
    b.require(make("greater", count, ONE))
    first, last = (b.pin(in_kind(b, number_of(each), kind), "end") for each in (start, end))
    step = make("divide", make("subtract", last, first), cast(minus(count, 1), kind))

    def at(k: Expr) -> Expr:
        up = make("add", first, make("multiply", step, cast(k, kind)))
        down = make("subtract", last, make("multiply", step, cast(minus(minus(count, 1), k), kind)))
        return select(make("less", k, make("quotient", count, const(2))), up, down)

    return placed(b, formula(b, (count,), lambda index: at(index[0])), device)


@spelled("torch.eye")
def _eye(b: Walker, n: Any, m: Any = None, *, dtype: Any = None, device: Any = None) -> Array:
    return placed(b, as_numpy(b, "eye", n, m, ZERO, _kind(dtype, const(0.0)).dtype), device)


@spelled("torch.meshgrid")
def _meshgrid(b: Walker, *tensors: Any, indexing: Any = "ij") -> Any:
    lines = tensors if is_tensor(tensors[0]) else members_of(b, tensors[0])
    grids = as_numpy(b, "meshgrid", *lines, indexing=indexing or "ij")
    for grid, line in zip(grids, lines):
        grid.storage.follow(line.storage, "a stretched view")
    return grids


@spelled("torch.tensor")
def _tensor(
    b: Walker, data: Any, dtype: Any = None, device: Any = None, requires_grad: Any = FALSE
) -> Array:
    _without_gradients(b, requires_grad)
    made = numeric(b, as_numpy(b, "array", data) if isinstance(data, Series) else data)
    leaves = list(leaves_of(data, tuple, Items))
    is_typed = made.kind.family != "f" or any(_has_a_dtype(each) for each in leaves)
    if dtype is None and is_typed and len({each.kind for each in leaves}) > 1:
        if made.kind.family == "f" or not all(each.kind.weak for each in leaves):
            raise NoRule
    kind = Kind(made.kind.dtype) if dtype is None and is_typed else _kind(dtype, const(0.0))
    return placed(b, as_type(b, made, kind.dtype), device, data)


def _has_a_dtype(leaf: Any) -> bool:
    return not isinstance(leaf, Series) and not leaf.kind.weak


@spelled(".new_tensor()")
def _tensor_beside(
    b: Walker, input: Any, data: Any, dtype: Any = None, device: Any = None
) -> Array:
    return _tensor(b, data, dtype or torch_dtype(input.dtype), device or input.storage.home)


@spelled("torch.as_tensor torch.from_numpy")
def _as_tensor(b: Walker, data: Any, dtype: Any = None, device: Any = None) -> Any:
    if isinstance(data, Array) and not data.is_list:
        own = data if is_tensor(data) else placed(b, borrowed(b, data), None)
        return converted(b, own, dtype=dtype, device=device)
    return _tensor(b, data, dtype, device)
