"""What the passes ask about the elements that a thread touches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Callable

from warp_eval.lower.analyses.ranges import is_natural
from warp_eval.lower.ir.build import minus
from warp_eval.lower.ir.expr import Buffer, Expr, Place, Var, walk
from warp_eval.lower.ir.statements import Body, If, Loop, Statement, assigned_in, expressions_in


def are_apart(a: Place | None, b: Place | None) -> bool:
    gaps = [minus(x, y) for x, y in zip(a or (), b or ())]
    return any(gap.is_const and gap.data for gap in gaps)


def is_in_range(buffer: Buffer, index: Place, known: Sequence[Expr]) -> bool:
    """Whatever the conditions round it say. A complex number's last index is 0 or 1."""
    ends = [end for at, size in zip(index, buffer.shape) for end in (at, minus(minus(size, at), 1))]
    return all(is_natural(end, known, None) for end in ends)


def bound_in(body: Body) -> set[Var]:
    """The variables that get a value in these statements."""
    reductions = [each for each in walk(*expressions_in(body)) if each.op == "reduce"]
    return {*assigned_in(body), *(var for each in reductions for var in each.data[1])}


def with_blocks(each: Statement, change: Callable[[Body], Body]) -> Statement:
    if isinstance(each, If):
        return replace(each, body=change(each.body), orelse=change(each.orelse))
    return replace(each, body=change(each.body)) if isinstance(each, Loop) else each
