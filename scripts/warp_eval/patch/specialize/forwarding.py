"""Writes a value where it is used, once its variable has lost every other use."""

from __future__ import annotations

import ast

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.folding import NESTED
from warp_eval.patch.specialize.program import Function, Program
from warp_eval.patch.specialize.remarks import hand_on_remarks, remarks_of
from warp_eval.patch.specialize.spelling import spell
from warp_eval.patch.specialize.syntax import (
    Block,
    blocks_within,
    dotted,
    names_bound,
    names_read,
    nodes_of,
    replace_nodes,
)

MAX_LENGTH = 72
HEADS: dict[type, str] = {
    **dict.fromkeys((ast.Assign, ast.AnnAssign, ast.Return, ast.Expr), "value"),
    ast.If: "test",
    ast.For: "iter",
}
"""The expression that a statement works out first, and once."""


def mark_shared_variables(function: Function) -> None:
    """Any other was named for the reader's sake, and stays."""
    for node in function.nodes:
        if isinstance(node, ast.Assign):
            name = dotted(node.targets[0])
            remarks_of(node).was_shared = function.reads[name] + function.locals[name] > 2


def forward_values(function: Function, program: Program) -> None:
    for block in blocks_within(function.node):
        for statement in list(block):
            at, remarks = block.index(statement), remarks_of(statement)
            if not isinstance(statement, ast.Assign) or not remarks.was_shared or remarks.beside:
                continue
            if user := _forwarded(statement, block[at + 1 :], function, program):
                hand_on_remarks(block.pop(at), [user])
                function.forget()


def _forwarded(
    source: ast.Assign, following: Block, function: Function, program: Program
) -> ast.stmt | None:
    """The statement that has taken the value, if one could."""
    name, needed = dotted(source.targets[0]), names_read(nodes_of(source.value))
    if len(source.targets) > 1 or not function.reads[name] == function.locals[name] == 1:
        return None
    # An array on the device lives only as long as its variable.
    if "device" in needed or not is_pure(source.value, function, program):
        return None
    for statement in following:
        head = getattr(statement, HEADS.get(type(statement), ""), None)
        uses = [each for each in nodes_of(head) if dotted(each) == name] if head else []
        if head and uses:
            if not _comes_first(uses[0], head, function, program):
                return None
            if len(spell(head) + spell(source.value)) - len(name) > MAX_LENGTH:
                return None
            replace_nodes(statement, {uses[0]: source.value})
            return statement
        is_passable = isinstance(statement, ast.Assign) and is_pure(statement, function, program)
        if not is_passable or needed.keys() & names_bound(nodes_of(statement)).keys():
            return None
    return None


def _comes_first(use: ast.AST, head: ast.expr, function: Function, program: Program) -> bool:
    """Whether it is read once, and before anything in `head` that has an effect."""
    for node in nodes_of(head):
        is_around = use in nodes_of(node)
        if isinstance(node, NESTED) if is_around else not is_pure(node, function, program):
            return False
    return True
