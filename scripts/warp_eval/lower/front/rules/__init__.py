"""What library functions mean. A rule takes the function's own arguments, after the walker."""

from __future__ import annotations

import builtins
import cmath
import copy
import itertools
import math
from typing import Any, Callable, TypeVar

import numpy as np

from warp_eval.harness.loaded import awake

Rule = Callable[..., Any]
_R = TypeVar("_R", bound=Rule)
_HOMES = {"np": np, "math": math, "cmath": cmath, "copy": copy, "itertools": itertools}
_OPTIONAL = ("scipy", "tqdm")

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


def rule_of(function: Any) -> Rule | None:
    """An optional package is looked at only as far as the target has imported it."""
    for name, found in _IF_IMPORTED.items():
        module, _, own = name.rpartition(".")
        if getattr(awake(module), own, None) is function is not None:
            return found
    return FUNCTIONS.get(id(function))


def _resolved(name: str) -> Any:
    """None if this version of the library lacks it."""
    first, *rest = name.split(".")
    found = _HOMES[first] if rest else getattr(builtins, first)
    for part in rest:
        found = getattr(found, part, None)
    return found
