"""Prints each function and loop that CPython's parser sees, for the Java parser to be held to.

Usage: outline.py [FOLDER], by default the standard library. One line per file that CPython accepts:
its path, a tab, and its outline.
"""

from __future__ import annotations

import ast
import sys
import sysconfig
import warnings
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = {ast.For: "for", ast.AsyncFor: "for", ast.While: "while"}
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def outline(node: ast.AST) -> str:
    inner = "".join(outline(child) for block in BLOCKS for child in getattr(node, block, ()))
    if isinstance(node, ast.ClassDef):
        return f"class {node.name}[{inner}]"
    if isinstance(node, FUNCTIONS):
        return f"def {node.name} {node.lineno}-{node.end_lineno}[{inner}]"
    if isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
        return f"{LOOPS[type(node)]} {node.lineno}-{node.end_lineno}[{inner}]"
    return inner


def comprehension_loops(tree: ast.AST) -> int:
    """Counts the `for` clauses outside strings, annotations and type expressions."""
    count = 0
    pending = [tree]
    while pending:
        node = pending.pop()
        count += isinstance(node, ast.comprehension)
        if type(node).__name__ not in ("JoinedStr", "TemplateStr", "TypeAlias"):
            for field, value in ast.iter_fields(node):
                annotates_variable = field == "annotation" and isinstance(node, ast.AnnAssign)
                if field not in ("returns", "type", "type_params") and not annotates_variable:
                    children = value if isinstance(value, list) else [value]
                    pending.extend(child for child in children if isinstance(child, ast.AST))
    return count


def main() -> None:
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else sysconfig.get_path("stdlib"))
    for path in sorted(folder.rglob("*.py")):
        if "site-packages" in path.relative_to(folder).parts:
            continue
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            continue
        line = f"{path}\t{outline(tree)} {comprehension_loops(tree)}\n"
        sys.stdout.buffer.write(line.encode())


if __name__ == "__main__":
    main()
