"""One background thread that samples memory, and stands still while calls are timed."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator

INTERVAL_S = 0.02
THREAD_NAME = "warp-eval memory poller"

_probes: list[Callable[[], None]] = []
_turn = threading.RLock()


def add(probe: Callable[[], None]) -> None:
    """Call `probe` every INTERVAL_S from now on."""
    with _turn:
        if not _probes:
            threading.Thread(target=_poll, name=THREAD_NAME, daemon=True).start()
        if probe not in _probes:
            _probes.append(probe)


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """No probe runs in the background meanwhile; the thread sleeps on a lock."""
    with _turn:
        yield


def _poll() -> None:
    while True:
        time.sleep(INTERVAL_S)
        with _turn:
            for probe in _probes:
                probe()


def _start_over() -> None:
    """A forked child has no poller, and may have been born with its lock held."""
    global _turn
    _turn = threading.RLock()
    _probes.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_over)
