"""What one turn of a loop can do, with its own variables and its helpers spelled out."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import NamedTuple

from warp_eval.lower.ir.build import FALSE, TRUE, both, cast, const, make, negation, select
from warp_eval.lower.ir.expr import BOOL, Expr, Var, node
from warp_eval.lower.ir.statements import (
    Assign,
    If,
    Jump,
    Loop,
    Statement,
    Store,
    assigned_in,
    flattened,
    own_expressions,
)
from warp_eval.lower.ir.substitution import replace_nodes, substitute

Values = dict[Var, Expr]


class Effect(NamedTuple):
    """Where `path` holds, the turn `computes` a value that may fail, `replaces` the `old` value by
    it, `fails`, or `acts` in some other way."""

    path: Expr
    does: str
    value: Expr = TRUE
    old: Expr = TRUE


def effects_of_loop(loop: Loop, kernel: list[Statement], values: Values) -> list[Effect]:
    """`values` stand for variables from before the loop."""
    inside = set(flattened(loop.body))
    outside = [each for each in flattened(kernel) if each not in inside]
    seen_outside = {var for each in outside for e in own_expressions(each) for var in e.free}
    turn = _Turn(seen_outside | _read_first(loop.body, set()))
    turn.block(loop.body, TRUE, dict(values))
    return turn.effects


def effects_of_reduction(reduced: Expr, values: Values) -> list[Effect]:
    turn = _Turn(set())
    where, value = reduced.args[1:3]
    path = turn.value(where, TRUE, values)
    total = Var("total", value.kind)
    new = node(reduced.data[0], (total, turn.value(value, path, values)), value.kind)
    return [*turn.effects, Effect(path, "replaces", new, total)]


def _read_first(body: list[Statement], assigned: set[Var]) -> set[Var]:
    """The variables whose values may come from the turn before. It adds to `assigned`."""
    read: set[Var] = set()
    for each in body:
        read |= {var for expr in own_expressions(each) for var in expr.free} - assigned
        if isinstance(each, Assign):
            assigned.add(each.var)
        elif isinstance(each, If):
            arms = set(assigned), set(assigned)
            read |= _read_first(each.body, arms[0]) | _read_first(each.orelse, arms[1])
            assigned |= arms[0] & arms[1]
        elif isinstance(each, Loop):
            read |= _read_first(each.body, set(assigned))
    return read


class _Turn:
    """The `lasting` variables outlive a turn."""

    def __init__(self, lasting: set[Var]) -> None:
        self._lasting = lasting
        self.effects: list[Effect] = []
        self._results: list[list[tuple[Expr, tuple[Expr, ...]]]] = []

    def value(self, expr: Expr, path: Expr, values: Mapping[Var, Expr]) -> Expr:
        @functools.cache
        def plain(each: Expr) -> Expr | None:
            if each.op == "named":
                return replace_nodes(each.args[0], plain)
            if each.op == "call" and not each.data[0].loops:
                return self._called(each, [replace_nodes(arg, plain) for arg in each.args], path)
            return each if each.op == "reduce" else None

        found = replace_nodes(substitute(expr, values), plain)
        if found.fallible:
            self.effects.append(Effect(path, "computes", found))
        return found

    def _called(self, call: Expr, args: list[Expr], path: Expr) -> Expr:
        helper, place = call.data
        self.effects += [Effect(path, "computes", arg) for arg in args if arg.fallible]
        first = len(self.effects)
        self._results.append([])
        self.block(helper.body, TRUE, dict(zip(helper.parameters, args)))
        self.effects[first:] = [e._replace(path=both(path, e.path)) for e in self.effects[first:]]
        results = [(holds, values[place]) for holds, values in self._results.pop()]
        result = results.pop()[1] if results else const(0, call.kind)
        for holds, value in reversed(results):
            result = select(holds, cast(value, call.kind), cast(result, call.kind))
        return cast(result, call.kind)

    def block(self, body: list[Statement], path: Expr, values: Values) -> Expr:
        """Gives the condition on which it comes to its end, and updates `values`."""
        for each in body:
            if isinstance(each, Assign):
                value = cast(self.value(each.value, path, values), each.var.kind)
                if each.var in self._lasting:
                    self.effects.append(Effect(path, "replaces", value, each.var))
                else:
                    values[each.var] = value
            elif isinstance(each, Store):
                self._store(each, path, values)
            elif isinstance(each, If):
                path = self._branch(each, path, values)
            elif isinstance(each, Jump):
                self._jump(each, path, values)
                return FALSE
            else:
                self.effects.append(Effect(path, "acts"))
                values.update({var: var for var in assigned_in([each])})
        return path

    def _store(self, store: Store, path: Expr, values: Values) -> None:
        index = [self.value(place, path, values) for place in store.index]
        old = node("load", index, store.buffer.element, store.buffer)
        value = self.value(store.value, path, values)
        new = node(store.atomic, (old, value), old.kind) if store.atomic else value
        self.effects.append(Effect(path, "replaces", new, old))

    def _jump(self, jump: Jump, path: Expr, values: Values) -> None:
        if jump.to == "return" and self._results:
            results = tuple(self.value(each, path, values) for each in jump.values)
            self._results[-1].append((path, results))
        elif jump.to != "continue":
            self.effects.append(Effect(path, "fails" if jump.to == "fail" else "acts"))

    def _branch(self, branch: If, path: Expr, values: Values) -> Expr:
        holds = cast(self.value(branch.condition, path, values), BOOL)
        starts = both(path, holds), both(path, negation(holds))
        chosen, other = dict(values), dict(values)
        ends = (
            self.block(branch.body, starts[0], chosen),
            self.block(branch.orelse, starts[1], other),
        )
        for var in {**chosen, **other}:
            arms = [
                arm.get(var, var) for arm, end in zip((chosen, other), ends) if end is not FALSE
            ]
            values[var] = select(holds, arms[0], arms[-1]) if arms else var
        return path if ends == starts else make("logical_or", *ends)
