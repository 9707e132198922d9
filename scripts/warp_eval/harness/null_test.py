"""Checking that a timer measures work, and not only its dispatch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from warp_eval.harness import host_memory
from warp_eval.harness.gpu import device_memory
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.harness.gpu.placement import Placement
from warp_eval.harness.stopwatch import Stopwatch
from warp_eval.harness.unfinished import threads_settle, unfinished_work

_ROUNDS = 3
_MOST_ROUNDS = 30
_PATIENCE_S = 2.0
"""On a busy host most short runs wait for a core, so a ratio that fails gets further rounds."""


def null_test(
    make_fn: Callable[[int], Callable[[], object]],
    *,
    device: object = None,
    warp_candidate: bool = False,
    scale: int = 4,
    tol: float = 0.4,
) -> dict[str, Any]:
    """The `null_test` part of a record. `make_fn(k)` builds a k-fold workload.

    It passes if `scale` times the work takes at least `1 + tol` times as long, and nothing is still
    computing when the timer stops. Growth need not be linear, so it has no upper bound.
    """
    if tol <= 0 or scale <= 1 + tol:
        raise ValueError(f"scale ({scale}) must exceed 1 + tol, and tol ({tol}) must exceed zero")
    placement = Placement(device, warp_candidate)
    placement.require()
    with (
        host_memory.excluded(),
        device_memory.excluded(placement.cuda_index),
        watch_launches() as seen,
    ):
        outcome = _run(make_fn, scale, tol)
    placement.confirm(seen)
    return outcome


def _run(make_fn: Callable[[int], Callable[[], object]], scale: int, tol: float) -> dict[str, Any]:
    """A function of its own, so that the workloads are freed before memory counts again."""
    stopwatch = Stopwatch()
    small, large = make_fn(1), make_fn(scale)
    stopwatch.drain()
    # A thread that is busy regardless of the calls says nothing about them.
    were_quiet = threads_settle()
    stopwatch.time(large)

    small_s, large_s, sightings = [], [], []
    for done in range(1, _MOST_ROUNDS + 1):
        # The pause before a round lets caches go cold and thread pools fall asleep. Without this
        # run, the small workload alone would pay for that.
        stopwatch.time(small)
        small_s.append(stopwatch.time(small))
        large_s.append(stopwatch.time(large))
        sightings.append(unfinished_work(stopwatch.result, threads=were_quiet))
        # Noise only ever adds time, so the minima give the steadiest ratio.
        ratio = min(large_s) / min(small_s) if min(small_s) > 0 else None
        responds = None if ratio is None else ratio >= 1 + tol
        is_spent = done >= 2 * _ROUNDS and sum(large_s) >= _PATIENCE_S
        if is_spent or (responds and done >= _ROUNDS):
            break

    # One sighting may be a stray finalizer; a missing wait shows in most rounds.
    is_leaking = 2 * sum(map(bool, sightings)) > len(sightings)
    synchronized = False if is_leaking else were_quiet or None
    checks = (responds, synchronized)
    return {
        "scale": scale,
        "observed_ratio": ratio,
        "pass": False if False in checks else None if None in checks else True,
        "responds": responds,
        "synchronized": synchronized,
        "unfinished": sorted({name for seen in sightings for name in seen}) if is_leaking else [],
    }
