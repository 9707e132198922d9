"""Finds the rule for a call of a library."""

from __future__ import annotations

import copy
import functools
import importlib
import inspect
import pkgutil
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front import rules, tensors
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.host.inputs import as_sequence, scalar_in
from warp_eval.lower.front.language.asked_types import follow_types
from warp_eval.lower.front.language.objects import as_numpy_takes
from warp_eval.lower.front.rules import (
    FUNCTIONS,
    METHODS,
    NoRule,
    Rule,
    arithmetic,
    making,
    rule_of,
    takes,
    vectorising,
)
from warp_eval.lower.front.rules.built_in import objects
from warp_eval.lower.front.rules.built_in.containers import container_method
from warp_eval.lower.front.rules.sequences import ordering
from warp_eval.lower.front.tensors.outside_torch import as_taken_by
from warp_eval.lower.front.tensors.table import FOR_TENSORS, TENSOR_METHODS
from warp_eval.lower.front.tensors.values import is_tensor, tensors_in
from warp_eval.lower.front.values import Bound, Host, Items, Ruled, Series, Vectorised
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr

# Importing a module registers its rules.
for _package in (rules, tensors):
    for _each in pkgutil.walk_packages(_package.__path__, f"{_package.__name__}."):
        importlib.import_module(_each.name)


def call_library(b: Walker, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    found = rule_for(callee)
    if found is None:
        raise NoRule
    if found not in objects.ON_OBJECTS:
        args = [as_sequence(b, each) for each in args]
    if isinstance(callee, np.ufunc) or getattr(callee, "__module__", None) == "numpy":
        args = args if found in objects.ON_OBJECTS else [as_numpy_takes(b, each) for each in args]
    if isinstance(callee, np.ufunc):
        args = [*(scalar_in(b, each) for each in args[: callee.nin]), *args[callee.nin :]]
    if isinstance(callee, Bound):
        args = [callee.owner, *args]
    if found not in FOR_TENSORS and any(tensors_in((args, kwargs))):
        args = as_taken_by(b, callee, args, kwargs)
    if not takes(found, b, *args, **kwargs):
        raise NoRule
    result = found(b, *args, **kwargs)
    follow_types(b, callee, args[isinstance(callee, Bound) :], kwargs, result)
    if isinstance(result, Series) and found is not FUNCTIONS[id(range)]:
        result.made = b.clock
    return result


def rule_for(callee: Any) -> Rule | None:
    if isinstance(callee, Ruled):
        return callee.rule
    if isinstance(callee, Bound):
        if isinstance(callee.owner, np.ufunc):
            return arithmetic.UFUNC_METHODS.get(callee.function)
        if is_tensor(callee.owner):
            return TENSOR_METHODS.get(callee.function)
        is_table = isinstance(callee.owner, Array) and callee.owner.is_list
        if callee.function == "index" and (is_table or isinstance(callee.owner, Items)):
            return ordering.index_in
        if is_table:
            return FUNCTIONS[id(copy.copy)] if callee.function == "copy" else None
        if isinstance(callee.owner, (Array, Expr)):
            return METHODS.get(callee.function)
        if isinstance(callee.owner, Host):
            in_class = inspect.getattr_static(type(callee.owner.sample), callee.function, None)
            if found := rule_of(in_class):
                return found
        return container_method(callee.owner, callee.function)
    if found := rule_of(callee):
        return found
    if isinstance(callee, Vectorised):
        return functools.partial(vectorising.elementwise_call, vectorised=callee)
    if isinstance(callee, np.ufunc) and callee.__name__ in arithmetic.UFUNCS:
        return functools.partial(arithmetic.ufunc, function=callee)
    if isinstance(callee, type) and issubclass(callee, np.generic):
        return functools.partial(making.scalar_type, dtype=callee)
    # `numba.prange` promises independence, which is not taken on trust.
    is_range = isinstance(callee, type) and callee.__name__ == "prange"
    return FUNCTIONS[id(range)] if is_range else None
