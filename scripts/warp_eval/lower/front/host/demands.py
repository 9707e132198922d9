"""What a rule needs of its arguments' values. A call that differs is left to today's code."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Callable

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Nest
from warp_eval.lower.front.data.placing import run_turns
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.values import Host
from warp_eval.lower.ir.build import FALSE, both, cast, complex_parts, make, negation, python
from warp_eval.lower.ir.expr import BOOL, Expr
from warp_eval.lower.ir.statements import Jump, under


def demand(b: Builder, values: Array | Expr, test: Callable[[Expr], Expr]) -> None:
    """Unlike `require`, it does not wait for the device."""
    nest = Nest(getattr(values, "shape", ()), unroll=True, first=b.in_kernel)
    elements = [values] if isinstance(values, Expr) else [values.at(i) for i in nest.indexes]
    holds = both(*(cast(test(each), BOOL) for each in elements))
    if holds.on_host and not nest.ranges:
        b.require(holds)
    elif (fails := both(nest.where(), negation(holds))) is not FALSE:
        run_turns(b, nest.ranges, under(b.origin, fails, [Jump(b.origin, "fail")]))


def demand_finite(b: Builder, values: Array | Expr) -> None:
    if values.kind.family in "fc":
        demand(
            b,
            values,
            lambda x: both(*(make("isfinite", part, kind=BOOL) for part in complex_parts(x))),
        )


def option(b: Builder, value: Any, known: Collection[Any]) -> Any:
    """One of the words that a rule knows. A setting is guarded to be that word."""
    word = value.sample if isinstance(value, Host) else value
    if not isinstance(word, (str, type(None))) or word not in known:
        raise NoRule
    if isinstance(value, Host):
        b.require(python(f"{{}} == {word!r}", [value.var], BOOL))
    return word
