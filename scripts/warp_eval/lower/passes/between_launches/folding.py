"""Folds the first axes of an array into one, where it has more than Warp's four."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace

from warp_eval.lower.ir.build import product, stored_shape
from warp_eval.lower.ir.expr import MOST_BUFFER_AXES, Buffer, Expr, node
from warp_eval.lower.ir.host_lines import each_launch
from warp_eval.lower.ir.loops import ravelled
from warp_eval.lower.ir.statements import Body, Launch, Store, flattened, rewritten
from warp_eval.lower.ir.substitution import replace_nodes

_KEPT = MOST_BUFFER_AXES - 1


def in_four_axes(body: Body) -> Body:
    @functools.cache
    def folded(buffer: Buffer) -> Buffer:
        sizes = stored_shape(buffer)
        shape = (product(sizes[:-_KEPT]), *sizes[-_KEPT:])
        return replace(buffer, dtype=buffer.element.dtype, shape=shape)

    def loading(expr: Expr) -> Expr | None:
        if expr.op != "load" or expr.data.rank <= MOST_BUFFER_AXES:
            return None
        index = [replace_nodes(place, loading) for place in expr.args]
        return node("load", _place(expr.data, index), expr.kind, folded(expr.data))

    def in_launch(launch: Launch) -> Body:
        inner = rewritten(launch.body, lambda expr: replace_nodes(expr, loading))
        for each in flattened(inner):
            if isinstance(each, Store) and each.buffer.rank > MOST_BUFFER_AXES:
                each.buffer, each.index = folded(each.buffer), _place(each.buffer, each.index)
        return [replace(launch, body=inner)]

    return each_launch(body, in_launch)


def _place(buffer: Buffer, index: Sequence[Expr]) -> tuple[Expr, ...]:
    return (ravelled(index[:-_KEPT], stored_shape(buffer)), *index[-_KEPT:])
