"""Noticing work that goes on after a timer has stopped, without trusting the timer's own waits."""

from __future__ import annotations

import threading
import time

from warp_eval.harness import polling
from warp_eval.harness.gpu.runtimes import live_runtimes
from warp_eval.harness.loaded import awake
from warp_eval.harness.processes.process_tree import thread_cpu_seconds

_WINDOW_S = 0.01
_QUIET_WINDOWS = 10
"""A busy machine leaves a running thread without a core for a window or more."""
_BUSY_SHARE = 0.1
_PATIENCE_S = 1.0


def unfinished_work(result: object, *, threads: bool) -> list[str]:
    """Name what is still computing: a runtime, a lazy result and, if asked, another thread."""
    found = [
        name
        for name, runtime in live_runtimes().items()
        if runtime.is_idle and not runtime.is_idle()
    ]
    if _is_lazy(result):
        found.append("the result")
    if threads and _threads_are_busy():
        found.append("another thread")
    return found


def threads_settle() -> bool:
    """Wait a little for the other threads to go quiet, and say whether they did."""
    deadline = time.monotonic() + _PATIENCE_S
    while any(_threads_are_busy() for _ in range(_QUIET_WINDOWS)):
        if time.monotonic() > deadline:
            return False
    return True


def _is_lazy(result: object) -> bool:
    """A future that is not done, or a generator or coroutine that has not run to its end."""
    futures = awake("concurrent.futures")
    if futures is not None and isinstance(result, futures.Future):
        return not result.done()
    return any(getattr(result, frame, None) is not None for frame in ("gi_frame", "cr_frame"))


def _threads_are_busy() -> bool:
    """Only Python's threads count: those of BLAS and OpenMP spin for a while after honest work."""
    before = _cpu_seconds()
    if not before:
        return False
    time.sleep(_WINDOW_S)
    after = _cpu_seconds()
    spent = sum(after[thread] - before[thread] for thread in before.keys() & after.keys())
    return spent > _BUSY_SHARE * _WINDOW_S


def _cpu_seconds() -> dict[int, float]:
    seconds: dict[int, float] = {}
    for thread in threading.enumerate():
        is_ours = thread is threading.current_thread() or thread.name == polling.THREAD_NAME
        native = None if is_ours else thread.native_id
        if native and (spent := thread_cpu_seconds(native)) is not None:
            seconds[native] = spent
    return seconds
