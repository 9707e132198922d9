"""The names that a statement of the host defines and uses."""

from __future__ import annotations

import ast
import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Callable

from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import (
    Block,
    Body,
    Launch,
    Line,
    Statement,
    expressions_in,
    loaded_in,
    stored_in,
)


@functools.cache
def _names(text: str) -> tuple[frozenset[str], frozenset[str]]:
    names = [each for each in ast.walk(ast.parse(text)) if isinstance(each, ast.Name)]
    stored = frozenset(each.id for each in names if isinstance(each.ctx, ast.Store))
    return stored, frozenset(each.id for each in names if not isinstance(each.ctx, ast.Store))


def mentioned(text: str) -> frozenset[str]:
    return _names(text)[1]


def defined(statement: Statement) -> frozenset[str]:
    if isinstance(statement, Block):
        return _names(f"{statement.header}: pass")[0]
    return _names(statement.text)[0] if isinstance(statement, Line) else frozenset()


def used(statement: Statement) -> frozenset[str]:
    if isinstance(statement, Launch):
        variables = {var.data for e in expressions_in([statement]) for var in e.free if var.on_host}
        buffers = loaded_in(statement.body) | stored_in(statement.body)
        return frozenset(variables | {buffer.name for buffer in buffers})
    if isinstance(statement, Block):
        return mentioned(f"{statement.header}: pass")
    assert isinstance(statement, Line)
    return mentioned(statement.text)


def host_statements(body: Body) -> Iterator[Statement]:
    """All statements but those inside kernels."""
    for statement in body:
        yield statement
        if isinstance(statement, Block):
            yield from host_statements([*statement.body, *statement.orelse])


def needed_after(program: Program) -> list[str]:
    """The names that are used outside its body."""
    return [name for line in [*program.commit, *program.saved] for name in mentioned(line)]


def uses_in(body: Body, needed: Iterable[str]) -> Counter[str]:
    """How many statements use each name. `needed` are those used after the last."""
    return Counter([*needed, *(name for each in host_statements(body) for name in used(each))])


def lines_in(body: Body, *roles: str) -> list[Line]:
    return [each for each in host_statements(body) if isinstance(each, Line) and each.role in roles]


def has_role(statement: Statement, *roles: str) -> bool:
    return isinstance(statement, Line) and statement.role in roles


def opening_checks(body: Body) -> Body:
    """The lines before any work, which only look at the call."""
    return list(itertools.takewhile(lambda each: has_role(each, "let", "guard"), body))


def bottom_up(body: Body, change: Callable[[Body], Body]) -> Body:
    """Applies a change to each block of the host, the innermost first."""
    return change(
        [
            replace(each, body=bottom_up(each.body, change), orelse=bottom_up(each.orelse, change))
            if isinstance(each, Block)
            else each
            for each in body
        ]
    )


def each_launch(body: Body, change: Callable[[Launch], Body]) -> Body:
    def in_block(block: Body) -> Body:
        return [new for old in block for new in (change(old) if isinstance(old, Launch) else [old])]

    return bottom_up(body, in_block)
