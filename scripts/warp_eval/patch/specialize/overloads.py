"""The types for which generic kernels are built. They follow the kernels' parameters."""

from __future__ import annotations

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator

from warp_eval.patch.specialize.folding import Folder
from warp_eval.patch.specialize.presence import Presence
from warp_eval.patch.specialize.program import Program, Scope
from warp_eval.patch.specialize.syntax import (
    Block,
    assigned_pairs,
    dotted,
    is_call_of,
    name,
    nodes_of,
    paired,
    substitute,
)

OVERLOAD = "wp.overload"
Types = dict[str, ast.expr]
Overloads = dict[str, list[Types]]
"""By kernel, the sets of types for its generic parameters."""


def take_overloads(program: Program) -> Overloads:
    """Out of the program, where they would keep every kernel and parameter alive.

    Each is a call with a dict of types, alone or in a loop over a table of them.
    """
    overloads: Overloads = defaultdict(list)
    for statement in list(program.tree.body):
        is_top = isinstance(statement, (ast.Expr, ast.For))
        if is_top and any(is_call_of(each, OVERLOAD) for each in nodes_of(statement)):
            program.tree.body.remove(statement)
            for kernel, types in _types_in(statement, program):
                overloads[kernel].append(types)
    return overloads


def _types_in(statement: ast.stmt, program: Program) -> Iterator[tuple[str, Types]]:
    tables: dict[str, Types] = {}
    for each in _unrolled(statement, program):
        for target, value in assigned_pairs(each):
            tables[dotted(target)] = _types(value, tables)
        if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call):
            kernel, types = each.value.args
            yield dotted(kernel), _types(types, tables)


def _types(table: ast.expr, tables: dict[str, Types]) -> Types:
    assert isinstance(table, ast.Dict)
    types: Types = {}
    for key, value in zip(table.keys, table.values):
        types |= {ast.literal_eval(key): value} if key else tables[dotted(value)]
    return types


def _unrolled(statement: ast.stmt, program: Program) -> Block:
    if not isinstance(statement, ast.For):
        return [statement]
    members = Folder(Scope(statement), program, Presence(program)).members(statement.iter, {})
    assert members is not None
    statements = []
    for member in members:
        body = ast.Module(copy.deepcopy(statement.body), [])
        substitute(body, {dotted(to): value for to, value in paired(statement.target, member)})
        statements += body.body
    return statements


def restore_overloads(program: Program, overloads: Overloads) -> None:
    """A kernel with only one set of types gets them in its signature."""
    for kernel in filter(None, map(program.functions.get, overloads)):
        parameters = {each.arg: each for each in kernel.parameters}
        sets = [
            {key: each[key] for key in parameters if key in each}
            for each in overloads[kernel.node.name]
        ]
        if len(sets) == 1 or not sets[0]:
            for key, annotation in sets[0].items():
                parameters[key].annotation = annotation
            continue
        at = program.tree.body.index(kernel.node) + 1
        for types in reversed(sets):
            table = ast.Dict([ast.Constant(key) for key in types], list(types.values()))
            function = ast.Attribute(name("wp"), "overload", ast.Load())
            call = ast.Call(function, [name(kernel.node.name), table], [])
            program.tree.body.insert(at, ast.Expr(call))
