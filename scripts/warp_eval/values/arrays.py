"""Reads whatever a caller keeps numbers in as a NumPy array, without importing any library."""

from __future__ import annotations

import contextlib
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from warp_eval.harness.loaded import awake

NUMPY_BASES = ("ndarray", "generic")
PROTOCOLS = ("__dlpack__", "__cuda_array_interface__")
NUMBERS = (int, float, complex)
OTHER_ARRAY = "other array"
BLOCK = 8191
"""Elements whose temporaries need no new pages of memory. A prime, so that no row is as long."""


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
    if is_tensor(array):
        # The members of an expanded one share their memory.
        return not _is_expanded(array)
    return not is_jax(array)


def is_tensor(value: Any) -> bool:
    return issubclass(type(value), getattr(awake("torch"), "Tensor", ()))


def is_jax(value: Any) -> bool:
    return is_foreign(value) and type(value).__module__.startswith("jax")


def container_of(value: Any) -> str | None:
    """What numbers may be kept in. A "tensor" is one that NumPy can show as it is."""
    if is_array(value) and hasattr(value, "__len__"):
        return OTHER_ARRAY if hasattr(value, "mask") else "array"
    if is_tensor(value) and not value.is_sparse and not is_bfloat(value):
        return "tensor"
    if is_foreign(value):
        is_cupy = type(value) is getattr(awake("cupy"), "ndarray", None)
        return "jax" if is_jax(value) else "cupy" if is_cupy else OTHER_ARRAY
    if issubclass(type(value), (list, tuple)):
        return "sequence"
    is_number = value.dtype.kind in "fiu" if is_array(value) else issubclass(type(value), NUMBERS)
    return "number" if is_number and type(value) is not bool else None


def holds_numbers(value: Any) -> bool:
    """A number, an array, or a list of numbers of one type or of equally long rows of them."""
    if is_numeric(value):
        return not getattr(value, "is_sparse", False)
    if not issubclass(type(value), list) or not value:
        return issubclass(type(value), NUMBERS)
    rows = value if issubclass(type(value[0]), (list, tuple)) else [value]
    if not all(issubclass(type(row), (list, tuple)) and len(row) == len(rows[0]) for row in rows):
        return False
    cells = {type(cell): cell for row in rows for cell in row}
    return len(cells) == 1 and any(
        issubclass(kind, NUMBERS) or container_of(cell) == "number" for kind, cell in cells.items()
    )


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
        return (tensor.float() if is_bfloat(tensor) else tensor).numpy()
    for method in ("get", "copy_to_host", "numpy"):
        if hasattr(array, method):
            return getattr(array, method)()
    return sys.modules["numpy"].asarray(array)


def content(value: Any) -> Any:
    """A private NumPy copy of a value that holds numbers."""
    return sys.modules["numpy"].array(view(value))


def view(value: Any) -> Any:
    """The same for reading at once, so it may share memory."""
    return on_host(value) if is_numeric(value) else sys.modules["numpy"].asarray(value)


def as_array(value: Any) -> Any:
    """None for anything but a regular array of real numbers or flags. It may share memory."""
    if container_of(value) and not getattr(value, "is_sparse", False):
        with contextlib.suppress(ValueError, TypeError, RuntimeError):
            array = on_host(value) if is_foreign(value) else sys.modules["numpy"].asarray(value)
            if array.dtype.kind in "fiub":
                return array
    return None


def is_bfloat(tensor: Any) -> bool:
    return "bfloat" in str(tensor.dtype)


def _is_expanded(tensor: Any) -> bool:
    if "strided" not in str(tensor.layout):
        return False
    return any(size > 1 and not stride for size, stride in zip(tensor.shape, tensor.stride()))


def raw_bytes(array: Any) -> Any:
    """The content in C order, copied only if it lies otherwise."""
    return sys.modules["numpy"].ascontiguousarray(array).reshape(-1).view("uint8").data


def checksum(array: Any) -> str:
    """Tells whether an array has changed, without a copy of it."""
    return f"{array.dtype}{array.shape} {zlib.crc32(raw_bytes(array))}"


def blocks(array: Any) -> Iterator[Any]:
    """In C order. They are views if the array lies so."""
    flat = array.reshape(-1)
    return (flat[start : start + BLOCK] for start in range(0, flat.size, BLOCK))


def same_bytes(one: Any, other: Any) -> bool:
    if (one.shape, one.itemsize) != (other.shape, other.itemsize):
        return False
    return all(a.tobytes() == b.tobytes() for a, b in zip(blocks(one), blocks(other)))
