"""Handles the arrays of NumPy, PyTorch, JAX and CuPy alike, and imports only NumPy."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warp_eval.harness.loaded import awake

Array = NDArray[Any]


def is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(awake("torch"), "Tensor", ()))


def is_foreign(value: Any) -> bool:
    """An array of JAX, CuPy or another library that follows NumPy and speaks DLPack."""
    known = np.ndarray, getattr(awake("warp"), "array", np.ndarray)
    return hasattr(value, "__dlpack__") and not (isinstance(value, known) or is_tensor(value))


def on_host(value: Any) -> Array:
    if is_tensor(value):
        value = value.detach().cpu()
    elif is_foreign(value) and hasattr(value, "get"):
        value = value.get()
    return np.asarray(value.numpy() if hasattr(value, "numpy") else value)


def dtype_name(value: Any) -> str:
    return str(value.dtype).removeprefix("torch.") if is_tensor(value) else str(value.dtype)


def bounds(points: Any) -> tuple[Array, Array]:
    """The least and greatest value of each column."""
    if not (is_tensor(points) or is_foreign(points)):
        return points.min(axis=0).astype(np.float64), points.max(axis=0).astype(np.float64)
    # Only these leave a device.
    ends = points.aminmax(dim=0) if is_tensor(points) else (points.min(axis=0), points.max(axis=0))
    return on_host(ends[0]).astype(np.float64), on_host(ends[1]).astype(np.float64)


def snapshot(value: Any) -> Any:
    return value.detach().clone() if is_tensor(value) else library_of(value).array(value)


def unchanged(kept: Any, value: Any) -> bool:
    """Compares the contents, since the caller may have changed an array in place."""
    if library_of(kept) is not library_of(value) or kept.dtype != value.dtype:
        return False
    if is_tensor(kept):
        return bool(kept.device == value.device and kept.equal(value))
    return bool(library_of(kept).array_equal(kept, value))


def library_of(value: Any) -> Any:
    if not is_foreign(value):
        return sys.modules["torch"] if is_tensor(value) else np
    if hasattr(value, "__array_namespace__"):
        return value.__array_namespace__()
    return sys.modules[type(value).__module__.partition(".")[0]]


def cast_to(value: Any, dtype: str) -> Any:
    """The value itself, if it has that dtype already."""
    if is_tensor(value):
        return value.detach().to(getattr(sys.modules["torch"], dtype))
    return library_of(value).asarray(value, dtype=dtype)


def in_three_dimensions(points: Any) -> Any:
    missing = 3 - points.shape[1]
    zeros = [library_of(points).zeros_like(points[:, :1])] * missing
    return library_of(points).concatenate([points, *zeros], 1) if missing else points
