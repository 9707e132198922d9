"""Turns what is known of indexes and sizes into linear constraints, and asks what follows."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterable
from typing import Callable, Optional

from warp_eval.lower.analyses.inequalities import (
    LinearRow,
    bearing_on,
    impossible,
    project,
    scaled_sum,
)
from warp_eval.lower.ir.build import linear, minus, negation, terms_of, times
from warp_eval.lower.ir.expr import INT, Expr, Var, is_stable
from warp_eval.lower.ir.spelling import samples_of

Guard = Optional[Callable[[Expr], None]]
"""Takes a host expression that must be at least zero, and sees to it that it is checked."""


def implied_by(condition: Expr) -> list[Expr]:
    """Expressions that are at least zero wherever the condition holds."""
    op, args = condition.op, condition.args
    if op in ("cast", "named"):
        return implied_by(args[0])
    if op == "logical_and":
        return [*implied_by(args[0]), *implied_by(args[1])]
    if op == "logical_not" and args[0].op in ("logical_or", "cast"):
        return [fact for each in args[0].args for fact in implied_by(negation(each))]
    if len(args) != 2 or args[0].kind != INT or not is_stable(condition):
        return []
    gap = minus(args[1], args[0])
    by_comparison = {
        "less": [minus(gap, 1)],
        "less_equal": [gap],
        "greater": [minus(times(gap, -1), 1)],
        "greater_equal": [times(gap, -1)],
        "equal": [gap, times(gap, -1)],
    }
    return by_comparison.get(op, [])


class System:
    """Constraints on one thread, or on two. An atom that `varies` has a value in each."""

    def __init__(self, varies: Callable[[Expr], bool] = lambda _: False) -> None:
        self.rows: list[LinearRow] = []
        self.equalities: list[LinearRow] = []
        self._varies = varies
        self._described: set[Hashable] = set()

    def row(self, expr: Expr, side: int = 0) -> LinearRow:
        terms, constant = terms_of(expr)
        return {self._unknown(atom, side): factor for atom, factor in terms.items()}, constant

    def assume(self, facts: Iterable[Expr], side: int = 0) -> None:
        for fact in facts:
            self.rows.append(self.row(fact, side))

    def refutes(self, claim: LinearRow, guard: Guard) -> bool:
        """Whether the claim is false, if need be given one guard that the captured calls pass."""
        rows = bearing_on(claim, self.rows, self.equalities)
        if impossible(rows, self.equalities):
            return True
        if guard is None:
            return False
        demands = project(rows, self.equalities, _is_sampled) or []
        for factors, constant in sorted(demands, key=lambda row: len(row[0])):
            terms = {atom: -factor for atom, factor in factors.items() if isinstance(atom, Expr)}
            opposite = linear(terms, -constant - 1)
            if min(samples_of(opposite), default=-1) >= 0:
                guard(opposite)
                return True
        return False

    def _unknown(self, atom: Expr, side: int) -> Hashable:
        unknown = (atom, side) if side and self._varies(atom) else atom
        if unknown not in self._described:
            self._described.add(unknown)
            self._describe(atom, unknown, side)
        return unknown

    def _describe(self, atom: Expr, unknown: Hashable, side: int) -> None:
        op, args = atom.op, atom.args
        if isinstance(atom, Var):
            self._describe_var(atom, unknown, side)
        elif op in ("wrap", "index"):
            self.assume([atom, minus(minus(args[1], atom), 1)], side)
        elif op in ("minimum", "maximum"):
            self.assume([times(minus(atom, a), -1 if op == "minimum" else 1) for a in args], side)
        elif op in ("narrow", "check", "named") and args[0].kind == INT:
            self.equalities.append(self.row(minus(atom, args[0]), side))
        elif op == "quotient" and args[1].is_const:
            rest = minus(args[0], times(atom, args[1]))
            self.assume([rest, minus(minus(args[1], rest), 1)], side)
        elif op == "absolute" or _is_evidently_natural(atom):
            self.assume([atom], side)

    def _describe_var(self, var: Var, unknown: Hashable, side: int) -> None:
        if var.is_size:
            self.assume([var], side)
        if var.definition and var.kind == INT:
            self.equalities.append(self.row(minus(var, var.definition), side))
        if span := var.range:
            sign = 1 if span.step > 0 else -1
            done = minus(var, span.start)
            self.assume([times(done, sign), minus(times(minus(span.stop, var), sign), 1)], side)
            if abs(span.step) > 1:
                steps: LinearRow = ({(unknown, "steps"): span.step}, 0)
                self.equalities.append(scaled_sum(self.row(done, side), 1, steps, -1))


def _is_sampled(unknown: Hashable) -> bool:
    return isinstance(unknown, Expr) and bool(samples_of(unknown))


def _is_evidently_natural(expr: Expr) -> bool:
    if isinstance(expr, Var):
        span = expr.range
        return expr.is_size or bool(span and span.step > 0 and _is_evidently_natural(span.start))
    if expr.is_const:
        return bool(expr.data >= 0)
    if expr.op == "cast":
        inner = expr.args[0].kind
        return inner.family in "ub" and inner.dtype.itemsize < 8
    if expr.op == "linear" and min(*expr.data[0], expr.data[1]) < 0:
        return False
    composed = expr.op in ("linear", "multiply", "quotient", "narrow")
    return expr.op in ("wrap", "index") or (composed and all(map(_is_evidently_natural, expr.args)))


def is_natural(expr: Expr, facts: Iterable[Expr], guard: Guard) -> bool:
    """Whether a whole number is at least zero wherever the facts hold."""
    if expr.is_const or _is_evidently_natural(expr):
        return _is_evidently_natural(expr)
    holds, guards = _proof(expr, tuple(dict.fromkeys(facts)), guard is not None)
    if guard and guards:
        guard(guards[0])
    return holds


@functools.lru_cache(maxsize=4096)
def _proof(expr: Expr, facts: tuple[Expr, ...], may_guard: bool) -> tuple[bool, list[Expr]]:
    """Each attempt asks much the same."""
    system = System()
    guards: list[Expr] = []
    claim = system.row(minus(times(expr, -1), 1))
    system.assume(facts)
    return system.refutes(claim, guards.append if may_guard else None), guards
