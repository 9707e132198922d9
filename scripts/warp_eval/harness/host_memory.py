"""The peak resident memory of the measured calls, worker processes included."""

from __future__ import annotations

import contextlib
import gc
import os
from collections.abc import Iterator
from typing import Any

from warp_eval.harness import polling, rss
from warp_eval.harness.high_water import HighWater, largest
from warp_eval.harness.processes import process_tree

_MIB = 1 << 20


class _Account:
    """Memory since one starting point."""

    def __init__(self, *, is_started: bool) -> None:
        self.is_started = is_started
        self.floor = rss.current()
        self.own = HighWater(self._own_peak)
        self.strangers_share = 0
        self.tree = 0
        self.workers = 0
        # What excluded work left resident. It is discounted until more calls are measured.
        self.residue = 0

    def _own_peak(self) -> int | None:
        peak = rss.peak()
        return None if peak is None else peak - self.residue


_account = _Account(is_started=False)


def peak_rss_bytes() -> int | None:
    """This process's own resident high-water mark, straight from the operating system."""
    return rss.peak()


def reset_peak_rss() -> bool:
    """Start the peak, and `host_memory`'s floor, afresh. False where the system cannot."""
    global _account
    if not rss.reset_peak():
        return False
    _account = _Account(is_started=True)
    _account.strangers_share = _strangers_share()
    return True


def host_memory() -> dict[str, Any]:
    """The `host` part of a record. Its `_mb` fields are in MiB."""
    with polling.paused():
        _sample_workers()
        peak = largest(_account.own.read(), _account.tree or None)
    floor, resident = _account.floor, rss.current()
    sizes = {
        "peak": peak,
        "floor": floor,
        "workload": None if peak is None or floor is None else max(0, peak - floor),
    }
    return {
        **{f"{name}_mb": None if size is None else size / _MIB for name, size in sizes.items()},
        **{f"{name}_bytes": size for name, size in sizes.items()},
        "resident_bytes": None if resident is None else resident - _account.residue,
        "workers_bytes": _account.workers if process_tree.IS_VISIBLE else None,
        "poll_interval_s": polling.INTERVAL_S if process_tree.IS_VISIBLE else None,
    }


def retained_bytes() -> int | None:
    """What the measured calls left resident, once all that can be freed has been."""
    gc.collect()
    rss.release_free_pages()
    floor, resident = _account.floor, rss.current()
    return None if floor is None or resident is None else max(0, resident - floor)


def watch_workers() -> None:
    if process_tree.IS_VISIBLE:
        polling.add(_sample_workers)


def begin_measured_calls() -> None:
    """The first measured call starts the account, so that preparing its inputs is left out."""
    with polling.paused():
        if not _account.is_started and not reset_peak_rss():
            _account.is_started = True
            _account.floor = rss.current()
            _account.strangers_share = _strangers_share()
            _account.own.forget()
        _account.residue = 0
    watch_workers()


@contextlib.contextmanager
def excluded() -> Iterator[None]:
    """Leave the memory used meanwhile out of the peak."""
    with polling.paused():
        _sample_workers()
        _account.own.read()
        before = rss.current()
        try:
            yield
        finally:
            gc.collect()
            rss.release_free_pages()
            after = rss.current()
            if before is not None and after is not None and rss.reset_peak():
                _account.residue += max(0, after - before)
            else:
                _account.own.hide_rise()


def _sample_workers() -> None:
    if not _account.residue and (pids := process_tree.workers()):
        shares = process_tree.shares([*pids, os.getpid()])
        own, workers = shares.pop(os.getpid()), sum(shares.values())
        if workers:
            _account.workers = max(_account.workers, workers)
            _account.tree = max(_account.tree, workers + own + _account.strangers_share)


def _strangers_share() -> int:
    """The floor counts a library in full, where a share leaves part of it to unrelated programs."""
    if not process_tree.IS_VISIBLE or process_tree.workers():
        return 0
    return max(0, (rss.current() or 0) - process_tree.proportional_bytes(os.getpid()))
