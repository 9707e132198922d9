"""Which reductions of a thread can share a loop, and what each turn of it does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from warp_eval.lower.analyses.certainty import certain_parts
from warp_eval.lower.ir.build import both, const
from warp_eval.lower.ir.expr import Expr, Range, Var, walk
from warp_eval.lower.ir.loops import spans_of
from warp_eval.lower.ir.statements import Assign, Body, Store, own_expressions
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Origin


def turn_of(reduced: Expr, spans: Sequence[Range]) -> tuple[Expr, Expr]:
    """Whether a turn counts, and its value. A sum skips the zeros that a mask put in."""
    own = dict(zip(reduced.data[1], (span.var for span in spans)))
    where, value = (substitute(part, own) for part in reduced.args[1:3])
    is_sum = reduced.data[0] == "add" and reduced.args[0] is const(0, value.kind)
    if is_sum and value.op == "select" and value.args[2] is reduced.args[0]:
        return both(where, value.args[0]), value.args[1]
    return where, value


def invariant_parts(roots: Iterable[Expr], own: set[Var]) -> Iterator[Expr]:
    seen: set[Expr] = set()
    stack = list(roots)[::-1]
    while stack:
        expr = stack.pop()
        if expr not in seen:
            seen.add(expr)
            if own.isdisjoint(expr.free):
                yield expr
            else:
                stack += expr.args[::-1]


def sharing_a_loop(reductions: list[Expr]) -> list[Expr]:
    """The first, and those that neither need nor are needed by any that share its loop."""
    group: list[Expr] = []
    for each in reductions:
        if all(_can_share_a_loop(each, other) for other in group):
            group.append(each)
    return group


def _can_share_a_loop(a: Expr, b: Expr) -> bool:
    is_in_step = [span[3] for span in spans_of(a)] == [span[3] for span in spans_of(b)]
    return is_in_step and a not in walk(*b.args) and b not in walk(*a.args)


def upcoming_reductions(body: Body) -> Iterator[tuple[Expr, Origin]]:
    """Reductions of the next plain statements, where nothing before them changes what they read."""
    changed: set[object] = set()
    for each in body:
        if not isinstance(each, (Assign, Store)):
            return
        for expr in certain_parts(e for e in own_expressions(each) if e.loops):
            inner = expr.args[0] if expr.op == "named" else expr
            if inner.op == "reduce" and changed.isdisjoint({*expr.free, *expr.buffers}):
                yield expr, each.origin
        changed.add(each.var if isinstance(each, Assign) else each.buffer)
