"""What a call shows of the contract: its arrays, devices, gradients and kept objects."""

from __future__ import annotations

import dis
import inspect
import math
import sys
from typing import Any

import numpy as np

from warp_eval.harness.loaded import awake
from warp_eval.target import Arguments, Function
from warp_eval.values.arrays import content, is_tensor
from warp_eval.values.comparison import Array
from warp_eval.values.fingerprint import dtype_name
from warp_eval.values.kinds import is_object, stored_attributes
from warp_eval.values.path import RESULT, ValuePath
from warp_eval.values.walk import numbers_in

MOST_ARRAYS = 12


def traits_of(arguments: Arguments) -> dict[str, Any]:
    data = [place for place in numbers_in(arguments).values() if place.is_data()]
    public = [place for place in data if not place.private] or data
    arrays = {place.path.shown(): place.value for place in public}
    described = [_described(name, value) for name, value in arrays.items()]
    described.sort(key=lambda each: (each["name"].count("."), -math.prod(each["shape"])))
    return {
        "arrays": described[:MOST_ARRAYS],
        "devices": sorted({str(getattr(place.value, "device", "cpu")) for place in data}),
        "gradients": any(_carries_gradient(place.value) for place in data),
    }


def _described(name: str, value: Any) -> dict[str, Any]:
    array = content(value) if isinstance(value, list) else value
    return {
        "name": name,
        "dtype": dtype_name(array.dtype),
        "shape": list(array.shape),
        "type": type(value).__name__,
    }


def _carries_gradient(value: Any) -> bool:
    return is_tensor(value) and value.requires_grad and sys.modules["torch"].is_grad_enabled()


def _differentiable(roots: Arguments) -> dict[ValuePath, Any]:
    values = {path: place.value for path, place in numbers_in(roots).items()}
    return {path: value for path, value in values.items() if _carries_gradient(value)}


def stored_objects(function: Function, arguments: Arguments) -> dict[ValuePath, Any]:
    """The attributes of arguments that the seam itself assigns, and that hold no plain data."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    steps = dis.get_instructions(code) if code else ()
    assigned = {step.argval for step in steps if step.opname == "STORE_ATTR"}
    return {
        ValuePath((name, attribute)): value
        for name, argument in arguments.items()
        for attribute, value in stored_attributes(argument).items()
        if attribute in assigned and is_object(value)
    }


def gradients(arguments: Arguments, returned: Any) -> dict[ValuePath, Array]:
    """Of a weighted sum of the results, so that errors cannot cancel as in a plain sum."""
    if not awake("torch"):
        return {}
    sources, outputs = _differentiable(arguments), _differentiable({RESULT: returned}).values()
    if not sources or not outputs:
        return {}
    draw = np.random.default_rng(0).uniform
    total = sum((each * each.new_tensor(draw(0.5, 1.5, each.shape))).sum() for each in outputs)
    found = sys.modules["torch"].autograd.grad(
        total, list(sources.values()), allow_unused=True, retain_graph=True
    )
    return {
        ValuePath((f"the gradient of {path[0]}", *path[1:])): content(value)
        for path, value in zip(sources, found)
        if value is not None
    }
