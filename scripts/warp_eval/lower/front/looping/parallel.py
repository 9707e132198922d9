"""Turns a loop's body, evaluated as one thread, into launches. Independence is proven."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.lower.analyses.dependence import ATOMIC_DTYPES, Turns, accesses, addend
from warp_eval.lower.front.data.elementwise import apply, as_type, mapped
from warp_eval.lower.front.data.placing import array_over
from warp_eval.lower.front.data.reducing import identity, reduce
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.data.storage import Memory
from warp_eval.lower.front.host.hosting import append_to
from warp_eval.lower.front.language.variables import name_in, write
from warp_eval.lower.front.looping.appending import at_every_exit, collect
from warp_eval.lower.front.looping.cursors import filled_by, launch_with_cursor
from warp_eval.lower.front.looping.scratch import made_private
from warp_eval.lower.front.values import Key
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    ZERO,
    cast,
    check,
    const,
    load,
    make,
    negation,
    select,
    terms_of,
)
from warp_eval.lower.ir.expr import BOOL, INT, NUMPY_BOOL, Buffer, Expr, Range, Var, is_relabelled
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.statements import (
    Append,
    Assign,
    If,
    Statement,
    Store,
    blocks_of,
    flattened,
    own_expressions,
)
from warp_eval.lower.notes import Unsupported

Carried = dict[Key, tuple[Any, Any]]
"""For each variable that the loop carries, its slot and its value before the loop."""


def launch_in_parallel(b: Walker, thread: Range, body: list[Statement], carried: Carried) -> None:
    for key, (_, old) in carried.items():
        if not isinstance(old, Expr):
            raise Unsupported(
                f"`{name_in(key)}` is read after the loop, and has no number before it"
            )
    cursors = [(key, *both) for key, both in carried.items() if filled_by(body, both[0])]
    appended = filled_by(body, cursors[0][1]) if len(carried) == len(cursors) == 1 else set()
    for buffer in Turns([thread], body, b.known, b.guard_natural).contested():
        if own := buffer not in appended and made_private(b, thread, body, buffer):
            body = own
        elif buffer not in appended:
            _make_atomic(body, buffer)
    if appended:
        [(key, cursor, old)] = cursors
        write(b, key, launch_with_cursor(b, thread, body, cursor, old))
        return
    joins = {key: _join_of(body, slot, name_in(key)) for key, (slot, _) in carried.items()}
    shape = (turn_count(thread),)
    partial = {
        k: b.allocate(shape, v.kind.dtype, f"{name_in(k)}_parts") for k, (v, _) in carried.items()
    }
    ending: list[Statement] = [
        Store(b.origin, partial[key], (turn_number(thread),), cast(slot, partial[key].element))
        for key, (slot, _) in carried.items()
    ]
    _launch(b, thread, at_every_exit(body, ending))
    for key, (slot, old) in carried.items():
        b.hint = name_in(key)
        parts = array_over(b, Memory(partial[key]), shape, slot.kind.dtype)
        total = cast(_joined(b, parts, joins[key], convert(old, slot.kind)), slot.kind)
        if any(each.value.op == "check" for each in _assignments(body, slot)) and slot.kind == INT:
            # Python's whole numbers have no bound, and the threads have checked only their own.
            sizes = apply(b, "absolute", [as_type(b, parts, float)])
            bound = reduce(b, sizes, "add", None, kind=sizes.kind)
            total = check(total, make("less", bound, const(2.0**62, bound.kind)))
        write(b, key, b.mix(total, b.kinds_of(slot)))


def _assignments(body: list[Statement], slot: Expr) -> list[Assign]:
    return [each for each in flattened(body) if isinstance(each, Assign) and each.var is slot]


def _joined(b: Walker, parts: Any, join: str | Expr, old: Expr) -> Expr:
    if isinstance(join, Expr):
        changed = mapped(b, [parts], lambda each: make("equal", cast(each, join.kind), join))
        return select(reduce(b, changed, "logical_or", None, kind=NUMPY_BOOL), join, old)
    total = reduce(b, parts, join, None, kind=parts.kind)
    return make(join, old, cast(total, old.kind))


def launch_one_thread(b: Walker, body: list[Statement], carried: Carried) -> None:
    """A loop that must stay serial runs as one thread, so that its arrays stay where they are."""
    results: dict[Key, Buffer] = {}
    for key, (slot, _) in carried.items():
        if not isinstance(slot, Expr) or slot.kind.family == "c":
            raise Unsupported(f"the loop rebinds `{name_in(key)}`, which is no plain number")
        results[key] = b.allocate((const(1),), slot.kind.dtype, name_in(key))
        body.append(Store(b.origin, results[key], (ZERO,), cast(slot, results[key].element)))
    _launch(b, None, body)
    b.sealed.update(results.values())
    for key, buffer in results.items():
        slot = carried[key][0]
        write(b, key, b.mix(cast(load(buffer, (ZERO,)), slot.kind), b.kinds_of(slot)))


def _launch(b: Walker, thread: Range | None, body: list[Statement]) -> None:
    appends = {each.target: each for each in flattened(body) if isinstance(each, Append)}
    if not appends:
        b.launch([thread] if thread else [], body)
        return
    if thread is None:
        raise Unsupported("a serial loop appends to a list")
    if len({target[0] for target in appends}) < len(appends):  # type: ignore[index]
        raise Unsupported("the items of a list differ in shape")
    name = next(iter(appends))[0].text  # type: ignore[index]
    for (host, layout), (_, columns) in collect(b, thread, body, name).items():
        values = appends[host, layout].values
        lists = [
            f"download({c.name}){'.tolist()' if v.kind.weak else ''}"
            for c, v in zip(columns, values)
        ]
        names = [f"item{place}" for place in range(len(lists))]
        if layout == "{}":
            items = lists[0]
        else:
            items = f"{layout.format(*names)} for {', '.join(names)}, in zip({', '.join(lists)})"
        b.wait()
        append_to(b, host, f"{host.text}.extend({items})")


def _make_atomic(body: list[Statement], buffer: Buffer) -> None:
    stores = [each for each in flattened(body) if isinstance(each, Store) and each.buffer is buffer]
    addends = [addend(store) for store in stores]
    is_sum = all(each is not None for each in addends)
    for store, added in zip(stores, addends) if is_sum else ():
        assert added is not None
        store.value, store.atomic = added, "add"
    if not is_sum or any(each.buffer is buffer and not each.store for each in accesses(body)):
        reason = f"one turn may write an element of `{buffer.name}` that another one uses"
        raise Unsupported(reason, stores[0].origin)
    if buffer.element.dtype.name not in ATOMIC_DTYPES:
        raise Unsupported(f"threads cannot add to the same {buffer.dtype.name} at once")


def _join_of(body: list[Statement], slot: Any, name: str) -> str | Expr:
    """How the threads' own values of a carried scalar combine: an operation, or the one constant
    that it is ever set to. The thread's first value is set to suit."""
    serial = Unsupported(f"each turn needs the `{name}` of the one before")
    if not isinstance(slot, Var):
        raise serial
    _fold_comparisons(body, slot)
    _, first, *updates = _assignments(body, slot)
    others = [e for each in flattened(body) if each not in updates for e in own_expressions(each)]
    joins = {_update_of(each, slot) for each in updates}
    if any(slot in expr.free for expr in others) or len(joins) != 1 or None in joins:
        raise serial
    join = joins.pop()
    assert join is not None
    if isinstance(join, str):
        first.value = identity(join, slot.kind)
    return join


def _fold_comparisons(body: list[Statement], slot: Var) -> None:
    """`if e > m: m = e` is `m = max(m, e)`."""
    for place, each in enumerate(body):
        if isinstance(each, If) and not each.orelse and len(each.body) == 1:
            [only] = each.body
            if isinstance(only, Assign) and only.var is slot and slot in each.condition.free:
                body[place] = Assign(only.origin, slot, select(each.condition, only.value, slot))
        for block in blocks_of(each):
            _fold_comparisons(block, slot)


def _update_of(update: Assign, slot: Var) -> str | Expr | None:
    value = update.value
    if value.is_const:
        return None if np.isnan(value.data) else value
    while value.op in ("check", "cast") and value.args[0].kind.dtype == slot.kind.dtype:
        value = value.args[0]
    if _is_sum(value, slot):
        return "add"
    operands = [_bare(each) for each in value.args]
    others = [each for each in operands[-2:] if slot not in each.free]
    if len(others) != 1 or slot not in operands[-2:]:
        return None
    if value.op in ("minimum", "maximum", "logical_or", "logical_and"):
        return value.op
    if value.op != "select" or {*map(_bare, operands[0].args)} != {*operands[1:]}:
        return None
    comparison = operands[0]
    if comparison.op not in ("less", "less_equal", "greater", "greater_equal"):
        return None
    takes_first = _bare(comparison.args[0]) is operands[1]
    join = "maximum" if comparison.op.startswith("greater") == takes_first else "minimum"
    if operands[1] is slot and slot.kind.family == "f":
        # Written this way round, a NaN is taken and dropped again, which depends on the order.
        update.value = check(update.value, negation(make("isnan", others[0], kind=BOOL)))
    return join


def _bare(expr: Expr) -> Expr:
    return expr.args[0] if is_relabelled(expr) else expr


def _is_sum(value: Expr, slot: Var) -> bool:
    value = _bare(value)
    if value is slot:
        return True
    if value.op == "linear":
        holding = [(a, factor) for a, factor in terms_of(value)[0].items() if slot in a.free]
        return len(holding) == 1 and holding[0][1] == 1 and _is_sum(holding[0][0], slot)
    if value.op not in ("add", "subtract"):
        return False
    left, right = value.args
    if slot not in right.free:
        return _is_sum(left, slot)
    return value.op == "add" and slot not in left.free and _is_sum(right, slot)
