"""Puts other expressions in place of some nodes, and folds what that makes known."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from warp_eval.lower.ir.build import cast, check, combine, make, select
from warp_eval.lower.ir.expr import Expr, Var, node


def rebuilt(expr: Expr, args: Sequence[Expr]) -> Expr:
    if all(new is old for new, old in zip(args, expr.args)):
        return expr
    if expr.op == "linear":
        return combine(*zip(expr.data[0], args), constant=expr.data[1])
    if expr.op == "cast":
        return cast(args[0], expr.kind)
    if expr.op in ("select", "check"):
        return select(*args) if expr.op == "select" else check(*args)
    if expr.op == "named" and not args[0].args:
        return args[0]
    if expr.data is not None or expr.op in ("complex", "index"):
        return node(expr.op, args, expr.kind, expr.data)
    return make(expr.op, *args, kind=expr.kind)


def substitute(expr: Expr, values: Mapping[Var, Expr]) -> Expr:
    done: dict[Expr, Expr] = {}

    def visit(each: Expr) -> Expr:
        if each.free.isdisjoint(values):
            return each
        if isinstance(each, Var):
            return values[each]
        if each not in done:
            done[each] = rebuilt(each, [visit(arg) for arg in each.args])
        return done[each]

    return visit(expr)


def replace_nodes(expr: Expr, replacement: Callable[[Expr], Expr | None]) -> Expr:
    """Rewrites the outermost nodes for which `replacement` has an answer."""
    done: dict[Expr, Expr] = {}

    def visit(each: Expr) -> Expr:
        if each not in done:
            done[each] = replacement(each) or rebuilt(each, [visit(arg) for arg in each.args])
        return done[each]

    return visit(expr)
