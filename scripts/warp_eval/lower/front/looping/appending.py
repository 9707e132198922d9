"""Appends from many threads, in the order of a serial loop: count, scan, fill."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.ir.build import ZERO, cast, load, plus
from warp_eval.lower.ir.expr import INT, INT64, Buffer, Kind, Range, Var
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.statements import (
    Append,
    Assign,
    If,
    Jump,
    Loop,
    Statement,
    Store,
    flattened,
    loaded_in,
    stored_in,
)
from warp_eval.lower.notes import Unsupported


def at_every_exit(body: list[Statement], last: list[Statement]) -> list[Statement]:
    def before_returns(block: list[Statement]) -> list[Statement]:
        result: list[Statement] = []
        for each in block:
            if isinstance(each, Jump) and each.to == "return":
                result += last
            elif isinstance(each, If):
                each = If(
                    each.origin, each.condition, *map(before_returns, (each.body, each.orelse))
                )
            elif isinstance(each, Loop):
                each = Loop(each.origin, each.range, before_returns(each.body))
            result.append(each)
        return result

    return [*before_returns(body), *last]


def collect(
    b: Builder, thread: Range, body: list[Statement], name: str
) -> dict[Any, tuple[Var, list[Buffer]]]:
    """Launches the body twice. For each list, the number of rows and a buffer for each column."""
    if any(not buffer.private for buffer in stored_in(body) & loaded_in(body)):
        raise Unsupported("the loop appends, and also updates an array")
    rows: dict[Any, list[Kind]] = {}
    for each in flattened(body):
        if isinstance(each, Append):
            kinds = [value.kind for value in each.values]
            if rows.setdefault(each.target, kinds) != kinds or any(k.family == "c" for k in kinds):
                raise Unsupported("the items of a list differ in type, or are complex")
    turn = (turn_number(thread),)
    shape = (turn_count(thread),)
    slots = {target: Var("slot", INT, mutable=True) for target in rows}
    starts = {target: b.allocate(shape, INT64.dtype, f"{name}_starts") for target in rows}
    hint = b.hint

    b.hint = f"count_{name}"
    counted = [Store(b.origin, starts[t], turn, cast(slots[t], INT64)) for t in rows]
    counting = at_every_exit(_replaced(body, slots, None), list(counted))
    b.launch([thread], [*(Assign(b.origin, slot, ZERO) for slot in slots.values()), *counting])

    found = {}
    for target, kinds in rows.items():
        length = scanned(b, starts[target], name)
        found[target] = length, [b.allocate((length,), kind.dtype, name) for kind in kinds]

    b.hint = f"fill_{name}"
    first = [Assign(b.origin, slots[t], cast(load(starts[t], turn), INT)) for t in rows]
    b.launch([thread], [*first, *_replaced(body, slots, {t: found[t][1] for t in rows})])
    b.hint = hint
    return found


def scanned(b: Builder, counts: Buffer, name: str) -> Var:
    """Turns the counts into starts, and gives their sum."""
    return b.counted_by(f"scan({counts.name})", f"n_{name}")


def counting_body(body: list[Statement]) -> list[Statement]:
    return _replaced(body, {}, None)


def _replaced(
    body: list[Statement], slots: dict[Any, Var], columns: dict[Any, list[Buffer]] | None
) -> list[Statement]:
    """Without columns, the body that only counts."""
    result: list[Statement] = []
    for each in body:
        if isinstance(each, Append):
            slot = slots[each.target]
            for column, value in zip(columns[each.target] if columns else (), each.values):
                result.append(Store(each.origin, column, (slot,), cast(value, column.element)))
            result.append(Assign(each.origin, slot, plus(slot, 1)))
        elif isinstance(each, If):
            arms = [_replaced(arm, slots, columns) for arm in (each.body, each.orelse)]
            result.append(If(each.origin, each.condition, *arms))
        elif isinstance(each, Loop):
            result.append(Loop(each.origin, each.range, _replaced(each.body, slots, columns)))
        elif columns or not isinstance(each, Store) or each.buffer.private:
            result.append(each)
    return result
