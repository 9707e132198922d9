"""Loads a workload's own script as a module, without running the workload."""

from __future__ import annotations

import ast
import contextlib
import sys
from pathlib import Path
from types import ModuleType

DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def load_script(file: Path, name: str, needed: str | None = None) -> ModuleType:
    """A script with no `__main__` guard runs up to the definition of `needed`.

    After that point only its imports, definitions and constants do.
    """
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    body = ast.parse(file.read_bytes(), str(file)).body
    futures = [each for each in body if getattr(each, "module", None) == "__future__"]

    def run(statements: list[ast.stmt]) -> None:
        code = compile(
            ast.Module([*futures, *statements], []), str(file), "exec", dont_inherit=True
        )
        exec(code, vars(module))

    body = [each for each in body if each not in futures]
    defined = [
        at for at, each in enumerate(body, 1) if needed and getattr(each, "name", "") == needed
    ]
    whole = len(body) if any(map(_is_main_guard, body)) else max(defined, default=0)
    run(body[:whole])
    for statement in filter(_only_declares, body[whole:]):
        # It may name something that a skipped statement would have made.
        with contextlib.suppress(NameError):
            run([statement])
    return module


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "'__main__'" in ast.unparse(statement.test)


def _only_declares(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Try):
        return all(map(_only_declares, statement.body))
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, DECLARATIONS)
