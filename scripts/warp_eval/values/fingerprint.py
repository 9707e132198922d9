"""Sums a value up: as a digest of its content, or as words that give none of it away."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from enum import Enum
from pathlib import PurePath
from typing import Any, Callable

from warp_eval.values.arrays import is_array, is_foreign, is_numeric, on_host, raw_bytes
from warp_eval.values.kinds import SCALARS, SEQUENCES, SETS, all_scalars, are_objects, is_a
from warp_eval.values.walk import LARGE_CONTAINER, OBJECT_DEPTH, Place, is_hidden, members, walk

QUICK_DEPTH = 2
SAMPLED_OF_A_LARGE_CONTAINER = 2


def fingerprint(value: Any, quick: bool = False, steady: Callable[[str], str] = str) -> str:
    """A quick one looks an object less deep, and at a few members of a large one.

    `steady` takes out of the text of each name and scalar what is not to count.
    """
    return _digest(value, QUICK_DEPTH if quick else OBJECT_DEPTH, quick, steady)


def arrays_in(value: Any) -> list[Any]:
    """Those that a quick fingerprint covers."""
    return [place.value for place in _public(value, QUICK_DEPTH, True) if is_numeric(place.value)]


def _public(value: Any, depth: int, quick: bool) -> Iterator[Place]:
    def inside(place: Place) -> dict[str, Any]:
        holder = place.value
        if not place.is_near(depth) or _is_flat(holder) or is_a(holder, PurePath):
            return {}
        items = holder.values() if is_a(holder, dict) else holder
        if is_a(holder, (dict, *SEQUENCES)) and are_objects(items):
            if place.objects == depth and not is_a(next(iter(items)), Enum):
                return {}
            if quick and len(items) > LARGE_CONTAINER:
                return members(list(items)[:: len(items) // SAMPLED_OF_A_LARGE_CONTAINER])
        # Private attributes are mostly caches, which differ between runs that agree.
        found = {
            step: each for step, each in members(holder).items() if not is_hidden(holder, step)
        }
        return found if is_a(holder, (dict, *SEQUENCES)) else dict(sorted(found.items()))

    return walk({"": value}, inside)


def _is_flat(value: Any) -> bool:
    if is_a(value, dict):
        return all_scalars(value) and all_scalars(value.values())
    return is_a(value, SEQUENCES) and all_scalars(value)


def _digest(value: Any, depth: int, quick: bool, steady: Callable[[str], str]) -> str:
    digest = hashlib.sha256()
    for place in _public(value, depth, quick):
        label = _label(place.value, depth - place.objects, steady)
        digest.update(steady(repr((place.path, label))).encode())
        if is_numeric(place.value):
            array = on_host(place.value)
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(raw_bytes(array))
    return digest.hexdigest()


def _label(value: Any, depth: int, steady: Callable[[str], str]) -> Any:
    """What the paths to its members do not say of it."""
    name = type(value).__name__
    if is_a(value, (*SCALARS, Enum, PurePath)):
        return value
    if _is_flat(value):
        return name, list(value.items() if is_a(value, dict) else value)
    if is_a(value, SETS):
        return name, sorted(_digest(member, depth, False, steady) for member in value)
    if is_a(value, (dict, *SEQUENCES)):
        return name, len(value)
    return None if is_numeric(value) else name


def dtype_name(dtype: Any) -> str:
    """The fields of a structured one may be named by the user's data."""
    return str(dtype.name if getattr(dtype, "names", None) else dtype).rpartition(".")[2]


def describe(value: Any, sizes: bool = True) -> str:
    """Types and shapes, never content: this text reaches the report."""
    if is_array(value) or is_foreign(value):
        shape = value.shape if sizes else ("n", *value.shape[1:])[: len(value.shape)]
        text = f"{dtype_name(value.dtype)}[{', '.join(map(str, shape))}]"
        if is_array(value):
            return text
        library = type(value).__module__.partition(".")[0].removesuffix("lib")
        return f"{library} {text} on {getattr(value, 'device', 'a device')}"
    if is_a(value, tuple) and len(value) <= 8:
        return f"({', '.join(describe(member, sizes) for member in value)})"
    if is_a(value, (list, tuple, set, dict)) and sizes:
        return f"{type(value).__name__} of {len(value)}"
    return type(value).__name__
