"""Counts calls, time and peak memory per seam, and which seams run inside which."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Generator
from dataclasses import asdict, dataclass, field
from types import GeneratorType
from typing import Any, Callable

from warp_eval.harness.host_memory import peak_rss_bytes, reset_peak_rss
from warp_eval.harness.runtimes import live_runtimes
from warp_eval.target import Function

ASYNCHRONOUS = ("cupy", "jax", "numba.cuda", "torch", "warp")


def _synchronize() -> None:
    if not sys.modules.keys().isdisjoint(ASYNCHRONOUS):
        for runtime in live_runtimes().values():
            runtime.wait()


@dataclass
class Tally:
    calls: int = 0
    declined: int = 0
    inclusive_s: float = 0.0
    busy_s: float = 0.0
    """The time during which any thread was inside the seam."""
    self_s: float = 0.0
    peak_bytes: int | None = None
    within: dict[str, float] = field(default_factory=dict)


class _OpenCalls(threading.local):
    def __init__(self) -> None:
        self.seams: list[str] = []


class Census:
    def __init__(self, with_memory: bool) -> None:
        self._tallies: dict[str, Tally] = defaultdict(Tally)
        self._open = _OpenCalls()
        self._with_memory = with_memory and reset_peak_rss()
        self._process_peak = 0
        self._busy_lock = threading.Lock()
        self._busy: dict[str, tuple[int, float]] = {}
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._tallies.clear)

    def counting(
        self, seam: str, function: Function, on_first_call: Callable[[], None]
    ) -> Function:
        def counted(*args: Any, **kwargs: Any) -> Any:
            if seam in self._open.seams:
                return function(*args, **kwargs)
            tally = self._tallies[seam]
            if not tally.calls:
                on_first_call()
            tally.calls += 1
            result = self._timed(seam, function, args, kwargs)
            tally.declined += result is None
            return self._resumptions(seam, result) if type(result) is GeneratorType else result

        return counted

    def tally(self, seam: str) -> dict[str, Any]:
        return asdict(self._tallies[seam])

    def process_peak(self) -> int | None:
        return max(self._process_peak, peak_rss_bytes() or 0) or None

    def _timed(self, seam: str, function: Function, args: Any, kwargs: Any) -> Any:
        enclosing = self._open.seams
        self._settle_peak()
        enclosing.append(seam)
        _synchronize()
        started = time.perf_counter()
        self._count_threads(seam, +1, started)
        try:
            return function(*args, **kwargs)
        finally:
            _synchronize()
            elapsed = time.perf_counter() - started
            self._count_threads(seam, -1, started + elapsed)
            self._settle_peak()
            enclosing.pop()
            tally = self._tallies[seam]
            tally.inclusive_s += elapsed
            tally.self_s += elapsed
            for outer in enclosing:
                tally.within[outer] = tally.within.get(outer, 0.0) + elapsed
            if enclosing:
                self._tallies[enclosing[-1]].self_s -= elapsed

    def _count_threads(self, seam: str, change: int, now: float) -> None:
        with self._busy_lock:
            inside, since = self._busy.get(seam, (0, now))
            if inside:
                self._tallies[seam].busy_s += now - since
            self._busy[seam] = inside + change, now

    def _resumptions(self, seam: str, inner: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        resume: Function = inner.send
        value = None
        while True:
            try:
                if seam in self._open.seams:
                    item = resume(value)
                else:
                    item = self._timed(seam, resume, (value,), {})
            except StopIteration as stop:
                return stop.value
            try:
                resume, value = inner.send, (yield item)
            except BaseException as thrown:
                resume, value = inner.throw, thrown

    def _settle_peak(self) -> None:
        """Credits the high-water mark since the last boundary to every call that is open."""
        if not self._with_memory:
            return
        peak = peak_rss_bytes() or 0
        self._process_peak = max(self._process_peak, peak)
        for seam in self._open.seams:
            tally = self._tallies[seam]
            tally.peak_bytes = max(tally.peak_bytes or 0, peak)
        reset_peak_rss()
