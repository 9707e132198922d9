"""What library functions mean. A rule takes the function's own arguments, after the walker."""

from __future__ import annotations

import builtins
import cmath
import copy
import dataclasses
import functools
import inspect
import itertools
import math
import sys
import typing
from typing import Any, Callable, TypeVar

import numpy as np

from warp_eval.harness.loaded import awake, namespace_of

Rule = Callable[..., Any]
_R = TypeVar("_R", bound=Rule)
_HOMES = {
    "np": np,
    "math": math,
    "cmath": cmath,
    "copy": copy,
    "typing": typing,
    "dataclasses": dataclasses,
    "itertools": itertools,
    "functools": functools,
}
_OPTIONAL = ("scipy", "torch", "tqdm")

FUNCTIONS: dict[int, Rule] = {}
METHODS: dict[str, Rule] = {}
ATTRIBUTES: dict[str, Rule] = {}
SUBSCRIPTED: dict[int, Rule] = {}
_IF_IMPORTED: dict[str, Rule] = {}


class NoRule(Exception):
    """No rule takes this function with these arguments."""


def rule(names: str) -> Callable[[_R], _R]:
    """Registers `np.sum`, a method `.sum()`, an attribute `.T`, or a subscript `np.mgrid[]`."""

    def register(function: _R) -> _R:
        for name in names.split():
            if name.startswith("."):
                (METHODS if name.endswith("()") else ATTRIBUTES)[name.strip(".()")] = function
            elif name.partition(".")[0] in _OPTIONAL:
                _IF_IMPORTED[name] = function
            elif (found := _resolved(name.removesuffix("[]"))) is not None:
                (SUBSCRIPTED if name.endswith("[]") else FUNCTIONS)[id(found)] = function
        return function

    return register


def takes(function: Rule, /, *args: Any, **kwargs: Any) -> bool:
    """Asked before a call, since a TypeError inside a rule would be a fault of the compiler."""
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def rule_of(function: Any) -> Rule | None:
    found = _imported(len(sys.modules), len(_IF_IMPORTED)).get(id(function))
    return found[1] if found else FUNCTIONS.get(id(function))


@functools.lru_cache(maxsize=1)
def _imported(modules: int, rules: int) -> dict[int, tuple[Any, Rule]]:
    """An optional package is looked at only as far as the target has imported it.
    The two counts date the answer."""
    found = [(_loaded(name), each) for name, each in _IF_IMPORTED.items()]
    return {id(pair[0]): pair for pair in found if pair[0] is not None}


def _loaded(name: str) -> Any:
    """A module's function, or a method of its class."""
    holder, _, own = name.rpartition(".")
    if module := awake(holder):
        return getattr(module, own, None)
    home, _, kind = holder.rpartition(".")
    return inspect.getattr_static(namespace_of(awake(home)).get(kind), own, None)


def _resolved(name: str) -> Any:
    """None if this version of the library lacks it."""
    first, *rest = name.split(".")
    found = _HOMES[first] if rest else getattr(builtins, first)
    for part in rest:
        found = getattr(found, part, None)
    return found
