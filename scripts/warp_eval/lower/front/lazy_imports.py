"""Keeps the compiler, which reads every branch, from making imports that the program does not."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from warp_eval.harness.loaded import may_be_lazy, namespace_of
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Unsupported


def before_importing(b: Walker) -> None:
    """What a call ran may be asked anything. Numba itself looks up all that its code names."""
    if b.stack and b.numba is None and b.observer.never_ran(b.stack[-1]):
        raise Unsupported("it may import something, and no captured call comes to it")


def before_looking_at(b: Walker, value: Any) -> None:
    if not issubclass(type(value), type) and may_be_lazy(value):
        before_importing(b)


def before_asking(b: Walker, holder: Any, name: str) -> None:
    """A module's `__getattr__` may import what the module lacks."""
    if issubclass(type(holder), ModuleType):
        names = namespace_of(holder)
        if name not in names and ("__getattr__" in names or hasattr(type(holder), "__getattr__")):
            before_importing(b)
