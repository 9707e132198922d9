"""The names that a function's code mentions, through the helpers and methods that it calls."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

from warp_eval.target import Function, plain_function

CALL_DEPTH = 2


def mentioned_names(function: Function, holders: Iterable[Any] = ()) -> set[str]:
    """`holders` are the objects whose methods are followed."""
    seam = inspect.unwrap(function)
    kinds, names = [type(holder) for holder in holders], set(_names(seam.__code__))
    for _ in range(CALL_DEPTH):
        members = [seam.__globals__.get(name) for name in names]
        members += [inspect.getattr_static(kind, name, None) for kind in kinds for name in names]
        for member in map(plain_function, members):
            if isinstance(member, FunctionType):
                names.update(_names(member.__code__))
    return names


def mentioned_globals(function: Function) -> dict[str, Any]:
    namespace = inspect.unwrap(function).__globals__
    return {
        name: namespace[name] for name in sorted(mentioned_names(function)) if name in namespace
    }


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
