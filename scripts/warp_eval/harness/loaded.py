"""Looks at what a program has imported, and wakes nothing that it has put off importing.

Patches copy parts of this file, so it needs only the standard library.
"""

import functools
import sys
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any


def awake(name: str) -> Any:
    """The module if the program has loaded it, and None while a lazy one stands in its place."""
    module = sys.modules.get(name)
    if module is None or not may_be_lazy(module) or _has_a_part_that_ran(name, len(sys.modules)):
        return module
    return None


def may_be_lazy(value: Any) -> bool:
    """Python puts `__builtins__` among a module's names as it starts on its code."""
    names = namespace_of(value)
    kind: type = type(value)
    return "__builtins__" not in names and ("__getattr__" in names or forwards(kind))


@functools.lru_cache(maxsize=64)
def _has_a_part_that_ran(package: str, modules: int) -> bool:
    """A proxy may keep its place once it is woken. The count of `modules` dates the answer."""
    parts = [each for name, each in sys.modules.copy().items() if name.startswith(f"{package}.")]
    return any(each is not None and not may_be_lazy(each) for each in parts)


@functools.cache
def forwards(kind: type) -> bool:
    """Whether asking one of its objects for an attribute may run code, as `isinstance` does."""
    return any(
        "__getattr__" in names
        or "__class__" in names
        or type(names.get("__getattribute__")) is FunctionType
        for names in map(vars, kind.__mro__[:-1])
    )


def namespace_of(holder: Any) -> dict[str, Any]:
    """The `__dict__` of a module or an object, past its hooks. Empty if it has none."""
    kind: type = type(holder)
    slot = _dictionary_slot(kind)
    return slot.__get__(holder) if slot else {}


@functools.cache
def _dictionary_slot(kind: type) -> Any:
    slots = (vars(base).get("__dict__") for base in kind.__mro__)
    return next((x for x in slots if type(x) in (GetSetDescriptorType, MemberDescriptorType)), None)
