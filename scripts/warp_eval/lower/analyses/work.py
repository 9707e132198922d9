"""Estimates how much a program does, from the sizes of the captured calls."""

from __future__ import annotations

import math
from collections.abc import Sequence

from warp_eval.lower.ir.expr import Expr, Range, Var, walk
from warp_eval.lower.ir.loops import signed_turn_count
from warp_eval.lower.ir.spelling import samples_of
from warp_eval.lower.ir.statements import (
    Block,
    Launch,
    Loop,
    Statement,
    blocks_of,
    expressions_in,
    flattened,
    launches_in,
    own_expressions,
)

UNKNOWN_TURNS = 32
OPERATIONS_PER_LINE = 50
"""What a line of Python on the host costs, in a kernel's operations."""


def likely(size: Expr) -> int:
    """Its largest sample, or failing that the largest of the sizes that it is made of."""
    seen = samples_of(size) or [each for var in roots_of(size) for each in samples_of(var)]
    return max((int(each) for each in seen if isinstance(each, int)), default=UNKNOWN_TURNS)


def likely_product(factors: Sequence[Expr]) -> int:
    return math.prod(map(likely, factors))


def roots_of(expr: Expr) -> set[Var]:
    """The variables of the host that bound a whole number."""
    roots: set[Var] = set()
    for var in expr.free:
        if var.range:
            roots |= roots_of(var.range.start) | roots_of(var.range.stop)
        elif var.definition:
            roots |= roots_of(var.definition)
        elif var.on_host:
            roots.add(var)
    return roots


def _turns(spans: list[Range]) -> int:
    return math.prod(max(likely(signed_turn_count(span)), 1) for span in spans)


def work_of(body: list[Statement], *, serial_only: bool = False) -> int:
    total = 0
    for each in body:
        if isinstance(each, Launch):
            skipped = serial_only and (each.threads or not has_loop(each.body))
            total += 0 if skipped else _turns(each.threads) * work_of(each.body)
            continue
        inner = sum(work_of(block, serial_only=serial_only) for block in blocks_of(each))
        if isinstance(each, Block) and each.is_loop and not any(map(is_wide, launches_in([each]))):
            inner += OPERATIONS_PER_LINE * len(each.body)
        if isinstance(each, Loop) or (isinstance(each, Block) and each.is_loop):
            inner *= _turns([each.range]) if each.range else UNKNOWN_TURNS
        total += inner + sum(map(_operations, own_expressions(each)))
    return total


def _operations(expr: Expr) -> int:
    loops = [each for each in walk(expr) if each.op == "reduce"]
    return 1 + sum(math.prod(map(likely, each.args[4::2])) for each in loops)


def has_loop(body: list[Statement]) -> bool:
    return any(isinstance(each, Loop) for each in flattened(body))


def widths_of(launch: Launch) -> list[Expr]:
    """The lengths that its threads share out. A reduction to one number is shared out too."""
    if launch.threads or has_loop(launch.body):
        return [signed_turn_count(span) for span in launch.threads]
    loops = [each for each in walk(*expressions_in(launch.body)) if each.op == "reduce"]
    return [size for each in loops for size in each.args[4::2]]


def is_wide(launch: Launch) -> bool:
    return any(not size.is_const or size.data >= UNKNOWN_TURNS for size in widths_of(launch))
