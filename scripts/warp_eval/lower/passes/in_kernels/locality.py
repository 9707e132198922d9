"""Lets neighbouring threads touch neighbouring memory, which suits a CPU's cache as well."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.analyses.dependence import Access, accesses
from warp_eval.lower.analyses.work import likely
from warp_eval.lower.ir.expr import Buffer, Expr, Var, node
from warp_eval.lower.ir.host_lines import bottom_up, defined, each_launch, host_statements, used
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import (
    Body,
    Launch,
    Line,
    Store,
    flattened,
    launches_in,
    rewritten,
    stored_in,
)
from warp_eval.lower.ir.substitution import replace_nodes
from warp_eval.lower.passes.between_launches.copies import allocation

_LEAST_ROW = 8
"""Shorter rows lie in one cache line, whichever way they are read."""


def along_rows(body: Body) -> Body:
    """The thread axis that most accesses have in their last index comes last."""

    def reorder(launch: Launch) -> Body:
        votes = Counter(var for each in accesses(launch.body) for var in _along_row(each))
        last = max(launch.threads[::-1], key=lambda span: votes[span.var], default=None)
        threads = sorted(launch.threads, key=lambda span: span is last)
        return [replace(launch, threads=threads)]

    return each_launch(body, reorder)


def _along_row(access: Access) -> frozenset[Var]:
    pairs = zip(access.index or (), access.buffer.shape)
    long = [place for place, size in pairs if not size.is_const or size.data >= _LEAST_ROW]
    return long[-1].free if long else frozenset()


def with_threads_last(body: Body, needed: Sequence[str], names: Names) -> Body:
    """An array that only kernels see is turned round, where each thread walks a row of its own."""
    launches = launches_in(body)
    lines = [each for each in host_statements(body) if not isinstance(each, Launch)]
    seen = {*needed, *(name for line in lines for name in used(line))}
    written = {buffer for launch in launches for buffer in stored_in(launch.body)}
    for buffer in sorted(written, key=lambda each: each.serial):
        if buffer.is_fresh and buffer.name not in seen and _is_walked(buffer, launches):
            body = _turned(body, buffer, names.fresh(f"{buffer.name}_T"))
    return body


def _is_walked(buffer: Buffer, launches: Sequence[Launch]) -> bool:
    """Whether in every access the threads lie along the last axis but one, and not the last."""
    if buffer.rank < 2 or buffer.dtype.kind == "c" or likely(buffer.shape[-1]) < _LEAST_ROW:
        return False
    for launch in launches:
        threads = {span.var for span in launch.threads[-1:]}
        for index in (each.index for each in accesses(launch.body) if each.buffer is buffer):
            if index is None or not threads & index[-2].free or threads & index[-1].free:
                return False
    return True


def _turned(body: Body, old: Buffer, name: str) -> Body:
    new = replace(old, name=name, shape=_last_first(old.shape))

    def turn(expr: Expr) -> Expr | None:
        if expr.data is not old:
            return None
        index = [replace_nodes(place, turn) for place in expr.args]
        return node("load", _last_first(index), expr.kind, new)

    def in_launch(launch: Launch) -> Body:
        inner = rewritten(launch.body, lambda expr: replace_nodes(expr, turn))
        for each in flattened(inner):
            if isinstance(each, Store) and each.buffer is old:
                each.buffer, each.index = new, _last_first(each.index)
        return [replace(launch, body=inner)]

    def allocating(block: Body) -> Body:
        return [line if old.name in defined(each) else each for each in block]

    line = Line("allocate", f"{allocation(new).text}  # Last axis first, for coalesced access.")
    return bottom_up(each_launch(body, in_launch), allocating)


def _last_first(places: Sequence[Expr]) -> tuple[Expr, ...]:
    return (places[-1], *places[:-1])
