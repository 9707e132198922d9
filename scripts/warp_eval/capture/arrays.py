"""NumPy's arrays and those of other libraries, told apart without importing any of them."""

from __future__ import annotations

import sys
from typing import Any

NUMPY_BASES = ("ndarray", "generic")
PROTOCOLS = ("__dlpack__", "__cuda_array_interface__")


class _Families(dict[type, str]):
    def __missing__(self, kind: type) -> str:
        if any(
            each.__module__ == "numpy" and each.__name__ in NUMPY_BASES for each in kind.__mro__
        ):
            family = "numpy"
        elif any(
            each.__name__ == "Tracer" and "jax" in str(each.__module__) for each in kind.__mro__
        ):
            family = "tracer"
        else:
            family = "foreign" if any(hasattr(kind, name) for name in PROTOCOLS) else ""
        return self.setdefault(kind, family)


_FAMILIES = _Families()


def is_array(value: Any) -> bool:
    """NumPy's own."""
    return _FAMILIES[type(value)] == "numpy"


def is_foreign(value: Any) -> bool:
    """An array of PyTorch, JAX, CuPy or the like."""
    return _FAMILIES[type(value)] == "foreign"


def is_tracer(value: Any) -> bool:
    """What JAX passes in place of an array while it records a function."""
    return _FAMILIES[type(value)] == "tracer"


def is_numeric(value: Any) -> bool:
    family = _FAMILIES[type(value)]
    return not value.dtype.hasobject if family == "numpy" else family == "foreign"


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
    if is_array(array):
        return sys.modules["numpy"].asarray(array)
    if hasattr(array, "detach"):
        tensor = array.detach().cpu().to_dense().resolve_conj()
        return (tensor.float() if "bfloat" in str(tensor.dtype) else tensor).numpy()
    for method in ("get", "copy_to_host", "numpy"):
        if hasattr(array, method):
            return getattr(array, method)()
    return sys.modules["numpy"].asarray(array)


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
