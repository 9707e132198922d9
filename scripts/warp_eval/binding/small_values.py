"""The values that a patch can hold as source, to compare a call's with."""

from __future__ import annotations

import math
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any, Callable

import numpy as np

from warp_eval.patch.literals import literal
from warp_eval.patch.parts.measures import name_of
from warp_eval.target.privacy import is_literal, is_public_attribute, is_public_key
from warp_eval.values.kinds import SCALARS, SETS

MAX_ITEMS = 128
"""Enough for a table such as the offsets of a cell's neighbours."""
_NAMED = (Enum, np.dtype, type, FunctionType, BuiltinFunctionType, np.ufunc)


class _Source(str):
    def __repr__(self) -> str:
        return str(self)


def is_small(value: Any) -> bool:
    return _count(_plain(value)) <= MAX_ITEMS


def _count(value: Any) -> float:
    if type(value) in (tuple, list, dict) or type(value) in SETS:
        items = [*value, *value.values()] if type(value) is dict else value
        if len(items) > MAX_ITEMS or (type(value) in SETS and has_private_parts(list(value))):
            return math.inf
        return sum(max(_count(each), 1) for each in items)
    if issubclass(type(value), _NAMED):
        steps = name_of(value).split(".") if _has_a_name(value) else [""]
        is_code = not isinstance(value, Enum)
        named = all(s.isidentifier() and (is_code or is_public_attribute(s)) for s in steps)
        return 1 if named else math.inf
    return 1 if type(value) in SCALARS else math.inf


def _has_a_name(value: Any) -> bool:
    return isinstance(value, (Enum, np.dtype)) or hasattr(value, "__qualname__")


def _plain(value: Any) -> Any:
    is_few = issubclass(type(value), (np.ndarray, np.generic)) and value.size <= MAX_ITEMS
    return value.tolist() if is_few else value


def source_of(value: Any) -> str:
    """A private string stands as its type: a guard checks that, and that it is not empty."""
    return ascii(_spelled(masked(value, lambda private: _Source(type(private).__name__))))


def _spelled(value: Any) -> Any:
    if type(value) is float:
        return _Source(literal(value))
    if type(value) is dict:
        return {_spelled(key): _spelled(item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(map(_spelled, value))
    if type(value) in SETS:
        items = ", ".join(sorted(ascii(_spelled(item)) for item in value))
        return _Source(f"{type(value).__name__}([{items}])")
    if issubclass(type(value), _NAMED):
        return _Source(f"Named({literal(name_of(value))})")
    return value


def masked(value: Any, mask: Callable[[Any], Any]) -> Any:
    """A small value, with what `mask` makes of each part that no report may hold."""
    value = _plain(value)
    if type(value) in (str, bytes):
        return value if is_literal(value) else mask(value)
    if type(value) is dict:
        if all(map(_is_public_key, value)):
            return {key: masked(item, mask) for key, item in value.items()}
        return mask(value)
    if type(value) in (tuple, list):
        return type(value)(masked(item, mask) for item in value)
    return value


def has_private_parts(value: Any) -> bool:
    private: list[Any] = []
    masked(value, private.append)
    return bool(private)


def _is_public_key(key: Any) -> bool:
    return is_public_key(key) if type(key) is str else not has_private_parts(key)
