"""Registers a rule under all the names that PyTorch has for it."""

from __future__ import annotations

import inspect
from typing import Any, Callable, TypeVar

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.host.inputs import as_sequence
from warp_eval.lower.front.rules import NoRule, Rule, rule, rule_of, takes
from warp_eval.lower.front.tensors.operators import update
from warp_eval.lower.front.tensors.values import at_home, guard_modes, home_among, is_tensor
from warp_eval.lower.front.walker import Walker

_R = TypeVar("_R", bound=Rule)
_ALIASES = {"axis": "dim", "keepdims": "keepdim"}

TENSOR_METHODS: dict[str, Rule] = {}
TENSOR_ATTRIBUTES: dict[str, Rule] = {}
FOR_TENSORS: set[Rule] = set()
"""The rules that may be given tensors."""


def spelled(names: str, *, gives_tensors: bool = True) -> Callable[[_R], _R]:
    """`abs` stands for `torch.abs`, `.abs()`, the function of `torch.nn.functional`, and
    `abs_` of each. `F.pad`, `torch.cat`, `.view()` and `.T` each stand for one."""

    def register(function: _R) -> _R:
        found = _giving_tensors(function) if gives_tensors else function
        FOR_TENSORS.add(found)
        for name in names.split():
            if name.startswith("."):
                (TENSOR_METHODS if name.endswith("()") else TENSOR_ATTRIBUTES)[
                    name.strip(".()")
                ] = found
            elif "." in name:
                rule(name.replace("F.", "torch.nn.functional."))(found)
            else:
                rule(f"torch.{name} torch.nn.functional.{name} torch.special.{name}")(found)
                in_place = rule(f"torch.{name}_ torch.nn.functional.{name}_")(_in_place(found))
                TENSOR_METHODS[name], TENSOR_METHODS[f"{name}_"] = found, in_place
                FOR_TENSORS.add(in_place)
        return function

    return register


def _giving_tensors(function: Rule) -> Rule:
    parameters = inspect.signature(function).parameters

    def call(b: Walker, *args: Any, out: Any = None, inplace: Any = None, **kwargs: Any) -> Any:
        if "device" not in parameters and any(_is_numpys(each) for each in args):
            raise NoRule
        guard_modes(b)
        kwargs = {_ALIASES.get(name, name): as_sequence(b, each) for name, each in kwargs.items()}
        if not takes(function, b, *args, **kwargs):
            raise NoRule
        since, home = b.clock, home_among((args, kwargs))
        result = at_home(b, function(b, *args, **kwargs), home, since)
        out = args[0] if b.static(inplace, "`inplace`") else out
        if out is None:
            return result
        if not is_tensor(out) or not is_tensor(result) or out.ndim != result.ndim:
            raise NoRule
        for ours, theirs in zip(as_numpy(b, "shape", out), as_numpy(b, "shape", result)):
            b.require_equal(ours, theirs, "a result and the tensor that takes it")
        update(b, out, result, args)
        return out

    return call


def _is_numpys(value: Any) -> bool:
    return isinstance(value, Array) and not value.is_list and not is_tensor(value)


def _in_place(found: Rule) -> Rule:
    return lambda b, tensor, *args, **kwargs: found(b, tensor, *args, out=tensor, **kwargs)


def as_numpy(b: Walker, name: str, *args: Any, **kwargs: Any) -> Any:
    """The rule of one of NumPy's functions."""
    function: Any = np
    for part in name.split("."):
        function = getattr(function, part)
    found = rule_of(function)
    if found is None:
        raise NoRule
    return found(b, *args, **kwargs)
