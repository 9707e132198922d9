"""Removes the assignments and the definitions that nothing reads."""

from __future__ import annotations

import ast
from collections.abc import Container

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.program import Function, Program, Scope
from warp_eval.patch.specialize.remarks import hand_on_gap, hand_on_remarks
from warp_eval.patch.specialize.syntax import (
    Block,
    assigned_pairs,
    blocks_within,
    dotted,
    is_docstring,
    names_bound,
    names_read,
    nodes_of,
)


def remove_dead_code(function: Function, program: Program) -> None:
    while dead := _dead_targets(function, program):
        drop_assignments(function, dead)
    for block in blocks_within(function.node):
        for each in list(block):
            if isinstance(each, ast.FunctionDef) and not function.reads[each.name]:
                block.remove(each)
        _return_at_once(block, function)
    function.forget()


def _dead_targets(function: Function, program: Program) -> set[ast.expr]:
    # A handler or a closure may read a value between two assignments.
    apart = (ast.Try, ast.FunctionDef, ast.Lambda, ast.GeneratorExp)
    watched = names_read(nodes_of(*(x for x in function.nodes[1:] if isinstance(x, apart))))
    dead: set[ast.expr] = set()
    for block in blocks_within(function.node):
        for at, statement in enumerate(block):
            for target, value in assigned_pairs(statement):
                if not isinstance(target, ast.Name):
                    continue
                is_unread = not function.reads[target.id] or (
                    function.locals[target.id] > 1
                    and target.id not in watched
                    and is_read_next(target.id, block[at + 1 :]) is False
                )
                if dotted(value) == target.id or (is_unread and is_pure(value, function, program)):
                    dead.add(target)
    return dead


def is_read_next(name: str, following: Block) -> bool | None:
    """False if it is overwritten first, and None if these statements leave that open."""
    may_leave = False
    for statement in following:
        nodes = nodes_of(statement)
        if name in names_read(nodes):
            return True
        may_leave |= any(isinstance(each, (ast.Break, ast.Continue)) for each in nodes)
        if any(dotted(target) == name for target, _ in assigned_pairs(statement)):
            return None if may_leave else False
    return None


def drop_assignments(scope: Scope, targets: Container[ast.expr]) -> None:
    for block in blocks_within(scope.node):
        for statement in list(block):
            pairs = assigned_pairs(statement)
            kept = [(target, value) for target, value in pairs if target not in targets]
            if len(kept) == len(pairs):
                continue
            if not kept:
                at = block.index(statement)
                hand_on_gap(block.pop(at), block[at:])
            elif isinstance(statement, ast.Assign):
                _assign_only(kept, statement)
    scope.forget()


def _assign_only(pairs: list[tuple[ast.expr, ast.expr]], statement: ast.Assign) -> None:
    targets, values = map(list, zip(*pairs))
    if len(set(values)) == 1:
        statement.targets, statement.value = targets, values[0]
    else:
        statement.targets = [ast.Tuple(targets, ast.Store())]
        statement.value = ast.Tuple(values, ast.Load())


def _return_at_once(block: Block, function: Function) -> None:
    """`x = f(); return x` is what a removed branch between the two leaves."""
    if len(block) > 1 and isinstance(last := block[-1], ast.Return):
        pairs, returned = assigned_pairs(block[-2]), dotted(last.value)
        if [dotted(to) for to, _ in pairs] == [returned] and function.reads[returned] == 1:
            last.value = pairs[0][1]
            hand_on_remarks(block.pop(-2), [last])


def remove_unused_definitions(tree: ast.Module, entry: str) -> None:
    """An expression at the top, such as Warp's options, is always kept."""
    scopes = [Scope(each) for each in tree.body]
    defined = {scope: _defined_by(scope.node) for scope in scopes}
    kept = [scope for scope in scopes if entry in defined[scope] or not defined[scope]]
    used: set[str] = set()
    for scope in kept:
        new = {name for name in scope.reads if scope.mentions(name)} - used
        used |= new
        kept += [each for each in scopes if defined[each] & new and each not in kept]
    tree.body, describes_removed = [], False
    for at, scope in enumerate(scopes):
        statement = scope.node
        if isinstance(statement, (ast.Import, ast.ImportFrom)) and defined[scope]:
            statement.names = [each for each in statement.names if _imported(each) in used]
        describes_removed = scope not in kept or (describes_removed and is_docstring(statement))
        if describes_removed:
            hand_on_gap(statement, [each.node for each in scopes[at + 1 : at + 2]])
        else:
            tree.body.append(statement)


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        is_future = getattr(statement, "module", "") == "__future__"
        return set() if is_future else set(map(_imported, statement.names))
    return set(names_bound(nodes_of(*(target for target, _ in assigned_pairs(statement)))))


def _imported(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
