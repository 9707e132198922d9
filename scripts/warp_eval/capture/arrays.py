"""NumPy's arrays and those of other libraries, told apart without importing any of them."""

from __future__ import annotations

import functools
import sys
from typing import Any

PROTOCOLS = ("__dlpack__", "__cuda_array_interface__")


def is_array(value: Any) -> bool:
    """NumPy's own."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def is_foreign(value: Any) -> bool:
    """An array of PyTorch, JAX, CuPy or the like."""
    return _protocol_of(type(value).__mro__) == "array" and not is_array(value)


def is_tracer(value: Any) -> bool:
    """What JAX passes in place of an array while it records a function."""
    return _protocol_of(type(value).__mro__) == "tracer"


def is_numeric(value: Any) -> bool:
    return not value.dtype.hasobject if is_array(value) else is_foreign(value)


def is_writable(array: Any) -> bool:
    if is_array(array):
        return bool(array.flags.writeable)
    return not type(array).__module__.startswith("jax")


def device_of(array: Any) -> str | None:
    """The accelerator that holds an array, or None for the host."""
    if not is_foreign(array):
        return None
    device = getattr(array, "device", "cuda")
    name = str(device() if callable(device) else device)
    return None if "cpu" in name.lower() else name


def on_host(array: Any) -> Any:
    """As a plain NumPy array, which may share its memory."""
    import numpy

    if hasattr(array, "detach"):
        tensor = array.detach().cpu().to_dense().resolve_conj()
        return (tensor.float() if "bfloat" in str(tensor.dtype) else tensor).numpy()
    for method in () if is_array(array) else ("get", "copy_to_host", "numpy"):
        if hasattr(array, method):
            return getattr(array, method)()
    return numpy.asarray(array)


def fill(array: Any, values: Any) -> None:
    """Overwrites an array in place with those of a NumPy array."""
    if hasattr(array, "detach"):
        array.detach().copy_(sys.modules["torch"].tensor(values))
        return
    for method in () if is_array(array) else ("set", "copy_to_device", "assign"):
        if hasattr(array, method):
            getattr(array, method)(values)
            return
    array[...] = values


def raw_bytes(array: Any) -> Any:
    """The content in C order, copied only if it lies otherwise."""
    return sys.modules["numpy"].ascontiguousarray(array).reshape(-1).view("uint8").data


@functools.cache
def _protocol_of(kinds: tuple[type, ...]) -> str | None:
    if any(kind.__name__ == "Tracer" and kind.__module__.startswith("jax") for kind in kinds):
        return "tracer"
    return "array" if any(hasattr(kinds[0], name) for name in PROTOCOLS) else None
