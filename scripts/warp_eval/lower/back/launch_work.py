"""How much a launch does, as an expression that the host works out before it wakes any thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from warp_eval.lower.analyses.work import UNKNOWN_TURNS, likely_product
from warp_eval.lower.ir.build import const, minus
from warp_eval.lower.ir.expr import INT, Expr, walk
from warp_eval.lower.ir.loops import signed_turn_count, spans_of
from warp_eval.lower.ir.statements import (
    Launch,
    Loop,
    Statement,
    blocks_of,
    expressions_in,
    flattened,
    own_expressions,
)

_NODES_PER_OPERATION = 4
"""A core does several of a kernel's loads and sums at once."""


def operations_of(launch: Launch) -> list[Expr]:
    """As the factors of a product."""
    nodes = [each for each in walk(*expressions_in(launch.body)) if each.kind != INT and each.args]
    each_turn = const(max(len(nodes) // _NODES_PER_OPERATION, 1))
    loops = max([[], *_nests_in(launch.body)], key=likely_product)
    return [*map(signed_turn_count, launch.threads), *loops, each_turn]


def is_even(launch: Launch) -> bool:
    """Whether its loops are as long in every thread."""
    spans = [each.range for each in flattened(launch.body) if isinstance(each, Loop)]
    return all(span and span.start.on_host and span.stop.on_host for span in spans)


def _nests_in(body: Sequence[Statement]) -> Iterator[list[Expr]]:
    """For each loop of a thread: its turns, and those of the loops round it."""
    for each in body:
        for reduced in (node for node in walk(*own_expressions(each)) if node.op == "reduce"):
            yield [_turns(start, stop) for _, start, stop, _ in spans_of(reduced)]
        inner = [nest for block in blocks_of(each) for nest in _nests_in(block)]
        if isinstance(each, Loop):
            own = _turns(each.range.start, each.range.stop) if each.range else const(UNKNOWN_TURNS)
            inner = [[own, *nest] for nest in ([], *inner)]
        yield from inner


def _turns(start: Expr, stop: Expr) -> Expr:
    """An estimate that the host can make, where the ends differ from thread to thread."""
    stops = stop.args if stop.op == "minimum" else [stop]
    estimates = [*(minus(each, start) for each in stops), *stops]
    return next((each for each in estimates if each.on_host), const(UNKNOWN_TURNS))
