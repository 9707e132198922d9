"""Finds a number's place in a sorted line, by halving."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Callable

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import SHORT, Array, Index
from warp_eval.lower.front.data.placing import copy, formula, reused
from warp_eval.lower.front.data.ranking import count_in, row_of
from warp_eval.lower.front.data.storage import fixed_shape
from warp_eval.lower.front.host.demands import demand
from warp_eval.lower.ir.build import ZERO, both, cast, const, make, minus, plus, python, select
from warp_eval.lower.ir.expr import INT, Expr, Kind, Var, node
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.magnitudes import SMALL, magnitude
from warp_eval.lower.ir.statements import (
    Assign,
    Helper,
    Jump,
    Loop,
    Statement,
    can_fail,
    expressions_in,
    loaded_in,
    rewritten,
    substituted,
)

Test = Callable[[Expr, Expr], Expr]


def counting_leaders(b: Builder, line: Array, kind: Kind, leads: Test) -> Callable[[Expr], Expr]:
    """Gives a function that counts the elements for which `leads(element, value)` holds.
    They must be the first ones. Both are compared in `kind`."""
    [size], row = line.sizes, row_of(line, [0], ())
    if fixed_shape([size], SHORT) or line.storage.scope.in_kernel or not size.on_host:
        return lambda v: count_in(b, row, lambda i: leads(cast(row.at(i), kind), cast(v, kind)))
    reused(line)
    wanted, found, step = (
        Var("value", kind),
        *(Var(n, INT, mutable=True) for n in ("found", "step")),
    )
    rounds = make("narrow", python("int({}).bit_length()", [size], INT))
    probe = minus(plus(found, step), 1)
    is_leader = both(make("less", probe, size), leads(cast(line.at((probe,)), kind), wanted))
    turn: list[Statement] = [
        Assign(b.origin, found, select(is_leader, plus(found, step), found)),
        Assign(b.origin, step, make("quotient", step, const(2))),
    ]
    body: list[Statement] = [
        Assign(b.origin, found, ZERO),
        Assign(b.origin, step, make("narrow", python("(1 << {}) // 2", [rounds], INT))),
        Loop(b.origin, counter("halving", rounds), turn),
        Jump(b.origin, "return", (found,)),
    ]
    return _as_helper(b, rewritten(body, b.expand), wanted, {found, step})


def _as_helper(
    b: Builder, body: list[Statement], wanted: Var, own: set[Var]
) -> Callable[[Expr], Expr]:
    """The line may be a view that depends on the thread's variables, which are then passed."""
    free = {var for each in expressions_in(body) for var in each.free} - own - {wanted}
    passed = sorted((var for var in free if not var.on_host), key=lambda var: var.serial)
    stand_ins = {var: Var(var.data, var.kind) for var in passed}
    for var, stand_in in stand_ins.items():
        stand_in.is_small = var.kind == INT and magnitude(var) <= SMALL
    helper = Helper(
        free=frozenset(free.difference(passed)),
        buffers=frozenset(loaded_in(body)),
        fallible=can_fail(body),
        loops=True,
        origin=b.origin,
        name="bisect",
        parameters=[wanted, *stand_ins.values()],
        body=substituted(body, stand_ins),
        results=[INT],
    )
    return lambda value: node("call", [cast(value, wanted.kind), *passed], INT, (helper, 0))


def demand_order(b: Builder, line: Array, in_order: Test) -> None:
    """Of each element and the next. Threads that share a line leave it to one kernel before."""
    with _outside_the_threads(b):
        witness = copy(b, line) if _is_shared(line) else None
    if witness:
        # A formula whose source the threads write gets memory, which shows that they do.
        witness.storage.expanded = True
        witness.storage.touch()

    def element(index: Index) -> Expr:
        return in_order(line.at(index), line.at((plus(index[0], 1),)))

    with _outside_the_threads(b) if witness and witness.is_formula else contextlib.nullcontext():
        pairs = make("maximum", minus(line.sizes[0], 1), ZERO)
        demand(b, formula(b, (pairs,), element), lambda holds: holds)


def _is_shared(line: Array) -> bool:
    place = (*line.place((ZERO,)), *line.sizes)
    return not line.storage.scope.in_kernel and all(each.on_host for each in place)


@contextlib.contextmanager
def _outside_the_threads(b: Builder) -> Iterator[None]:
    scopes, b.scopes = b.scopes, [scope for scope in b.scopes if not scope.in_kernel]
    try:
        yield
    finally:
        b.scopes = scopes
