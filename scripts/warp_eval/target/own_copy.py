"""Makes the scratch copy of a package the one that is imported, although it is also installed."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from typing import Any


def prefer_copy(root: str, files: Iterable[str]) -> None:
    """For editable installs, and for the packages that hold these files, however installed."""
    root = os.path.realpath(root)
    packages: dict[str, tuple[str, str]] = {}
    for file in (os.path.join(root, each) for each in files):
        top, folder = None, os.path.dirname(file)
        while folder != root and os.path.isfile(os.path.join(folder, "__init__.py")):
            top, folder = folder, os.path.dirname(folder)
        if top:
            packages.setdefault(os.path.basename(top), (folder, os.path.relpath(file, top)))
    sys.path[:] = [_in_copy(entry, root) or entry for entry in sys.path]
    sys.meta_path.insert(0, _Finder(root, packages))


def _in_copy(path: str, root: str) -> str | None:
    """An editable install leads to the user's folder, or to the one that it was built in."""
    real = os.path.realpath(path) + os.sep
    if real.startswith(root + os.sep):
        return None
    for original in filter(None, os.environ.get("WARP_EVAL_ORIGINALS", "").split(os.pathsep)):
        inside = real.removeprefix(original + os.sep)
        if inside != real and os.path.isabs(path) and not _is_installed(real, original):
            place = os.path.normpath(os.path.join(root, inside))
            return place if os.path.exists(place) else None
    return None


def _is_installed(path: str, original: str) -> bool:
    prefixes = (os.path.realpath(each) + os.sep for each in (sys.prefix, sys.base_prefix))
    return any(each.startswith(original + os.sep) and path.startswith(each) for each in prefixes)


class _Finder:
    """It stands ahead of the finders of editable installs, which ignore the search path."""

    def __init__(self, root: str, packages: dict[str, tuple[str, str]]) -> None:
        self._root, self._packages = root, packages
        self._redirected: set[str] = set()
        self._namespaces: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        top, *rest = name.split(".")
        if rest:
            is_ours = top in self._packages or top in self._redirected
            if is_ours and path and all(map(self._is_inside, path)):
                return PathFinder.find_spec(name, path) or self._built(name)
            if name.rpartition(".")[0] not in self._namespaces:
                return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        others = (
            each for each in later if type(each) is not _Finder and hasattr(each, "find_spec")
        )
        usual = next(filter(None, (each.find_spec(name, path) for each in others)), None)
        if usual and usual.origin and (place := _in_copy(usual.origin, self._root)):
            self._redirected.add(top)
            return spec_from_file_location(name, place)
        if usual and not usual.origin:
            self._namespaces.add(name)
        if rest or top not in self._packages:
            return None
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
