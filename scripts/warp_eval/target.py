"""Loads a seam from a copy of the target, and proves that the copy is what was loaded."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import inspect
import sys
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import GeneratorType, ModuleType
from typing import Any, Callable

from warp_eval.capture.own_copy import prefer_copy
from warp_eval.script_module import load_script

Function = Callable[..., Any]
MAX_DECORATORS = 20


@dataclass(frozen=True)
class Origin:
    """How the workload imported a seam. Paths are relative to the copy."""

    path: str
    symbol: str
    module: str
    in_package: bool
    search_path: list[str]
    main_script: str | None

    def is_main(self) -> bool:
        return self.main_script is not None and Path(self.main_script) == Path(self.path)

    def is_script(self) -> bool:
        return self.is_main() and not self.in_package


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:400]


def import_file(file: Path) -> ModuleType:
    name = f"{file.parent.name}_{file.stem}".replace("-", "_")
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file.name} is not a Python module")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_seam(root: Path, origin: Origin) -> Function:
    """The plain function behind a seam: a method takes its object as the first argument."""
    sys.path[:0] = [str(root / entry) for entry in origin.search_path]
    prefer_copy(str(root), [origin.path])
    holder: Any
    if origin.is_script():
        holder = load_script(root / origin.path, origin.module, origin.symbol.split(".")[0])
    else:
        holder = importlib.import_module(origin.module)
    if Path(holder.__file__).resolve() != (root / origin.path).resolve():
        raise ImportError(f"{origin.module} was imported from outside the scratch copy")
    for name in origin.symbol.split("."):
        holder = inspect.getattr_static(holder, name)
    function: Function = plain_function(holder)
    return function


def plain_function(member: Any) -> Any:
    if isinstance(member, (staticmethod, classmethod)):
        return member.__func__
    if isinstance(member, functools.cached_property):
        return member.func
    return member.fget if isinstance(member, property) else member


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
            isinstance(default, (type(None), int, float, str))
            and type(value) is type(default)
            and value == default
        ):
            bound.arguments.pop(name, None)
        elif parameter.kind not in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            return


class Binder:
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
        held = getattr(member, "__dict__", None) if callable(member) else None
        inner = isinstance(held, dict) and (held.get("__wrapped__") or held.get("py_func"))
        if not inner:
            break
        member = inner
    return member


def _signature(function: Function) -> inspect.Signature:
    return inspect.signature(source_function(function))


class RouteWatch:
    """Counts the calls that a patch's route served; a route returns None to decline one."""

    def __init__(self, file: Path, name: str) -> None:
        self.served = 0
        for module in list(sys.modules.values()):
            loaded_from = getattr(module, "__dict__", {}).get("__file__")
            if loaded_from and loaded_from.endswith(file.name) and file.samefile(loaded_from):
                setattr(module, name, self._counting(getattr(module, name)))

    def _counting(self, route: Function) -> Function:
        def counted(*args: Any, **kwargs: Any) -> Any:
            result = route(*args, **kwargs)
            self.served += result is not None
            return result

        return counted
