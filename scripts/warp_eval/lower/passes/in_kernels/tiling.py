"""Shares the long sums of a scheduled thread among the lanes of a block.

Up to the last such sum every lane computes the same values, so all of them come to each barrier.
The first lane alone writes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from warp_eval.lower.analyses.work import likely
from warp_eval.lower.ir.build import ZERO, const, make, plus, terms_of
from warp_eval.lower.ir.expr import Expr, Range, Var, node, walk
from warp_eval.lower.ir.loops import signed_turn_count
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
    blocks_of,
    flattened,
    jumps_out,
    own_expressions,
    stored_in,
)

LEAST_TERMS = 128
"""With fewer, most lanes of a block would be idle."""
FLAG = "flag"
"""A jump that only notes a failure, since a lane that left would miss the barrier."""
_SUMMED = ("float32", "float64", "int32", "int64")


class Tiling:
    """`strided` are the ranges whose turns the lanes take in turn. With none, `body` is no use."""

    def __init__(self, body: Body, lane: Var, *, may_fail: bool) -> None:
        self._whole, self._lane = body, lane
        # Such a loop ends when any thread fails, which lanes would see at different times.
        self._sums = {} if may_fail and _has_open_loop(body) else dict(self._sums_in(body))
        places = [place for place, each in enumerate(body) if self._sums.keys() & flattened([each])]
        together, alone = body[: max(places, default=-1) + 1], body[max(places, default=-1) + 1 :]
        loaded = {buffer for expr in _read_in(together) for buffer in expr.buffers}
        # Only a barrier that is sure to come keeps the first lane's writes after the others' reads.
        is_fenced = bool(together) and together[-1] in self._sums
        is_safe = stored_in(together if is_fenced else body).isdisjoint(loaded)
        self.strided: set[Range] = {loop.range for loop in self._sums if loop.range and is_safe}
        self.body = [*self._by_all(together), *self._by_first(alone)]

    def _sums_in(self, body: Body) -> Iterator[tuple[Loop, list[Var]]]:
        for each in body:
            if isinstance(each, Loop) and (totals := self._totals_of(each)):
                yield each, totals
            else:
                for block in blocks_of(each):
                    yield from self._sums_in(block)

    def _totals_of(self, loop: Loop) -> list[Var]:
        """Empty unless the loop is long, and does nothing but add to them."""
        span = loop.range
        if not span or span.step != 1 or likely(signed_turn_count(span)) < LEAST_TERMS:
            return []
        inside = list(flattened(loop.body))
        nested = [each for each in inside if isinstance(each, Loop)]
        leaves = jumps_out(loop.body) - {"continue", "fail"} or jumps_out([*nested])
        if leaves or stored_in(loop.body):
            return []
        outside = [each for each in flattened(self._whole) if each not in inside]
        seen = {var for each in outside for expr in _read_by(each) for var in expr.free}
        seen |= {each.var for each in outside if isinstance(each, Assign)}
        totals = seen & assigned_in([loop])
        for each in [loop, *inside]:
            is_update = isinstance(each, Assign) and each.var in totals
            read = _terms_added(each) if is_update else _read_by(each)
            if read is None or any(totals & expr.free for expr in read):
                return []
        return sorted(totals, key=lambda var: var.serial) if span.var not in totals else []

    def _by_all(self, body: Body) -> Body:
        return [new for old in body for new in self._statement(old)]

    def _statement(self, each: Statement) -> Body:
        if isinstance(each, Store):
            return self._by_first([each])
        if isinstance(each, If):
            return [replace(each, body=self._by_all(each.body), orelse=self._by_all(each.orelse))]
        if not isinstance(each, Loop):
            return [each]
        if each not in self._sums:
            return [replace(each, body=self._by_all(each.body))]
        origin, totals, (start, stop) = each.origin, self._sums[each], each.ends
        cleared: Body = [Assign(origin, total, const(0, total.kind)) for total in totals]
        return [
            If(origin, make("not_equal", self._lane, ZERO), cleared),
            replace(each, body=_staying(each.body), ends=(plus(start, self._lane), stop)),
            *(Assign(origin, total, node("block_sum", (total,), total.kind)) for total in totals),
        ]

    def _by_first(self, body: Body) -> Body:
        if not body:
            return []
        assert isinstance(body[0], (Assign, Store, Jump, If, Loop, Unpack))
        return [If(body[0].origin, make("equal", self._lane, ZERO), body)]


def _read_by(each: Statement) -> tuple[Expr, ...]:
    if isinstance(each, Unpack):
        return (each.call,)
    return each.ends if isinstance(each, Loop) else own_expressions(each)


def _read_in(body: Body) -> list[Expr]:
    return [expr for each in flattened(body) for expr in _read_by(each)]


def _has_open_loop(body: Body) -> bool:
    helpers = [each.data[0] for each in walk(*_read_in(body)) if each.op == "call"]
    is_open = any(isinstance(each, Loop) and not each.range for each in flattened(body))
    return is_open or any(each.loops for each in helpers)


def _terms_added(update: Statement) -> tuple[Expr, ...] | None:
    """What `total = total + x - y` adds or takes away. None for any other assignment."""
    assert isinstance(update, Assign)
    total, value = update.var, update.value
    terms: list[Expr] = []
    while value is not total:
        if value.kind.dtype != total.kind.dtype or total.kind.dtype.name not in _SUMMED:
            return None
        if value.op == "linear" and terms_of(value)[0].get(total) == 1:
            return (*terms, *(each for each in value.args if each is not total))
        if value.op not in ("add", "subtract", "cast"):
            return None
        is_second = value.op == "add" and total not in value.args[0].free
        value, *others = value.args[::-1] if is_second else value.args
        terms += others
    return tuple(terms)


def _staying(body: Body) -> Body:
    """A lane that fails gives up its other turns, and goes on to the barrier."""
    result: Body = []
    for each in body:
        if isinstance(each, If):
            result.append(replace(each, body=_staying(each.body), orelse=_staying(each.orelse)))
        elif isinstance(each, Jump) and each.to == "fail":
            result += [Jump(each.origin, FLAG), Jump(each.origin, "break")]
        else:
            result.append(each)
    return result
