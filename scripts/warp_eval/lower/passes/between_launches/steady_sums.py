"""Gives a launch of their own to the sums of a kernel that need only what is kept between calls."""

from __future__ import annotations

import itertools
from collections.abc import Set
from dataclasses import replace

from warp_eval.lower.analyses.certainty import certain_parts
from warp_eval.lower.ir.build import cast, load
from warp_eval.lower.ir.expr import Buffer, Expr
from warp_eval.lower.ir.host_lines import used
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import Assign, Body, Launch, Store, expressions_in, rewritten
from warp_eval.lower.ir.substitution import replace_nodes
from warp_eval.lower.passes.between_launches.copies import allocation


def with_sums_apart(launch: Launch, steady: Set[str], names: Names) -> Body:
    """Empty if it has none. `steady` names the arrays and numbers that are kept."""
    own = {span.var for span in launch.threads}

    def is_steady(expr: Expr) -> bool:
        sources = {var.data if var.on_host else "" for var in expr.free - own}
        sources |= {buffer.name for buffer in expr.buffers}
        return sources <= steady and expr.kind.family == "f" and not expr.fallible

    # A later statement, or a condition in one, may protect its sums from a bad index.
    opening = list(itertools.takewhile(lambda each: isinstance(each, (Assign, Store)), launch.body))
    sums = [e for e in certain_parts(expressions_in(opening)) if e.op == "reduce" and is_steady(e)]
    if not (own and sums and used(replace(launch, body=[])) <= steady):
        return []
    shape, place = zip(*((turn_count(span), turn_number(span)) for span in launch.threads))
    memory = {e: Buffer(names.fresh("sums"), e.kind.dtype, shape, is_fresh=True) for e in sums}
    stores: Body = [Store(launch.origin, b, place, cast(e, b.element)) for e, b in memory.items()]
    loads = {expr: cast(load(buffer, place), expr.kind) for expr, buffer in memory.items()}
    return [
        *map(allocation, memory.values()),
        replace(launch, name=f"{launch.name}_sums", body=stores),
        replace(launch, body=rewritten(launch.body, lambda e: replace_nodes(e, loads.get))),
    ]
