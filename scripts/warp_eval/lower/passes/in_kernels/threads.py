"""Chooses what a thread does: which loops are thread axes, and which launches are one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.analyses.dependence import Turns
from warp_eval.lower.ir.build import minus, plus
from warp_eval.lower.ir.expr import Expr, Range, Var, is_stable, walk
from warp_eval.lower.ir.host_lines import bottom_up, each_launch
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.statements import (
    Assign,
    Block,
    Body,
    If,
    Jump,
    Launch,
    Loop,
    Statement,
    Store,
    assigned_in,
    expressions_in,
    flattened,
    jumps_out,
    loaded_in,
    own_expressions,
    stored_in,
    substituted,
)
from warp_eval.lower.passes.in_kernels.naming import stem_of

_MOST_NESTED_LOOPS = 3
MOST_MERGED = 40


def _is_independent(threads: Sequence[Range], body: Body, known: Sequence[Expr]) -> bool:
    return not Turns(threads, body, known).contested()


def _is_special(body: Body) -> bool:
    """Scratch memory and atomics were judged for the threads as they are."""
    atomic = any(isinstance(each, Store) and each.atomic for each in flattened(body))
    return atomic or any(buffer.private for buffer in stored_in(body))


def with_more_axes(body: Body, known: Sequence[Expr]) -> Body:
    """A loop that is all of a thread's work becomes another axis, if its turns are independent."""

    def widen(launch: Launch) -> Body:
        wider = _with_another_axis(launch)
        is_safe = wider and _is_independent(wider.threads, wider.body, known)
        return widen(wider) if wider and is_safe else [launch]

    return each_launch(body, widen)


def _with_another_axis(launch: Launch) -> Launch | None:
    if (
        not 0 < len(launch.threads) < _MOST_NESTED_LOOPS
        or not launch.body
        or _is_special(launch.body)
    ):
        return None
    *before, loop = launch.body
    if not isinstance(loop, Loop) or not loop.range or "break" in jumps_out(loop.body):
        return None
    is_even = loop.range.start.on_host and loop.range.stop.on_host
    if not is_even or not all(_can_repeat(each, loop) for each in before):
        return None
    body = [*before, *_as_thread(loop.body)]
    return replace(launch, threads=[*launch.threads, loop.range], body=body)


def _can_repeat(each: Statement, loop: Loop) -> bool:
    """Whether every turn can do for itself what was done before the loop."""
    if not isinstance(each, Assign) or each.value.loops or each.var in assigned_in(loop.body):
        return False
    return stored_in(loop.body).isdisjoint(each.value.buffers)


def _as_thread(body: Body) -> Body:
    result: Body = []
    for each in body:
        if isinstance(each, If):
            each = If(each.origin, each.condition, _as_thread(each.body), _as_thread(each.orelse))
        elif isinstance(each, Jump) and each.to == "continue":
            each = replace(each, to="return")
        result.append(each)
    return result


def merged(body: Body, known: Sequence[Expr]) -> Body:
    """Neighbouring launches of one shape become one, unless a thread needs another's result."""

    def merge(block: Body) -> Body:
        result: Body = []
        for each in block:
            if not (isinstance(each, Launch) and _join_earlier(result, each, known)):
                result.append(each)
        return result

    return bottom_up(body, merge)


def _join_earlier(before: Body, launch: Launch, known: Sequence[Expr]) -> bool:
    """It may pass launches with which it shares nothing that is written."""
    for place, earlier in reversed(list(enumerate(before))):
        if not isinstance(earlier, Launch):
            break
        if joined := _joined(earlier, launch, known):
            before[place] = joined
            return True
        if not _commute(earlier, launch):
            break
    return False


def _commute(a: Launch, b: Launch) -> bool:
    written = stored_in(a.body), stored_in(b.body)
    touched = loaded_in(a.body) | written[0], loaded_in(b.body) | written[1]
    return written[0].isdisjoint(touched[1]) and written[1].isdisjoint(touched[0])


def _joined(first: Launch, second: Launch, known: Sequence[Expr]) -> Launch | None:
    whole = first.body + second.body
    if _shape_of(first) != _shape_of(second) or "return" in jumps_out(first.body):
        return None
    if len(list(flattened(whole))) > MOST_MERGED or not _suit_lanes(first, second):
        return None
    same: dict[Var, Expr] = {
        theirs.var: plus(ours.var, minus(theirs.start, ours.start))
        for ours, theirs in zip(first.threads, second.threads)
    }
    joined = replace(first, body=[*first.body, *substituted(second.body, same)])
    if _commute(first, second):
        return joined
    is_safe = not _is_special(whole) and _is_independent(joined.threads, joined.body, known)
    return joined if is_safe else None


def _shape_of(launch: Launch) -> list[tuple[Expr, int]]:
    return [(minus(span.stop, span.start), span.step) for span in launch.threads]


def _suit_lanes(first: Launch, second: Launch) -> bool:
    """One thread's reductions are shared out later, which needs them to be plain and apart."""
    whole = first.body + second.body
    if first.threads or not any(each.op == "reduce" for each in walk(*expressions_in(whole))):
        return True
    reads = {buffer for e in expressions_in(second.body) if e.loops for buffer in e.buffers}
    is_plain = all(isinstance(each, Store) for each in whole)
    return is_plain and reads.isdisjoint(stored_in(first.body))


def with_host_loops_inside(body: Body, known: Sequence[Expr], *, keep_rows: bool) -> Body:
    """A loop of the host round one launch moves into the threads, if each keeps to itself.

    With `keep_rows` it stays where threads lie along the last axis, which suits a CPU as it is.
    """

    def sink(block: Statement) -> Statement:
        if not isinstance(block, Block) or not block.range or len(block.body) != 1:
            return block
        launch, turns = block.body[0], block.range
        if not isinstance(launch, Launch) or not _can_count(launch, turns):
            return block
        if keep_rows and _writes_rows(launch):
            return block
        span = counter(stem_of(turns.var.data), turns.stop, turns.start, turns.step)
        inner: Body = [Loop(block.origin, span, substituted(launch.body, {turns.var: span.var}))]
        is_safe = _is_independent(launch.threads, inner, known)
        return replace(launch, body=inner) if is_safe else block

    return bottom_up(body, lambda block: list(map(sink, block)))


def _can_count(launch: Launch, turns: Range) -> bool:
    """Whether each thread could go through these turns of the host by itself."""
    if not launch.threads or _is_special(launch.body) or "return" in jumps_out(launch.body):
        return False
    nodes = list(walk(*expressions_in([launch])))
    needed_by_host = [
        *(each.free for each in nodes if each.op in ("python", "narrow")),
        *(each.data[0].free for each in nodes if each.op == "call"),
        *(end.free for end in own_expressions(launch)),
    ]
    is_fixed = is_stable(turns.start) and is_stable(turns.stop)
    return is_fixed and not any(turns.var in free for free in needed_by_host)


def _writes_rows(launch: Launch) -> bool:
    stores = [each for each in flattened(launch.body) if isinstance(each, Store)]
    return any(launch.threads[-1].var in each.index[-1].free for each in stores)
