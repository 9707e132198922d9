"""Loads a seam from a copy of the target, and proves that the copy is what was loaded."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from warp_eval.harness.loaded import namespace_of
from warp_eval.target.calling import Function, plain_function
from warp_eval.target.own_copy import prefer_copy
from warp_eval.target.script_module import load_script
from warp_eval.target.seam_module import is_amid_its_workload, load_for_seam


@dataclass(frozen=True)
class Origin:
    """How the workload imported a seam. Paths are relative to the copy."""

    path: str
    symbol: str
    module: str
    in_package: bool
    search_path: list[str]
    main_script: str | None
    line: int = 0
    """It tells a notebook's definitions of one name apart."""

    def is_main(self) -> bool:
        return self.main_script is not None and Path(self.main_script) == Path(self.path)

    def is_script(self) -> bool:
        return self.is_main() and not self.in_package


def modules_loaded_from(file: Path) -> list[ModuleType]:
    files = [(each, namespace_of(each).get("__file__")) for each in [*sys.modules.values()]]
    return [
        module
        for module, name in files
        if name and name.endswith(file.name) and Path(name).resolve() == file.resolve()
    ]


def import_file(file: Path) -> ModuleType:
    name = f"{file.parent.name}_{file.stem}".replace("-", "_")
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file.name} is not a Python module")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_seam(root: Path, origin: Origin, restored: Collection[str] = ()) -> Function:
    """The plain function behind a seam: a method takes its object as the first argument.

    `restored` are the globals that the caller will set.
    """
    sys.path[:0] = [str(root / entry) for entry in origin.search_path]
    prefer_copy(str(root), [origin.path])
    file = root / origin.path
    if is_amid_its_workload(file, origin.symbol):
        module = load_for_seam(file, origin.module, origin.symbol, origin.line, restored)
    elif origin.is_script():
        module = load_script(file, origin.module, origin.symbol.split(".")[0])
    else:
        module = importlib.import_module(origin.module)
    if Path(module.__file__ or "").resolve() != (root / origin.path).resolve():
        raise ImportError(f"{origin.module} was imported from outside the scratch copy")
    return _function_in(module, origin.symbol)


def load_function(root: Path, path: str, symbol: str) -> Function:
    """Any function of the target, which the workload need not have imported."""
    return _function_in(load_module(root, path), symbol)


def load_module(root: Path, path: str) -> ModuleType:
    return next(iter(modules_loaded_from(root / path)), None) or _import(root, root / path)


def _import(root: Path, file: Path) -> ModuleType:
    top = file.parent
    while top != root and (top / "__init__.py").exists():
        top = top.parent
    sys.path.append(str(top))
    if top == file.parent:
        return import_file(file)
    return importlib.import_module(".".join(file.relative_to(top).with_suffix("").parts))


def _function_in(holder: Any, symbol: str) -> Function:
    for name in symbol.split("."):
        holder = inspect.getattr_static(holder, name)
    function: Function = plain_function(holder)
    return function
