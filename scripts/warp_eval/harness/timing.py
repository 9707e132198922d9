"""Timing warm calls, the phases of a cold process, and work on the device alone."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from warp_eval.harness import host_memory, polling
from warp_eval.harness.figures import SYNCHRONIZED, summary
from warp_eval.harness.gpu import device_memory
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.harness.gpu.placement import Placement
from warp_eval.harness.gpu.warp_runtime import resolve_cuda
from warp_eval.harness.processes import turns
from warp_eval.harness.stopwatch import Stopwatch

_FEWEST_SAMPLES_ON_A_BUDGET = 3


def time_it(
    fn: Callable[[], object],
    *,
    device: object = None,
    warp_candidate: bool = False,
    warmup: int = 1,
    samples: int = 1,
    calls: int = 1,
    budget_s: float | None = None,
    setup: Callable[[], object] | None = None,
    least_s: float = 0.0,
) -> dict[str, Any]:
    """Time `fn`, which makes `calls` consecutive calls. All figures are per call.

    `setup` runs before every run of `fn`, outside the timer. With `budget_s`, sampling stops early
    once that time is spent and three samples exist. A sample repeats `fn` until it has lasted
    `least_s`. Under `run_interleaved`, the parent says when to sample and when to stop.
    """
    _require_at_least(0, warmup=warmup)
    _require_at_least(1, samples=samples, calls=calls)
    placement = Placement(device, warp_candidate)
    placement.require()
    stopwatch = Stopwatch()
    watched = _watch_device(placement)
    host_memory.begin_measured_calls()

    def run_once() -> float:
        if setup is not None:
            setup()
        seconds = stopwatch.time(fn)
        seen.reject_cpu()
        return seconds

    def sample() -> float:
        end, runs = perf_counter() + least_s, [run_once()]
        while perf_counter() < end:
            runs.append(run_once())
        return sum(runs) / len(runs) / calls

    with watch_launches() as seen:
        for _ in range(warmup):
            run_once()
        if warmup and _watch_device(placement) != watched:
            # The calls themselves started the device, so nothing has watched it yet.
            run_once()
            warmup += 1
        launched_before = seen.count
        # The warm-up was the pass that polled memory. Without one, the timed calls have to be.
        with polling.paused() if warmup else contextlib.nullcontext():
            taken = turns.take(sample) or _take_alone(sample, samples, budget_s)
    return {
        **_summary(taken, stopwatch, warmup=warmup, calls=calls),
        **placement.confirm(seen),
        "launches": seen.count - launched_before,
    }


def _watch_device(placement: Placement) -> int | None:
    index = placement.cuda_index
    if index is not None:
        device_memory.begin_measured_calls(index)
    return index


def _take_alone(sample: Callable[[], float], most: int, budget_s: float | None) -> list[float]:
    taken: list[float] = []
    start = perf_counter()
    while len(taken) < most:
        taken.append(sample())
        is_spent = budget_s is not None and perf_counter() - start >= budget_s
        if is_spent and len(taken) >= _FEWEST_SAMPLES_ON_A_BUDGET:
            break
    return taken


def time_phases(
    phases: Mapping[str, Callable[[], object]],
    *,
    device: object = None,
    warp_candidate: bool = False,
) -> dict[str, Any]:
    """Time each phase of a cold process once, in order. Warp and CUDA are left to the phases."""
    if not phases:
        raise ValueError("time_phases needs at least one phase")
    placement = Placement(device, warp_candidate)
    stopwatch = Stopwatch()
    host_memory.begin_measured_calls()
    phases_s = {}
    with watch_launches() as seen:
        for name, phase in phases.items():
            phases_s[name] = stopwatch.time(phase)
            seen.reject_cpu()
    return {
        **_summary([sum(phases_s.values())], stopwatch, warmup=0, calls=1),
        **placement.confirm(seen),
        "launches": seen.count,
        "phases_s": phases_s,
    }


def device_time(
    fn: Callable[[], object], *, device: object = "cuda:0", warmup: int = 1
) -> dict[str, Any]:
    """The time between two CUDA events around `fn` on Warp's stream. Never an end-to-end figure."""
    _require_at_least(0, warmup=warmup)
    resolved = resolve_cuda(device)
    warp = sys.modules["warp"]
    start, stop = (warp.Event(resolved, enable_timing=True) for _ in range(2))

    def between_events() -> object:
        resolved.stream.record_event(start)
        result = fn()
        resolved.stream.record_event(stop)
        return result

    stopwatch = Stopwatch()
    with watch_launches() as seen, polling.paused():
        for _ in range(warmup + 1):
            stopwatch.time(between_events)
    Placement(resolved, warp_candidate=False).confirm(seen)
    return {
        "seconds": warp.get_event_elapsed_time(start, stop) / 1000,
        "statistic": "cuda_event_elapsed",
        "device": resolved.alias,
    }


def _summary(
    samples_s: list[float], stopwatch: Stopwatch, *, warmup: int, calls: int
) -> dict[str, Any]:
    return {
        **summary(samples_s, warmup=warmup),
        "calls": calls,
        "statistic": SYNCHRONIZED,
        "synchronized": sorted(stopwatch.runtimes),
    }


def _require_at_least(least: int, **counts: int) -> None:
    for name, count in counts.items():
        if count < least:
            raise ValueError(f"{name} must be at least {least}, not {count!r}")
