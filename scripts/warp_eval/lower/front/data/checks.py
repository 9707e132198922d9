"""Today's code raises on a bad index even if nothing uses the element, so a route must decline.

Most checks are made anyway, where the element is read. The others get statements of their own.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from warp_eval.lower.front.builder import Builder, Check
from warp_eval.lower.front.data.arrays import Array, Nest
from warp_eval.lower.front.data.placing import run_turns
from warp_eval.lower.front.data.scalars import as_element
from warp_eval.lower.ir.build import TRUE, cast, minus
from warp_eval.lower.ir.expr import Expr, Kind, Range, Var, walk
from warp_eval.lower.ir.host_lines import mentioned
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.spelling import host_text
from warp_eval.lower.ir.statements import (
    Assign,
    Block,
    Launch,
    Line,
    Loop,
    Statement,
    assigned_in,
    expressions_in,
    flattened,
    jumps_out,
    own_expressions,
    stored_in,
    under,
)
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.passes.between_launches.dead import without_dead

_Evaluation = tuple[Expr, tuple[Range, ...]]
"""An expression, and the ranges in each turn of which it is evaluated."""


def insist_on(b: Builder, value: Array | Expr) -> None:
    """Each element is computed, whether or not anything reads it."""
    site, nest = b.next_site(), Nest(getattr(value, "shape", ()), unroll=True, first=b.in_kernel)
    if isinstance(value, Array) and not value.is_formula:
        return
    elements = [value.at(index) for index in nest.indexes] if isinstance(value, Array) else [value]
    checks = [found for each in elements for found in _outermost(b.expand(each, count=False))]
    if checks and site in b.facts.pinned:
        unread: list[Statement] = [Assign(b.origin, Var("valid", e.kind), e) for e in elements]
        run_turns(b, nest.ranges, under(b.origin, nest.where(), unread))
    else:
        b.checks += [Check(site, b.scope, len(b.scope.body), nest.ranges, e) for e in checks]


def _outermost(expr: Expr) -> Iterator[Expr]:
    if expr.op in ("index", "check"):
        yield expr
    elif expr.fallible:
        yield from (found for arg in expr.args for found in _outermost(arg))


def insist_on_host(b: Builder, value: Expr) -> None:
    """The same for arithmetic of the host, such as a division, which raises by itself."""
    site = b.next_site()
    if site in b.facts.pinned:
        b.line("step", host_text(value))
    else:
        b.host_checks.append((site, value))


def insist_that_it_fits(b: Builder, number: Expr, kind: Kind) -> None:
    """NumPy raises for a single number that an array's type cannot hold."""
    converted = as_element(number, kind)
    if converted is not cast(number, kind):
        (insist_on_host if converted.on_host else insist_on)(b, converted)


def insist_on_unread_checks(b: Builder, program: Program) -> None:
    """After an attempt: a check that no later statement is sure to make gets one of its own."""
    needed = [name for line in program.commit for name in mentioned(line)]
    live = without_dead(program.body, needed) if b.host_checks else []
    nodes = set(_nodes_in(live))
    texts = [e.text if isinstance(e, Line) else getattr(e, "header", "") for e in flattened(live)]
    for site, value in b.host_checks:
        if value not in nodes and host_text(value) not in "\n".join(texts):
            b.facts.note(b.facts.pinned, site)
    for check in b.checks:
        if not any(_is_made_by(check, *each) for each in _certain_after(b, check)):
            b.facts.note(b.facts.pinned, check.site)


def _nodes_in(body: list[Statement]) -> Iterator[Expr]:
    for expr in walk(*expressions_in(body)):
        yield from _nodes_in(expr.data[0].body) if expr.op == "call" else [expr]


def _is_made_by(check: Check, expr: Expr, ranges: tuple[Range, ...]) -> bool:
    if expr.op != check.expr.op:
        return False
    for theirs in itertools.permutations(ranges, len(check.ranges)):
        pairs = list(zip(check.ranges, theirs))
        if all(b.step == 1 and minus(b.stop, b.start) is a.stop for a, b in pairs):
            if substitute(check.expr, {a.var: minus(b.var, b.start) for a, b in pairs}) is expr:
                return True
    return False


def _certain_after(b: Builder, check: Check) -> Iterator[_Evaluation]:
    for statement in check.scope.body[check.place :]:
        yield from _certain([statement], ())
        changes = {*assigned_in([statement]), *stored_in([statement])}
        if _may_leave(statement) or changes & {*check.expr.free, *check.expr.buffers}:
            return
    for value in check.scope.values:
        yield from _within(b.expand(value, count=False), ())


def _may_leave(statement: Statement) -> bool:
    if isinstance(statement, (Line, Block)):
        lines = [each.text for each in flattened([statement]) if isinstance(each, Line)]
        return isinstance(statement, Block) or "break" in lines or "continue" in lines
    return not isinstance(statement, Launch) and bool(jumps_out([statement]) - {"fail"})


def _certain(body: Sequence[Statement], ranges: tuple[Range, ...]) -> Iterator[_Evaluation]:
    for statement in body:
        for expr in own_expressions(statement):
            yield from _within(expr, ranges)
        if isinstance(statement, Launch):
            yield from _certain(statement.body, (*ranges, *statement.threads))
        elif isinstance(statement, Loop) and statement.range:
            if jumps_out(statement.body) <= {"fail"}:
                yield from _certain(statement.body, (*ranges, statement.range))
        if _may_leave(statement):
            return


def _within(root: Expr, ranges: tuple[Range, ...]) -> Iterator[_Evaluation]:
    def certain_args(expr: Expr) -> Sequence[Expr]:
        is_lazy = expr.op in ("select", "logical_and", "logical_or", "reduce")
        return [arg for arg in (expr.args[:1] if is_lazy else expr.args) if arg.fallible]

    for expr in walk(root, into=certain_args):
        yield expr, ranges
        if expr.op == "reduce":
            inner = (*ranges, *(var.range for var in expr.data[1]))
            yield from _within(expr.args[2 if expr.args[1] is TRUE else 1], inner)
