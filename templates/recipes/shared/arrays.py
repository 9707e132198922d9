"""Handles NumPy arrays and PyTorch tensors alike, without importing PyTorch."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def on_host(value: Any) -> Array:
    """A NumPy array from a tensor, a Warp array or anything that NumPy reads."""
    if is_tensor(value):
        value = value.detach().cpu()
    return np.asarray(value.numpy() if hasattr(value, "numpy") else value)


def dtype_name(value: Any) -> str:
    return str(value.dtype).removeprefix("torch.")


def bounds(points: Any) -> tuple[Array, Array]:
    """The least and greatest value of each column. Only these leave a tensor's device."""
    ends = points.aminmax(dim=0) if is_tensor(points) else (points.min(axis=0), points.max(axis=0))
    return on_host(ends[0]).astype(np.float64), on_host(ends[1]).astype(np.float64)


def snapshot(value: Any) -> Any:
    return value.detach().clone() if is_tensor(value) else np.array(value)


def unchanged(kept: Any, value: Any) -> bool:
    """Compares the contents, since the caller may have changed an array in place."""
    if is_tensor(kept) != is_tensor(value) or kept.dtype != value.dtype:
        return False
    if is_tensor(kept):
        return bool(kept.device == value.device and kept.equal(value))
    return bool(np.array_equal(kept, value))


def library_of(value: Any) -> Any:
    return sys.modules["torch"] if is_tensor(value) else np


def cast_to(value: Any, dtype: str) -> Any:
    """The value itself, if it has that dtype already."""
    if is_tensor(value):
        return value.detach().to(getattr(sys.modules["torch"], dtype))
    return np.asarray(value, dtype=dtype)


def in_three_dimensions(points: Any) -> Any:
    missing = 3 - points.shape[1]
    zeros = [library_of(points).zeros_like(points[:, :1])] * missing
    return library_of(points).concatenate([points, *zeros], 1) if missing else points
