"""Lets a loop go round a few arrays, where it would take a new one in each turn."""

from __future__ import annotations

import ast
import itertools

from warp_eval.lower.ir.host_lines import (
    defined,
    has_role,
    host_statements,
    lines_in,
    mentioned,
    used,
)
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import Block, Body, Line, Statement
from warp_eval.lower.passes.between_launches.device_work import (
    assignments_of,
    is_passing_use,
    moves_of,
)


def with_rings(loop: Block, names: Names) -> tuple[Body, Body]:
    """The lines that go before the loop, and its new body."""
    varying = {name for each in host_statements([loop]) for name in defined(each)}
    before: Body = []
    body: Body = []
    for each in loop.body:
        is_alike = has_role(each, "allocate") and used(each).isdisjoint(varying)
        if size := _most_held(loop, each) if is_alike else 0:
            assert isinstance(each, Line)
            name, _, memory = each.text.partition(" = ")
            ring = [name, *(names.fresh(f"{name}_spare") for _ in range(size - 1))]
            before += [Line("allocate", f"{member} = {memory}") for member in ring]
            each = Line("step", f"{', '.join(ring)} = {', '.join([*ring[1:], name])}")
        body.append(each)
    return before, body


def _most_held(loop: Block, allocation: Statement) -> int:
    """How many turns' arrays can be in use at once, or 0 if that is not known."""
    [name] = defined(allocation)
    holders = _holders_of(name, loop)
    others = [each for each in host_statements([loop]) if each is not allocation]
    skips = any(line.text == "continue" for line in lines_in(loop.body, "step"))
    if skips or any(name in defined(each) for each in others):
        return 0
    if not all(_is_harmless(each, holders, loop) for each in others):
        return 0
    # An array is handed on in every turn, so it is gone once it has passed all the names.
    made_in: dict[str, int] = {}
    most = 0
    for turn, each in itertools.product(range(len(holders) + 2), loop.body):
        if each is allocation:
            made_in[name] = turn
            most = max(most, turn - min(made_in.values()) + 1)
        moves = moves_of(each)
        moved = {new: made_in[old] for new, old in moves.items() if old in made_in}
        made_in = {**{n: made for n, made in made_in.items() if n not in moves}, **moved}
    return most


def _holders_of(name: str, loop: Block) -> set[str]:
    moves = [pair for each in host_statements(loop.body) for pair in moves_of(each).items()]
    holders = {name}
    while more := {new for new, old in moves if old in holders} - holders:
        holders |= more
    return holders


def _is_harmless(each: Statement, holders: set[str], loop: Block) -> bool:
    """Whether it leaves the arrays alone, or hands them on in every turn."""
    if is_passing_use(each) or holders.isdisjoint(used(each) | defined(each)):
        return True
    values, moves = assignments_of(each), moves_of(each)
    computed = [
        {n, *mentioned(ast.unparse(value))} for n, value in values.items() if n not in moves
    ]
    return bool(moves) and each in loop.body and all(map(holders.isdisjoint, computed))
