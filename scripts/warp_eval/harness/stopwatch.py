"""One synchronized reading of the wall clock."""

from __future__ import annotations

import _tracemalloc
from collections.abc import Callable
from time import perf_counter

from warp_eval.harness.gpu.runtimes import live_runtimes


class Stopwatch:
    """Times calls, with every live runtime drained before the start and before the stop."""

    def __init__(self) -> None:
        if _tracemalloc.is_tracing():
            raise RuntimeError(
                "tracemalloc is on and would slow the timed calls: stop it, and trace another pass"
            )
        self.runtimes = live_runtimes()
        # Held so that it is freed outside the timer, and so that JAX lists it as live.
        self.result: object = None

    def time(self, fn: Callable[[], object]) -> float:
        self.result = None
        self.drain()
        start = perf_counter()
        self.result = fn()
        self._wait()
        stop = perf_counter()
        # Looking for runtimes is slow, so it is charged only to a call that started one.
        before, self.runtimes = self.runtimes, live_runtimes()
        if self.runtimes.keys() - before.keys():
            self._wait()
            stop = perf_counter()
        return stop - start

    def drain(self) -> None:
        self.runtimes = live_runtimes()
        self._wait()

    def _wait(self) -> None:
        for runtime in self.runtimes.values():
            runtime.wait()
