"""The names that a function's code mentions, through the helpers and methods that it calls."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from warp_eval.harness.loaded import forwards
from warp_eval.target import Function, namespace_of, plain_function, source_function
from warp_eval.values.kinds import is_a

CALL_DEPTH = 2
MAX_FUNCTIONS = 2000
WORKLOAD_MAIN = "workload_main"
IMPLICIT_CALLS = ("__call__", "__getattr__", "__getitem__", "__iter__", "__setitem__")


def mentioned_names(function: Function, holders: Iterable[Any] = ()) -> set[str]:
    """The near ones. `holders` are the objects whose methods are followed."""
    seam = source_function(function)
    kinds, names = [type(holder) for holder in holders], set(_names(seam.__code__))
    for _ in range(CALL_DEPTH):
        members = [seam.__globals__.get(name) for name in names]
        members += [inspect.getattr_static(kind, name, None) for kind in kinds for name in names]
        for member in map(_plain, members):
            if type(member) is FunctionType:
                names.update(_names(member.__code__))
    return names


def mentioned_globals(function: Function) -> dict[str, Any]:
    namespace = source_function(function).__globals__
    return {
        name: namespace[name] for name in sorted(mentioned_names(function)) if name in namespace
    }


class Reach:
    """Every name that a call could touch, however far. It grows with the classes that it meets.

    `recorded` are the names that today's code reached. The globals that a patch adds are its own,
    so only those are looked up in modules.
    """

    def __init__(self, function: Function, recorded: Iterable[str] | None = None) -> None:
        self.seam = source_function(function)
        self.names = set(recorded or ())
        self.global_names = self.names if recorded is None else set(self.names)
        self._kinds: set[type] = set()
        self._modules = [self.seam.__globals__]
        self._followed: dict[CodeType, FunctionType] = {}
        self._follow([self.seam])

    def meet(self, kind: type) -> None:
        if kind not in self._kinds:
            self._kinds.add(kind)
            self._follow(list(_methods(kind, {*self.names, *IMPLICIT_CALLS})))

    def modules(self) -> list[dict[str, Any]]:
        """The seam's own namespace, then those of the project that it names or calls into."""
        return list(self._modules)

    def functions(self) -> list[FunctionType]:
        """Those of the project that a call may run, the seam first."""
        return [each for each in self._followed.values() if self.is_near(each.__globals__)]

    def _follow(self, members: list[Any]) -> None:
        while members and len(self._followed) < MAX_FUNCTIONS:
            function = _code_behind(members.pop(0))
            if function is None or function.__code__ in self._followed:
                continue
            self._followed[function.__code__] = function
            own = list(dict.fromkeys(_names(function.__code__)))
            new = set(own) - self.names
            self.names |= new
            for kind in self._kinds:
                members += _methods(kind, new)
            if self.is_near(function.__globals__):
                self._note(function.__globals__)
                members += self._globals(function.__globals__, own)

    def _globals(self, namespace: dict[str, Any], names: list[str]) -> Iterator[Any]:
        # A function may import a module itself.
        members: list[Any] = [namespace.get(name, sys.modules.get(name)) for name in names]
        for member in members:
            if is_a(member, ModuleType):
                yield from self._in_module(namespace_of(member), names)
            elif is_a(member, type) and member.__module__ == self.seam.__module__:
                # A function may make the objects that it works on.
                self._kinds.add(member)
                yield from _methods(member, {*self.names, *IMPLICIT_CALLS, "__init__"})
            elif (function := _code_behind(member)) and self.is_near(function.__globals__):
                yield function

    def _in_module(self, namespace: dict[str, Any], names: list[str]) -> Iterator[Any]:
        if self.is_near(namespace):
            self._note(namespace)
            yield from (namespace.get(name) for name in names)

    def _note(self, namespace: dict[str, Any]) -> None:
        """The workload's script goes by another name in each process."""
        is_script = namespace.get("__name__") in ("__main__", "__mp_main__", WORKLOAD_MAIN)
        if not is_script and all(namespace is not known for known in self._modules):
            self._modules.append(namespace)

    def is_near(self, namespace: dict[str, Any]) -> bool:
        """Whether a module is of the seam's project."""
        own = self.seam.__globals__
        if package := (own.get("__package__") or "").partition(".")[0]:
            return bool(namespace.get("__name__", "").partition(".")[0] == package)
        folder = os.path.dirname(os.path.abspath(own.get("__file__", "")))
        file = os.path.abspath(namespace.get("__file__") or os.sep)
        return file.startswith(folder + os.sep) and not file.startswith(sys.prefix + os.sep)


def _methods(kind: type, names: set[str]) -> Iterator[Any]:
    for base in kind.__mro__:
        for name in sorted(names.intersection(vars(base))):
            member = vars(base)[name]
            yield from (member.fget, member.fset) if is_a(member, property) else (member,)


def _plain(member: Any) -> Any:
    """Of a proxy, only the function that it holds. It may stand for a lazy import."""
    kind: type = type(member)
    return source_function(member) if forwards(kind) else plain_function(member)


def _code_behind(member: Any) -> FunctionType | None:
    function = source_function(_plain(member))
    return function if is_a(function, FunctionType) else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
