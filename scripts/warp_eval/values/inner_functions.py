"""Saves a lambda or an inner function by its place in its module, so that a patch to it counts."""

from __future__ import annotations

import dis
import functools
import importlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple


class Place(NamedTuple):
    """Among all the functions that these scopes lead to, as several lambdas may be."""

    scopes: tuple[str, ...]
    number: int
    contents: list[str]


def is_inner(value: Any) -> bool:
    return type(value) is FunctionType and "<" in value.__qualname__


def reduced(function: FunctionType) -> Any:
    code, names = function.__code__, function.__globals__
    inside = [code, *(each for _, each in _within(code, ()))]
    steps = (step for each in inside for step in dis.get_instructions(each))
    if any(each.opname == "STORE_DEREF" and each.argval in code.co_freevars for each in steps):
        # A copy would no longer share that variable with its neighbours.
        raise pickle.PicklingError(f"`{code.co_name}` rebinds a variable of its closure")
    scopes = next((key for key, each in _codes(names["__file__"]) if each == code), None)
    if scopes is None:
        raise pickle.PicklingError(f"`{code.co_name}` is not in the source of its module")
    alike = _at(names["__file__"], scopes)
    place = Place(scopes, alike.index(code), [*map(_content, alike)])
    cells = dict(zip(code.co_freevars, (e.cell_contents for e in function.__closure__ or ())))
    held = function.__name__, function.__defaults__, function.__kwdefaults__, cells
    return restored, (names["__name__"], place, *held), vars(function) or None


def restored(
    module: str, place: Place, name: str, defaults: Any, by_keyword: Any, cells: dict[str, Any]
) -> FunctionType:
    names = vars(importlib.import_module(module))
    code = _now_at(place, _at(names["__file__"], place.scopes))
    closure = tuple(CellType(cells[each]) for each in code.co_freevars)
    made = FunctionType(code, names, name, defaults, closure)
    made.__kwdefaults__ = by_keyword
    return made


def _now_at(place: Place, alike: list[CodeType]) -> CodeType:
    """A patch may have changed it, or have added or removed others, but not both."""
    if len(alike) == len(place.contents):
        return alike[place.number]
    for code in alike:
        if _content(code) == place.contents[place.number]:
            return code
    raise pickle.UnpicklingError(f"the patched source has no one `{'.'.join(place.scopes)}`")


def _content(code: CodeType) -> str:
    plain = [each for each in code.co_consts if not isinstance(each, (CodeType, frozenset))]
    return repr((code.co_code, code.co_names, code.co_freevars, plain))


def _at(file: str, scopes: tuple[str, ...]) -> list[CodeType]:
    return [code for key, code in _codes(file) if key == scopes]


@functools.cache
def _codes(file: str) -> list[tuple[tuple[str, ...], CodeType]]:
    return [*_within(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True), ())]


def _within(outer: CodeType, scopes: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], CodeType]]:
    for code in (each for each in outer.co_consts if isinstance(each, CodeType)):
        yield (*scopes, code.co_name), code
        yield from _within(code, (*scopes, code.co_name))
