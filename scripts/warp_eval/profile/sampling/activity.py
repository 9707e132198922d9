"""Decides which threads and processes a moment of wall time belongs to."""

from __future__ import annotations

import os
import threading
import time

from warp_eval.harness.processes.process_tree import thread_cpu_seconds
from warp_eval.profile.ledger import mapped_numbers
from warp_eval.profile.sampling import doings

WAITING, BLOCKED, COMPUTING = range(3)
"""For another thread or process; on anything else, such as a file or a device; not at all."""
PROCESS_SLOTS = 64
FRESH_S = 0.1
MIN_LOAD = 0.02
"""Of one core, over about FRESH_S, since a busy machine leaves a thread out for a while."""


class Activity:
    """Those that do the most share it, so that a heartbeat or a waiting parent gets none."""

    def __init__(self, folder: str) -> None:
        self._board = mapped_numbers(os.path.join(folder, "activity"), 2 * PROCESS_SLOTS)
        with open(os.path.join(folder, "slots"), "ab", buffering=0) as slots:
            slots.write(b".")
            self._slot = 2 * (slots.tell() % PROCESS_SLOTS)
        self._cpu: dict[int | None, float] = {}
        self._loads: dict[int, float] = {}

    def leave(self) -> None:
        self._board[self._slot] = 0.0

    def foremost(self, kinds: dict[int, str], seconds: float) -> tuple[list[int], float]:
        """This process's threads that do the most, and its share of the last `seconds`."""
        before, self._cpu = self._cpu, _cpu_by_thread()
        earlier, self._loads, levels = self._loads, {}, {}
        for thread, kind in kinds.items():
            used = self._cpu.get(thread, 0.0) - before.get(thread, 0.0)
            load = self._loads[thread] = (earlier.get(thread, 0) * FRESH_S + used) / (
                FRESH_S + seconds
            )
            computes = load > MIN_LOAD and kind != doings.SLEEPING
            levels[thread] = (
                WAITING if kind == doings.WAITING else COMPUTING if computes else BLOCKED
            )
        own, now = max(levels.values(), default=WAITING), time.time()
        self._board[self._slot], self._board[self._slot + 1] = now, own
        board = self._board.tolist()
        alive = [level for at, level in zip(board[::2], board[1::2]) if now - at < FRESH_S]
        threads = [thread for thread, level in levels.items() if level == own]
        main = threading.main_thread().ident
        if own != COMPUTING and main in threads:
            threads = [thread for thread in threads if thread == main]
        return threads, 0.0 if own < max(alive, default=own) else 1 / max(alive.count(own), 1)


def _cpu_by_thread() -> dict[int | None, float]:
    found = {}
    for thread in threading.enumerate():
        # After a fork, the main thread still shows its parent's id.
        native = os.getpid() if thread is threading.main_thread() else thread.native_id
        if native and (seconds := thread_cpu_seconds(native)) is not None:
            found[thread.ident] = seconds
    return found
