"""The passes that a back end runs, in their order."""

from __future__ import annotations

from collections.abc import Sequence

from warp_eval.lower.back.back_ends import BackEnd
from warp_eval.lower.back.library import SUPPORT_NAMES
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.host_lines import needed_after
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import Body
from warp_eval.lower.passes.between_launches.copies import (
    without_idle_uploads,
    without_plain_copies,
)
from warp_eval.lower.passes.between_launches.dead import without_dead, without_relays
from warp_eval.lower.passes.between_launches.folding import in_four_axes
from warp_eval.lower.passes.between_launches.hoisting import hoisted
from warp_eval.lower.passes.between_launches.own_support import with_own_support
from warp_eval.lower.passes.between_launches.parameters import with_parameters
from warp_eval.lower.passes.in_kernels.grids import Grids
from warp_eval.lower.passes.in_kernels.invariants import with_invariants_first
from warp_eval.lower.passes.in_kernels.lanes import in_lanes
from warp_eval.lower.passes.in_kernels.locality import along_rows, with_threads_last
from warp_eval.lower.passes.in_kernels.masks import with_early_exits, without_any_tests
from warp_eval.lower.passes.in_kernels.searches import with_searches
from warp_eval.lower.passes.in_kernels.threads import merged, with_host_loops_inside, with_more_axes
from warp_eval.lower.passes.in_kernels.variables import in_variables


def optimised(program: Program, back_end: BackEnd, names: Names) -> Body:
    known = program.known
    needed = needed_after(program)
    body = without_dead(without_any_tests(program.body), needed)
    body = merged(hoisted(along_rows(with_more_axes(body, known))), known)
    body = with_searches(body, Grids(names, known, in_step=not back_end.lanes))
    if "on_numba" in back_end.support:
        body = with_own_support(body, "_in_numba", SUPPORT_NAMES)
    if back_end.lanes:
        body = _for_threads(body, back_end, known, names, needed)
    body = without_plain_copies(without_idle_uploads(body), needed)
    body = body if back_end.shares_memory else in_four_axes(body)
    return without_relays(without_dead(hoisted(with_parameters(body, names)), needed), needed)


def _for_threads(
    body: Body, back_end: BackEnd, known: Sequence[Expr], names: Names, needed: Sequence[str]
) -> Body:
    """The passes that would not suit NumPy, whose threads go in step."""
    body = merged(
        hoisted(with_host_loops_inside(body, known, keep_rows=not back_end.on_gpu)), known
    )
    for lanes in back_end.lanes:
        least = 0 if lanes == back_end.lanes[-1] else lanes
        body = in_lanes(body, names, lanes, least, interleaved=back_end.on_gpu)
    body = with_invariants_first(with_early_exits(in_variables(body, known, needed)), known)
    return with_threads_last(body, needed, names) if back_end.on_gpu else body
