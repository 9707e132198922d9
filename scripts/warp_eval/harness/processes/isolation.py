"""Running cases in fresh processes, one alone or several in turns."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

# What starts processes is imported late: a child has no use for it, and would carry it in its
# memory and its import times.


def run_isolated(
    case: str,
    *,
    script: str | os.PathLike[str] | None = None,
    extra_env: Mapping[str, object] | None = None,
    timeout: float | None = 3600,
    memory_cap: int | None = None,
) -> dict[str, Any]:
    """Run `script`, or this program with its arguments, as `case`. Returns the child's record."""
    from warp_eval.harness.processes.child import started

    with started(case, script, extra_env or {}, timeout, memory_cap) as child:
        return child.record()


def run_interleaved(
    cases: Mapping[str, Mapping[str, object]],
    *,
    script: str | os.PathLike[str] | None = None,
    budget_s: float = 3.0,
    timeout: float | None = 3600,
    memory_cap: int | None = None,
    afterwards_s: float | None = None,
) -> list[dict[str, Any]]:
    """Run each case with its variables, and have their first `time_it` take its samples in turns.

    Only one child works at a time, and only one that uses a GPU is alive. One that fails is run
    again alone. `budget_s` and `timeout` count each child's own time. With `afterwards_s`, a child
    whose samples are taken has that much more, and may pass the cap.
    """
    from warp_eval.harness.processes.interleaving import interleave

    return interleave(cases, script, budget_s, timeout, memory_cap, afterwards_s)
