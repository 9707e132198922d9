"""Saves a lambda or an inner function by its place in its module, so that a patch to it counts."""

from __future__ import annotations

import collections
import dis
import functools
import importlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

Place = tuple[tuple[str, int], ...]
"""For each scope on the way, its name and how many of that name come before it."""


def is_inner(value: Any) -> bool:
    return type(value) is FunctionType and "<" in value.__qualname__


def reduced(function: FunctionType) -> Any:
    code, names = function.__code__, function.__globals__
    stored = {each.argval for each in dis.get_instructions(code) if each.opname == "STORE_DEREF"}
    if stored.intersection(code.co_freevars):
        # A copy would no longer share that variable with its neighbours.
        raise pickle.PicklingError(f"`{code.co_name}` rebinds a variable of its closure")
    place = next((key for key, each in _codes(names["__file__"]).items() if each == code), None)
    if place is None:
        raise pickle.PicklingError(f"`{code.co_name}` is not in the source of its module")
    cells = [each.cell_contents for each in function.__closure__ or ()]
    held = function.__defaults__, function.__kwdefaults__, dict(zip(code.co_freevars, cells))
    return restored, (names["__name__"], place, *held), vars(function) or None


def restored(
    module: str, place: Place, defaults: Any, by_keyword: Any, cells: dict[str, Any]
) -> FunctionType:
    names = vars(importlib.import_module(module))
    code = _codes(names["__file__"])[place]
    closure = tuple(CellType(cells[name]) for name in code.co_freevars)
    made = FunctionType(code, names, None, defaults, closure)
    made.__kwdefaults__ = by_keyword
    return made


@functools.cache
def _codes(file: str) -> dict[Place, CodeType]:
    return dict(_within(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True), ()))


def _within(outer: CodeType, place: Place) -> Iterator[tuple[Place, CodeType]]:
    seen = collections.Counter[str]()
    for code in (each for each in outer.co_consts if isinstance(each, CodeType)):
        own = (*place, (code.co_name, seen[code.co_name]))
        seen[code.co_name] += 1
        yield own, code
        yield from _within(code, own)
