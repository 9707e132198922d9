"""The fields of dataclasses and of Warp's structs: what is written to each, and who reads it."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from warp_eval.patch.specialize.program import Program, Scope
from warp_eval.patch.specialize.syntax import (
    assigned_pairs,
    blocks_within,
    dotted,
    is_call_of,
    nodes_of,
)

DATACLASS, STRUCT = "dataclass", "wp.struct"


@dataclass
class Field:
    record: ast.ClassDef
    declaration: ast.AnnAssign
    reads: list[tuple[Scope, ast.Attribute]] = field(default_factory=list)
    arguments: list[tuple[Scope, ast.Call, ast.expr]] = field(default_factory=list)
    stores: list[tuple[Scope, ast.Attribute]] = field(default_factory=list)
    read_elsewhere: bool = False
    """An attribute of its name is read from a value of unknown class."""
    written_elsewhere: bool = False

    @property
    def name(self) -> str:
        return dotted(self.declaration.target)

    @property
    def in_struct(self) -> bool:
        return _kind(self.record) == STRUCT

    def sources(self) -> list[tuple[Scope, ast.expr]]:
        """Every value that it may hold, or nothing if some are not known."""
        stored = [(scope, _stored_at_once(scope, to, self.record)) for scope, to in self.stores]
        known = [(scope, value) for scope, value in stored if value]
        if self.written_elsewhere or len(known) < len(stored):
            return []
        return known + [(scope, value) for scope, _, value in self.arguments]


def fields_of(program: Program) -> list[Field]:
    fields = {
        name: [Field(record, each) for each in record.body if isinstance(each, ast.AnnAssign)]
        for name, record in program.classes.items()
        if _kind(record) in (DATACLASS, STRUCT)
    }
    by_name = defaultdict(list)
    for each in (each for members in fields.values() for each in members):
        by_name[each.name].append(each)
    for scope in program.scopes if fields else ():
        for call in scope.calls:
            given = constructed(call, program)
            for each in fields.get(dotted(call.func), ()):
                if each.name in given:
                    each.arguments.append((scope, call, given[each.name]))
                elif not each.in_struct:
                    each.written_elsewhere = True
        classes = _classes_of_names(scope, program)
        updated = [each.target for each in scope.nodes if isinstance(each, ast.AugAssign)]
        for node in scope.nodes:
            if isinstance(node, ast.Attribute) and dotted(node.value) not in program.modules:
                owner = None if node in updated else classes.get(dotted(node.value))
                for each in by_name.get(node.attr, ()):
                    _note_use(scope, node, each, owner)
    return [each for members in fields.values() for each in members]


def constructed(call: ast.expr, program: Program) -> dict[str, ast.expr]:
    """By field, what the making of a dataclass gives it. Empty for any other expression."""
    record = program.classes.get(dotted(call.func)) if isinstance(call, ast.Call) else None
    if not isinstance(call, ast.Call) or not record or _kind(record) != DATACLASS:
        return {}
    if any(isinstance(each, ast.Starred) for each in call.args):
        return {}
    names = [dotted(each.target) for each in record.body if isinstance(each, ast.AnnAssign)]
    return dict(zip(names, call.args)) | {x.arg: x.value for x in call.keywords if x.arg}


def _kind(record: ast.ClassDef) -> str:
    return " ".join(map(dotted, record.decorator_list))


def _note_use(scope: Scope, node: ast.Attribute, used: Field, owner: str | None) -> None:
    is_read = isinstance(node.ctx, ast.Load)
    if owner == used.record.name:
        (used.reads if is_read else used.stores).append((scope, node))
    elif owner is None:
        used.read_elsewhere = True
        used.written_elsewhere |= not is_read


def _classes_of_names(scope: Scope, program: Program) -> dict[str, str]:
    """By their annotations, and by those of the functions whose results they hold."""
    found = defaultdict(list)
    for name, annotation in _annotations(scope, program):
        if isinstance(annotation, ast.Subscript) and dotted(annotation.value) == "Optional":
            annotation = annotation.slice
        found[name].append(dotted(annotation))
    return {
        name: classes[0]
        for name, classes in found.items()
        if classes == classes[:1] * scope.locals[name] and classes[0] in program.classes
    }


def _annotations(scope: Scope, program: Program) -> Iterator[tuple[str, ast.expr | None]]:
    for node in scope.nodes:
        if isinstance(node, ast.arg):
            yield node.arg, node.annotation
        elif isinstance(node, ast.Assign):
            for target, value in assigned_pairs(node):
                if isinstance(value, ast.Call):
                    callee = program.callee(value, scope)
                    yield dotted(target), callee.node.returns if callee else value.func


def _stored_at_once(scope: Scope, target: ast.Attribute, record: ast.ClassDef) -> ast.expr | None:
    """A struct starts as zeros, so only the assignments straight after its making count."""
    owner = dotted(target.value)
    for block in blocks_within(scope.node):
        is_fresh = False
        for statement in block:
            pairs = assigned_pairs(statement)
            is_read = any(dotted(x) == owner for _, value in pairs for x in nodes_of(value))
            is_fresh &= bool(pairs) and not is_read
            for to, value in pairs:
                if to is target and is_fresh:
                    return value
                is_fresh |= dotted(to) == owner and is_call_of(value, record.name)
    return None
