"""Ranges and their turns, and the reductions that run over them."""

from __future__ import annotations

from collections.abc import Sequence

from warp_eval.lower.ir.build import ZERO, both, const, is_nan, make, minus, negation, plus, times
from warp_eval.lower.ir.expr import INT, Expr, Range, Var, node


def counter(name: str, stop: Expr, start: Expr = ZERO, step: int = 1) -> Range:
    return Range(Var(name, INT), start, stop, step)


def signed_turn_count(span: Range) -> Expr:
    """How often a range runs. It is negative for some empty ones."""
    length = times(minus(span.stop, span.start), 1 if span.step > 0 else -1)
    return make("quotient", plus(length, abs(span.step) - 1), const(abs(span.step)))


def turn_count(span: Range) -> Expr:
    return make("maximum", signed_turn_count(span), ZERO)


def turn_number(span: Range) -> Expr:
    done = minus(span.var, span.start) if span.step > 0 else minus(span.start, span.var)
    return make("quotient", done, const(abs(span.step)))


def unravelled(position: Expr, sizes: Sequence[Expr]) -> tuple[Expr, ...]:
    """The index of a position, with the last axis running fastest."""
    index = []
    for size in sizes[:0:-1]:
        index.append(make("wrap", position, size))
        position = make("quotient", position, size)
    return (position, *index[::-1]) if sizes else ()


def ravelled(index: Sequence[Expr], sizes: Sequence[Expr]) -> Expr:
    position = ZERO
    for each, size in zip(index, sizes):
        position = plus(times(position, size), each)
    return position


def reduction(how: str, over: Sequence[Var], identity: Expr, where: Expr, body: Expr) -> Expr:
    """`how` joins two values, or is argmin or argmax. Each variable's start and stop follow."""
    ends = [end for var in over if var.range for end in (var.range.start, var.range.stop)]
    kind = INT if how.startswith("arg") else body.kind
    return node("reduce", (identity, where, body, *ends), kind, (how, tuple(over)))


def spans_of(reduced: Expr) -> list[tuple[Var, Expr, Expr, int]]:
    """The variable, start, stop and step of each loop of a reduction."""
    starts, stops = reduced.args[3::2], reduced.args[4::2]
    return [(v, a, z, v.range.step) for v, a, z in zip(reduced.data[1], starts, stops)]


def beats(how: str, value: Expr, best: Expr) -> Expr:
    """Whether a later value replaces the best so far. The first NaN stays."""
    better = make("less" if how == "argmin" else "greater", value, best)
    if value.kind.family != "f":
        return better
    new, old = is_nan(value), is_nan(best)
    return make("logical_or", better, both(new, negation(old)))
