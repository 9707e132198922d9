"""Samples every thread's stack, to find where the time and memory go with nothing wrapped."""

from __future__ import annotations

import _thread
import json
import os
import sys
import threading
import time
from collections import defaultdict

from warp_eval.profile.ledger import Ledger
from warp_eval.profile.sampling import doings
from warp_eval.profile.sampling.activity import Activity
from warp_eval.profile.sampling.memory_watch import MemoryWatch
from warp_eval.profile.sampling.stacks import Stack, StackReader
from warp_eval.profile.sampling.threads import other_threads_positions

INTERVAL_S = 0.002
KEPT_WAITING_S = 3 * INTERVAL_S
SWITCH_S = 0.0002
"""The longer a sampler waits for the interpreter's lock, the more it favours code that drops it."""
TURN_S = 0.0005
"""Enough to finish a sample that native code broke into, and to look before that code returns."""
SAVE_S = 0.02
"""A pool kills its workers, which then lose what they have not saved."""
_GOLDEN_RATIO = 0.6180339887

START_UP = Stack(doings.START_UP)


class Ticks:
    """One moment in each interval, at a place that no rhythm of the program can fall in with.

    They are fixed beforehand. Those that pass while native code keeps the interpreter's lock all
    belong to that code, so it gets neither more nor less than its time.
    """

    def __init__(self) -> None:
        self._origin, self._next = time.perf_counter(), 0

    def wait(self) -> float:
        """Gives the time that the ticks since the last call stand for."""
        # Even a sleep of no length would let the code that made this tick late get away.
        if (early := self._moment(self._next) - time.perf_counter()) > 0:
            time.sleep(early)
        now, first = time.perf_counter(), self._next
        current = int((now - self._origin) / INTERVAL_S)
        self._next = max(first + 1, current + (self._moment(current) <= now))
        return (self._next - first) * INTERVAL_S

    def _moment(self, tick: int) -> float:
        return self._origin + (tick + tick * tick * _GOLDEN_RATIO % 1) * INTERVAL_S


class StackSampler:
    def __init__(self, root: str, folder: str, ledger: Ledger) -> None:
        self._folder, self._ledger, self._reader = folder, ledger, StackReader(root)
        sys.setswitchinterval(SWITCH_S)
        self.start()
        self._memory.inherit(START_UP)

    def start(self) -> None:
        """Also in a forked child, which has no thread but the one that forked."""
        self._seconds: dict[Stack, float] = defaultdict(float)
        self._lock = threading.RLock()
        self._memory = MemoryWatch(self._folder)
        self._activity = Activity(self._folder)
        self._latest, self._stopped, self._cpu = START_UP, False, time.process_time()
        # Not through `threading`, where the workload would see it.
        _thread.start_new_thread(self._sample_until_stopped, ())

    def save(self) -> None:
        with self._lock:
            self._stopped = True
            self._memory.settle(self._latest, self._memory.read())
            self._write()
        self._activity.leave()

    def _write(self) -> None:
        memory = self._memory
        stacks = [
            {
                "kind": stack.kind,
                "frames": [frame._asdict() for frame in stack.frames],
                "seconds": self._seconds.get(stack, 0.0),
                "high_bytes": memory.high[stack],
                "at_peak_bytes": memory.at_peak[stack],
                "peak_bytes": memory.seen[stack],
            }
            for stack in {*self._seconds, *memory.seen}
            if isinstance(stack, Stack)
        ]
        with open(f"{self._ledger.stem}.partial", "w", encoding="utf-8") as file:
            file.write(json.dumps({"peak_bytes": memory.peak, "stacks": stacks}))
        os.replace(file.name, f"{self._ledger.stem}.stacks")

    def _sample_until_stopped(self) -> None:
        ticks, save_at = Ticks(), time.perf_counter() + SAVE_S
        while True:
            sys.setswitchinterval(SWITCH_S)
            seconds = ticks.wait()
            sys.setswitchinterval(TURN_S)
            with self._lock:
                if self._stopped:
                    return
                self._sample(seconds)
                if (now := time.perf_counter()) > save_at:
                    self._write()
                    save_at = now + max(SAVE_S, 100 * (time.perf_counter() - now))

    def _sample(self, seconds: float) -> None:
        # Quickest first: the workload takes the interpreter's lock back after SWITCH_S.
        found = other_threads_positions()
        sizes = self._memory.read()
        stacks = {thread: self._reader.read(calls) for thread, calls in found.items()}
        earlier, self._cpu = self._cpu, time.process_time()
        computed = self._cpu - earlier
        kinds = {thread: stack.kind for thread, stack in stacks.items()}
        threads, share = self._activity.foremost(kinds, seconds)
        for thread in threads:
            stack = stacks[thread]
            # An operator that kept the lock is seen only at the next call, which may be a wait.
            is_idle = stack.kind in (doings.SLEEPING, doings.WAITING)
            self._latest = stack._replace(kind=doings.CODE) if is_idle else stack
            spent = min(computed, seconds) if seconds > KEPT_WAITING_S else 0.0
            self._seconds[self._latest] += spent * share / len(threads)
            self._seconds[stack] += (seconds - spent) * share / len(threads)
        self._memory.settle(self._latest, sizes)
