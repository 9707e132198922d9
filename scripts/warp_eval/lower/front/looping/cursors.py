"""`out[k] = x; k += 1`: a loop that appends by hand. Each turn's first `k` comes from a scan."""

from __future__ import annotations

from dataclasses import replace

from warp_eval.lower.front.looping.appending import at_every_exit, counting_body, scanned
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, cast, load, make, plus
from warp_eval.lower.ir.expr import INT, Buffer, Expr, Range, Var
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.statements import (
    Append,
    Assign,
    Body,
    Store,
    blocks_of,
    flattened,
    loaded_in,
    own_expressions,
    stored_in,
)


def filled_by(body: Body, cursor: object) -> set[Buffer]:
    """The buffers that are written at the cursor and nowhere else. None unless it is one."""
    if not isinstance(cursor, Var) or cursor.kind != INT:
        return set()
    statements = list(flattened(body))
    steps = [each for each in statements if isinstance(each, Assign) and each.var is cursor][2:]
    stores = [each for each in statements if isinstance(each, Store) and not each.buffer.private]
    others = [each for each in statements if each not in steps and each not in stores]
    reread = [each for each in stored_in(body) & loaded_in(body) if not each.private]
    if (
        reread
        or any(each.value is not plus(cursor, 1) for each in steps)
        or any(isinstance(each, Append) for each in statements)
        or any(cursor in expr.free for each in others for expr in own_expressions(each))
    ):
        return set()
    axes: dict[Buffer, set[int | None]] = {}
    for block in [body, *(inner for each in statements for inner in blocks_of(each))]:
        for place, each in enumerate(block):
            if isinstance(each, Store):
                is_claimed = _steps_next(block[place + 1 :], steps)
                axes.setdefault(each.buffer, set()).add(
                    _axis_of(each, cursor) if is_claimed else None
                )
    return {buffer for buffer, own in axes.items() if len(own) == 1 and None not in own}


def _steps_next(rest: Body, steps: list[Assign]) -> bool:
    """Only then is the element this turn's, and not the next one's first."""
    for each in rest:
        if each in steps or not isinstance(each, (Assign, Store)):
            return each in steps
    return False


def _axis_of(store: Store, cursor: Var) -> int | None:
    places = [each.args[0] if each.op == "index" else each for each in store.index]
    return places.index(cursor) if cursor in places else None


def launch_with_cursor(b: Walker, thread: Range, body: Body, cursor: Var, old: Expr) -> Expr:
    """Gives the cursor's value after the loop."""
    old = b.small(b.to_host(old))
    b.require(make("greater_equal", old, ZERO))
    first = [each for each in body if isinstance(each, Assign) and each.var is cursor][1]
    turn, hint = (turn_number(thread),), b.hint
    starts = b.allocate((turn_count(thread),), INT.dtype, f"{cursor.data}_starts")

    def starting_at(value: Expr) -> Body:
        return [replace(first, value=value) if each is first else each for each in body]

    b.hint = f"count_{hint}"
    counted = Store(b.origin, starts, turn, cast(cursor, starts.element))
    b.launch([thread], at_every_exit(counting_body(starting_at(ZERO)), [counted]))
    total, b.hint = scanned(b, starts, cursor.data), hint
    b.launch([thread], starting_at(plus(old, cast(load(starts, turn), INT))))
    return plus(old, total)
