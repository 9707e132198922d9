"""Replaces the fields that are constant or equal to another, and removes those that none reads."""

from __future__ import annotations

import ast

from warp_eval.patch.specialize.dead import drop_assignments
from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.parameters import is_typed_by_its_literal
from warp_eval.patch.specialize.program import Program
from warp_eval.patch.specialize.records import Field, fields_of
from warp_eval.patch.specialize.syntax import (
    alike,
    assigned_pairs,
    dotted,
    is_docstring,
    names_read,
    nodes_of,
    replace_nodes,
)


def specialize_fields(program: Program) -> None:
    fields = fields_of(program)
    for field in fields:
        if constant := _constant_in(field, program):
            for scope in {scope for scope, _ in field.reads}:
                if names_read(nodes_of(constant)).keys().isdisjoint(scope.locals):
                    replace_nodes(scope.node, {node: constant for _, node in field.reads})
                    scope.forget()
        elif twin := next((each for each in fields if _repeats(field, each)), None):
            for scope, node in field.reads:
                node.attr = twin.name
                scope.forget()
    for field in fields_of(program):
        if not (field.reads or field.read_elsewhere or field.written_elsewhere):
            _remove(field, program)


def _constant_in(field: Field, program: Program) -> ast.expr | None:
    sources = field.sources()
    if not sources or not all(program.is_static(value, scope) for scope, value in sources):
        return None
    if field.in_struct and not is_typed_by_its_literal(field.declaration.annotation):
        return None
    return sources[0][1] if alike(value for _, value in sources) else None


def _repeats(field: Field, other: Field) -> bool:
    """Whether both are always given the variable that has the other's name."""
    return (
        field is not other
        and field.record is other.record
        and not (field.stores or other.stores)
        and all(each.sources() for each in (field, other))
        and all(dotted(value) == other.name for _, value in field.sources() + other.sources())
    )


def _remove(field: Field, program: Program) -> None:
    stored = [
        (scope, value)
        for scope, target in field.stores
        for node in scope.nodes
        for to, value in assigned_pairs(node)
        if to is target
    ]
    values = stored + [(scope, value) for scope, _, value in field.arguments]
    if len(stored) < len(field.stores) or not all(is_pure(x, at, program) for at, x in values):
        return
    for scope, call, value in field.arguments:
        call.args = [each for each in call.args if each is not value]
        call.keywords = [each for each in call.keywords if each.value is not value]
        scope.forget()
    for scope, target in field.stores:
        drop_assignments(scope, {target})
    body = field.record.body
    at = body.index(field.declaration)
    del body[at : at + 1 + any(map(is_docstring, body[at + 1 : at + 2]))]
