"""Running a callback as soon as somebody else has imported a module."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from warp_eval.harness.loaded import awake, namespace_of


def after_import(name: str, callback: Callable[[], None]) -> None:
    """Call `callback` once the top-level module `name` is imported; now, if it already is."""
    if awake(name) is not None:
        callback()
        return
    finder = _Finder(name, callback)
    sys.meta_path.insert(0, finder)
    # A lazy module has been found already, and will go straight to its loader.
    finder.follow(namespace_of(sys.modules.get(name)).get("__spec__"))


class _Finder:
    def __init__(self, name: str, callback: Callable[[], None]) -> None:
        self._name = name
        self._callback = callback
        self._searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        self.follow(spec)
        return spec

    def follow(self, spec: ModuleSpec | None) -> None:
        if spec is not None and spec.loader is not None:
            loader: Any = _Loader(spec.loader, self._imported)
            spec.loader = loader

    def _imported(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
            self._callback()


class _Loader:
    def __init__(self, real: Any, imported: Callable[[], None]) -> None:
        self._real = real
        self._imported = imported

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._real
        if module.__spec__ is not None:
            module.__spec__.loader = self._real
        self._real.exec_module(module)
        self._imported()
