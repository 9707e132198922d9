"""Moves what no turn changes ahead of a thread's loop: elements, and values with a name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.ir.expr import Expr, Var, walk
from warp_eval.lower.ir.host_lines import each_launch
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    Launch,
    Loop,
    Statement,
    expressions_in,
    rewritten,
    stored_in,
)
from warp_eval.lower.ir.substitution import replace_nodes
from warp_eval.lower.passes.in_kernels.elements import bound_in, is_in_range, with_blocks
from warp_eval.lower.passes.in_kernels.naming import value_name

_MAY_TRAP = ("wrap", "quotient", "call", "reduce", "whole_power")


def with_invariants_first(body: Body, known: Sequence[Expr]) -> Body:
    def hoist(block: Body) -> Body:
        moved = [new for old in block for new in _ahead_of(old, known)]
        return [with_blocks(each, hoist) for each in moved]

    def in_launch(launch: Launch) -> Body:
        return [replace(launch, body=hoist(launch.body))]

    return each_launch(body, in_launch)


def _ahead_of(loop: Statement, known: Sequence[Expr]) -> Body:
    if not isinstance(loop, Loop):
        return [loop]
    fixed = {var for expr in expressions_in([loop]) for var in expr.free} - bound_in([loop])
    stored = stored_in([loop])
    before: dict[Expr, Assign] = {}

    def variable(expr: Expr) -> Var | None:
        if expr.op not in ("named", "load") or expr.free - fixed or expr.buffers & stored:
            return None
        if expr not in before and _is_harmless(expr, known):
            name, origin = expr.data if expr.op == "named" else (value_name(expr), loop.origin)
            value = expr.args[0] if expr.op == "named" else expr
            before[expr] = Assign(origin, Var(name, expr.kind), value)
        return before[expr].var if expr in before else None

    inner = rewritten(loop.body, lambda expr: replace_nodes(expr, variable))
    return [*before.values(), replace(loop, body=inner)] if before else [loop]


def _is_harmless(expr: Expr, known: Sequence[Expr]) -> bool:
    """It is now computed even where the loop, or a condition in it, never came to it."""
    nodes = list(walk(expr))
    if expr.fallible or any(each.op in _MAY_TRAP for each in nodes):
        return False
    return all(is_in_range(each.data, each.args, known) for each in nodes if each.op == "load")
