"""Python's operators and subscripts on tensors, where they differ from NumPy's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array, arrays_in
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import Numeric, apply, array_of, as_type, mapped
from warp_eval.lower.front.data.indexing import selection
from warp_eval.lower.front.data.placing import copy
from warp_eval.lower.front.data.promotion import PYTHON_OPERATORS
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.data.storing import assign, overlaps
from warp_eval.lower.front.rules.products import matmul
from warp_eval.lower.front.tensors.values import (
    at_home,
    home_among,
    is_tensor,
    kind_given,
    number_of,
    torch,
    torch_dtype,
)
from warp_eval.lower.front.values import Items, describe
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import COMPARISONS, ONE, cast, check
from warp_eval.lower.ir.expr import BOOL, Expr, Kind
from warp_eval.lower.notes import Unsupported

_DIVISIONS = ("floor_divide", "remainder", "fmod")


def tensor_operand(value: Any) -> Numeric:
    is_array = isinstance(value, Array) and not value.is_list
    if is_array or (isinstance(value, Expr) and value.kind.family != "c"):
        return value
    raise Unsupported(f"{describe(value)} is used as a tensor")


def in_kind(b: Builder, value: Any, kind: Kind) -> Numeric:
    if isinstance(tensor_operand(value), Array):
        return value if value.dtype == kind.dtype else as_type(b, value, kind.dtype)
    return convert(cast(value, value.kind.in_python), kind)


def promoted(b: Builder, *values: Any) -> list[Numeric]:
    """One or two operands, in the type that PyTorch finds for both."""
    kind = kind_given(torch().result_type, *map(tensor_operand, (values[0], values[-1])))
    return [in_kind(b, each, kind) for each in values]


def computed(b: Builder, name: str, values: Sequence[Any], function: Any = None) -> Numeric:
    """The ufunc of that name, with the types that PyTorch's `function` has."""
    if name in COMPARISONS or name.startswith(("is", "logical_")):
        return apply(b, name, promoted(b, *values))
    kind = kind_given(function or PYTHON_OPERATORS[name], *map(tensor_operand, values))
    typed = [in_kind(b, each, kind) for each in values]
    if name in _DIVISIONS and kind.is_whole:
        typed[1] = mapped(b, typed[1:], lambda each: check(each, cast(each, BOOL)))
        insist_on(b, typed[1])
    return apply(b, name, typed)


def infix(b: Walker, name: str, values: Sequence[Any]) -> Array:
    if any(isinstance(each, Array) and not is_tensor(each) for each in values):
        raise Unsupported("an operator is given both a tensor and an array")
    if name == "positive" and values[0].dtype.kind != "b":
        return array_of(b, values[0])
    since, home = b.clock, home_among(values)
    if name == "divide" and isinstance(values[0], Expr):
        # PyTorch multiplies by the reciprocal, which rounds otherwise.
        values, name = [computed(b, name, [ONE, values[1]]), values[0]], "multiply"
    made = matmul(b, *values) if name == "matmul" else computed(b, name, values)
    result: Array = at_home(b, made, home, since)
    return result


def write_tensor(b: Builder, target: Array, value: Any, operands: Sequence[Any] = ()) -> None:
    """PyTorch takes no copy of an operand that overlaps its target."""
    if any(overlaps(b, target, each) for each in (value, *operands)):
        raise Unsupported("a tensor is updated from a view that overlaps it")
    assign(
        b,
        target,
        value if isinstance(tensor_operand(value), Array) else in_kind(b, value, target.kind),
    )


def update(b: Builder, target: Array, value: Numeric, operands: Sequence[Any]) -> None:
    """An operation in place, whose result is `value`."""
    dtypes = [torch_dtype(each.kind.dtype) for each in (value, target)]
    if not torch().can_cast(*dtypes) or getattr(value, "ndim", 0) > target.ndim:
        raise Unsupported("PyTorch would refuse to put this result into its tensor")
    write_tensor(b, target, value, operands)


def selected(b: Builder, tensor: Array, key: Any) -> tuple[Array, bool]:
    """Numbers pick their rows before any index tensor does, where NumPy lines all of them up."""
    parts = list(number_of(key if isinstance(key, tuple) else (key,)))
    for part in parts:
        _refuse_odd_index(part)
    if any(isinstance(each, Expr) for each in parts):
        first = [new for each in parts for new in _before_gathering(each)]
        tensor = selection(b, tensor, tuple(first))[0]
    return selection(b, tensor, tuple(each for each in parts if not isinstance(each, Expr)))


def to_be_written(b: Builder, tensor: Array, key: Any, value: Any) -> Array:
    indexes = arrays_in(key if isinstance(key, tuple) else (key,))
    has_axes = getattr(value, "ndim", 0) > 0
    if has_axes and any(each.storage is tensor.storage for each in indexes):
        raise Unsupported("PyTorch writes to no tensor that is its own index")
    target, is_gathered = selected(b, tensor, key)
    if is_gathered and has_axes and value.dtype != tensor.dtype:
        raise Unsupported("PyTorch casts no tensor that it stores through indexes")
    return target


def _refuse_odd_index(part: Any) -> None:
    step = part.step if isinstance(part, slice) else None
    is_backwards = isinstance(step, Expr) and step.is_const and step.data < 0
    is_nested = isinstance(part, Items) and not all(isinstance(each, Expr) for each in part)
    is_old_mask = isinstance(part, Array) and part.dtype.name in ("uint8", "int8", "int16")
    is_table = isinstance(part, Array) and part.is_list and part.ndim > 1
    if is_backwards or is_nested or is_old_mask or is_table:
        raise Unsupported("PyTorch has its own way with this index")


def _before_gathering(part: Any) -> list[Any]:
    if isinstance(part, Expr) or part is ...:
        return [part]
    is_mask = isinstance(part, Array) and part.dtype.kind == "b"
    return [] if part is None else [WHOLE_AXIS] * (part.ndim if is_mask else 1)


def tensor_item(b: Builder, tensor: Array, key: Any) -> Array:
    since = b.clock
    view, copies = selected(b, tensor, key)
    result: Array = at_home(b, copy(b, view), str(tensor.storage.home), since) if copies else view
    return result
