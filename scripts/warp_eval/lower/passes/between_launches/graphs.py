"""Makes a function of each stretch of a host loop that queues the same work in every turn.

`LoopGraphs` records it as a graph. What waits for the device, or takes a number that changes from
turn to turn, stays between the stretches.
"""

from __future__ import annotations

import itertools
from dataclasses import replace

from warp_eval.lower.analyses.work import UNKNOWN_TURNS, likely, work_of
from warp_eval.lower.ir.expr import walk
from warp_eval.lower.ir.host_lines import defined, host_statements, used, uses_in
from warp_eval.lower.ir.loops import signed_turn_count
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import Block, Body, Line, Statement
from warp_eval.lower.passes.between_launches.device_work import assignments_of, is_queued, moves_of
from warp_eval.lower.passes.between_launches.rings import with_rings

LEAST_TURNS = 8
"""The first turn runs as it is and the second is recorded, so only later ones gain."""
LEAST_LAUNCHES = 2
MOST_LAUNCHES = 2000
MOST_WORK = 2**26
"""A launch with more operations than this takes longer to run than to queue."""
_BATCHES = (12, 6, 2)
"""Turns in one graph. After 6 or 12, rings of two and of three arrays are as they were."""
_LAUNCHES_IN_A_BATCH = 64


def with_graphs(body: Body, names: Names) -> Body:
    return _Recorder(body, names).block(body)


class _Recorder:
    def __init__(self, whole: Body, names: Names) -> None:
        self._names, self._uses = names, uses_in(whole, ())

    def block(self, body: Body) -> Body:
        return [new for old in body for new in self._statement(old)]

    def _statement(self, each: Statement) -> Body:
        if not isinstance(each, Block):
            return [each]
        if each.is_loop and _turns(each) >= LEAST_TURNS and (recorded := self._loop(each)):
            return recorded
        return [replace(each, body=self.block(each.body), orelse=self.block(each.orelse))]

    def _loop(self, loop: Block) -> Body:
        """Empty if it has no stretch that is worth a graph."""
        # A loop that is left as it is must use up no name.
        spares, body = with_rings(loop, Names(self._names.taken))
        loop = replace(loop, body=body)
        varying = _varying_in(loop)
        runs = [
            (is_fixed, list(run))
            for is_fixed, run in itertools.groupby(body, lambda e: self._is_fixed(e, varying))
        ]
        moving = _moved_in(body)
        if [is_fixed for is_fixed, _ in runs] == [True] and (size := self._batch_size(loop)):
            loop = self._in_batches(loop, size)
            runs, moving = [(True, loop.body)], moving | defined(loop)
        elif not any(is_fixed and _is_worth_a_graph(run) for is_fixed, run in runs):
            return []
        self._names.taken.update(name for each in spares for name in defined(each))
        graphs = self._names.fresh("graphs")
        turn: Body = []
        for is_fixed, run in runs:
            is_recorded = is_fixed and (len(runs) == 1 or _is_worth_a_graph(run))
            turn += self._recorded(run, loop, graphs, moving) if is_recorded else self.block(run)
        return [*spares, Line("step", f"{graphs} = LoopGraphs()"), replace(loop, body=turn)]

    def _is_fixed(self, each: Statement, varying: set[str]) -> bool:
        """Whether what it queues follows from which array is under which name."""
        if not used(each).isdisjoint(varying):
            return False
        if not isinstance(each, Block):
            moves = moves_of(each)
            return is_queued(each) or (bool(moves) and len(moves) == len(assignments_of(each)))
        span = each.range
        if not span or any(part.op == "python" for part in walk(span.start, span.stop)):
            return False
        is_own = self._uses[span.var.data] == uses_in(each.body, ())[span.var.data]
        inside = all(self._is_fixed(inner, varying - defined(each)) for inner in each.body)
        # If it has no turn, what it would have moved is handed back, and so must have a value.
        is_bound = _moved_in(each.body) <= _needed_by(each.body)
        return is_own and inside and is_bound and _launches([each]) <= MOST_LAUNCHES

    def _batch_size(self, loop: Block) -> int:
        if not loop.range or self._uses[loop.range.var.data] or not _is_small(loop.body):
            return 0
        most = min(_LAUNCHES_IN_A_BATCH // _launches(loop.body), _turns(loop) // LEAST_TURNS)
        return next((size for size in _BATCHES if size <= most), 0)

    def _in_batches(self, loop: Block, size: int) -> Block:
        count = self._names.fresh("turns")
        head, _, turns = loop.header.partition(" in ")
        batch = replace(loop, header=f"{head} in range({count})")
        return Block(loop.origin, f"for {count} in batches_of({size}, {turns})", [batch])

    def _recorded(self, run: Body, loop: Block, graphs: str, moving: set[str]) -> Body:
        name, taken = self._names.fresh("queue_work"), sorted(_needed_by(run) & moving)
        moved = ", ".join(sorted(_moved_in(run)))
        call = f"{graphs}.run({', '.join([name, *taken])})"
        body = [*run, Line("step", f"return {moved}")] if moved else run
        function = Block(loop.origin, f"def {name}({', '.join(taken)})", body)
        return [function, Line("step", f"{moved} = {call}" if moved else call)]


def _varying_in(loop: Block) -> set[str]:
    """The names that get new values in it, as against those that only pass old ones round."""
    statements = list(host_statements([loop]))
    varying = {name for each in statements for name in defined(each) - moves_of(each).keys()}
    moves = [pair for each in statements for pair in moves_of(each).items()]
    while more := {new for new, old in moves if old in varying} - varying:
        varying |= more
    return varying


def _moved_in(body: Body) -> set[str]:
    return {name for each in host_statements(body) for name in moves_of(each)}


def _needed_by(run: Body) -> set[str]:
    """The names whose earlier values it reads."""
    needed: set[str] = set()
    for each in reversed(run):
        inner = _needed_by(each.body) if isinstance(each, Block) else set()
        needed = (needed - moves_of(each).keys()) | used(each) | inner
    return needed


def _turns(loop: Block) -> int:
    return likely(signed_turn_count(loop.range)) if loop.range else UNKNOWN_TURNS


def _launches(body: Body) -> int:
    return sum(
        max(_turns(each), 1) * _launches(each.body) if isinstance(each, Block) else is_queued(each)
        for each in body
    )


def _is_small(run: Body) -> bool:
    return _launches(run) > 0 and work_of(run) <= MOST_WORK * _launches(run)


def _is_worth_a_graph(run: Body) -> bool:
    return _launches(run) >= LEAST_LAUNCHES and _is_small(run)
