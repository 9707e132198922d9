"""Whether a lowered program is worth offering: its kernels must hold half of the seam's time."""

from __future__ import annotations

from warp_eval.lower.analyses.work import is_wide, work_of
from warp_eval.lower.front.host.observe import Lines, Observer
from warp_eval.lower.front.walker import LeftOut, Walker
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import launches_in
from warp_eval.lower.notes import Origin, Refusal

LEAST_SHARE = 0.5


def share_lowered(program: Program, b: Walker, origin: Origin, within: Lines | None) -> float:
    """`within` is the part that was lowered, where the rest of the function was not."""
    if not b.left_out and not within:
        if not any(map(is_wide, launches_in(program.body))):
            raise Refusal(origin, "no array or loop in it is long enough to share among threads")
        return 1.0
    serial = work_of(program.body, serial_only=True) / max(work_of(program.body), 1)
    costs = {each: _cost(each, b.observer, serial) for each in b.left_out}
    reached = b.observer.profile.share(within) if within else 1.0
    by_lines: dict[Lines, float] = {}
    for each, cost in costs.items():
        by_lines[each.lines] = max(by_lines.get(each.lines, 0), cost)
    share = max(reached - sum(by_lines.values()), 0.0)
    if share >= LEAST_SHARE and any(map(is_wide, launches_in(program.body))):
        return min(share, 1.0)
    worst = max(costs, key=costs.__getitem__, default=None)
    if worst is None or (reached < LEAST_SHARE and costs[worst] < 1 - reached):
        raise Refusal(origin, "no part of it that can be lowered holds half of its time")
    raise Refusal(worst.origin, f"{worst.reason}; what can be lowered holds under half of the time")


def _cost(left_out: LeftOut, observer: Observer, serial: float) -> float:
    """Its share of the time. Numba's lines cannot be timed, so `serial` estimates its loops'."""
    if left_out.in_numba:
        if left_out.seconds is None:
            return serial
        return left_out.seconds * left_out.turns / observer.compiled_seconds
    profile = observer.profile
    whole = profile.share(left_out.lines)
    if left_out.seconds is None:
        return whole
    # A statement's other operands may well be lowered.
    return min(whole, left_out.seconds * profile.hits[left_out.lines[:2]] / profile.seconds)
