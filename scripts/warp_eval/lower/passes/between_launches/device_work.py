"""Tells the host's statements that only queue work on the device, or only rename its arrays."""

from __future__ import annotations

import ast

from warp_eval.lower.ir.host_lines import has_role
from warp_eval.lower.ir.statements import Launch, Line, Statement, stored_in

_WRITING_THE_FIRST = ("fill", "copy_into")


def call_in(statement: Statement) -> tuple[str, list[ast.expr]]:
    """The function and the arguments of a line `f(...)` or `x = f(...)`."""
    nodes = ast.parse(statement.text).body if isinstance(statement, Line) else []
    call = getattr(nodes[0], "value", None) if len(nodes) == 1 else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.keywords:
        return call.func.id, call.args
    return "", []


def is_queued(statement: Statement) -> bool:
    """Whether it neither waits for the device nor takes memory. An unknown line may do either."""
    is_known = has_role(statement, "device") and call_in(statement)[0] in _WRITING_THE_FIRST
    return is_known or isinstance(statement, Launch)


def is_passing_use(statement: Statement) -> bool:
    """Whether the host is left with no hold on the arrays that it names."""
    return is_queued(statement) or (has_role(statement, "read") and call_in(statement)[0] == "read")


def written_by(statement: Statement) -> set[str]:
    """The arrays that queued work writes."""
    if isinstance(statement, Launch):
        return {buffer.name for buffer in stored_in(statement.body)}
    return {ast.unparse(call_in(statement)[1][0])} if is_queued(statement) else set()


def assignments_of(statement: Statement) -> dict[str, ast.expr]:
    """Of a line such as `a, b = b, t + 1`: the value that each name gets."""
    nodes = ast.parse(statement.text).body if isinstance(statement, Line) else []
    if not has_role(statement, "step") or len(nodes) != 1 or not isinstance(nodes[0], ast.Assign):
        return {}
    sides = [*nodes[0].targets, nodes[0].value]
    tuples = [each.elts for each in sides if isinstance(each, ast.Tuple)]
    targets, values, *more = tuples if len(tuples) == len(sides) else [[each] for each in sides]
    names = [each.id for each in targets if isinstance(each, ast.Name)]
    is_plain = not more and len(names) == len(targets) == len(values)
    is_plain &= not any(isinstance(each, ast.Starred) for each in values)
    return dict(zip(names, values)) if is_plain else {}


def moves_of(statement: Statement) -> dict[str, str]:
    """The names that get just what another name held, each with that other."""
    values = assignments_of(statement)
    return {name: value.id for name, value in values.items() if isinstance(value, ast.Name)}
