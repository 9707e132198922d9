"""Checks that a call is of the kind for which a route was proven."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from arrays import Array, dtype_name, is_tensor, on_host

from warp_eval.patch.parts.measures import measure, name_of

DLPACK_CUDA = (2, 13)
"""DLPack's codes for the plain and the managed memory of a CUDA device."""


class Unproven(Exception):
    """The call differs from those that the route was checked on."""


class Named(str):
    """Stands for the member of an enum, the dtype, the class or the function of this name."""


@dataclass(frozen=True)
class Absent:
    """Stands for a place that a call does not have."""


def if_present(look_up: Any) -> Any:
    try:
        return look_up()
    except (AttributeError, LookupError, TypeError):
        return Absent()


def require(holds: Any) -> None:
    if not holds:
        raise Unproven


def require_within(array: Any, what: str, low: float, high: float) -> None:
    """Beyond these, the present code has answers of its own."""
    require(low <= measure(array, what) <= high)


def require_setting(value: Any, *seen: Any) -> None:
    """`...` stands for any value but None, where the present code does not read it."""
    if value is not None and any(each is ... for each in seen):
        return
    if isinstance(value, (np.ndarray, np.generic)) and value.size <= 128:
        value = value.tolist()
    if not any(is_like(value, each) for each in seen):
        raise Unproven


def is_like(value: Any, seen: Any) -> bool:
    """A type stands for any of its values but the empty one, where only that is asked of it."""
    if isinstance(seen, type):
        return type(value) is seen and bool(value)
    if isinstance(seen, Named):
        return not isinstance(value, str) and name_of(value) == seen
    if type(value) is not type(seen):
        return False
    if isinstance(seen, dict):
        return value.keys() == seen.keys() and all(is_like(value[key], seen[key]) for key in seen)
    if isinstance(seen, (list, tuple)):
        return len(value) == len(seen) and all(map(is_like, value, seen))
    return bool(value == seen)


def require_no_gradients(values: Iterable[Any]) -> None:
    needed = any(is_tensor(value) and value.requires_grad for value in values)
    if needed and sys.modules["torch"].is_grad_enabled():
        raise Unproven


def number(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, (int, float, np.integer, np.floating)):
        raise Unproven
    return value.item() if isinstance(value, np.generic) else value


def host_array(value: Any, container: Any, dtype: str, rank: int, subclass: str = "") -> Array:
    """A subclass of NumPy's array may mean more than its numbers, as one with a mask does."""
    is_other = container is np.ndarray and type(value).__name__ not in ("ndarray", subclass)
    if is_other or not isinstance(value, container):
        raise Unproven
    array = on_host(value)
    if array.dtype != dtype or array.ndim != rank or not array.size:
        raise Unproven
    return array


def array_for_warp(value: Any, container: Any, dtype: str, rank: int) -> Any:
    """It stays where it is if that is one CUDA device."""
    require(isinstance(value, container))
    try:
        place = value.__dlpack_device__()[0]
    except BufferError as spread_over_devices:
        raise Unproven from spread_over_devices
    if place not in DLPACK_CUDA:
        return host_array(value, container, dtype, rank)
    require(value.dtype == dtype and value.ndim == rank and value.size)
    return value


def dense_tensor(value: Any, dtype: str, rank: int) -> Any:
    if not is_tensor(value) or str(value.layout) != "torch.strided":
        raise Unproven
    if dtype_name(value) != dtype or value.ndim != rank or not value.numel():
        raise Unproven
    if value.device.type not in ("cpu", "cuda"):
        raise Unproven
    return value
