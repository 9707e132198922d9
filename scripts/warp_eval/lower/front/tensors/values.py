"""Tensors among the values of an evaluation, and their types, for which PyTorch itself is asked."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from typing import Any, Callable

import numpy as np

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import copy, formula
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.values import CONTAINERS, Items
from warp_eval.lower.ir.build import cast
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.notes import Unsupported

HOST = "cpu"
_DTYPES = "bool uint8 int8 int16 int32 int64 float32 float64".split()


def torch() -> Any:
    return sys.modules["torch"]


def is_of_torch(value: Any, kind: str) -> bool:
    """Whether a real value is of PyTorch's class of that name."""
    return bool(awake("torch")) and issubclass(type(value), getattr(torch(), kind))


def is_tensor(value: Any) -> bool:
    return isinstance(value, Array) and value.storage.home is not None


def tensors_in(value: Any) -> Iterator[Array]:
    return filter(is_tensor, leaves_of(value, *CONTAINERS))


def home_among(values: Any) -> str:
    """Indexes and single numbers may lie on the host beside tensors of a device."""
    homes = {str(each.storage.home) for each in tensors_in(values)} - {HOST}
    if len(homes) > 1:
        raise Unsupported("its tensors lie on several devices")
    return homes.pop() if homes else HOST


def at_home(b: Builder, value: Any, home: str, since: int) -> Any:
    """The numbers and arrays that a rule has made `since` a moment, as tensors."""
    if isinstance(value, tuple):
        return tuple(at_home(b, each, home, since) for each in value)
    if isinstance(value, Expr):
        value = without_axes(b, value)
    if not isinstance(value, Array):
        return value
    if value.storage.home is None:
        value = value if value.storage.made > since else copy(b, value)
        value.storage.home = home
        numpy_dtype(torch_dtype(value.dtype))
    if value.spelling and (".transpose(" in value.spelling or ".T" in value.spelling):
        value.spelling = None
    return value


def without_axes(b: Builder, number: Expr) -> Array:
    return formula(b, (), lambda _: number)


def number_of(value: Any) -> Any:
    """A tensor without axes as the number that it holds now. Anything else stays as it is."""
    if isinstance(value, slice):
        return slice(*map(number_of, (value.start, value.stop, value.step)))
    if isinstance(value, tuple):
        return tuple(map(number_of, value))
    if isinstance(value, Items) and any(tensors_in(value)):
        return Items([*map(number_of, value)], None)
    return (
        cast(value.at(()), value.kind.in_python) if is_tensor(value) and not value.ndim else value
    )


def numpy_dtype(dtype: Any) -> np.dtype[Any]:
    if any(dtype is each for each in (bool, int, float)):
        return np.dtype({int: "int64", float: "float64"}.get(dtype, "bool"))
    if not is_of_torch(dtype, "dtype"):
        raise Unsupported("a dtype is not known in advance")
    if (name := str(dtype).removeprefix("torch.")) not in _DTYPES:
        raise Unsupported(f"tensors of {name} have no counterpart in a kernel")
    return np.dtype(name)


def has_a_counterpart(tensor: Any) -> bool:
    """Any other that the host makes stays there, as an object."""
    return str(tensor.dtype).removeprefix("torch.") in _DTYPES


def torch_dtype(dtype: np.dtype[Any]) -> Any:
    return getattr(torch(), dtype.name)


def example(value: Any) -> Any:
    """Of the same type and rank, since a tensor without axes counts for less in a promotion."""
    if isinstance(value, Array):
        return torch().ones((1,) * value.ndim, dtype=torch_dtype(value.dtype))
    return value.kind.in_python.of(1) if isinstance(value, Expr) else value


def kind_given(function: Callable[..., Any], *values: Any) -> Kind:
    """The type of what a function of PyTorch's gives for values like these."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = function(*map(example, values))
    except (RuntimeError, TypeError) as error:
        raise Unsupported("PyTorch has no such operation for these types") from error
    return Kind(numpy_dtype(getattr(result, "dtype", result)))


def guard_modes(b: Builder) -> None:
    """What PyTorch's global modes would change is guarded."""
    made = torch().empty(())
    if str(made.device) != HOST:
        raise Unsupported("PyTorch's default device is not the CPU")
    b.first_guards.append(f"is_plain_torch({str(made.dtype)!r})")
