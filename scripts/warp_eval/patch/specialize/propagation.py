"""Carries constants and copies through a function, and keeps only the branches that can run."""

from __future__ import annotations

import ast

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.folding import Folder, Known, mentions, without
from warp_eval.patch.specialize.presence import Presence
from warp_eval.patch.specialize.program import Function, Program
from warp_eval.patch.specialize.records import constructed
from warp_eval.patch.specialize.remarks import hand_on_gap, hand_on_remarks, remarks_of
from warp_eval.patch.specialize.syntax import (
    JUMPS,
    YIELDS,
    Block,
    alike,
    assigned_pairs,
    assignment,
    blocks_of,
    dotted,
    names_bound,
    nodes_of,
)


def propagate(function: Function, program: Program, presence: Presence) -> None:
    was_generator = any(isinstance(each, YIELDS) for each in function.nodes)
    _Flow(function, program, presence).block(function.node.body, {})
    function.forget()
    if was_generator and not any(isinstance(each, YIELDS) for each in function.nodes):
        function.prepend(ast.parse("yield from ()").body[0])


class _Flow:
    def __init__(self, function: Function, program: Program, presence: Presence) -> None:
        self._function, self._program = function, program
        self._folder = Folder(function, program, presence)

    def block(self, block: Block, known: Known) -> Known | None:
        """Rewrites it in place. Gives what is known at its end, or None if that is not reached."""
        at = 0
        while at < len(block):
            statement = block[at]
            self._fold_own_expressions(statement, known)
            replacement = self._replacement(statement, known)
            if replacement is not None:
                block[at : at + 1] = replacement
                hand_on_gap(statement, block[at:])
                continue
            after = self._after(statement, known)
            if after is None:
                del block[at + 1 :]
                return None
            known, at = after, at + 1
        return known

    def _fold_own_expressions(self, statement: ast.stmt, known: Known) -> None:
        if isinstance(statement, ast.While):
            known = without(known, names_bound(nodes_of(statement)))
        for field in ("value", "test", "iter", "exc", "target", "targets", "items"):
            child = getattr(statement, field, None)
            if isinstance(child, list):
                child[:] = [self._folder.fold(each, known) for each in child]
            elif child:
                setattr(statement, field, self._folder.fold(child, known, field == "test"))

    def _replacement(self, statement: ast.stmt, known: Known) -> Block | None:
        if isinstance(statement, ast.If):
            truth = self._folder.truth(statement.test)
            if truth:
                hand_on_remarks(statement, statement.body)
            if truth is not None:
                return statement.body if truth else statement.orelse
            if not (statement.body or statement.orelse) and self._is_pure(statement.test):
                return []
        if isinstance(statement, ast.For) and not statement.orelse:
            return self._unrolled(statement, known)
        return None

    def _unrolled(self, loop: ast.For, known: Known) -> Block | None:
        members = self._folder.members(loop.iter, known)
        if members == []:
            return []
        jumps = any(isinstance(each, (ast.Break, ast.Continue)) for each in nodes_of(loop))
        if members is None or len(members) > 1 or jumps:
            return None
        hand_on_remarks(loop, loop.body)
        return [assignment(loop.target, members[0]), *loop.body]

    def _is_pure(self, node: ast.expr) -> bool:
        return is_pure(node, self._function, self._program)

    def _after(self, statement: ast.stmt, known: Known) -> Known | None:
        if isinstance(statement, JUMPS):
            return None
        if isinstance(statement, ast.If):
            return self._after_branches(statement, known)
        if isinstance(statement, ast.FunctionDef):
            self.block(statement.body, self._folder.known_within(statement, known))
            return without(known, {statement.name})
        rebound = names_bound(nodes_of(statement))
        known = without(known, rebound) if rebound else known
        for block in blocks_of(statement):
            self.block(block, known)
        for target, value in assigned_pairs(statement):
            if isinstance(target, ast.Name):
                learnt = self._fields(target.id, value)
                if self._follows(statement, target, value):
                    learnt[target.id] = value
                known = {**known, **{k: x for k, x in learnt.items() if not mentions(x, rebound)}}
        return known

    def _after_branches(self, statement: ast.If, known: Known) -> Known | None:
        first, second = self.block(statement.body, known), self.block(statement.orelse, known)
        if not statement.body and statement.orelse:
            statement.test = ast.UnaryOp(ast.Not(), statement.test)
            statement.body, statement.orelse = statement.orelse, []
        if first is None or second is None:
            return second if first is None else first
        return {name: x for name, x in first.items() if name in second and alike((x, second[name]))}

    def _fields(self, name: str, value: ast.expr) -> Known:
        """Of a dataclass that is made here, those that nothing in the program assigns."""
        return {
            f"{name}.{field}": argument
            for field, argument in constructed(value, self._program).items()
            if self._program.is_atom(argument, self._function)
            and field not in self._program.assigned_attributes
        }

    def _follows(self, statement: ast.stmt, target: ast.Name, value: ast.expr) -> bool:
        """Whether later uses of the variable may take the value instead."""
        function, remarks = self._function, remarks_of(statement)
        if isinstance(value, ast.Name) and (remarks.beside or remarks.above):
            return False  # The comment is about the new name.
        if function.on_device:
            # There an assignment copies a vector, and a float's literal has a type of its own.
            is_float = isinstance(self._folder.value(value), float)
            if is_float or {target.id, dotted(value)} - {""} & function.mutated:
                return False
        if isinstance(value, (ast.List, ast.Dict)) and not self._stays_as_made(target.id):
            return False
        is_display = not isinstance(value, ast.Name) and self._folder.display(value, {})
        return bool(is_display) or self._program.is_atom(value, function)

    def _stays_as_made(self, name: str) -> bool:
        """A list or dict that is handed on is taken to keep its contents."""
        pairs = (pair for each in self._function.nodes for pair in assigned_pairs(each))
        return name not in self._function.mutated and all(dotted(x) != name for _, x in pairs)
