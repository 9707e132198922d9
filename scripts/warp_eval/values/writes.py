"""A change to a live object, which can be made again or undone."""

from __future__ import annotations

import array
import copy
import random
from collections import deque
from typing import Any, NamedTuple

from warp_eval.values.arrays import is_numeric, is_writable
from warp_eval.values.containers import fill, like
from warp_eval.values.path import ValuePath

ATTRIBUTE, GLOBAL, KEY, TAIL = "attribute", "global", "key", "tail"
Member = tuple[str, Any]
"""One of those four, and a name, a key, or the index from which on a list's members are meant."""
FLAT_CONTAINERS = (set, deque, bytearray, array.array)


class Missing:
    def __repr__(self) -> str:
        return "nothing"

    def __reduce__(self) -> str:
        return "MISSING"


MISSING = Missing()


class Write(NamedTuple):
    """A member of the object at `path` was set or deleted, or with none all of it changed."""

    path: ValuePath
    member: Member | None
    value: Any

    def apply(self, target: Any) -> None:
        if self.member is None:
            set_state(target, self.value)
            return
        kind, key = self.member
        if kind == TAIL:
            target[key:] = self.value
        elif kind == ATTRIBUTE:
            # Past __setattr__ and properties, since what they did was recorded too.
            if key in getattr(target, "__dict__", ()) or not hasattr(type(target), key):
                self._assign(vars(target), key)
            elif self.value is MISSING:
                object.__delattr__(target, key)
            else:
                object.__setattr__(target, key, self.value)
        else:
            self._assign(target, key)

    def _assign(self, mapping: dict[Any, Any], key: Any) -> None:
        if self.value is MISSING:
            mapping.pop(key, None)
        else:
            mapping[key] = self.value


def overwrite(roots: dict[str, Any], path: ValuePath, numbers: Any) -> None:
    """Gives an array or a number other values, in place if it allows that."""
    present = path.read(roots)
    if isinstance(present, list):
        present[:] = like(present, numbers)
    elif is_numeric(present) and is_writable(present):
        fill(present, numbers)
    else:
        path.write(roots, like(present, numbers))


def is_generator_of_numbers(value: Any) -> bool:
    kind = type(value)
    from_numpy = kind.__module__.startswith("numpy.random")
    return kind is random.Random or (from_numpy and kind.__name__ in ("Generator", "RandomState"))


def state_of(value: Any) -> Any:
    """A copy of what a flat container or a generator of random numbers holds."""
    if isinstance(value, FLAT_CONTAINERS):
        return copy.copy(value)
    if isinstance(value, random.Random):
        return value.getstate()
    if hasattr(value, "bit_generator"):
        return _without_arrays(value.bit_generator.state)
    return _without_arrays(value.get_state(legacy=False))


def _without_arrays(state: Any) -> Any:
    if isinstance(state, dict):
        return {key: _without_arrays(member) for key, member in state.items()}
    return state.tolist() if is_numeric(state) else state


def set_state(target: Any, content: Any) -> None:
    if is_numeric(target):
        fill(target, content)
    elif isinstance(target, (set, deque)):
        target.clear()
        (target.update if isinstance(target, set) else target.extend)(content)
    elif isinstance(target, (bytearray, array.array)):
        target[:] = content
    elif isinstance(target, random.Random):
        target.setstate(content)
    elif hasattr(target, "bit_generator"):
        target.bit_generator.state = content
    else:
        target.set_state(content)
