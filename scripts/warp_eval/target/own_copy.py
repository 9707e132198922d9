"""Makes the scratch copy of a package the one that is imported, although it is also installed."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from typing import Any


def prefer_copy(root: str, files: Iterable[str]) -> None:
    """For the packages that hold these files, wherever they lie under the root."""
    root = os.path.realpath(root)
    packages: dict[str, tuple[str, str]] = {}
    for file in (os.path.join(root, each) for each in files):
        top, folder = None, os.path.dirname(file)
        while folder != root and os.path.isfile(os.path.join(folder, "__init__.py")):
            top, folder = folder, os.path.dirname(folder)
        if top:
            packages.setdefault(os.path.basename(top), (folder, os.path.relpath(file, top)))
    if packages:
        sys.meta_path.insert(0, _Finder(root, packages))


class _Finder:
    """It stands ahead of the finders of editable installs, which ignore the search path."""

    def __init__(self, root: str, packages: dict[str, tuple[str, str]]) -> None:
        self._root, self._packages = root, packages

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        top, *rest = name.split(".")
        if top not in self._packages:
            return None
        if rest:
            inside = bool(path) and all(map(self._is_inside, path or ()))
            return PathFinder.find_spec(name, path) or self._built(name) if inside else None
        others = (
            each
            for each in sys.meta_path
            if type(each) is not _Finder and hasattr(each, "find_spec")
        )
        usual = next(filter(None, (each.find_spec(name, path) for each in others)), None)
        folder, member = self._packages[top]
        if usual and usual.origin:
            is_namesake = not os.path.exists(os.path.join(os.path.dirname(usual.origin), member))
            if is_namesake or self._is_inside(usual.origin):
                return usual
        return PathFinder.find_spec(name, [folder])

    def _built(self, name: str) -> ModuleSpec | None:
        """An extension that only the installed package has."""
        folders = [os.path.join(entry, *name.split(".")[:-1]) for entry in sys.path]
        spec = PathFinder.find_spec(name, folders)
        return spec if spec and isinstance(spec.loader, ExtensionFileLoader) else None

    def _is_inside(self, path: str) -> bool:
        return os.path.realpath(path).startswith(self._root + os.sep)
