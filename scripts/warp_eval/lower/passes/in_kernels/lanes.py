"""Shares a reduction to one number among a fixed count of lanes, so that it repeats exactly."""

from __future__ import annotations

import functools
from dataclasses import replace

from warp_eval.lower.analyses.work import likely
from warp_eval.lower.ir.build import TRUE, cast, const, load, make, plus, times
from warp_eval.lower.ir.expr import Buffer, Expr
from warp_eval.lower.ir.host_lines import each_launch
from warp_eval.lower.ir.loops import counter, reduction
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import Body, Launch, Store, rewritten
from warp_eval.lower.ir.substitution import replace_nodes, substitute
from warp_eval.lower.passes.between_launches.copies import allocation
from warp_eval.lower.passes.in_kernels.naming import stem_of


def in_lanes(body: Body, names: Names, lanes: int, least: int, *, interleaved: bool) -> Body:
    """For those that had `least` elements when captured.

    `interleaved` lanes read neighbouring elements at one time, as a GPU wants."""

    def share(launch: Launch) -> Body:
        stores = [each for each in launch.body if isinstance(each, Store)]
        if launch.threads or stores != launch.body:
            return [launch]
        lane = counter("lane", const(lanes))
        shares: dict[Expr, Store] = {}

        def split(store: Store, expr: Expr) -> Expr | None:
            if not _is_worth_sharing(expr, lanes, least):
                return expr if expr.op == "reduce" else None
            if expr not in shares:
                name = names.fresh(f"{stem_of(store.buffer.name)}_lanes")
                parts = Buffer(name, expr.kind.dtype, (const(lanes),), is_fresh=True)
                own = cast(_one_lane(expr, lane.var, lanes, interleaved), parts.element)
                shares[expr] = Store(store.origin, parts, (lane.var,), own)
            return _all_lanes(expr, shares[expr].buffer)

        def finished(store: Store) -> Body:
            return rewritten([store], lambda e: replace_nodes(e, functools.partial(split, store)))

        last = replace(launch, body=[each for store in stores for each in finished(store)])
        if not shares:
            return [launch]
        first = Launch(launch.origin, f"{launch.name}_lanes", [lane], list(shares.values()))
        return [*(allocation(each.buffer) for each in shares.values()), first, last]

    return each_launch(body, share)


def _is_worth_sharing(expr: Expr, lanes: int, least: int) -> bool:
    if expr.op != "reduce" or len(expr.data[1]) > 1 or expr.data[0].startswith("arg"):
        return False
    length = expr.args[4]
    return length.on_host and likely(length) >= (lanes + 1 if length.is_const else least)


def _all_lanes(whole: Expr, parts: Buffer) -> Expr:
    lane = counter("lane", parts.shape[0]).var
    value = cast(load(parts, (lane,)), whole.kind)
    return reduction(whole.data[0], [lane], whole.args[0], TRUE, value)


def _one_lane(whole: Expr, lane: Expr, lanes: int, interleaved: bool) -> Expr:
    how, [var] = whole.data
    identity, where, value, _, length = whole.args
    if interleaved:
        own = counter("k", length, lane, lanes).var
    else:
        share = make("quotient", plus(length, lanes - 1), const(lanes))
        first = times(lane, share)
        own = counter("k", make("minimum", plus(first, share), length), first).var
    where, value = (substitute(each, {var: own}) for each in (where, value))
    return reduction(how, [own], identity, where, value)
