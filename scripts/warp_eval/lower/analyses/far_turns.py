"""Proves that a turn does nothing if one gap is wide enough.

A proof is the set of what it needs. A number of the host in it is a width that the gap must pass,
by a hundredth, which covers rounding. A condition in it can be tested before the loop: on the host,
for each point, or in the thread. So `mask * term` is zero if the term's inputs are moderate.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, Optional

import numpy as np

from warp_eval.lower.analyses.effects import Effect
from warp_eval.lower.analyses.far_bounds import GIVEN, FarBounds, Needs, Proof, all_of, first_of
from warp_eval.lower.analyses.gaps import Gap, Sides, without_widening
from warp_eval.lower.analyses.remembering import once
from warp_eval.lower.ir.build import COMPARISONS, both, const, fold, make, negation, times
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.substitution import substitute

_MODERATE = (1e36, 1e18, 1e9, 1e6, 1e4, 1e3)
"""Bounds on a term's inputs. The first under which it cannot overflow is taken."""
_BLIND_TO_ZEROS_SIGN = frozenset(
    """add subtract multiply negative square sqrt absolute minimum maximum cast logical_not
    logical_and logical_or exp sin cos tanh isnan isinf isfinite""".split()
) | set(COMPARISONS)
Settled = Optional[tuple[Any, Needs]]


def idle_when_wide(effects: Sequence[Effect], sides: Sides, gap: Gap) -> Proof:
    def attempt(moderate: float) -> Proof:
        far = _Far(sides, gap, moderate)
        return all_of(map(far.is_idle, effects))

    proof = attempt(_MODERATE[-1]) and first_of(map(attempt, _MODERATE))
    return proof if proof and any(each.kind.family == "f" for each in proof) else None


class _Far(FarBounds):
    def is_idle(self, effect: Effect) -> Proof:
        if effect.does == "fails":
            return self._passes(negation(effect.path))
        if unreached := self.equals(effect.path, False):
            return unreached
        if effect.does == "computes":
            return self._cannot_fail(effect.value)
        return self._keeps(effect.value, effect.old) if effect.does == "replaces" else None

    @once
    def _passes(self, condition: Expr) -> Proof:
        """For a test that a sound call is expected to pass."""
        condition = without_widening(condition)
        op, args = condition.op, condition.args
        if proof := self.equals(condition, True) or self.assumed(condition):
            return proof
        if op == "logical_not":
            op = {"logical_and": "logical_or", "logical_or": "logical_and"}.get(
                (inner := without_widening(args[0])).op, ""
            )
            args = tuple(map(negation, inner.args)) if op else ()
        if op == "logical_or":
            return first_of(map(self._passes, args[::-1]))
        if op == "not_equal" and args[1].is_const and args[1].data == 0:
            return (least := self.least(args[0])) and least[1]
        return all_of(map(self._passes, args)) if op == "logical_and" else None

    @once
    def _cannot_fail(self, expr: Expr) -> Proof:
        op, args = expr.op, expr.args
        if not expr.fallible:
            return GIVEN
        if op in ("narrow", "call", "reduce"):
            return None
        own: Proof = GIVEN
        if op == "check":
            own = self._passes(args[1])
        elif op == "index":
            ends = make("greater_equal", args[0], times(args[1], -1)), make("less", *args)
            own = self.assumed(both(*ends))
        elif op in ("select", "logical_and", "logical_or") and (known := self.settled(args[0])):
            is_skipped = op != "select" and bool(known[0]) == (op == "logical_or")
            taken = args[1 if known[0] else -1]
            own, args = known[1], args[:1] if is_skipped else (args[0], taken)
        return all_of([own, *map(self._cannot_fail, args)])

    @once
    def _keeps(self, new: Expr, old: Expr) -> Proof:
        op, args = new.op, new.args
        if new is old:
            return GIVEN
        if op == "cast":
            holds_it = new.kind.family == old.kind.family and np.can_cast(
                old.kind.dtype, new.kind.dtype
            )
            return self._keeps(args[0], old) if holds_it else None
        if op == "select":
            arms, needs = self.arms(new)
            return all_of([needs, *(self._keeps(arm, old) for arm in arms)])
        if op == "linear":
            terms = list(zip(new.data[0], args))
            own = [arg for factor, arg in terms if factor == 1 and self._keeps(arg, old)][:1]
            others = [self.equals(arg, 0) for arg in args if arg not in own]
            return all_of([self._keeps(own[0], old), *others]) if own and not new.data[1] else None
        if (neutral := _neutral(new)) is None:
            return None
        orders = [args] if op == "subtract" else [args, args[::-1]]
        return first_of(all_of([self._keeps(a, old), self.equals(b, neutral)]) for a, b in orders)

    def equals(self, expr: Expr, value: Any) -> Proof:
        found = self.settled(expr)
        return found[1] if found and found[0] == value else None

    @once
    def settled(self, expr: Expr) -> Settled:
        op, args = expr.op, expr.args
        if expr.is_const:
            return expr.data, GIVEN
        if self.sides.var not in expr.free or op in ("var", "load", "reduce", "call"):
            return None
        if op == "check":
            return self.settled(args[0])
        if op == "select":
            arms, needs = self.arms(expr)
            first = self.settled(arms[0])
            return first and _given(first[0], [needs, *(self.equals(a, first[0]) for a in arms)])
        known = [each for each in map(self.settled, args) if each]
        if len(known) == len(args):
            values, proofs = zip(*known)
            if op == "linear":
                total = sum(factor * int(value) for factor, value in zip(expr.data[0], values))
                return _given(total + expr.data[1], proofs)
            if op in _BLIND_TO_ZEROS_SIGN or (op in ("divide", "power") and values[1] > 0):
                return _given(fold(op, values, expr.kind), proofs)
        if op in COMPARISONS:
            return self._compared(op, *args)
        if op in ("isfinite", "isnan", "isinf"):
            return _given(op == "isfinite", [self.is_finite(args[0])])
        orders = [args, args[::-1]] if len(args) == 2 else []
        return next(filter(None, (self._decided_by(expr, *order) for order in orders)), None)

    def _decided_by(self, expr: Expr, one: Expr, other: Expr) -> Settled:
        """Where the value of `one` operand leaves the other without a say."""
        op, known = expr.op, self.settled(one)
        if not known:
            return None
        value, needs = known
        if op in ("logical_and", "logical_or"):
            return known if bool(value) == (op == "logical_or") else None
        if op in ("minimum", "maximum") and expr.kind.family == "f":
            ends = (const(value, one.kind), other)
            return _given(
                value, [needs, self._is_above(*(ends if op == "maximum" else ends[::-1]))]
            )
        if value == 0 and op == "multiply":
            return _given(value, [needs, self.is_finite(other)])
        if value == 0 and op == "divide" and one is expr.args[0]:
            return _given(value, [needs, (least := self.least(other)) and least[1]])
        return None

    def _compared(self, op: str, a: Expr, b: Expr) -> Settled:
        if a.kind.family == "f":
            return _given(
                op in ("greater", "greater_equal", "not_equal"), [self._is_above(a, b)]
            ) or (_given(op in ("less", "less_equal", "not_equal"), [self._is_above(b, a)]))
        # No point is far from itself.
        var = self.sides.var
        other = b if a is var else a if b is var else None
        if op in ("equal", "not_equal") and other and var not in other.free:
            is_own = substitute(self.gap.point, {var: other}) is self.gap.query
            return (op == "not_equal", GIVEN) if is_own else None
        return None

    def _is_above(self, high: Expr, low: Expr) -> Proof:
        high, low = without_widening(high), without_widening(low)
        if high.is_const and high.data >= 0 and low.op == "subtract":
            return self._is_above(low.args[1], low.args[0])
        bound = self.sides.ceiling(low)
        is_finite = GIVEN if low.on_host else self.is_finite(low)
        return all_of([is_finite, self.exceeds(high, bound)]) if bound else None


def _given(value: Any, proofs: Iterable[Proof]) -> Settled:
    needs = all_of(proofs)
    return (value, needs) if needs else None


def _neutral(joined: Expr) -> Any:
    """The operand that leaves the other as it is."""
    if joined.op in ("minimum", "maximum") and joined.kind.family != "b":
        whole = joined.kind.is_whole and np.iinfo(joined.kind.dtype)
        ends = (whole.min, whole.max) if whole else (-math.inf, math.inf)
        return ends[joined.op == "minimum"]
    return {"add": 0, "subtract": 0, "logical_or": 0, "multiply": 1, "logical_and": 1}.get(
        joined.op
    )
