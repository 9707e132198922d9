"""Small questions about syntax trees, and small changes to them."""

from __future__ import annotations

import ast
import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Block = list[ast.stmt]
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
DEFERRED = (ast.Lambda, ast.GeneratorExp, ast.FunctionDef)
YIELDS = (ast.Yield, ast.YieldFrom)


def nodes_of(*roots: ast.AST) -> list[ast.AST]:
    """Like `ast.walk`, in a third of its time."""
    nodes = list(roots)
    for node in nodes:
        for field in node._fields:
            child = getattr(node, field, None)
            if isinstance(child, list):
                nodes += [each for each in child if isinstance(each, ast.AST)]
            elif isinstance(child, ast.AST) and field != "ctx":
                nodes.append(child)
    return nodes


def names_read(nodes: Iterable[ast.AST]) -> Counter[str]:
    names = []
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.append(node.target.id)
    return Counter(names)


def names_bound(nodes: Iterable[ast.AST]) -> Counter[str]:
    names = []
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler)) and node.name:
            names.append(node.name)
    return Counter(names)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` as text, and nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        return f"{owner}.{node.attr}" if (owner := dotted(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def is_call_of(node: ast.AST | None, name: str) -> bool:
    return isinstance(node, ast.Call) and dotted(node.func) == name


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def alike(nodes: Iterable[ast.AST]) -> bool:
    return len(set(map(ast.dump, nodes))) == 1


def blocks_of(statement: ast.stmt) -> list[Block]:
    holders = [statement, *getattr(statement, "handlers", ())]
    fields = ("body", "orelse", "finalbody")
    return [getattr(each, name) for each in holders for name in fields if hasattr(each, name)]


def blocks_within(statement: ast.stmt) -> Iterator[Block]:
    for block in blocks_of(statement):
        yield block
        for each in block:
            yield from blocks_within(each)


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


def assignment(target: str | ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(target, ast.Store()) if isinstance(target, str) else target], value)


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """What each target gets, as far as `a, b = x, y` shows it."""
    if (
        isinstance(target, ast.Tuple)
        and isinstance(value, ast.Tuple)
        and not any(isinstance(each, ast.Starred) for each in (*target.elts, *value.elts))
        and all(count == 1 or x == "_" for x, count in names_bound(nodes_of(target)).items())
    ):
        return [pair for both in zip(target.elts, value.elts) for pair in paired(*both)]
    return [(target, value)]


def assigned_pairs(statement: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    if isinstance(statement, ast.Assign):
        return [pair for each in statement.targets for pair in paired(each, statement.value)]
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return [(statement.target, statement.value)]
    return []


def replace_nodes(root: ast.AST, replacements: Mapping[Any, ast.AST]) -> None:
    """Each place gets a copy, since later steps change nodes in place."""
    for node in reversed(nodes_of(root)):
        for field, child in ast.iter_fields(node):
            if isinstance(child, list):
                child[:] = [_replaced(each, replacements) for each in child]
            else:
                setattr(node, field, _replaced(child, replacements))


def _replaced(child: Any, replacements: Mapping[Any, ast.AST]) -> Any:
    is_replaced = isinstance(child, ast.AST) and child in replacements
    return copy.deepcopy(replacements[child]) if is_replaced else child


def substitute(root: ast.AST, values: Mapping[str, ast.expr]) -> None:
    names = (node for node in nodes_of(root) if isinstance(node, ast.Name))
    replace_nodes(root, {node: values[node.id] for node in names if node.id in values})
