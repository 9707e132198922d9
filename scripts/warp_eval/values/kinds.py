"""What kind of thing a value is, and what an object stores."""

from __future__ import annotations

import contextlib
import functools
import re
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from warp_eval.harness.loaded import namespace_of
from warp_eval.values.arrays import is_array, is_foreign

SCALARS = (type(None), bool, int, float, complex, str, bytes)
CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, MethodType)
SEQUENCES = (list, tuple, deque)
SETS = (set, frozenset)
_SCALAR_TYPES: frozenset[type] = frozenset(SCALARS)
_PLAIN = (*SCALARS, *SEQUENCES, *SETS, dict)
_ATOMS = (*SCALARS, *CODE, Enum)
_CACHE_WORD = re.compile(r"cache|memo(?!r)", re.IGNORECASE)


def all_scalars(values: Iterable[Any]) -> bool:
    return _SCALAR_TYPES.issuperset(map(type, values))


def is_a(value: Any, kinds: type | tuple[type, ...]) -> bool:
    """For the target's values: `isinstance` asks the value itself, which wakes a lazy one."""
    return issubclass(type(value), kinds)


def is_atom(value: Any) -> bool:
    """Never looked into."""
    return issubclass(type(value), _ATOMS)


def is_object(value: Any) -> bool:
    """Neither a scalar, an array nor a container."""
    return not (issubclass(type(value), _PLAIN) or is_array(value) or is_foreign(value))


def are_objects(values: Iterable[Any]) -> bool:
    one_of_each = dict(zip(map(type, values), values)).values()
    return all(map(is_object, one_of_each))


def stored_attributes(value: Any) -> dict[str, Any]:
    """What an object holds itself. No property is evaluated, nor its own `__getattribute__`."""
    if issubclass(type(value), (type, ModuleType, FunctionType)):
        return {}
    kind: type = type(value)
    held = dict(namespace_of(value))
    for name, slot in _slots(kind).items():
        with contextlib.suppress(AttributeError):
            held[name] = slot.__get__(value)
    return held


def store_attributes(value: Any, attributes: Mapping[str, Any]) -> None:
    """Where `stored_attributes` finds them, and likewise past all hooks."""
    kind: type = type(value)
    slots = _slots(kind)
    for name, member in attributes.items():
        if name in slots:
            slots[name].__set__(value, member)
        else:
            namespace_of(value)[name] = member


@functools.cache
def _slots(kind: type) -> dict[str, MemberDescriptorType]:
    return {
        name: slot
        for base in kind.__mro__
        if "__slots__" in vars(base)
        for name, slot in vars(base).items()
        if type(slot) is MemberDescriptorType and not name.startswith("__")
    }


@functools.cache
def is_cache(kind: type, name: str) -> bool:
    """Whether an attribute says of itself that it can be computed again."""
    return bool(_CACHE_WORD.search(f"{name} {type(declared(kind, name)).__name__}"))


@functools.cache
def is_private(kind: type, name: str) -> bool:
    """`_force` is not, if a property `force` shows it."""
    return name.startswith("_") and not isinstance(declared(kind, name.lstrip("_")), property)


def declared(kind: type, name: str) -> Any:
    """What the class holds under a name, or None."""
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
