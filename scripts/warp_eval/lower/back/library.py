"""The support code that a module may draw on."""

from __future__ import annotations

import ast
import importlib
from pathlib import Path
from typing import Any

PACKAGE = "warp_eval.lower.back.support"


def _defined_in(file: Path) -> list[str]:
    tree = ast.parse(file.read_bytes())
    named = [each.name for each in tree.body if isinstance(each, (ast.FunctionDef, ast.ClassDef))]
    assigned = [each.targets[0] for each in tree.body if isinstance(each, ast.Assign)]
    return [*named, *(each.id for each in assigned if isinstance(each, ast.Name))]


DEFINED = {
    file.stem: _defined_in(file) for file in sorted(Path(__file__).parent.glob("support/[!_]*.py"))
}
"""A file serves the back ends that name the start of its name. All have those of `guards`."""
SUPPORT_NAMES = frozenset(name for names in DEFINED.values() for name in names)


def host_helpers() -> dict[str, Any]:
    """What every back end has, by name."""
    files = [importlib.import_module(f"{PACKAGE}.{e}") for e in DEFINED if e.startswith("guards")]
    return {name: value for file in files for name, value in vars(file).items()}
