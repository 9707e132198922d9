"""Whether a value can be None, judged from every place that it may come from."""

from __future__ import annotations

import ast
from functools import cached_property

from warp_eval.patch.specialize.effects import PURE_CALLS, PURE_METHODS
from warp_eval.patch.specialize.program import Function, Program, Scope
from warp_eval.patch.specialize.records import Field, fields_of
from warp_eval.patch.specialize.sites import sites_of
from warp_eval.patch.specialize.syntax import (
    DEFERRED,
    assigned_pairs,
    blocks_of,
    dotted,
    names_bound,
    nodes_of,
)

Source = tuple[Scope, ast.expr]
MADE = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Tuple, ast.List, ast.Dict, ast.DictComp)
GIVE_A_VALUE = {"int", "float", "len", "max", "min"}


class Presence:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _fields(self) -> dict[ast.AST, Field]:
        return {node: each for each in fields_of(self._program) for _, node in each.reads}

    def is_never_none(self, node: ast.expr, scope: Scope) -> bool:
        pending, seen = [(scope, node)], {node}
        for scope, node in pending:
            if not self._is_a_value(node, scope):
                sources = self._sources(node, scope)
                if not sources:
                    return False
                pending += [each for each in sources if each[1] not in seen]
                seen.update(value for _, value in sources)
        return True

    def _is_a_value(self, node: ast.expr, scope: Scope) -> bool:
        if not isinstance(node, ast.Call):
            is_literal = isinstance(node, ast.Constant) and node.value is not None
            return is_literal or isinstance(node, MADE)
        if callee := self._program.callee(node, scope):
            return dotted(callee.node.returns) in ("Array", "int", "float")
        name = dotted(node.func)
        is_library = "." in name and bool(PURE_CALLS.fullmatch(name))
        is_method = getattr(node.func, "attr", "") in PURE_METHODS
        return is_library or is_method or name in GIVE_A_VALUE or name in self._program.classes

    def _sources(self, node: ast.expr, scope: Scope) -> list[Source]:
        """Empty if they are not all known."""
        if isinstance(node, ast.IfExp):
            return [(scope, node.body), (scope, node.orelse)]
        if isinstance(node, ast.Name) and isinstance(scope, Function):
            return self._bindings(node, scope)
        if isinstance(node, ast.Call) and (callee := self._program.callee(node, scope)):
            returns = [each for each in callee.nodes if isinstance(each, ast.Return)]
            if isinstance(callee.node.body[-1], ast.Return) and not callee.decorators:
                return [(callee, each.value or ast.Constant(None)) for each in returns]
        return self._fields[node].sources() if node in self._fields else []

    def _bindings(self, variable: ast.Name, function: Function) -> list[Source]:
        name, earlier = variable.id, _run_before(variable, function)
        pairs = (pair for each in earlier for pair in assigned_pairs(each))
        sources: list[Source] = [(function, value) for to, value in pairs if dotted(to) == name]
        is_parameter = any(each.arg == name for each in function.parameters)
        if len(sources) != names_bound(earlier)[name]:
            return []
        if not is_parameter:
            return sources
        sites = sites_of(function, self._program)
        passed = [(site.scope, value) for site in sites if (value := site.argument(name))]
        return sources + passed if sites and len(passed) == len(sites) else []


def _run_before(use: ast.Name, function: Function) -> list[ast.AST]:
    """The nodes that may have run by then."""
    earlier: list[ast.AST] = []
    for statement in function.node.body:
        nodes = nodes_of(statement)
        if use in nodes and not any(isinstance(each, DEFERRED) for each in nodes):
            return earlier + (nodes if blocks_of(statement) else [])
        earlier += nodes
    return earlier
