"""The target's functions behind real callables, and how a patch names those of libraries."""

from __future__ import annotations

import sys
from dataclasses import replace
from types import FunctionType
from typing import Any

import numpy as np

from warp_eval.harness.loaded import namespace_of
from warp_eval.lower.front.host.residents import (
    symbol_for,
)
from warp_eval.lower.front.tensors.values import is_of_torch
from warp_eval.lower.front.values import (
    Function,
    Host,
    Vectorised,
)
from warp_eval.lower.front.walker import Walker

WITHOUT_GRADIENTS = ("no_grad", "inference_mode")


def imported_text(b: Walker, value: Any) -> str | None:
    """For a function or a class that a library has under its own name."""
    home, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    names = namespace_of(sys.modules.get(str(home)))
    if names.get(str(name)) is not value or b.sources.file(names.get("__file__")):
        return None
    return b.spellings.setdefault(id(value), f"imported({home!r}).{name}")


def library_text(value: Any) -> str | None:
    name = getattr(value, "__name__", "")
    for prefix, module in (("", "builtins"), ("np.", "numpy"), ("math.", "math")):
        if getattr(sys.modules.get(module), "__dict__", {}).get(name) is value:
            return "np.bool_" if value is np.bool_ else prefix + name
    return None


def function_of(b: Walker, value: Any, holder: Host | None) -> Function | None:
    """The target's function behind a value. A decorator is looked through only if it changes
    nothing but the speed."""
    options, signatures, found = None, (), (value, holder)
    if hasattr(value, "py_func") and hasattr(value, "targetoptions"):
        signatures = () if value._can_compile else value.nopython_signatures
        value, options, holder = value.py_func, dict(value.targetoptions), None
    elif is_looked_through(value):
        return wrapped_in(function_of(b, value.__wrapped__, None), value, holder)
    file = isinstance(value, FunctionType) and b.sources.file(value.__code__.co_filename)
    if not file:
        return None
    definition, module = file.definition(value.__code__), module_of(b, value.__globals__)
    return Function(definition, file, module, (value, holder), options, {}, signatures, found)


def is_looked_through(value: Any) -> bool:
    if not hasattr(value, "__wrapped__") or hasattr(value, "py_func"):
        return False
    return hasattr(value, "cache_clear") or bool(_modes_of(value)) or _only_casts(value)


def wrapped_in(inner: Function | None, wrapper: Any, holder: Host | None) -> Function | None:
    return inner and replace(inner, found=(wrapper, holder), modes=inner.modes + _modes_of(wrapper))


def _modes_of(wrapper: Any) -> tuple[str, ...]:
    """`torch.no_grad()` as a decorator holds the context, and the function."""
    cells = [each.cell_contents for each in getattr(wrapper, "__closure__", None) or ()]
    others = [getattr(each, "__self__", each) for each in cells if each is not wrapper.__wrapped__]
    if len(others) != 1 or not getattr(others[0], "mode", True):
        return ()
    return tuple(each for each in WITHOUT_GRADIENTS if is_of_torch(others[0], each))


def _only_casts(wrapper: Any) -> bool:
    """`torch.amp.custom_fwd` acts only under autocast, where a patch declines."""
    home = getattr(wrapper, "__globals__", {}).get("__name__")
    return home == "torch.amp.autocast_mode" and wrapper.__code__.co_name == "decorate_fwd"


def vectorised_of(b: Walker, value: Any) -> Vectorised | None:
    if isinstance(value, np.vectorize):
        is_plain = not value.signature and not value.excluded
        function = function_of(b, value.pyfunc, None) if is_plain else None
    elif type(value).__name__ == "DUFunc" and (function := function_of(b, value.__wrapped__, None)):
        function.numba = {"error_model": "numpy"}
    else:
        return None
    return Vectorised(function, value) if function else None


def module_of(b: Walker, names: dict[str, Any]) -> Host:
    if id(names) not in b.modules:
        name = names["__name__"]
        path = f"imported({name!r})"
        symbol = symbol_for(
            b, path, path, (sys.modules[name],), f"{name.rpartition('.')[2]}_module"
        )
        b.modules[id(names)] = b.adopted[path] = Host(symbol.var, sys.modules[name], path, True)
    return b.modules[id(names)]


def is_named_in(module: Host, function: Any) -> bool:
    """Whether its qualified name leads to it, so that a patch can reach it by that name."""
    found = module.sample
    for step in function.__qualname__.split("."):
        found = getattr(found, step, None)
    return found is function
