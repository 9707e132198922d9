"""Where a value lies among a call's arguments and globals, and how to write there."""

from __future__ import annotations

import array
import copy
import random
from collections import deque
from typing import Any, NamedTuple

from warp_eval.capture.arrays import fill, is_numeric

ROOT, ATTRIBUTE, GLOBAL, KEY, INDEX, NTH = "root", "attribute", "global", "key", "index", "nth"
NTH_KEY = "nth key"
Step = tuple[str, Any]
Place = tuple[Step, ...]
FLAT_CONTAINERS = (set, deque, bytearray, array.array)


class Missing:
    def __repr__(self) -> str:
        return "nothing"

    def __reduce__(self) -> str:
        return "MISSING"


MISSING = Missing()


class Write(NamedTuple):
    """A member of the object at `place` was set or deleted, or with no `step` all of it changed.

    An INDEX step stands for a list's members from there on.
    """

    place: Place
    step: Step | None
    value: Any

    def apply(self, target: Any) -> None:
        if self.step is None:
            set_content(target, self.value)
            return
        kind, key = self.step
        if kind == INDEX:
            target[key:] = self.value
        elif kind == ATTRIBUTE:
            # Past __setattr__ and properties, as the attribute was read.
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


def resolve(roots: Any, place: Place) -> Any:
    value = roots
    for kind, key in place:
        if kind == ATTRIBUTE:
            value = object.__getattribute__(value, key)
        elif kind == NTH_KEY:
            value = list(value)[key]
        else:
            value = list(value.values())[key] if kind == NTH else value[key]
    return value


def name_of(place: Place) -> str:
    """As it would be written in code."""
    forms = {ROOT: "{}", ATTRIBUTE: ".{}", GLOBAL: ".{}", NTH: "[#{}]", NTH_KEY: "[key #{}]"}
    return "".join(forms.get(kind, "[{!r}]").format(key) for kind, key in place)


def is_generator_of_numbers(value: Any) -> bool:
    kind = type(value)
    from_numpy = kind.__module__.startswith("numpy.random")
    return kind is random.Random or (from_numpy and kind.__name__ in ("Generator", "RandomState"))


def content_of(value: Any) -> Any:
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


def set_content(target: Any, content: Any) -> None:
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
