"""Follows the peak of this process's device allocators, and says which seams raised it."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable

from warp_eval.harness.gpu import allocators
from warp_eval.harness.gpu.gpu_identity import gpu_uuid
from warp_eval.profile.ledger import ALLOCATED, DEVICE_RISE, WEIGHED_AT, Ledger

FREE_S, DUTY = 0.02, 0.01
"""Beyond this time, asking the allocators may take this part of the run."""


class DeviceWatch:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._peaks: dict[tuple[int, str], int] = {}
        self._known: set[int] = set()
        self._ran: set[int] = set()
        self._began, self._spent_s = time.perf_counter(), 0.0

    def weigh(self, indexes: Iterable[int], running: Iterable[int], is_last: bool) -> None:
        """A rise goes to every seam that ran since the last reading, so none gets too little."""
        self._ran.update(running)
        now = time.perf_counter()
        if is_last or self._spent_s < FREE_S + DUTY * (now - self._began):
            # A library that is half imported or half shut down must not stop the workload.
            with contextlib.suppress(Exception):
                self._read(indexes)
            self._spent_s += time.perf_counter() - now

    def _read(self, indexes: Iterable[int]) -> None:
        ledger = self._ledger
        for index in indexes:
            if index not in self._known:
                self._known.add(index)
                ledger.note_of_process("contexts", [f"cuda:{index}", gpu_uuid(index)])
            for name, peak in allocators.peaks(index).items():
                ledger.note_of_process("allocators", name)
                if peak:
                    ledger.note_of_process("allocated_on", f"cuda:{index}")
                self._peaks[index, name] = max(peak, self._peaks.get((index, name), 0))
        ran, self._ran = self._ran, set()
        total = sum(self._peaks.values())
        for seam in ran:
            ledger.numbers[ledger.row(seam) + DEVICE_RISE] += total - ledger.numbers[ALLOCATED]
        ledger.numbers[ALLOCATED], ledger.numbers[WEIGHED_AT] = total, time.time()
