"""Finds, reads and writes the arrays and numbers that could take a recipe's roles."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.literals import LITERAL, written_numbers
from warp_eval.binding.recipe import Access, Inputs
from warp_eval.capture.samples import Samples
from warp_eval.target import Arguments
from warp_eval.values import walk
from warp_eval.values.arrays import as_array
from warp_eval.values.containers import like
from warp_eval.values.kinds import declared, is_a, is_atom, stored_attributes
from warp_eval.values.path import MODULE, ValuePath
from warp_eval.values.writes import overwrite

ARRAYS = ("array", "tensor", "jax", "cupy")
"""The containers of arrays that a recipe's patch takes and gives."""
NEAR_STEPS = 2
FEW_VALUES = 8
"""Each value multiplies the ways of fitting, so far ones count only while there are few."""


def reachable_values(samples: Samples, arguments: Arguments) -> dict[Access, Any]:
    """Arguments and their members, nearest first; then the module's constants; then literals."""
    packed = packed_parameters(samples)
    found: dict[Access, Any] = {}

    def inside(place: walk.Place) -> dict[str, Any]:
        if place.path in found or is_atom(place.value) or not place.is_near():
            return {}
        steps = len(place.path) - (place.path[0] in packed)
        if steps > NEAR_STEPS and (place.private or len(found) > FEW_VALUES):
            return {}
        return {**dict(_properties(place.value)), **members(place.value)}

    for place in walk.walk(arguments, inside):
        is_packed = len(place.path) == 1 and place.path[0] in packed
        if not is_packed and (numeric := as_input(place.value)) is not None:
            found[place.path] = numeric
    for name, value in samples.constants.items():
        if (numeric := as_input(value)) is not None:
            found[MODULE, name] = numeric
    found.update({(LITERAL, repr(number)): number for number in written_numbers(samples.function)})
    return found


def as_input(value: Any) -> Any:
    """An array or a Python number, as recipes take them; or None."""
    array = as_array(value)
    if array is None or array.ndim:
        return array
    return None if array.dtype.kind == "b" else array.item()


def packed_parameters(samples: Samples) -> list[str]:
    """`*args` and `**kwargs`, whose members count as parameters."""
    parameters = inspect.signature(samples.function).parameters.values()
    return [
        each.name for each in parameters if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def members(holder: Any) -> dict[str, Any]:
    """Those that a patch can name: of an object, a dict with names for keys, or a small tuple."""
    if is_a(holder, tuple):
        return walk.members(holder) if len(holder) <= walk.LARGE_CONTAINER else {}
    if is_a(holder, dict):
        named = [key for key in holder if is_a(key, str) and key.isidentifier()]
        return walk.members({key: holder[key] for key in named[: walk.LARGE_CONTAINER]})
    held = stored_attributes(holder)
    names = sorted(filter(str.isidentifier, held), key=lambda name: name.startswith("_"))
    return {name: held[name] for name in names}


def _properties(holder: Any) -> Iterator[tuple[str, Any]]:
    """Those that a test can vary. Any other is derived, often at great cost."""
    stored = stored_attributes(holder)
    for name in dir(type(holder)):
        member = declared(type(holder), name)
        if is_a(member, property) and (member.fset or f"_{name}" in stored):
            with contextlib.suppress(Exception):
                yield name, getattr(holder, name)


def read(arguments: Arguments, access: Access) -> Any:
    is_literal = access[0] == LITERAL
    return ast.literal_eval(access[1]) if is_literal else ValuePath(access).read(arguments)


def read_inputs(arguments: Arguments, roles: Mapping[str, Access]) -> Inputs:
    """Private copies, so that a call cannot change what it is scored against."""
    values = {role: as_input(read(arguments, access)) for role, access in roles.items()}
    return {role: np.array(value) if np.ndim(value) else value for role, value in values.items()}


def write_inputs(
    arguments: Arguments, roles: Mapping[str, Access], inputs: Inputs, in_place: bool = False
) -> None:
    """A literal stays as it is written."""
    for role, path in ((role, ValuePath(access)) for role, access in roles.items()):
        if path[0] == LITERAL:
            continue
        if in_place:
            overwrite(arguments, path, inputs[role])
        else:
            path.write(arguments, like(path.read(arguments), inputs[role]))
