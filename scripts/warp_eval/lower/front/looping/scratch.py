"""An array that every turn fills before it reads it is scratch: each thread gets one of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.front.data.storage import fixed_shape, places_of
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, const, load
from warp_eval.lower.ir.expr import Buffer, Expr, Range, Var, is_stable, walk
from warp_eval.lower.ir.host_lines import mentioned
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    If,
    Jump,
    Launch,
    Line,
    Loop,
    Statement,
    Store,
    flattened,
    jumps_out,
    loaded_in,
    own_expressions,
    rewritten,
)
from warp_eval.lower.ir.substitution import replace_nodes
from warp_eval.lower.notes import Unsupported

Filled = set[tuple["Expr | None", ...]]
"""Indexes that have been stored to. None stands for all of an axis."""


class _Unfilled(Exception):
    """A turn may read what another one left."""


def made_private(b: Walker, thread: Range, body: Body, buffer: Buffer) -> Body | None:
    storage = b.owners.get(buffer)
    if not storage or storage.mirror or storage.aliases.members[1:] or buffer.dtype.kind == "c":
        return None
    if buffer not in loaded_in(body):
        return None
    try:
        _fill(b, body, buffer, set())
    except _Unfilled:
        return None
    b.scratch.append((buffer, b.loop_site, b.origin))
    places = [each.index for each in flattened(body) if _is_store(each, buffer)]  # type: ignore[union-attr]
    places += [each.args for statement in flattened(body) for each in _loads(statement, buffer)]
    fixed = fixed_shape(buffer.shape)
    if fixed and all(index.is_const for place in places for index in place):
        cells = {
            tuple(map(const, key)): Var(
                "_".join([buffer.name, *map(str, key)]), buffer.element, mutable=True
            )
            for key in places_of(fixed)
        }
        declared = [Assign(b.origin, var, const(0, var.kind)) for var in cells.values()]
        return [*declared, *_moved(body, buffer, cells)]
    own = b.allocate((turn_count(thread), *buffer.shape), buffer.dtype, buffer.name)
    own.private = True
    return _moved(body, buffer, (own, turn_number(thread)))


def _is_store(statement: Statement, buffer: Buffer) -> bool:
    return isinstance(statement, Store) and statement.buffer is buffer


def _loads(statement: Statement, buffer: Buffer) -> list[Expr]:
    nodes = [each for each in walk(*own_expressions(statement)) if buffer in each.buffers]
    if any(each.op == "call" and buffer in each.data[0].buffers for each in nodes):
        raise _Unfilled
    return [each for each in nodes if each.op == "load" and each.data is buffer]


def _fill(b: Walker, body: Body, buffer: Buffer, filled: Filled) -> Filled:
    filled = set(filled)
    for each in body:
        if not all(_is_filled(read.args, buffer, filled) for read in _loads(each, buffer)):
            raise _Unfilled
        if isinstance(each, Store) and each.buffer is buffer and all(map(is_stable, each.index)):
            filled.add(each.index)
        elif isinstance(each, If):
            arms = [(arm, _fill(b, arm, buffer, filled)) for arm in (each.body, each.orelse)]
            ends = [end for arm, end in arms if not (arm and isinstance(arm[-1], Jump))]
            filled = set.intersection(*ends) if ends else filled
        elif isinstance(each, Loop):
            inside = _fill(b, each.body, buffer, filled)
            if each.range and not jumps_out(each.body) & {"break", "continue"}:
                filled |= _swept(b, each.range, buffer, inside)
    return filled


def _swept(b: Walker, span: Range, buffer: Buffer, inside: Filled) -> Filled:
    swept: Filled = set()
    for index in inside if (span.start, span.step) == (ZERO, 1) else ():
        axes = [axis for axis, each in enumerate(index) if each and span.var in each.free]
        if len(axes) == 1 and index[axes[0]] is span.var:
            size = buffer.shape[axes[0]]
            if size is span.stop or b.may_be_equal(size, span.stop):
                b.require_equal(size, span.stop, "an array and the loop that fills it")
                swept.add(tuple(None if each is span.var else each for each in index))
    return swept


def _is_filled(index: Sequence[Expr], buffer: Buffer, filled: Filled) -> bool:
    def covered(place: Sequence[Expr]) -> bool:
        return any(all(own in (None, i) for own, i in zip(each, place)) for each in filled)

    fixed = fixed_shape(buffer.shape)
    return covered(index) or bool(
        fixed and all(covered([*map(const, k)]) for k in places_of(fixed))
    )


def _moved(
    body: Body, buffer: Buffer, to: dict[tuple[Expr, ...], Var] | tuple[Buffer, Expr]
) -> Body:
    def reading(expr: Expr) -> Expr | None:
        if expr.op != "load" or expr.data is not buffer:
            return None
        index = tuple(replace_nodes(each, reading) for each in expr.args)
        return to[index] if isinstance(to, dict) else load(to[0], (to[1], *index))

    def storing(block: Body) -> Body:
        result: Body = []
        for each in block:
            if isinstance(each, Store) and each.buffer is buffer:
                if isinstance(to, dict):
                    each = Assign(each.origin, to[each.index], each.value)
                else:
                    each = replace(each, buffer=to[0], index=(to[1], *each.index))
            elif isinstance(each, If):
                each = replace(each, body=storing(each.body), orelse=storing(each.orelse))
            elif isinstance(each, Loop):
                each = replace(each, body=storing(each.body))
            result.append(each)
        return result

    return storing(rewritten(body, lambda expr: replace_nodes(expr, reading)))


def refuse_read_scratch(b: Walker) -> None:
    """Today's array holds what the last turn left. If anything reads that, the loop is serial."""
    for buffer, site, origin in b.scratch:
        for each in flattened(b.scopes[0].body):
            in_kernel = isinstance(each, Launch) and buffer in loaded_in(each.body)
            if in_kernel or (isinstance(each, Line) and buffer.name in mentioned(each.text)):
                reason = f"every turn writes `{buffer.name}`, which is read outside the loop"
                b.facts.failed(site, Unsupported(reason, origin))
