"""Finds, reads and writes the arrays and numbers that a call's arguments hold."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from warp_eval.binding.containers import ARRAYS, as_input, container_of, held_like
from warp_eval.binding.literals import LITERAL, written_numbers
from warp_eval.binding.recipe import Access, Inputs
from warp_eval.capture.samples import Samples
from warp_eval.capture.state import MODULE
from warp_eval.capture.values import SCALARS, stored_attributes
from warp_eval.target import Arguments

ATTRIBUTE_DEPTH = 2
MAX_MEMBERS = 32


def reachable_values(samples: Samples, arguments: Arguments) -> dict[Access, Any]:
    """Arguments and their members, nearest first; then the module's constants; then literals."""
    passed = []
    for name, value in arguments.items():
        packed = name in packed_parameters(samples)
        starts = (
            [((name, step), each) for step, each in members(value).items()]
            if packed
            else [((name,), value)]
        )
        passed += [pair for access, each in starts for pair in _walk(access, each)]
    found = sorted(passed, key=lambda pair: len(pair[0]))
    for name, value in samples.constants.items():
        found += _walk((MODULE, name), value)
    found += [((LITERAL, repr(number)), number) for number in written_numbers(samples.function)]
    return dict(found)


def packed_parameters(samples: Samples) -> list[str]:
    """`*args` and `**kwargs`, whose members count as parameters."""
    parameters = inspect.signature(samples.function).parameters.values()
    return [
        each.name for each in parameters if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _walk(access: Access, value: Any, depth: int = ATTRIBUTE_DEPTH) -> Iterator[tuple[Access, Any]]:
    numeric = as_input(value)
    if numeric is not None:
        yield access, numeric
    elif depth and not isinstance(value, (*SCALARS, ModuleType)):
        for step in (*_properties(value), *members(value)):
            with contextlib.suppress(Exception):
                yield from _walk((*access, step), _member(value, step), depth - 1)


def members(holder: Any) -> dict[str, Any]:
    """What an object, a small dict or a small tuple stores, by the step that leads there."""
    if isinstance(holder, dict):
        named = [key for key in holder if isinstance(key, str) and key.isidentifier()]
        return {f"[{key!r}]": holder[key] for key in named[:MAX_MEMBERS]}
    if isinstance(holder, tuple) and len(holder) <= MAX_MEMBERS:
        steps = getattr(holder, "_fields", [f"[{at}]" for at in range(len(holder))])
        return dict(zip(steps, holder))
    held = stored_attributes(holder)
    names = sorted(filter(str.isidentifier, held), key=lambda name: name.startswith("_"))
    return {name: held[name] for name in names}


def _properties(holder: Any) -> Iterator[str]:
    """Those that a test can vary. Any other is derived, often at great cost."""
    stored = stored_attributes(holder)
    for name in dir(type(holder)):
        member = inspect.getattr_static(type(holder), name, None)
        if isinstance(member, property) and (member.fset or f"_{name}" in stored):
            yield name


def _member(holder: Any, step: str) -> Any:
    return holder[ast.literal_eval(step)[0]] if step.startswith("[") else getattr(holder, step)


def read(arguments: Arguments, access: Access) -> Any:
    if access[0] == LITERAL:
        return ast.literal_eval(access[1])
    value = arguments[access[0]]
    for step in access[1:]:
        value = _member(value, step)
    return value


def write(arguments: Arguments, access: Access, value: Any) -> None:
    if len(access) == 1:
        arguments[access[0]] = value
        return
    holder, step = read(arguments, access[:-1]), access[-1]
    if isinstance(holder, tuple):
        changed = {**members(holder), step: value}.values()
        write(arguments, access[:-1], getattr(holder, "_make", tuple)(changed))
    elif isinstance(holder, dict):
        holder[ast.literal_eval(step)[0]] = value
    else:
        member = inspect.getattr_static(type(holder), step, None)
        read_only = isinstance(member, property) and not member.fset
        # A frozen dataclass refuses setattr, and a module of PyTorch needs it for its buffers.
        assign = object.__setattr__ if hasattr(holder, "__dataclass_fields__") else setattr
        assign(holder, f"_{step}" if read_only else step, value)


def read_inputs(arguments: Arguments, roles: Mapping[str, Access]) -> Inputs:
    """Private copies, so that a call cannot change what it is scored against."""
    values = {role: as_input(read(arguments, access)) for role, access in roles.items()}
    return {role: np.array(value) if np.ndim(value) else value for role, value in values.items()}


def write_inputs(
    arguments: Arguments, roles: Mapping[str, Access], inputs: Inputs, in_place: bool = False
) -> None:
    """A literal stays as it is written."""
    for role, access in roles.items():
        present = read(arguments, access)
        value = held_like(present, inputs[role])
        if in_place and _is_mutable(present):
            (present.detach() if container_of(present) == "tensor" else present)[:] = value
        elif access[0] != LITERAL:
            write(arguments, access, value)


def _is_mutable(value: Any) -> bool:
    container = container_of(value)
    if container == "array":
        return bool(value.ndim and value.flags.writeable)
    return isinstance(value, list) or (container in ARRAYS and container != "jax" and value.ndim)
