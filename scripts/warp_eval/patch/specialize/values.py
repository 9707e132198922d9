"""The value of an expression that needs nothing but constants."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Container, Mapping
from typing import Any

UNKNOWN = object()
PURE_BUILTINS = {
    name: getattr(builtins, name)
    for name in (
        *("abs", "bool", "float", "int", "isinstance", "len", "max", "min"),
        *("list", "range", "set", "sorted", "str", "tuple"),
    )
}


def value_of(node: ast.expr, constants: Mapping[str, Any], hidden: Container[str] = ()) -> Any:
    """UNKNOWN if it reads anything else, or raises. `hidden` are the local names."""
    if isinstance(node, ast.Constant):
        return node.value
    if not _is_closed(node, constants, hidden):
        return UNKNOWN
    code = compile(ast.fix_missing_locations(ast.Expression(node)), "<constant>", "eval")
    try:
        return eval(code, {"__builtins__": PURE_BUILTINS, **constants})
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return UNKNOWN


def _is_closed(node: ast.AST, constants: Container[str], hidden: Container[str]) -> bool:
    if isinstance(node, ast.Name):
        return node.id not in hidden and (node.id in constants or node.id in PURE_BUILTINS)
    return not isinstance(node, (ast.Yield, ast.YieldFrom)) and all(
        _is_closed(each, constants, hidden) for each in ast.iter_child_nodes(node)
    )


def written(value: Any) -> ast.expr | None:
    """None for a value that reads better as the expression that gave it, such as `2**30`."""
    if value is None or type(value) in (bool, str) or (type(value) is int and 0 <= value < 1000):
        return ast.Constant(value)
    return None
