"""How large and how small a turn's numbers can be, if one gap is wide and its inputs moderate."""

from __future__ import annotations

import abc
import math
from collections.abc import Iterable, Sequence
from typing import Any, Callable, Optional

import numpy as np

from warp_eval.lower.analyses.gaps import Gap, Sides, past_underflow, without_widening
from warp_eval.lower.analyses.remembering import once
from warp_eval.lower.ir.build import FALSE, TRUE, cast, const, make
from warp_eval.lower.ir.expr import FLOAT, Expr
from warp_eval.lower.ir.magnitudes import magnitude

Needs = frozenset[Expr]
Proof = Optional[Needs]
ProvenBound = Optional[tuple[float, Needs]]
GIVEN: Needs = frozenset({TRUE})
"""The proof that needs nothing. It is not empty, so that every proof is true in a test."""

_OF_FINITE: dict[str, Callable[..., float]] = {
    **dict.fromkeys(("add", "subtract", "hypot"), lambda a, b: a + b),
    **dict.fromkeys(("minimum", "maximum"), max),
    **dict.fromkeys(("cast", "negative", "absolute"), lambda a: a),
    **dict.fromkeys(("rint", "floor", "ceil", "trunc"), lambda a: a + 1),
    **dict.fromkeys("sin cos tanh erf erfc arctan arctan2 sign".split(), lambda *_: 4),
    "multiply": lambda a, b: a * b,
    "square": lambda a: a * a,
}
"""A bound on the magnitude of a result, from those of its operands."""


def all_of(proofs: Iterable[Proof]) -> Proof:
    needs = GIVEN
    for proof in proofs:
        if not proof:
            return None
        needs |= proof
    return needs


def first_of(proofs: Iterable[Proof]) -> Proof:
    return next(filter(None, proofs), None)


def _joined(
    join: Callable[..., float], bounds: Sequence[ProvenBound], also: Proof = GIVEN
) -> ProvenBound:
    known = [each for each in bounds if each]
    needs = all_of([also, *(each[1] for each in known)])
    if not needs or len(known) < len(bounds):
        return None
    with np.errstate(all="ignore"):
        return float(join(*(np.float64(each[0]) for each in known))), needs


class FarBounds(abc.ABC):
    """An input that is known before the loop may be asked to stay under `moderate`, and a divisor
    over its inverse. Whatever has a bound is not NaN."""

    def __init__(self, sides: Sides, gap: Gap, moderate: float) -> None:
        self.sides, self.gap, self._moderate = sides, gap, moderate

    @abc.abstractmethod
    def settled(self, expr: Expr) -> tuple[Any, Needs] | None:
        """Its value, if that is the same in every far turn."""

    def assumed(self, condition: Expr) -> Proof:
        is_testable = condition is not FALSE and self.sides.is_known(condition)
        return GIVEN | {condition} if is_testable else None

    def _asked(self, op: str, expr: Expr, value: float) -> Proof:
        return self.assumed(make(op, cast(expr, FLOAT), const(float(value))))

    def arms(self, choice: Expr) -> tuple[Sequence[Expr], Needs]:
        """Those that a far turn may take."""
        known = self.settled(choice.args[0])
        return (
            ([choice.args[1 if known[0] else 2]], known[1]) if known else (choice.args[1:], GIVEN)
        )

    def is_finite(self, expr: Expr) -> Proof:
        return (most := self._most(expr)) and most[1]

    @once
    def _most(self, expr: Expr) -> ProvenBound:
        """A bound on its magnitude."""
        if expr.kind.family != "f":
            return float(magnitude(expr)) * (1 if magnitude(expr) < 2**62 else 4), GIVEN
        if known := self.settled(expr):
            found: ProvenBound = abs(float(known[0])), known[1]
        elif self.sides.is_known(expr):
            needs = self._asked("less", make("absolute", expr), self._moderate)
            found = (self._moderate, needs) if needs else None
        else:
            found = self._most_by_operands(expr)
        return found if found and found[0] < float(np.finfo(expr.kind.dtype).max) / 2 else None

    def _most_by_operands(self, expr: Expr) -> ProvenBound:
        op, args = expr.op, expr.args
        if op in _OF_FINITE:
            return _joined(_OF_FINITE[op], list(map(self._most, args)))
        if op == "select":
            # Settling the condition may ask for a wider gap than the cutoff does.
            ways = ((args[1:], GIVEN), self.arms(expr))
            found = (_joined(lambda *e: max(e), list(map(self._most, a)), n) for a, n in ways)
            return next(filter(None, found), None)
        if op not in ("check", "divide", "remainder", "sqrt", "exp", "log", "power"):
            return None
        most = self._most(args[0])
        if op == "divide":
            return _joined(np.divide, [most, self.least(args[1])])
        if op == "remainder":
            ends = [self._most(args[1]), most, self.least(args[1])]
            return _joined(lambda divisor, *_: divisor, ends)
        if op == "sqrt":
            return _joined(np.sqrt, [most], self._has_sign(args[0], 1))
        if op == "exp":
            return _joined(lambda _: 1, [most], self._has_sign(args[0], -1))
        if op == "log":
            return _joined(lambda *_: 1000, [most, self.least(args[0])])
        return most if op == "check" else self._most_of_power(*args)

    def _most_of_power(self, base: Expr, exponent: Expr) -> ProvenBound:
        if not exponent.is_const:
            return None
        power = float(exponent.data)
        if power < 0:
            return _joined(lambda least: least**power, [self.least(base)])
        is_real = GIVEN if power.is_integer() else self._has_sign(base, 1)
        return _joined(lambda most: most**power, [self._most(base)], is_real)

    @once
    def least(self, expr: Expr) -> ProvenBound:
        """A positive bound below it."""
        small = 1 / self._moderate
        if known := self.settled(expr):
            found: ProvenBound = float(known[0]), known[1]
        elif needs := self._asked("greater", expr, small) or self.exceeds(expr, const(small)):
            found = small, needs
        else:
            found = self._least_by_operands(expr) if expr.kind.family == "f" else None
        smallest = float(np.finfo(expr.kind.dtype).tiny) if expr.kind.family == "f" else 0
        return found if found and found[0] > smallest else None

    def _least_by_operands(self, expr: Expr) -> ProvenBound:
        op, args = expr.op, expr.args
        if op in ("cast", "check"):
            return self.least(args[0])
        if op in ("multiply", "square", "sqrt"):
            return _joined(getattr(np, op), list(map(self.least, args)))
        if op == "power" and args[1].is_const and args[1].data > 0:
            return _joined(lambda least: least ** float(args[1].data), [self.least(args[0])])
        if op == "divide":
            ends = [self.least(args[0]), self._most(args[1]), self.least(args[1])]
            return _joined(lambda top, bottom, _: top / bottom, ends)
        if op == "select":
            arms, needs = self.arms(expr)
            return _joined(lambda *ends: min(ends), list(map(self.least, arms)), needs)
        for one, other in (args, args[::-1]) if op in ("add", "maximum") else ():
            if found := _joined(float, [self.least(one)], self._is_natural(other)):
                return found
        return None

    def _is_natural(self, expr: Expr) -> Proof:
        return all_of([self._has_sign(expr, 1), self.is_finite(expr)])

    @once
    def _has_sign(self, expr: Expr, sign: int) -> Proof:
        """Or is zero, or NaN."""
        op, args = expr.op, expr.args
        if known := self.settled(expr):
            return known[1] if sign * float(known[0]) >= 0 else None
        is_square = op == "square" or (op == "multiply" and args[0] is args[1])
        is_square |= op == "power" and args[1].is_const and args[1].data == 2
        if expr.kind.family == "b" or (
            expr.kind.family == "f" and (is_square or op in ("absolute", "sqrt", "exp", "hypot"))
        ):
            return GIVEN if sign > 0 else None
        if self.sides.is_known(expr):
            return self._asked("greater_equal" if sign > 0 else "less_equal", expr, 0)
        if expr.kind.family != "f":
            return None
        if op in ("cast", "check", "negative"):
            return self._has_sign(args[0], -sign if op == "negative" else sign)
        if op in ("add", "select", "minimum", "maximum"):
            return all_of(self._has_sign(each, sign) for each in args[-2:])
        if op == "divide":
            return all_of([self._has_sign(args[0], sign), (low := self.least(args[1])) and low[1]])
        if op == "multiply":
            # An input would be asked for either sign, so the other factor decides.
            fixed, free = sorted(args, key=self.sides.is_known)
            ways = ([self._has_sign(fixed, s), self._has_sign(free, s * sign)] for s in (1, -1))
            return first_of(map(all_of, ways))
        return None

    @once
    def exceeds(self, expr: Expr, bound: Expr) -> Proof:
        """Whether it is over this number of the host, which is not negative."""
        op, args = expr.op, expr.args
        if expr.kind.family != "f" or self.sides.var not in expr.free:
            return None
        if op == "check" or without_widening(expr) is not expr:
            return self.exceeds(args[0], bound)
        if op == "absolute":
            return self._is_wide(args[0], bound)
        if op in ("select", "minimum"):
            arms, needs = self.arms(expr) if op == "select" else (args, GIVEN)
            return all_of([needs, *(self._arm_exceeds(arm, bound) for arm in arms)])
        if op in ("add", "subtract", "maximum", "hypot"):
            orders = [args] if op == "subtract" else [args, args[::-1]]
            return first_of(self._exceeds_with(op, a, b, bound) for a, b in orders)
        power = _power_of(expr)
        if power and 0.25 <= power <= 16:
            floor = past_underflow(bound, expr.kind)
            root = make("sqrt", floor) if power == 2 else make("power", floor, const(1 / power))
            return self._is_wide(args[0], root) if power == 2 else self.exceeds(args[0], root)
        return self._unscaled(expr, bound, self.exceeds)

    def _arm_exceeds(self, arm: Expr, bound: Expr) -> Proof:
        """A large number may stand in for some distances, such as a point's own."""
        if arm.is_const:
            return self.assumed(make("less", bound, const(float(arm.data) * 0.99)))
        return self.exceeds(arm, bound)

    def _exceeds_with(self, op: str, one: Expr, other: Expr, bound: Expr) -> Proof:
        if op in ("hypot", "maximum"):
            own = (self._is_wide if op == "hypot" else self.exceeds)(one, bound)
            return own and all_of([own, self.is_finite(other)])
        if offset := op != "add" or self.sides.is_known(other):
            most = self.sides.ceiling(other)
            own = self.exceeds(one, make("add", bound, most)) if most else None
        else:
            own = self.exceeds(one, bound)
        return own and all_of([own, self.is_finite(other) if offset else self._is_natural(other)])

    def _is_wide(self, expr: Expr, bound: Expr) -> Proof:
        """Whether its magnitude is over the bound."""
        image = self.sides.image_of(expr)
        if image and image[:2] == self.gap[:2] and image.period in (None, self.gap.period):
            return all_of([GIVEN | {bound}, self.is_finite(expr)])
        return self._unscaled(expr, bound, self._is_wide) or self.exceeds(expr, bound)

    def _unscaled(self, expr: Expr, bound: Expr, test: Callable[[Expr, Expr], Proof]) -> Proof:
        """Puts the test to what a cast or a positive factor was applied to."""
        op, args = expr.op, expr.args
        if expr.kind.family != "f":
            return None
        floor = past_underflow(bound, expr.kind)
        if op == "cast":
            return test(args[0], floor)
        if op == "divide" and (most := self.sides.ceiling(args[1])):
            own = test(args[0], make("multiply", floor, most))
            low = self.least(args[1])
            return own and all_of([own, self.is_finite(args[1]), low and low[1]])
        for scaled, factor in (args, args[::-1]) if op == "multiply" else ():
            if known := self.sides.on_host(factor):
                own = test(scaled, make("divide", floor, cast(known, FLOAT)))
                low = self.least(factor)
                return own and all_of([own, self.is_finite(factor), low and low[1]])
        return None


def _power_of(expr: Expr) -> float | None:
    if expr.op == "power" and expr.args[1].is_const and math.isfinite(expr.args[1].data):
        return float(expr.args[1].data)
    is_square = expr.op == "square" or (expr.op == "multiply" and expr.args[0] is expr.args[1])
    return 2 if is_square else 0.5 if expr.op == "sqrt" else None
