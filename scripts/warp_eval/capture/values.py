"""Looks at arguments and results: what they hold, their fingerprint and their description."""

from __future__ import annotations

import functools
import hashlib
import re
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from warp_eval.capture.arrays import is_array, is_foreign, is_numeric, on_host, raw_bytes

SCALARS = (type(None), bool, int, float, complex, str, bytes)
CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, MethodType)
SEQUENCES = (list, tuple, deque)
SETS = (set, frozenset)
OBJECT_DEPTH = 2
CONTAINER_DEPTH = 6
CROWD = 32
"""A collection of more objects than this takes too long to look into at every call."""
CROWD_SAMPLE = 2
_SCALAR_TYPES: frozenset[type] = frozenset(SCALARS)
_LEAVES = (*SCALARS, Enum)
_CACHE_WORD = re.compile(r"cache|memo(?!r)", re.IGNORECASE)


def all_scalars(values: Iterable[Any]) -> bool:
    return _SCALAR_TYPES.issuperset(map(type, values))


def stored_attributes(value: Any) -> dict[str, Any]:
    """What an object holds itself. No property is evaluated."""
    if isinstance(value, (type, ModuleType, FunctionType)):
        return {}
    has_dict, slots = _storage(type(value).__mro__)
    held = dict(getattr(value, "__dict__", ())) if has_dict else {}
    for name in slots:
        if hasattr(value, name):
            held[name] = getattr(value, name)
    return held


@functools.cache
def _storage(kinds: tuple[type, ...]) -> tuple[bool, list[str]]:
    declared = (vars(kind).get("__slots__", ()) for kind in kinds)
    names = [name for slots in declared for name in ([slots] if isinstance(slots, str) else slots)]
    has_dict = any("__dict__" in vars(kind) for kind in kinds)
    return has_dict, [name for name in names if not name.startswith("__")]


@functools.cache
def is_cache(kind: type, name: str) -> bool:
    """Whether an attribute says of itself that it can be computed again."""
    return bool(_CACHE_WORD.search(f"{name} {type(_declared(kind, name)).__name__}"))


@functools.cache
def is_private(kind: type, name: str) -> bool:
    """`_force` is not, if a property `force` shows it."""
    return name.startswith("_") and not isinstance(_declared(kind, name.lstrip("_")), property)


def _declared(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)


def parts(
    value: Any, objects: int = OBJECT_DEPTH, depth: int = CONTAINER_DEPTH, quick: bool = False
) -> Iterator[Any]:
    """Scalars and arrays in a fixed order, with text that marks the structure around them."""
    if isinstance(value, _LEAVES) or is_numeric(value):
        yield value
        return
    kind: type = type(value)
    members: Any = ()
    if is_array(value):
        members = value.ravel().tolist()
    elif isinstance(value, SEQUENCES):
        members = value
    elif isinstance(value, dict):
        members = [*value, *value.values()]
    elif isinstance(value, SETS):
        members = sorted(fingerprint(member, objects) for member in value)
    elif objects:
        # Private attributes are mostly caches, which differ between runs that agree.
        held = sorted(stored_attributes(value).items())
        members = [v for name, v in held if not is_private(kind, name) and not is_cache(kind, name)]
        objects -= 1
    yield f"{kind.__name__} of {len(members)}"
    if all_scalars(members):
        yield list(members)
        return
    if not objects and are_objects(members):
        return
    if quick and len(members) > CROWD and are_objects(members):
        members = list(members)[:: len(members) // CROWD_SAMPLE]
    for member in members if depth else ():
        yield from parts(member, objects, depth - 1, quick)


def are_objects(members: Iterable[Any]) -> bool:
    """Whether none is a scalar, an array or a container."""
    one_of_each = dict(zip(map(type, members), members)).values()
    return all(map(is_object, one_of_each))


def is_object(value: Any) -> bool:
    plain = (*SCALARS, *SEQUENCES, *SETS, dict)
    return not (isinstance(value, plain) or is_array(value) or is_foreign(value))


def fingerprint(value: Any, objects: int = OBJECT_DEPTH, quick: bool = False) -> str:
    """`objects` is how many objects deep it looks. A quick one takes a few members of a crowd."""
    digest = hashlib.sha256()
    for part in parts(value, objects, quick=quick):
        if is_numeric(part):
            array = on_host(part)
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(raw_bytes(array))
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


def describe(value: Any, sizes: bool = True) -> str:
    """Types and shapes, never content: this text reaches the report."""
    if is_array(value) or is_foreign(value):
        shape = value.shape if sizes else ("n", *value.shape[1:])[: len(value.shape)]
        text = f"{str(value.dtype).rpartition('.')[2]}[{', '.join(map(str, shape))}]"
        if is_array(value):
            return text
        library = type(value).__module__.partition(".")[0].removesuffix("lib")
        return f"{library} {text} on {getattr(value, 'device', 'a device')}"
    if isinstance(value, tuple) and len(value) <= 8:
        return f"({', '.join(describe(member, sizes) for member in value)})"
    if isinstance(value, (list, tuple, set, dict)) and sizes:
        return f"{type(value).__name__} of {len(value)}"
    return type(value).__name__
