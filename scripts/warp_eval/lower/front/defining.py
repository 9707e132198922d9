"""Rules that are written as plain array code, in `definitions/`, and inlined where they are called.

Those files are read, and never imported. An `assert` in them says which calls a rule covers.
"""

from __future__ import annotations

import ast
import builtins
import copy
import functools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.language.calls import bind, inline
from warp_eval.lower.front.language.expressions import define
from warp_eval.lower.front.rules import NoRule, Rule, rule
from warp_eval.lower.front.tensors.table import FOR_TENSORS, spelled
from warp_eval.lower.front.tensors.values import torch
from warp_eval.lower.front.values import Function, Ruled
from warp_eval.lower.front.walker import Frame, Walker
from warp_eval.lower.notes import Foreign, Unsupported

_LIBRARIES: dict[str, Callable[[], Any]] = {
    "np": lambda: np,
    "math": lambda: math,
    "torch": torch,
    "F": lambda: torch().nn.functional,
}


def definitions() -> Iterator[tuple[str, Rule, bool]]:
    """The names that each defines, its rule, and whether that is for tensors."""
    for file in sorted(Path(__file__).parent.glob("definitions/*.py")):
        rules: dict[str, Rule] = {}
        for each in ast.parse(file.read_bytes()).body:
            if isinstance(each, ast.FunctionDef):
                rules[each.name] = functools.partial(_inlined, each, rules)
                is_helper = each.name.startswith("_")
                names = "" if is_helper else str(ast.get_docstring(each)).partition("\n\n")[0]
                yield names, rules[each.name], file.stem.startswith("of_torch")


def register() -> None:
    for names, found, is_for_tensors in definitions():
        (spelled if is_for_tensors else rule)(names)(found)
        FOR_TENSORS.update([found] if is_for_tensors else [])


def _inlined(
    written: ast.FunctionDef, others: dict[str, Rule], b: Walker, /, *args: Any, **kwargs: Any
) -> Any:
    caller = b.frame
    # After an effect no call can be declined, so the host is the safer place.
    if b.numba is not None or caller.statement is None or (b.effects and not b.in_kernel):
        raise NoRule
    definition = _moved(written, caller.statement)
    known = {name: _meaning(name, others) for name in _names_in(written, frozenset(others))}
    file, module = caller.function.file, caller.function.module
    scope = Frame(Function(definition, file, module, None), (b.chain, b.node, written), {*known})
    scope.is_real = False
    b.variables.update({(scope.key, name): value for name, value in known.items()})
    b.frames.append(scope)
    outer, b.in_definition = b.in_definition, True
    try:
        function = define(b, definition)
        return inline(b, function, bind(b, function, args, kwargs), is_real=False)
    except Unsupported as why:
        if isinstance(why, Foreign) or b.facts.changed:
            raise
        raise NoRule from None
    finally:
        b.frames.pop()
        b.in_definition = outer


def _meaning(name: str, others: dict[str, Rule]) -> Any:
    if name in others:
        return Ruled(others[name])
    return _LIBRARIES[name]() if name in _LIBRARIES else getattr(builtins, name)


@functools.cache
def _names_in(written: ast.FunctionDef, others: frozenset[str]) -> set[str]:
    """Those that the target's module must not be asked for."""
    named = {each.id for each in ast.walk(written) if isinstance(each, ast.Name)}
    return named & {*others, *_LIBRARIES, *vars(builtins)}


@functools.cache
def _moved(written: ast.FunctionDef, statement: ast.stmt) -> ast.FunctionDef:
    """A copy that stands on the caller's line, for its comments, notes and times."""
    moved = copy.deepcopy(written)
    for each in ast.walk(moved):
        ast.copy_location(each, statement)
    return moved
