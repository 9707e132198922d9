"""Drops the launches and the lines of the host whose results nothing reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.ir.expr import Buffer
from warp_eval.lower.ir.host_lines import (
    bottom_up,
    defined,
    each_launch,
    has_role,
    host_statements,
    uses_in,
)
from warp_eval.lower.ir.statements import (
    Body,
    Launch,
    Line,
    Statement,
    can_fail,
    loaded_in,
    stored_in,
)
from warp_eval.lower.passes.in_kernels.tidying import tidied


def without_dead(body: Body, needed: Sequence[str]) -> Body:
    body = each_launch(body, lambda launch: [replace(launch, body=tidied(launch.body))])
    while dead := _dead_in(body, uses_in(body, needed)):
        body = bottom_up(body, lambda block: [each for each in block if each not in dead])
    return body


def _dead_in(body: Body, uses: Counter[str]) -> set[Statement]:
    launches = [each for each in host_statements(body) if isinstance(each, Launch)]
    only_written = {each: stored_in(each.body) - loaded_in(each.body) for each in launches}
    writers = Counter(buffer.name for buffers in only_written.values() for buffer in buffers)

    def is_unread(buffer: Buffer, launch: Launch) -> bool:
        own = buffer not in only_written[launch]
        return buffer.is_fresh and uses[buffer.name] == writers[buffer.name] + own

    def is_dead(each: Statement) -> bool:
        if isinstance(each, Launch):
            unread = all(is_unread(buffer, each) for buffer in stored_in(each.body))
            return unread and not can_fail(each.body)
        names = defined(each) if has_role(each, "let", "allocate", "transfer", "read") else ()
        return bool(names) and not any(uses[name] for name in names)

    return set(filter(is_dead, host_statements(body)))


def without_relays(body: Body, needed: Sequence[str]) -> Body:
    """`b = f(x)` in place of `a = f(x)` and `b = a`."""
    uses = uses_in(body, needed)

    def shorten(block: Body) -> Body:
        result = block[:1]
        for each in block[1:]:
            direct = _direct(result[-1], each, uses)
            result[-1:] = [direct] if direct else [result[-1], each]
        return result

    return bottom_up(body, shorten)


def _direct(first: Statement, second: Statement, uses: Counter[str]) -> Line | None:
    if not isinstance(first, Line) or not isinstance(second, Line) or second.role != "step":
        return None
    relay, _, value = first.text.partition(" = ")
    target, _, source = second.text.partition(" = ")
    is_relay = source == relay and uses[relay] == 1 and target.isidentifier()
    return replace(first, text=f"{target} = {value}") if is_relay else None
