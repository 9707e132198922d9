"""What a subclass of NumPy's array holds beside its numbers, such as a unit or a mask."""

from __future__ import annotations

import sys
from typing import Any

from warp_eval.harness.loaded import awake
from warp_eval.values.arrays import is_array
from warp_eval.values.kinds import is_a, is_cache, is_private, store_attributes, stored_attributes

_MASKED_BOOKKEEPING = ("_baseclass", "_fill_value", "_sharedmask")
"""Merely reading a masked array may change these."""


def is_subclassed(value: Any) -> bool:
    return is_array(value) and sys.modules["numpy"].ndarray in type(value).__mro__[1:]


def _is_masked(array: Any) -> bool:
    return is_a(array, getattr(awake("numpy.ma"), "MaskedArray", ()))


def public_attributes(array: Any) -> dict[str, Any]:
    kind: type = type(array)
    unseen = _MASKED_BOOKKEEPING if _is_masked(array) else ()
    return {
        name: value
        for name, value in stored_attributes(array).items()
        if not (name in unseen or is_private(kind, name) or is_cache(kind, name))
    }


def meaning_of(array: Any) -> tuple[Any, dict[str, Any]]:
    """A plain copy of its numbers, and the attributes that a caller may rely on.

    A private one counts if it passes to a view, and so is no note on the present numbers.
    """
    numpy = sys.modules["numpy"]
    kind: type = type(array)
    numbers, view = numpy.array(array), numpy.ndarray.view(array)
    in_view = stored_attributes(view)
    attributes = public_attributes(array) | {
        name: value
        for name, value in stored_attributes(array).items()
        if is_private(kind, name) and not is_cache(kind, name)
        if value is not None and type(value) is not bool and in_view.get(name) is value
    }
    if _is_masked(array):
        # No mask is the same as one that hides nothing, and what is hidden may be anything.
        attributes["_mask"] = sys.modules["numpy.ma"].getmaskarray(array)
        if array is not sys.modules["numpy.ma"].masked:
            attributes["_fill_value"] = view.fill_value
        numbers = numpy.array(view.filled(numpy.zeros((), array.dtype)))
    return numbers, attributes


def dressed_as(present: Any, numbers: Any) -> Any:
    """Plain numbers with the type and the attributes of `present`."""
    made = numbers.view(type(present))
    if made.__array_finalize__ is not None:
        made.__array_finalize__(present)
    # The class has had its say on the private ones, which may be about the old numbers.
    kind: type = type(present)
    settled = stored_attributes(made)
    missing = {
        name: value
        for name, value in stored_attributes(present).items()
        if name not in settled and not is_cache(kind, name)
    }
    kept = missing | public_attributes(present)
    store_attributes(made, {name: _fitted(kept[name], present.shape, made.shape) for name in kept})
    return made


def _fitted(attribute: Any, old: tuple[int, ...], new: tuple[int, ...]) -> Any:
    """One that has a value for each row or element, as a mask has, follows the new lengths."""
    numpy = sys.modules["numpy"]
    if type(attribute) is not numpy.ndarray or len(old) != len(new):
        return attribute
    if attribute.shape == old[: attribute.ndim] and attribute.size:
        for axis, (before, after) in enumerate(zip(attribute.shape, new)):
            nearest = numpy.linspace(0, before - 1, after).round().astype(int)
            attribute = attribute.take(nearest, axis)
    return attribute
