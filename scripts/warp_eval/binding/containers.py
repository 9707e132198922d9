"""Converts between NumPy and whatever a caller keeps numbers in. It imports no framework."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import numpy as np

from warp_eval.binding.recipe import Array

NUMBERS = (int, float, np.integer, np.floating)
ARRAYS = ("array", "tensor", "jax")


def container_of(value: Any) -> str | None:
    if isinstance(value, NUMBERS) and not isinstance(value, bool):
        return "number"
    if isinstance(value, np.ndarray):
        return None if hasattr(value, "mask") else "array"
    if isinstance(value, (list, tuple)):
        return "sequence"
    for container, module, kind in (("tensor", "torch", "Tensor"), ("jax", "jax", "Array")):
        if isinstance(value, getattr(sys.modules.get(module), kind, ())):
            return container
    return None


def as_array(value: Any) -> Array | None:
    """None for anything but a regular array of numbers or flags. It may share memory."""
    container = container_of(value)
    if container is not None:
        with contextlib.suppress(ValueError, TypeError, RuntimeError):
            array = np.asarray(value.detach().cpu() if container == "tensor" else value)
            if array.dtype.kind in "fiub":
                return array
    return None


def as_input(value: Any) -> Any:
    """An array or a Python number, as recipes take them; or None."""
    array = as_array(value)
    if array is None or array.ndim:
        return array
    return None if array.dtype.kind == "b" else array.item()


def held_like(present: Any, value: Any) -> Any:
    """`value` in the container of `present`, and on its device."""
    container = container_of(present)
    if container == "tensor":
        torch = sys.modules["torch"]
        tensor = torch.as_tensor(value, dtype=None if np.ndim(value) else present.dtype)
        return tensor.to(present.device)
    if container == "jax":
        return sys.modules["jax"].numpy.asarray(value)
    if container == "sequence":
        if np.ndim(value) > 1 and len(present):
            return type(present)(held_like(present[0], row) for row in value)
        return type(present)(value.tolist())
    return np.asarray(value) if container == "array" else value
