"""Calls a seam, whatever decorators, descriptors and compilers it lies under."""

from __future__ import annotations

import functools
import inspect
from collections import OrderedDict
from collections.abc import Mapping
from types import GeneratorType
from typing import Any, Callable

from warp_eval.harness.loaded import forwards, namespace_of

Function = Callable[..., Any]
Arguments = dict[str, Any]
"""By the names of the parameters."""

MAX_DECORATORS = 20


def plain_function(member: Any) -> Any:
    kind = type(member)
    if issubclass(kind, (staticmethod, classmethod)):
        return member.__func__
    if issubclass(kind, functools.cached_property):
        return member.func
    return member.fget if issubclass(kind, property) else member


def prepare_call(
    function: Function, arguments: Mapping[str, Any], consume: Function = list
) -> Callable[[], Any]:
    """A generator does its work as it is consumed, so the call gives a list of its items."""
    signature = _signature(function)
    bound = inspect.BoundArguments(signature, OrderedDict(arguments))
    if function is not source_function(function):
        _drop_defaults(bound)
    args, kwargs = bound.args, bound.kwargs

    def call() -> Any:
        result = function(*args, **kwargs)
        return consume(result) if type(result) is GeneratorType else result

    return call


def _drop_defaults(bound: inspect.BoundArguments) -> None:
    """A compiler treats a default otherwise than the same value when it is passed."""
    for name, parameter in reversed(list(bound.signature.parameters.items())):
        value, default = bound.arguments.get(name), parameter.default
        if (
            issubclass(type(default), (type(None), int, float, str))
            and type(value) is type(default)
            and value == default
        ):
            bound.arguments.pop(name, None)
        elif parameter.kind not in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            return


class ArgumentBinder:
    """Names the arguments of a call, defaults included."""

    def __init__(self, function: Function) -> None:
        self._signature = _signature(function)

    def __call__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return dict(bound.arguments)


def source_function(member: Any) -> Any:
    """The function as it was written, under any decorators and compilers."""
    for _ in range(MAX_DECORATORS):
        held = _held_by(member) if callable(member) else None
        inner = isinstance(held, dict) and (held.get("__wrapped__") or held.get("py_func"))
        if not inner:
            break
        member = inner
    return member


def _held_by(member: Any) -> Any:
    """A bound method shows its function's attributes, but a lazy proxy must not be asked."""
    kind: type = type(member)
    return namespace_of(member) if forwards(kind) else getattr(member, "__dict__", None)


def _signature(function: Function) -> inspect.Signature:
    return inspect.signature(source_function(function))
