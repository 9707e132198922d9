"""Hands NumPy arrays and PyTorch tensors to Warp."""

import contextlib
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np
import warp as wp
from arrays import is_tensor

REALS = {"float32": (wp.float32, wp.vec3f, wp.mat33f), "float64": (wp.float64, wp.vec3d, wp.mat33d)}


def to_device(value: Any, dtype: Any, device: Any) -> Any:
    """A contiguous tensor of this type that is already on the device is not copied."""
    scalar = getattr(dtype, "_wp_scalar_type_", dtype)
    if is_tensor(value):
        tensor = value.detach().to(wp.dtype_to_torch(scalar)).contiguous()
        return wp.from_torch(tensor, dtype=dtype, requires_grad=False).to(device)
    array = np.ascontiguousarray(value, dtype=wp.dtype_to_numpy(scalar))
    return wp.array(array, dtype=dtype, device=device)


def room_for(
    parts: Container[str], kinds: dict[str, tuple[tuple[int, ...], Any]], device: Any
) -> dict[str, Any]:
    """An array for each shape and dtype. Those that are not among `parts` have no elements."""
    return {
        part: wp.empty(shape if part in parts else (0,) * len(shape), dtype=dtype, device=device)
        for part, (shape, dtype) in kinds.items()
    }


@contextlib.contextmanager
def callers_device(values: Iterable[Any], default: Any) -> Iterator[Any]:
    """The device of the caller's CUDA tensors, or the default. The caller's is current afterwards.

    The switch admits only calls on the default stream, and that and Warp's wait for each other.
    """
    tensor = next((value for value in values if is_tensor(value) and value.is_cuda), None)
    device = default if tensor is None else wp.device_from_torch(tensor.device)
    with wp.ScopedDevice(device):
        yield device
