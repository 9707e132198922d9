"""Turns a thread's expressions into plain statements.

A value that is named or needed twice gets a variable, a reduction becomes a loop, and sibling
reductions share one. What a condition protects stays under that condition.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from warp_eval.lower.analyses.certainty import arms_of, certain_parts
from warp_eval.lower.ir.build import TRUE, ZERO, const, make, negation
from warp_eval.lower.ir.expr import INT, Expr, Var, is_relabelled, is_stable, node, walk
from warp_eval.lower.ir.loops import beats, counter, spans_of
from warp_eval.lower.ir.magnitudes import SMALL
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    If,
    Jump,
    Loop,
    Statement,
    Store,
    Unpack,
    assigned_in,
    expressions_in,
    flattened,
    own_expressions,
)
from warp_eval.lower.notes import Origin
from warp_eval.lower.passes.in_kernels.elements import are_apart
from warp_eval.lower.passes.in_kernels.naming import RESULTS, value_name
from warp_eval.lower.passes.in_kernels.reductions import (
    invariant_parts,
    sharing_a_loop,
    turn_of,
    upcoming_reductions,
)
from warp_eval.lower.passes.in_kernels.tidying import with_branches_joined


def scheduled(body: Body) -> Body:
    uses: Counter[Expr] = Counter()
    _count(uses, set(), expressions_in(body))
    return _Block(uses, {*walk(*expressions_in(body))}, {}).statements(body)


def _count(uses: Counter[Expr], seen: set[Expr], roots: Iterable[Expr]) -> None:
    for root in roots:
        uses[root] += 1
        if root not in seen:
            seen.add(root)
            _count(uses, seen, root.args)


class _Block:
    """`ready` are the expressions whose values are at hand, as a variable or a constant."""

    def __init__(self, uses: Counter[Expr], seen: set[Expr], ready: dict[Expr, Expr]) -> None:
        self._uses, self._seen, self._ready = uses, seen, dict(ready)
        self._certain: dict[Expr, None] = {}
        self._origin = Origin("", 0, "")
        self._upcoming: dict[Expr, Origin] = {}
        self._results: set[Var] = set()
        self._begun: set[Expr] = set()
        self.body: Body = []

    def _inner(self) -> _Block:
        block = _Block(self._uses, self._seen, self._ready)
        block._origin = self._origin
        return block

    def _forget(self, done: Statement) -> None:
        changed = assigned_in([done])
        stores = [each for each in flattened([done]) if isinstance(each, Store)]
        stale = [e for e in self._ready if changed & e.free or _reads_any(e, stores, changed)]
        for expr in stale:
            del self._ready[expr]

    def statements(self, body: Body) -> Body:
        for place, each in enumerate(body):
            assert isinstance(each, (Assign, Store, Jump, If, Loop))
            self._origin = each.origin
            self._upcoming = dict(upcoming_reductions(body[place:]))
            self._certain = certain_parts([*own_expressions(each), *self._upcoming])
            if isinstance(each, Assign) and not each.var.mutable:
                self._define(each)
            else:
                self.body.append(self._statement(each))
                self._forget(each)
        return self.body

    def _define(self, each: Assign) -> None:
        """A variable that would only copy another one is that other one."""
        var, known = each.var, each.value in self._ready or each.value.loops
        value = self.value(each.value) if known else self._computed(each.value)
        self._forget(each)
        source = value.args[0] if is_relabelled(value) else value
        if isinstance(source, Var) and value.kind == var.kind:
            if source in self._results and source.data in RESULTS.values():
                source.data = var.data
            if source in self._results or not source.mutable:
                self._ready[var] = value
                return
        self.body.append(replace(each, value=value))
        if each.value.op != "load" and each.value.size > 2:
            self._ready.setdefault(each.value, var)

    def _statement(self, each: Assign | Store | Jump | If | Loop) -> Statement:
        if isinstance(each, Assign):
            return replace(each, value=self.value(each.value))
        if isinstance(each, Store):
            value = self.value(each.value)
            return replace(each, index=tuple(map(self.value, each.index)), value=value)
        if isinstance(each, Jump):
            return replace(each, values=tuple(map(self.value, each.values)))
        if isinstance(each, If):
            condition = self.value(each.condition)
            arms = [self._inner().statements(arm) for arm in (each.body, each.orelse)]
            return If(each.origin, condition, *arms)
        ends = tuple(map(self.value, own_expressions(each)))
        self._forget(each)
        return Loop(each.origin, each.range, self._inner().statements(each.body), ends)

    def value(self, expr: Expr) -> Expr:
        if not expr.args and expr.op != "call":
            return self._ready.get(expr, expr)
        if expr not in self._ready:
            plain = self._computed(expr)
            if expr.op == "named" and plain.args:
                plain = self._ready[expr.args[0]] = self._named(plain, *expr.data)
            elif self._uses[expr] > 1 and _is_worth_a_name(plain):
                plain = self._named(plain, value_name(expr))
            elif plain.args:
                return plain
            self._ready[expr] = plain
        return self._ready[expr]

    def _named(self, value: Expr, name: str, origin: Origin | None = None) -> Var:
        var = Var(name, value.kind)
        var.definition = value if value.kind == INT else None
        self.body.append(Assign(origin or self._origin, var, value))
        return var

    def _computed(self, expr: Expr) -> Expr:
        if expr.op == "named":
            if expr.args[0].op == "reduce":
                return self._reduced(expr.args[0])
            outer, self._origin = self._origin, expr.data[1]
            value = self._ready.get(expr.args[0]) or self._computed(expr.args[0])
            self._origin = outer
            return value
        if expr.op == "check":
            condition = self.value(negation(expr.args[1]))
            self.body.append(If(self._origin, condition, [Jump(self._origin, "fail")]))
            return self.value(expr.args[0])
        if expr.op == "narrow":
            return self._narrowed(expr)
        if expr.op == "reduce":
            return self._reduced(expr)
        if expr.op == "call":
            return self._called(expr)
        if expr.op in ("select", "logical_and", "logical_or"):
            return self._chosen(expr)
        if not expr.args:
            return self.value(expr)
        if operand := _unchanged_operand(expr):
            return self.value(operand)
        return node(expr.op, [self.value(arg) for arg in expr.args], expr.kind, expr.data)

    def _narrowed(self, expr: Expr) -> Expr:
        wide = self.value(expr.args[0])
        wide = self._named(wide, "wide") if wide.size > 3 else wide
        too_large = make("greater_equal", node("absolute", (wide,), INT), const(SMALL))
        self.body.append(If(self._origin, too_large, [Jump(self._origin, "fail")]))
        return node("narrow", (wide,), INT)

    def _called(self, expr: Expr) -> Expr:
        helper, place = expr.data[0], int(expr.data[1])
        call = node("call", [self.value(arg) for arg in expr.args], expr.kind, expr.data)
        if len(helper.results) == 1:
            return call
        results = [Var(f"{helper.name}_{k}", kind) for k, kind in enumerate(helper.results)]
        self.body.append(Unpack(self._origin, results, call))
        for k, var in enumerate(results):
            self._ready[node("call", expr.args, var.kind, (helper, k))] = var
        return results[place]

    def _chosen(self, expr: Expr) -> Expr:
        condition = self.value(expr.args[0])
        arms = arms_of(expr)
        strict = [certain_parts([arm]) for arm in arms]
        for part in walk(*arms):
            is_needed = part in self._certain or (part in strict[0] and part in strict[1])
            is_shared = self._uses[part] > 1 and _is_worth_a_name(part)
            if is_needed and (part.op == "named" or is_shared):
                self.value(part)
        blocks = [self._inner(), self._inner()]
        for block, certain in zip(blocks, strict):
            block._certain = certain
        values = [block.value(arm) for block, arm in zip(blocks, arms)]
        if not any(block.body for block in blocks):
            rest = values if expr.op == "select" else [values[expr.op == "logical_or"]]
            return node(expr.op, (condition, *rest), expr.kind)
        chosen = self._accumulator(self._name_for(expr) or "chosen", const(0, expr.kind))
        for block, value in zip(blocks, values):
            if value is not const(0, expr.kind):
                block.body.append(Assign(self._origin, chosen, value))
        self.body.append(If(self._origin, condition, blocks[0].body, blocks[1].body))
        return chosen

    def _name_for(self, expr: Expr) -> str | None:
        named = (each for each in self._certain if each.op == "named" and each.args[0] is expr)
        return next((each.data[0] for each in named), None)

    def _accumulator(self, name: str, first: Expr) -> Var:
        var = Var(name, first.kind, mutable=True)
        self.body.append(Assign(self._origin, var, first))
        self._results.add(var)
        return var

    def _reduced(self, expr: Expr) -> Expr:
        if expr in self._ready:
            return self._ready[expr]
        siblings = [e for e in self._certain if e.op == "reduce" and e.args[3:] == expr.args[3:]]
        waiting = [each for each in siblings if each is not expr and each not in self._ready]
        # One that needs a loop which is still being set up would wait for itself.
        waiting = [each for each in waiting if self._begun.isdisjoint(walk(each))]
        group = sharing_a_loop([expr, *waiting])
        spans = [counter(var.data, stop, start, step) for var, start, stop, step in spans_of(expr)]
        ends = [(self.value(span.start), self.value(span.stop)) for span in spans]
        turns = [turn_of(each, spans) for each in group]
        _count(self._uses, self._seen, [part for turn in turns for part in turn])
        self._begun.update(group)
        self._hoist(turns, {span.var for span in spans})
        self._begun.difference_update(group)
        inner: Body = []
        for each, (where, value) in zip(group, turns):
            step = self._step(each, value, spans[0].var)
            inner += [step] if where is TRUE else [If(step.origin, where, [step])]
        inner = self._inner().statements(with_branches_joined(inner))
        for span, both_ends in zip(spans[::-1], ends[::-1]):
            inner = [Loop(self._origin, span, inner, both_ends)]
        self.body += inner
        return self._ready[expr]

    def _step(self, reduced: Expr, value: Expr, turn: Var) -> Assign | If:
        """Declares a reduction's result, and gives the statement that joins one value to it."""
        how, name = reduced.data[0], self._name_for(reduced)
        origin = self._upcoming.get(reduced, self._origin)
        if how.startswith("arg"):
            best = self._accumulator(RESULTS[how], reduced.args[0])
            self._ready[reduced] = place = self._accumulator(name or "place", ZERO)
            self._uses[value] += 2
            taken: Body = [Assign(origin, best, value), Assign(origin, place, turn)]
            return If(origin, beats(how, value, best), taken)
        total = self._accumulator(name or RESULTS.get(how, "joined"), reduced.args[0])
        self._ready[reduced] = total
        if how == "logical_or":
            return If(origin, value, [Assign(origin, total, const(True, total.kind))])
        if how == "logical_and":
            return If(origin, negation(value), [Assign(origin, total, const(False, total.kind))])
        return Assign(origin, total, node(how, (total, value), total.kind))

    def _hoist(self, turns: list[tuple[Expr, Expr]], own: set[Var]) -> None:
        """What no turn changes is computed before the loop."""
        for where, value in turns:
            safe = certain_parts([where, value])
            for part in invariant_parts([where, value], own):
                if part in safe and part not in self._ready and not part.fallible and part.buffers:
                    plain = self.value(part)
                    self._ready[part] = (
                        self._named(plain, value_name(part)) if plain.args else plain
                    )


def _unchanged_operand(expr: Expr) -> Expr | None:
    """Of `x * 1.0`, `x / 1.0` and `x - 0.0`. Adding zero would change a negative one."""
    if expr.kind.family != "f" or expr.op not in ("multiply", "divide", "subtract"):
        return None
    left, right = expr.args
    if expr.op == "multiply" and left is const(1, left.kind):
        left, right = right, left
    is_neutral = right is const(expr.op != "subtract", right.kind)
    return left if is_neutral and left.kind == expr.kind else None


def _reads_any(expr: Expr, stores: Sequence[Store], changed: set[Var]) -> bool:
    """Whether these stores may have changed it. Their indexes may use the `changed` variables."""
    for store in (each for each in stores if each.buffer in expr.buffers):
        is_fixed = all(is_stable(place) and not place.free & changed for place in store.index)
        reads = [each for each in walk(expr) if each.data is store.buffer or each.op == "call"]
        if not is_fixed or any(e.op == "call" or not are_apart(e.args, store.index) for e in reads):
            return True
    return False


def _is_worth_a_name(expr: Expr) -> bool:
    """Sums of indexes, casts and plain loads read better where they are used."""
    while expr.op == "cast":
        expr = expr.args[0]
    if expr.op in ("load", "linear"):
        return any(_is_worth_a_name(arg) or arg.op == "load" for arg in expr.args)
    is_slight = expr.kind == INT and expr.op in ("multiply", "negative") and expr.size <= 3
    return bool(expr.args) and not is_slight
