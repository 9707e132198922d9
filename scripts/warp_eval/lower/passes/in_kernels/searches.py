"""A loop over all points, whose turn does nothing for a far one, visits only those nearby.

It visits them in the same order and keeps its own test, so the results are the same numbers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from warp_eval.lower.analyses.effects import Effect, effects_of_loop, effects_of_reduction
from warp_eval.lower.analyses.far_turns import idle_when_wide
from warp_eval.lower.analyses.gaps import Gap, Sides
from warp_eval.lower.analyses.ranges import is_natural
from warp_eval.lower.ir.build import TRUE, ZERO, both, make, minus
from warp_eval.lower.ir.expr import INT, Expr, Var, node, walk
from warp_eval.lower.ir.host_lines import bottom_up
from warp_eval.lower.ir.loops import reduction, spans_of
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    If,
    Launch,
    Loop,
    Statement,
    Store,
    expressions_in,
    flattened,
    jumps_out,
    stored_in,
    substituted,
    under,
)
from warp_eval.lower.ir.substitution import rebuilt, replace_nodes, substitute
from warp_eval.lower.passes.in_kernels.elements import with_blocks
from warp_eval.lower.passes.in_kernels.grids import MOST_GRID_AXES, Grids, Search, Visit

_MOST_GAPS = 24
_FEW = 1000
"""A loop whose length is a constant under this stays as it is."""


def with_searches(body: Body, grids: Grids) -> Body:
    def in_block(block: Body) -> Body:
        result: Body = []
        grids.forget()
        for old in block:
            for new in _searching(old, grids) if isinstance(old, Launch) else [old]:
                result.append(new)
                grids.forget_after(new)
        return result

    return bottom_up(body, in_block)


def _searching(launch: Launch, grids: Grids) -> Body:
    for form in filter(None, [launch if launch.threads else None, _with_last_axis_as_loop(launch)]):
        kernel = _Kernel(form, grids)
        if kernel.searches:
            return kernel.searching()
    return [launch]


def _with_last_axis_as_loop(launch: Launch) -> Launch | None:
    if len(launch.threads) < 2 or "return" in jumps_out(launch.body):
        return None
    loop = Loop(launch.origin, launch.threads[-1], launch.body)
    return replace(launch, threads=launch.threads[:-1], body=[loop])


class _Kernel:
    def __init__(self, launch: Launch, grids: Grids) -> None:
        self._launch, self._grids = launch, grids
        self._stored = stored_in(launch.body)
        self._values = self._fixed_values()
        self._shared: dict[Hashable, Search] = {}
        self._visits: dict[Search, Visit] = {}
        self.searches: dict[Loop | Expr, Search] = {}
        for each in flattened(launch.body):
            if isinstance(each, Loop) and (span := each.range):
                self._consider(each, span.var, span.start, span.stop, span.step)
        for expr in walk(*expressions_in(launch.body)):
            if expr.op == "reduce" and len(expr.data[1]) == 1:
                self._consider(expr, *spans_of(expr)[0])

    def _fixed_values(self) -> dict[Var, Expr]:
        """Of the variables that are only a name for something that can be computed again."""
        assigns = [each for each in flattened(self._launch.body) if isinstance(each, Assign)]
        counts = Counter(each.var for each in assigns)
        values: dict[Var, Expr] = {}
        for each in assigns:
            value = substitute(each.value, values)
            is_fixed = not any(var.mutable for var in (each.var, *value.free))
            is_plain = not (value.loops or value.buffers & self._stored)
            if counts[each.var] == 1 and is_fixed and is_plain and value.kind == each.var.kind:
                values[each.var] = value
        return values

    def _consider(self, loop: Loop | Expr, var: Var, start: Expr, stop: Expr, step: int) -> None:
        count = self._count(start, stop) if step == 1 else None
        if not count or (count.is_const and count.data < _FEW):
            return
        if isinstance(loop, Loop):
            effects = effects_of_loop(loop, self._launch.body, self._values)
        else:
            effects = effects_of_reduction(loop, self._values)
        sides = Sides(
            var, loop.body if isinstance(loop, Loop) else [], self._stored, self._grids.known
        )
        if proofs := _proofs(effects, sides):
            found = self._grids.search(sides, count, proofs)
            self.searches[loop] = self._merged(found)

    def _count(self, start: Expr, stop: Expr) -> Expr | None:
        """How many points there are, if it runs over all, or all on one side of the thread's."""
        threads = self._launch.threads
        for end in (start, stop):
            is_near = end.on_host or any(minus(end, span.var).is_const for span in threads)
            if not is_near or end.fallible:
                return None
        if not (start.on_host or stop.on_host) or not is_natural(start, self._grids.known, None):
            return None
        counts = [stop] if stop.on_host else [span.stop for span in threads]
        fitting = (n for n in counts if is_natural(minus(n, stop), self._grids.known, None))
        return next(fitting, None)

    def _merged(self, search: Search) -> Search:
        """Sums that look in one place can then share a loop."""
        threads = {span.var for span in self._launch.threads}
        own = {var for test in search.thread_tests for var in test.free if not var.on_host}
        key = (
            search.count,
            search.points,
            search.queries,
            search.periods,
            frozenset(own - threads),
        )
        shared = self._shared.setdefault(key, search)
        shared.needs |= search.needs
        return shared

    def searching(self) -> Body:
        before: Body = []
        for search in dict.fromkeys(self.searches.values()):
            self._visits[search] = self._grids.visit(search, self._launch, before)
        return [*before, replace(self._launch, body=self._block(self._launch.body))]

    def _block(self, body: Body) -> Body:
        result: Body = []
        for each in body:
            new = self._with_reductions(with_blocks(each, self._block))
            if isinstance(each, Loop) and each in self.searches:
                assert isinstance(new, Loop)
                result += self._loop(new, self._visits[self.searches[each]])
            else:
                result.append(new)
        return result

    def _with_reductions(self, each: Statement) -> Statement:
        def changed(expr: Expr) -> Expr:
            return replace_nodes(expr, self._reduction) if expr.loops else expr

        if isinstance(each, If):
            return replace(each, condition=changed(each.condition))
        if isinstance(each, (Assign, Store)):
            return replace(each, value=changed(each.value))
        return each

    def _reduction(self, expr: Expr) -> Expr | None:
        if expr not in self.searches:
            return None
        inner = rebuilt(expr, [replace_nodes(each, self._reduction) for each in expr.args])
        [(var, start, stop, _)] = spans_of(inner)
        search = self.searches[expr]
        span, member, is_listed = self._visits[search].turns()
        point = node("named", (member,), INT, ("neighbour", self._launch.origin))
        where, value = (substitute(each, {var: point}) for each in inner.args[1:3])
        holds = both(is_listed, _is_within(point, start, stop, search.count), where)
        return reduction(expr.data[0], [span.var], expr.args[0], holds, value)

    def _loop(self, loop: Loop, visit: Visit) -> Body:
        assert loop.range
        first, end, point = (Var(name, INT) for name in ("first", "end", loop.range.var.data))
        first.is_small = end.is_small = point.is_small = True
        ends: Body = [Assign(loop.origin, first, visit.first), Assign(loop.origin, end, visit.end)]
        span, member, is_listed = visit._replace(first=first, end=end).turns()
        is_within = _is_within(point, loop.range.start, loop.range.stop, visit.total)
        turn = under(loop.origin, is_within, substituted(loop.body, {loop.range.var: point}))
        listed = under(loop.origin, is_listed, [Assign(loop.origin, point, member), *turn])
        return [*ends, Loop(loop.origin, span, listed)]


def _is_within(point: Expr, start: Expr, stop: Expr, count: Expr) -> Expr:
    is_late = TRUE if start is ZERO else make("greater_equal", point, start)
    return both(is_late, TRUE if stop is count else make("less", point, stop))


def _proofs(effects: Sequence[Effect], sides: Sides) -> dict[Gap, frozenset[Expr]]:
    """The gaps of which any one, if wide, makes the turn idle."""
    roots = [expr for each in effects for expr in (each.path, each.value)]
    found: dict[Gap, frozenset[Expr]] = {}
    for gap in sides.gaps_in(roots)[:_MOST_GAPS]:
        is_new = len(found) < MOST_GRID_AXES and all(gap[:2] != other[:2] for other in found)
        if is_new and (proof := idle_when_wide(effects, sides, gap)):
            found[gap] = proof
    return found
