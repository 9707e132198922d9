"""Tells what an expression always evaluates from what a condition in it protects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from warp_eval.lower.ir.build import FALSE, TRUE
from warp_eval.lower.ir.expr import Expr


def _strict_args(expr: Expr) -> Sequence[Expr]:
    if expr.op == "reduce":
        return expr.args[3:]
    return expr.args[:1] if expr.op in ("select", "logical_and", "logical_or") else expr.args


def certain_parts(roots: Iterable[Expr]) -> dict[Expr, None]:
    """The nodes that are evaluated whatever any condition says."""
    found: dict[Expr, None] = {}

    def visit(expr: Expr) -> None:
        if expr not in found:
            found[expr] = None
            for arg in _strict_args(expr):
                visit(arg)

    for root in roots:
        visit(root)
    return found


def arms_of(choice: Expr) -> Sequence[Expr]:
    if choice.op == "select":
        return choice.args[1:]
    return (choice.args[1], FALSE) if choice.op == "logical_and" else (TRUE, choice.args[1])
