"""Simplifies an expression by what is known of its variables."""

from __future__ import annotations

import ast
import copy
from collections.abc import Collection
from typing import Any

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.presence import Presence
from warp_eval.patch.specialize.program import Program, Scope
from warp_eval.patch.specialize.syntax import (
    DEFERRED,
    Block,
    blocks_of,
    dotted,
    names_bound,
    names_read,
    nodes_of,
)
from warp_eval.patch.specialize.values import UNKNOWN, value_of, written

Known = dict[str, ast.expr]
"""By variable or field: a constant, another variable, or a tuple, list or dict of those."""

NESTED = (*DEFERRED, ast.ListComp, ast.SetComp, ast.DictComp)


def mentions(value: ast.expr, names: Collection[str]) -> bool:
    return not names_read(nodes_of(value)).keys().isdisjoint(names)


def without(known: Known, rebound: Collection[str]) -> Known:
    return {
        name: value
        for name, value in known.items()
        if name.partition(".")[0] not in rebound and not mentions(value, rebound)
    }


class Folder:
    def __init__(self, scope: Scope, program: Program, presence: Presence) -> None:
        self._scope, self._program, self._presence = scope, program, presence

    def known_within(self, node: ast.AST, known: Known) -> Known:
        """Code that runs later sees only what is never assigned again."""
        hidden = set(names_bound(nodes_of(node)))
        if isinstance(node, DEFERRED):
            later = names_bound(nodes_of(*_run_after(node, blocks_of(self._scope.node)[0])))
            hidden.update(name for name in later if self._scope.locals[name] > 1)
        return without(known, hidden)

    def value(self, node: ast.expr) -> Any:
        return value_of(node, self._program.values, self._scope.locals)

    def truth(self, node: ast.expr) -> bool | None:
        value = self.value(node)
        return None if value is UNKNOWN else bool(value)

    def fold(self, node: Any, known: Known, as_test: bool = False) -> Any:
        """With `as_test`, only its truth matters."""
        if isinstance(node, ast.Name):
            value = known.get(node.id) if isinstance(node.ctx, ast.Load) else None
            is_atom = value and self._program.is_atom(value, self._scope)
            return copy.deepcopy(value) if is_atom else node
        if not isinstance(node, ast.AST) or isinstance(node, ast.Constant) or not node._fields:
            return node
        if isinstance(node, NESTED):
            known = self.known_within(node, known)
        for field, child in ast.iter_fields(node):
            is_test = field in ("test", "ifs") or _is_negation(node)
            is_test |= as_test and isinstance(node, ast.BoolOp)
            if isinstance(child, list):
                child[:] = [self.fold(each, known, is_test) for each in child]
            else:
                setattr(node, field, self.fold(child, known, is_test))
        self._unpack(node, known)
        return self._simplified(node, known, as_test) or node

    def display(self, node: ast.expr, known: Known) -> ast.expr | None:
        """The tuple, list or dict that it stands for, if its members can be taken out freely."""
        if isinstance(node, ast.Name):
            source = known if node.id in self._scope.locals else self._program.constants
            node = source.get(node.id, node)
        if isinstance(node, ast.Dict):
            has_plain_keys = all(isinstance(key, ast.Constant) for key in node.keys)
            members = node.values if has_plain_keys else None
        else:
            members = node.elts if isinstance(node, (ast.Tuple, ast.List)) else None
        if members is None or not all(self._program.is_atom(x, self._scope) for x in members):
            return None
        return node

    def members(self, node: ast.expr, known: Known) -> list[ast.expr] | None:
        """What a loop over it meets."""
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "values":
            entries = self._entries(getattr(node.func, "value", node), known)
            return None if entries is None else copy.deepcopy(list(entries.values()))
        if isinstance(display := self.display(node, known), (ast.Tuple, ast.List)):
            return copy.deepcopy(display.elts)
        value = self.value(node)
        if isinstance(value, (range, set, list)) and len(value) < 2:
            members = [member for each in value if (member := written(each))]
            return members if len(members) == len(value) else None
        return None

    def _entries(self, node: ast.expr, known: Known) -> dict[Any, ast.expr] | None:
        if not isinstance(display := self.display(node, known), ast.Dict):
            return None
        return {getattr(key, "value", None): x for key, x in zip(display.keys, display.values)}

    def _unpack(self, node: ast.AST, known: Known) -> None:
        """Spells out what `*` and `**` stand for."""
        if isinstance(node, (ast.Call, ast.Tuple, ast.List)):
            listed = node.args if isinstance(node, ast.Call) else node.elts
            for at, each in reversed(list(enumerate(listed))):
                members = self.members(each.value, known) if isinstance(each, ast.Starred) else None
                if members is not None:
                    listed[at : at + 1] = members
        if isinstance(node, ast.Call):
            for at, keyword in reversed(list(enumerate(node.keywords))):
                entries = None if keyword.arg else self._entries(keyword.value, known)
                if entries is not None:
                    spelled = [ast.keyword(key, copy.deepcopy(x)) for key, x in entries.items()]
                    node.keywords[at : at + 1] = spelled

    def _simplified(self, node: ast.AST, known: Known, as_test: bool) -> ast.expr | None:
        if isinstance(node, ast.IfExp):
            return self._chosen(node.test, node.body, node.orelse)
        if isinstance(node, ast.BoolOp):
            return self._shortened(node, as_test or self._scope.on_device)
        if isinstance(node, ast.Compare):
            return self._compared(node, known) or written(self.value(node))
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            return self._looked_up(node.value, node.slice, known)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            return copy.deepcopy(known.get(dotted(node)))
        if isinstance(node, ast.Call):
            return self._called(node, known) or written(self.value(node))
        if isinstance(node, ast.BinOp):
            node.left, node.right = _counted(node.left, node), _counted(node.right, node)
            is_literal = all(isinstance(each, ast.Constant) for each in (node.left, node.right))
            return written(self.value(node)) if is_literal else None
        if isinstance(node, ast.UnaryOp) and (
            _is_negation(node) or type(node.operand) is type(node)
        ):
            return written(self.value(node))
        return None

    def _chosen(self, test: ast.expr, first: ast.expr, second: ast.expr) -> ast.expr | None:
        truth = self.truth(test)
        return None if truth is None else first if truth else second

    def _shortened(self, node: ast.BoolOp, as_test: bool) -> ast.expr:
        decisive = isinstance(node.op, ast.Or)
        kept: list[ast.expr] = []
        for operand in node.values:
            truth = self.truth(operand)
            if truth is decisive:
                is_all = as_test and all(is_pure(x, self._scope, self._program) for x in kept)
                kept = [operand] if is_all else [*kept, operand]
                break
            if truth is None or (operand is node.values[-1] and not (as_test and kept)):
                kept.append(operand)
        node.values = kept
        return node if len(kept) > 1 else kept[0]

    def _compared(self, node: ast.Compare, known: Known) -> ast.expr | None:
        left, operator, right = node.left, node.ops[0], node.comparators[0]
        if len(node.ops) > 1:
            return None
        if isinstance(operator, (ast.In, ast.NotIn)):
            entries = self._entries(right, known)
            if entries is not None and isinstance(left, ast.Constant):
                return ast.Constant((left.value in entries) == isinstance(operator, ast.In))
        elif dotted(left) and dotted(left) == dotted(right):
            # A NaN is not equal to itself, so only identity follows.
            if isinstance(operator, (ast.Is, ast.IsNot)):
                return ast.Constant(isinstance(operator, ast.Is))
        elif isinstance(operator, (ast.Is, ast.IsNot)) and self.value(right) is None:
            is_plain = dotted(left) or self._program.is_static(left, self._scope)
            if is_plain and self._presence.is_never_none(left, self._scope):
                return ast.Constant(isinstance(operator, ast.IsNot))
        return None

    def _looked_up(
        self, table: ast.expr, key: ast.expr, known: Known, default: ast.expr | None = None
    ) -> ast.expr | None:
        if not isinstance(key, ast.Constant):
            return None
        entries = self._entries(table, known)
        if entries is None and default is None and self.display(table, known):
            entries = dict(enumerate(self.members(table, known) or ()))
        found = None if entries is None else entries.get(key.value, default)
        is_global = isinstance(table, ast.Name) and table.id not in self._scope.locals
        if found and is_global and not self._program.is_static(found, self._scope):
            return None
        return copy.deepcopy(found)

    def _called(self, call: ast.Call, known: Known) -> ast.expr | None:
        name, arguments = dotted(call.func), call.args
        if name in self._program.answers:
            return ast.Constant(self._program.answers[name])
        if name == "wp.where":
            return self._chosen(*arguments)
        if name == "getattr" and len(arguments) == 2:
            member = self.value(arguments[1])
            if isinstance(member, str) and dotted(arguments[0]) in self._program.modules:
                return ast.Attribute(arguments[0], member, ast.Load())
        if isinstance(call.func, ast.Attribute) and call.func.attr == "get" and arguments:
            default = arguments[1] if arguments[1:] else ast.Constant(None)
            if self._program.is_atom(default, self._scope):
                return self._looked_up(call.func.value, arguments[0], known, default)
        return None


def _run_after(node: ast.AST, block: Block) -> Block:
    """The statements that may run after it, and the one that holds it."""
    at = next((at for at, each in enumerate(block) if node in nodes_of(each)), 0)
    if block and isinstance(block[at], ast.With) and node in nodes_of(*blocks_of(block[at])[0]):
        return _run_after(node, blocks_of(block[at])[0]) + block[at + 1 :]
    return block[at:]


def _is_negation(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Not)


def _counted(operand: ast.expr, operation: ast.BinOp) -> ast.expr:
    """`count - True` reads better as `count - 1`."""
    is_flag = isinstance(operand, ast.Constant) and isinstance(operand.value, bool)
    if is_flag and isinstance(operation.op, ast.Sub):
        return ast.Constant(int(bool(getattr(operand, "value", 0))))
    return operand
