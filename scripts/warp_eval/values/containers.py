"""Puts NumPy's numbers into whatever the caller keeps its own in."""

from __future__ import annotations

import sys
from typing import Any

from warp_eval.values.arrays import is_array, is_bfloat, is_foreign, is_jax, is_tensor, on_host
from warp_eval.values.subclasses import dressed_as, is_subclassed


def like(present: Any, numbers: Any) -> Any:
    """A NumPy array or a number, in the container of `present` and on its device."""
    numpy = sys.modules["numpy"]
    if is_tensor(present):
        own = not numpy.ndim(numbers) or is_bfloat(present)
        made = sys.modules["torch"].as_tensor(numbers, dtype=present.dtype if own else None)
        differentiable = made.is_floating_point() or made.is_complex()
        return made.to(present.device).requires_grad_(present.requires_grad and differentiable)
    if is_foreign(present):
        library = "jax.numpy" if is_jax(present) else type(present).__module__.partition(".")[0]
        return sys.modules[library].asarray(numbers)
    if isinstance(present, (list, tuple)):
        has_rows = numpy.ndim(numbers) > 1 and len(present)
        items = [like(present[0], row) for row in numbers] if has_rows else numbers.tolist()
        return getattr(present, "_make", type(present))(items)
    if is_subclassed(present):
        return dressed_as(present, numpy.asarray(numbers))
    if isinstance(present, numpy.ndarray):
        return numpy.asarray(numbers)
    if is_array(numbers):
        return numbers[()] if is_array(present) else numbers.item()
    return numbers


def fill(array: Any, values: Any) -> None:
    """Overwrites an array in place with those of a NumPy array."""
    if hasattr(array, "detach"):
        array.detach().copy_(sys.modules["torch"].tensor(values))
        return
    for method in () if is_array(array) else ("set", "copy_to_device", "assign"):
        if hasattr(array, method):
            getattr(array, method)(values)
            return
    if is_subclassed(array):
        # Its class hears of the write, but may not convert the values or pass over masked ones.
        array[...] = like(array, values)
        array = on_host(array)
    array[...] = values
