"""Reads and writes the arrays and numbers that a call's arguments hold."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from warp_eval.binding.recipe import Access, Inputs
from warp_eval.capture.samples import MODULE, Arguments
from warp_eval.capture.values import SCALARS, stored_attributes

ATTRIBUTE_DEPTH = 2


def reachable_values(arguments: Arguments, constants: Mapping[str, Any]) -> dict[Access, Any]:
    """Arrays and numbers among the arguments, their attributes and the constants, nearest first."""
    found = [pair for name, value in arguments.items() for pair in _walk((name,), value)]
    found += [pair for name, value in constants.items() for pair in _walk((MODULE, name), value)]
    return dict(sorted(found, key=lambda pair: len(pair[0])))


def _walk(access: Access, value: Any) -> Iterator[tuple[Access, Any]]:
    numeric = _as_numeric(value)
    if numeric is not None:
        yield access, numeric
    elif len(access) <= ATTRIBUTE_DEPTH and not isinstance(value, (*SCALARS, ModuleType)):
        for name in _data_attributes(value):
            with contextlib.suppress(Exception):
                yield from _walk((*access, name), getattr(value, name))


def _data_attributes(value: Any) -> list[str]:
    # A property without a setter is derived, often at great cost, and no test could vary it.
    settable = [
        name
        for name in dir(type(value))
        if isinstance(member := inspect.getattr_static(type(value), name, None), property)
        and member.fset
    ]
    names = [name for name in (*settable, *stored_attributes(value)) if name.isidentifier()]
    return sorted(names, key=lambda name: name.startswith("_"))


def _as_numeric(value: Any) -> Any:
    if isinstance(value, (int, float, np.integer, np.floating)) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, (np.ndarray, list, tuple)):
        with contextlib.suppress(ValueError, TypeError):
            array = np.asarray(value)
            if array.dtype.kind in "fiu":
                return array
    return None


def read(arguments: Arguments, access: Access) -> Any:
    value = arguments[access[0]]
    for name in access[1:]:
        value = getattr(value, name)
    return value


def read_inputs(arguments: Arguments, roles: Mapping[str, Access]) -> Inputs:
    """Private copies, so that a call cannot change what it is scored against."""
    values = {role: _as_numeric(read(arguments, access)) for role, access in roles.items()}
    return {role: np.array(value) if np.ndim(value) else value for role, value in values.items()}


def write_inputs(arguments: Arguments, roles: Mapping[str, Access], inputs: Inputs) -> None:
    for role, access in roles.items():
        present, value = read(arguments, access), inputs[role]
        if isinstance(present, (list, tuple)):
            row = tuple if present and isinstance(present[0], tuple) else list
            value = type(present)(row(values) for values in value.tolist())
        if len(access) == 1:
            arguments[access[0]] = value
        else:
            # Unlike setattr, this also reaches the fields of a frozen dataclass.
            object.__setattr__(read(arguments, access[:-1]), access[-1], value)
