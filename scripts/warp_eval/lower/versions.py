"""Lowers a whole function, once for each sort of captured call: the first often has other types."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.analyses.work import is_wide
from warp_eval.lower.axes import size_axes
from warp_eval.lower.back.library import host_helpers
from warp_eval.lower.front.attempts import Task, evaluate_task
from warp_eval.lower.ir.host_lines import mentioned, opening_checks
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import Line, launches_in
from warp_eval.lower.lowered import Lowered
from warp_eval.lower.notes import Refusal
from warp_eval.lower.passes.between_launches.steadiness import Load
from warp_eval.lower.worth import share_lowered
from warp_eval.target.calling import Arguments

MOST_VERSIONS = 3


def lower_whole(
    task_for: Callable[[Sequence[Load]], Task], calls: Sequence[Load], name: str
) -> Lowered:
    versions: list[Lowered] = []
    while calls:
        task = task_for(calls)
        if len(versions) == MOST_VERSIONS:
            raise Refusal(task.origin, "its captured calls differ too much in types and settings")
        try:
            versions.append(_version(task, name))
        except Refusal:
            if not calls[1:]:
                raise
            # What must be a constant, such as an axis, may differ from call to call.
            versions.append(_version(task_for(calls[-1:]), name))
        [program] = versions[-1].programs
        calls = [load for load in calls[:-1] if not _admits(program, load(), task.module)]
    first = versions[0]
    first.programs = [program for each in versions for program in each.programs]
    first.on_host = list(dict.fromkeys(note for each in versions for note in each.on_host))
    return first


def _version(task: Task, name: str) -> Lowered:
    program, b = evaluate_task(task)
    if len(program.commit) == 1 and not mentioned(program.commit[0]) and not program.appended:
        reason = "it returns nothing that it computed, and writes to nothing that it was given"
        raise Refusal(task.origin, reason)
    found = Lowered([program], f"`{name}`", b.notes, 0.0)
    try:
        found.share = share_lowered(program, b, task.origin, None)
    except Refusal as refusal:
        refusal.partial = found if any(map(is_wide, launches_in(program.body))) else None
        raise
    found.axes = size_axes(program, b.symbols)
    return found


def _admits(program: Program, call: Arguments, module: Any) -> bool:
    """Whether the call passes the guards that come before any work."""
    looks = opening_checks(program.body)
    source = "\n".join(each.text for each in looks if isinstance(each, Line))
    try:
        exec(source, {**host_helpers(), "np": np, "math": math, "call": call, "module": module})
    except Exception:
        return False
    return True
