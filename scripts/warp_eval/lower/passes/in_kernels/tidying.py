"""Tidies a thread's statements: no unread variables, and one `if` for one condition."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from warp_eval.lower.ir.expr import INT, Expr, Var
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    If,
    Loop,
    Statement,
    Store,
    assigned_in,
    flattened,
    jumps_out,
    own_expressions,
    stored_in,
)


def tidied(body: Body) -> Body:
    read = Counter(var for each in flattened(body) for var in _read_by(each))
    tidier = _tidier(body, read)
    is_shorter = len(list(flattened(tidier))) < len(list(flattened(body)))
    return tidied(tidier) if is_shorter else tidier


def _read_by(each: Statement) -> set[Var]:
    """A variable that only feeds itself does not count."""
    read = {var for expr in own_expressions(each) for var in expr.free}
    return read - {each.var} if isinstance(each, Assign) and not each.value.fallible else read


def _tidier(body: Body, read: Counter[Var]) -> Body:
    kept: Body = []
    for each in body:
        if isinstance(each, Assign):
            if (each.var in read or each.value.fallible) and each.value is not each.var:
                kept = _without_relay(_without_overwritten(kept, each), each, read)
        elif isinstance(each, If):
            arms = _tidier(each.body, read), _tidier(each.orelse, read)
            if any(arms) or each.condition.fallible:
                kept.append(If(each.origin, each.condition, *arms))
        elif isinstance(each, Loop):
            if (inner := _tidier(each.body, read)) or not each.range:
                kept.append(replace(each, body=inner))
        elif isinstance(each, Store):
            kept = _without_relay(kept, each, read)
        else:
            kept.append(each)
    return with_branches_joined(kept)


def _without_overwritten(before: Body, assign: Assign) -> Body:
    """A declaration's zero is dropped if the first real value follows before any use."""
    if assign.var in assign.value.free:
        return before
    for place, each in reversed(list(enumerate(before))):
        if not isinstance(each, Assign) or assign.var in each.value.free:
            break
        if each.var is assign.var and not each.value.fallible:
            return before[:place] + before[place + 1 :]
    return before


def _without_relay(before: Body, last: Assign | Store, read: Counter[Var]) -> Body:
    """`a[i] = e` in place of `x = e` and `a[i] = x`. What is known of an index stays with it."""
    relay, index = last.value, last.index if isinstance(last, Store) else ()
    is_relay = isinstance(relay, Var) and read[relay] == 1 and relay.kind != INT
    if not is_relay or any(relay in place.free for place in index):
        return [*before, last]
    for place, each in reversed(list(enumerate(before))):
        if isinstance(each, Assign) and each.var is relay:
            between = before[place + 1 :]
            if relay not in each.value.free and not _changes(between, each.value):
                return [*before[:place], *between, replace(last, value=each.value)]
        if not isinstance(each, (Assign, Store)) or relay in assigned_in([each]):
            break
    return [*before, last]


def with_branches_joined(body: Body) -> Body:
    result = body[:1]
    for each in body[1:]:
        last = result[-1]
        if isinstance(last, If) and isinstance(each, If) and _still_holds(last, each.condition):
            result[-1] = replace(last, body=last.body + each.body, orelse=last.orelse + each.orelse)
        else:
            result.append(each)
    return result


def _still_holds(branch: If, condition: Expr) -> bool:
    is_same = branch.condition is condition and not jumps_out([branch])
    return is_same and not _changes([branch], condition)


def _changes(body: Body, expr: Expr) -> bool:
    return bool(assigned_in(body) & expr.free or stored_in(body) & expr.buffers)
