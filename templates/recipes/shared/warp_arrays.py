"""Hands the arrays of NumPy, PyTorch, JAX and CuPy to Warp."""

import contextlib
import weakref
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np
import warp as wp
from arrays import is_foreign, is_tensor

REALS = {"float32": (wp.float32, wp.vec3f, wp.mat33f), "float64": (wp.float64, wp.vec3d, wp.mat33d)}


def to_device(value: Any, dtype: Any, device: Any) -> Any:
    scalar = getattr(dtype, "_wp_scalar_type_", dtype)
    if is_tensor(value):
        # A contiguous tensor of this type that is already on the device is not copied.
        tensor = value.detach().to(wp.dtype_to_torch(scalar)).contiguous()
        return wp.from_torch(tensor, dtype=dtype, requires_grad=False).to(device)
    if is_foreign(value):
        scalars = with_scalars(_borrowed(value).contiguous(), scalar)
        return (scalars if dtype is scalar else scalars.view(dtype)).to(device)
    array = np.ascontiguousarray(value, dtype=wp.dtype_to_numpy(scalar))
    return wp.array(array, dtype=dtype, device=device)


def _borrowed(value: Any) -> Any:
    """Its owner may use the memory again on a stream of its own, so Warp's work must end first."""
    array = wp.from_dlpack(value, dtype=wp.dtype_from_numpy(value.dtype))
    if array.device.is_cuda:
        weakref.finalize(array, wp.synchronize_stream, array.device.stream).atexit = False
    return array


def with_scalars(array: Any, scalar: Any) -> Any:
    """A Warp array as one of these numbers. The members of its vectors become the last axis."""
    if hasattr(array.dtype, "_wp_scalar_type_"):
        array = array.view(array.dtype._wp_scalar_type_)
    if array.dtype is scalar:
        return array
    cast = wp.empty(array.shape, dtype=scalar, device=array.device)
    if array.size:
        # Warp 1.17 casts only along one axis.
        wp.utils.array_cast(array.contiguous().flatten(), cast.flatten())
    return cast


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
    """The device of the caller's CUDA arrays, or the default. The caller's is current afterwards.

    The switch admits only calls on the default stream, and that and Warp's wait for each other.
    """
    device = next(filter(None, map(_cuda_device_of, values)), default)
    with wp.ScopedDevice(device):
        yield device


def _cuda_device_of(value: Any) -> Any:
    """The guards have brought the foreign arrays of any other device to the host."""
    if is_foreign(value):
        return wp.get_cuda_device(value.__dlpack_device__()[1])
    return wp.device_from_torch(value.device) if is_tensor(value) and value.is_cuda else None
