"""Checks that a call is of the kind for which a route was proven."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from arrays import Array, dtype_name, is_tensor


class Unproven(Exception):
    """The call differs from those that the route was checked on."""


def require_setting(value: Any, *seen: Any) -> None:
    """`...` stands for any value but None, where the present code does not read it."""
    if value is not None and any(each is ... for each in seen):
        return
    if isinstance(value, (np.ndarray, np.generic)) and value.size < 10:
        value = value.tolist()
    if not any(type(value) is type(each) and value == each for each in seen):
        raise Unproven


def require_no_gradients(values: Iterable[Any]) -> None:
    needed = any(is_tensor(value) and value.requires_grad for value in values)
    if needed and sys.modules["torch"].is_grad_enabled():
        raise Unproven


def number(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, (int, float, np.integer, np.floating)):
        raise Unproven
    return value.item() if isinstance(value, np.generic) else value


def host_array(value: Any, container: Any, dtype: str, rank: int) -> Array:
    if not isinstance(value, container) or hasattr(value, "mask"):
        raise Unproven
    array = np.asarray(value)
    if array.dtype != dtype or array.ndim != rank or not array.size:
        raise Unproven
    return array


def dense_tensor(value: Any, dtype: str, rank: int) -> Any:
    if not is_tensor(value) or str(value.layout) != "torch.strided":
        raise Unproven
    if dtype_name(value) != dtype or value.ndim != rank or not value.numel():
        raise Unproven
    if value.device.type not in ("cpu", "cuda"):
        raise Unproven
    return value
