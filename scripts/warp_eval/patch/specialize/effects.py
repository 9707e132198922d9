"""Whether code may be dropped when nothing needs its value."""

from __future__ import annotations

import ast
import re

from warp_eval.patch.specialize.program import Program, Scope
from warp_eval.patch.specialize.syntax import YIELDS, dotted, is_docstring, nodes_of
from warp_eval.patch.specialize.values import PURE_BUILTINS

PURE_CALLS = re.compile(
    r"getattr|hasattr|type|zip|itertools\.product|math\.\w+|torch\.bincount|np\.(?!random|copyto|put)(linalg\.)?\w+"
    r"|wp\.(u?int\d+|float\d+|vec\d\w?|mat\d\d\w?|array|empty|zeros|dtype_to_numpy"
    r"|abs|dot|floor|length|length_sq|max|min|sqrt|where)"
)
PURE_METHODS = frozenset(
    {"all", "any", "max", "min", "sum"}
    | {"astype", "clip", "detach", "item", "removeprefix", "reshape", "to", "type"}
)
EFFECTS = (ast.Raise, ast.Assert, ast.With, ast.AugAssign, ast.NamedExpr, *YIELDS)


def is_pure(node: ast.AST, scope: Scope, program: Program) -> bool:
    """A route declines by `raise` or `return`, so an error in a library is not an effect."""
    return _all_pure(nodes_of(node), scope, program, frozenset())


def _all_pure(nodes: list[ast.AST], scope: Scope, program: Program, seen: frozenset[Scope]) -> bool:
    for node in nodes:
        if isinstance(node, EFFECTS) or (isinstance(node, ast.Expr) and not is_docstring(node)):
            return False
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            return False
        if isinstance(node, ast.Call) and not _is_pure_call(node, scope, program, seen):
            return False
    return True


def _is_pure_call(call: ast.Call, scope: Scope, program: Program, seen: frozenset[Scope]) -> bool:
    if callee := program.callee(call, scope):
        body = nodes_of(*callee.node.body)
        return callee not in seen and _all_pure(body, callee, program, seen | {callee})
    name = dotted(call.func)
    if name in scope.locals or any(each.arg == "out" for each in call.keywords):
        return False
    if name in program.classes:
        return not any(isinstance(each, ast.FunctionDef) for each in program.classes[name].body)
    is_method = getattr(call.func, "attr", "") in PURE_METHODS
    return is_method or name in PURE_BUILTINS or bool(PURE_CALLS.fullmatch(name))
