"""Lets the reference meet made-up inputs, on which it may crash or never end.

Native code heeds no signal handler. So the cases run in a child, which starts over without the one
that ended it.
"""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import resource
import signal
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Callable

from warp_eval.binding.limits import MORE_BYTES, memory_bounded
from warp_eval.messages import AuditReply

LEAST_SECONDS = 3.0
TIMES_A_REAL_CASE = 4
MOST_DEATHS, MOST_LOST_SECONDS = 3, 30.0
"""After either, only the cases that have ended before are run."""


class Guard:
    def __init__(self, folder: Path) -> None:
        self._begun, self._reply = folder / "begun", folder / "reply"
        self._fatal: list[str] = []
        self._harmless: set[str] = set()
        self._slowest = self._lost = 0.0

    def admits(self, case: str) -> bool:
        can_risk_it = len(self._fatal) < MOST_DEATHS and self._lost < MOST_LOST_SECONDS
        is_tried = can_risk_it or case in self._harmless
        return is_tried and case not in self._fatal

    @contextlib.contextmanager
    def real_case(self) -> Iterator[None]:
        started = time.process_time()
        yield
        self._slowest = max(self._slowest, time.process_time() - started)

    @contextlib.contextmanager
    def made_up_case(self, case: str) -> Iterator[None]:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        self._note(case)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, LEAST_SECONDS + TIMES_A_REAL_CASE * self._slowest)
        try:
            with memory_bounded(MORE_BYTES + 2 * peak):
                yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._note("")

    def run(self, record: Callable[[Guard], AuditReply]) -> AuditReply:
        """Call it before the target is loaded: few runtimes survive a fork."""
        while True:
            self._begun.write_text('""\n')
            child = multiprocessing.get_context("fork").Process(target=self._answer, args=[record])
            started = time.monotonic()
            child.start()
            child.join()
            if self._reply.exists():
                reply: AuditReply = json.loads(self._reply.read_text())
                return reply
            *ended, last = map(json.loads, self._begun.read_text().splitlines())
            if not last:
                status = child.exitcode or 1
                raise SystemExit(status if status > 0 else 128 - status)
            self._harmless.update(ended)
            self._fatal.append(last)
            self._lost += time.monotonic() - started

    def _answer(self, record: Callable[[Guard], AuditReply]) -> None:
        # Numba then raises where it would write past an array. Such code must reach no other run.
        os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(self._reply.parent))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        multiprocessing.set_start_method(None, force=True)
        self._reply.write_text(json.dumps(record(self)))

    def _note(self, case: str) -> None:
        with self._begun.open("a") as file:
            print(json.dumps(case), file=file)


def guarded(record: Callable[[Guard], AuditReply], beside: Path) -> AuditReply:
    beside.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside.parent) as folder:
        return Guard(Path(folder)).run(record)
