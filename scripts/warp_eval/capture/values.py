"""Looks at arguments and results: their fingerprint, their description, their difference."""

from __future__ import annotations

import hashlib
import math
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

SCALARS = (type(None), bool, int, float, complex, str, bytes)
OBJECT_DEPTH = 2
CONTAINER_DEPTH = 6
ROUNDING = 1e-5


def is_array(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def stored_attributes(value: Any) -> dict[str, Any]:
    """What an object holds itself. No property is evaluated."""
    if isinstance(value, (type, ModuleType, FunctionType)):
        return {}
    held = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        slots = kind.__dict__.get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(value, name):
                held[name] = getattr(value, name)
    return held


def _leaves(value: Any, objects: int = OBJECT_DEPTH, depth: int = CONTAINER_DEPTH) -> Iterator[Any]:
    """Scalars and arrays in a fixed order, with text that marks the structure around them."""
    if isinstance(value, SCALARS) or (is_array(value) and not value.dtype.hasobject):
        yield value
        return
    yield type(value).__name__
    members: Any = ()
    if is_array(value):
        members = value.ravel().tolist()
    elif isinstance(value, (list, tuple)):
        members = value
    elif isinstance(value, dict):
        members = [part for item in value.items() for part in item]
    elif isinstance(value, (set, frozenset)):
        members = sorted(fingerprint(member) for member in value)
    elif objects:
        # Private attributes are mostly caches, which differ between runs that agree.
        held = stored_attributes(value)
        members = [held[name] for name in sorted(held) if not name.startswith("_")]
        objects -= 1
    yield str(len(members))
    if depth:
        for member in members:
            yield from _leaves(member, objects, depth - 1)


def private_state(values: Iterable[Any]) -> list[dict[str, Any]]:
    """What `fingerprint` passes over, and a call could write all the same."""
    held = (stored_attributes(value) for value in values if not is_array(value))
    return [{name: each[name] for name in each if name.startswith("_")} for each in held]


def fingerprint(value: Any, objects: int = OBJECT_DEPTH) -> str:
    """`objects` is how many objects deep it looks."""
    digest = hashlib.sha256()
    for leaf in _leaves(value, objects):
        if is_array(leaf):
            digest.update(f"{leaf.dtype}{leaf.shape}".encode())
            digest.update(leaf.tobytes())
        else:
            digest.update(repr(leaf).encode())
    return digest.hexdigest()


def difference(first: Any, second: Any) -> float:
    """The largest absolute gap between floats; infinite if rounding cannot explain it."""
    ours, theirs = list(_leaves(first)), list(_leaves(second))
    if len(ours) != len(theirs):
        return math.inf
    return max(_leaf_difference(one, other) for one, other in zip(ours, theirs))


def _leaf_difference(one: Any, other: Any) -> float:
    if fingerprint(one) == fingerprint(other):
        return 0.0
    if isinstance(one, float) and isinstance(other, float):
        gap, scale = abs(one - other), abs(other)
    elif is_array(one) and is_array(other) and one.shape == other.shape and one.dtype.kind in "fc":
        gap, scale = (float(abs(each).max(initial=0.0)) for each in (one - other, other))
    else:
        return math.inf
    return gap if gap <= ROUNDING * scale else math.inf


def describe(value: Any, sizes: bool = True) -> str:
    """Types and shapes, never content: this text reaches the report."""
    if is_array(value):
        shape = value.shape if sizes else ("n", *value.shape[1:])[: value.ndim]
        return f"{value.dtype}[{', '.join(map(str, shape))}]"
    if isinstance(value, tuple) and len(value) <= 8:
        return f"({', '.join(describe(member, sizes) for member in value)})"
    if isinstance(value, (list, tuple, set, dict)) and sizes:
        return f"{type(value).__name__} of {len(value)}"
    return type(value).__name__
