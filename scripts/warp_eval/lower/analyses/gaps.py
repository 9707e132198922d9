"""Finds in a turn the differences between a coordinate of its point and one fixed in the thread."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from warp_eval.lower.analyses.ranges import is_natural
from warp_eval.lower.analyses.remembering import once
from warp_eval.lower.ir.build import cast, const, make, minus, plus, python
from warp_eval.lower.ir.expr import FLOAT, Buffer, Expr, Kind, Var, walk
from warp_eval.lower.ir.statements import Statement, assigned_in, stored_in
from warp_eval.lower.ir.substitution import replace_nodes

_ROUNDINGS = ("rint", "floor", "ceil", "trunc")
_DIVISIONS = ("wrap", "quotient")


class Gap(NamedTuple):
    """With a `period`, it is measured to the nearest image."""

    point: Expr
    query: Expr
    period: Expr | None = None


def without_widening(expr: Expr) -> Expr:
    """Without the casts that change no value."""
    while expr.op == "cast" and expr.args[0].kind.family == expr.kind.family:
        if expr.args[0].kind.dtype.itemsize > expr.kind.dtype.itemsize:
            break
        expr = expr.args[0]
    return expr


def past_underflow(bound: Expr, kind: Kind) -> Expr:
    """Large enough that rounding in this type is relative."""
    return make("add", bound, const(1e-30 if kind.dtype == np.float32 else 1e-290))


class Sides:
    """Tells what is known before a loop over `var`: for each point, in the thread, or on the host.

    A turn runs the statements of `turn`, if it has any, and its kernel writes the `stored` buffers.
    """

    def __init__(
        self, var: Var, turn: list[Statement], stored: set[Buffer], known: Sequence[Expr]
    ) -> None:
        self.var, self._stored, self._known = var, stored, known
        self._changing = {var, *assigned_in(turn), *stored_in(turn)}

    def of_point(self, expr: Expr) -> bool:
        own = {var for var in expr.free if not var.on_host}
        return (
            own == {self.var} and self._stored.isdisjoint(expr.buffers) and self._can_be_early(expr)
        )

    def of_thread(self, expr: Expr) -> bool:
        return self._changing.isdisjoint([*expr.free, *expr.buffers]) and self._can_be_early(expr)

    def is_known(self, expr: Expr) -> bool:
        return self.of_thread(expr) or self.of_point(expr)

    @once
    def _can_be_early(self, expr: Expr) -> bool:
        if expr.loops:
            return False
        return expr.on_host or not any(
            each.op == "call" or (each.op in _DIVISIONS and not each.args[1].is_const)
            for each in walk(expr)
        )

    @once
    def on_host(self, expr: Expr) -> Expr | None:
        """The same value, if the host has it or can read it back."""

        def read(each: Expr) -> Expr | None:
            if each.op != "load" or not all(place.is_const for place in each.args):
                return None
            room = [minus(size, plus(at, 1)) for at, size in zip(each.args, each.data.shape)]
            if not all(is_natural(end, self._known, None) for end in (*room, *each.args)):
                return None
            places = ", ".join(str(place.data) for place in each.args)
            return python(f"read({each.data.name}, {places})", [], each.kind)

        if expr.on_host or not self.of_thread(expr) or expr.buffers & self._stored:
            return expr if expr.on_host else None
        is_plain = all(each.on_host or each.op in _READABLE for each in walk(expr))
        found = replace_nodes(expr, read)
        return found if is_plain and found.on_host else None

    @once
    def ceiling(self, expr: Expr) -> Expr | None:
        """A number of the host that its magnitude passes by no more than rounding."""
        op, args = expr.op, expr.args
        if own := self.on_host(expr):
            return make("absolute", cast(own, FLOAT))
        if op == "load" and expr.data not in self._stored:
            return python(f"largest(download({expr.data.name}))", [], FLOAT)
        if op == "cast" or (expr.kind.family == "f" and op in ("check", "absolute", "negative")):
            is_exact = op != "cast" or expr.kind.family == "f"
            return self.ceiling(args[0]) if is_exact else None
        if expr.kind.family != "f" or op not in _CEILINGS or self.image_of(expr):
            return None
        if op == "divide":
            top, bottom = self.ceiling(args[0]), self.on_host(args[1]) and self.ceiling(args[1])
            return top and bottom and past_underflow(make(op, top, bottom), expr.kind)
        operands = args * 2 if op == "square" else args[-2:]
        ends = [end for end in map(self.ceiling, operands) if end]
        if len(ends) < len(operands):
            return None
        joined = make(_CEILINGS[op], *ends)
        return past_underflow(joined, expr.kind) if joined.op == "multiply" else joined

    def gaps_in(self, roots: Iterable[Expr]) -> list[Gap]:
        """Those without a period come first."""
        nodes = walk(*roots, into=lambda each: () if each.op == "reduce" else each.args)
        found = dict.fromkeys(gap for gap in map(self.image_of, nodes) if gap)
        return sorted(found, key=lambda gap: gap.period is not None)

    @once
    def image_of(self, expr: Expr) -> Gap | None:
        """The gap of which this is the value or its negative, give or take whole periods."""
        expr = without_widening(expr)
        op, args = expr.op, expr.args
        if expr.kind.family != "f" or self.var not in expr.free:
            return None
        if op in ("negative", "absolute", "check"):
            return self.image_of(args[0])
        if op in ("select", "minimum", "maximum"):
            first, second = map(self.image_of, args[-2:])
            return (
                _with(first, second.period)
                if first and second and first[:2] == second[:2]
                else None
            )
        if op not in ("add", "subtract"):
            return None
        for one, other in (args, args[::-1]):
            if op == "subtract" and self.of_point(one) and self.of_thread(other):
                return None if all(var.on_host for var in other.free) else Gap(one, other)
        return self._shifted(*args) or self._shifted(*args[::-1]) or self._centred(expr)

    def _shifted(self, moved: Expr, shift: Expr) -> Gap | None:
        """By one period, or once by any number of them, which bounds the rounding."""
        shift = without_widening(shift)
        if self.on_host(shift):
            gap = self.image_of(moved)
            return gap and _with(gap, shift)
        for whole, period in (shift.args, shift.args[::-1]) if shift.op == "multiply" else ():
            if _is_rounded(whole) and self.on_host(period):
                gap = self.image_of(moved)
                if gap and not gap.period and shift.kind.dtype >= gap.point.kind.dtype:
                    return _with(gap, without_widening(period))
        return None

    def _centred(self, expr: Expr) -> Gap | None:
        """`(gap + period / 2) % period - period / 2`."""
        rest, half = map(without_widening, expr.args)
        if expr.op != "subtract" or rest.op != "remainder":
            return None
        raised, period = map(without_widening, rest.args)
        if raised.op != "add" or without_widening(raised.args[1]) is not half:
            return None
        gap = self.image_of(raised.args[0])
        is_sound = gap and not gap.period and self.on_host(period) and _is_half(half, period)
        return gap and _with(gap, period) if is_sound else None


_READABLE = ("load", "cast", "add", "subtract", "multiply", "divide", "square", "sqrt")
_CEILINGS = {
    **dict.fromkeys(("add", "subtract"), "add"),
    **dict.fromkeys(("multiply", "square"), "multiply"),
    **dict.fromkeys(("minimum", "maximum", "select"), "maximum"),
    "divide": "divide",
    "sqrt": "sqrt",
}


def _with(gap: Gap, period: Expr | None) -> Gap | None:
    if period and gap.period not in (None, period):
        return None
    return gap._replace(period=period or gap.period)


def _is_rounded(expr: Expr) -> bool:
    while expr.op in ("cast", "check") and not expr.kind.is_whole:
        expr = expr.args[0]
    return expr.op in _ROUNDINGS or expr.kind.is_whole


def _is_half(half: Expr, period: Expr) -> bool:
    if half.is_const and period.is_const:
        return bool(2 * half.data == period.data)
    operands = [without_widening(each) for each in half.args]
    numbers = {each.data for each in operands if each.is_const}
    return period in operands and numbers in ({2}, {0.5})
