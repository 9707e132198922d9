"""What the census must know of the array libraries that the workload has loaded."""

from __future__ import annotations

import sys
import time
from typing import Any

from warp_eval.harness.launches import watch_launches
from warp_eval.profile.ledger import LAUNCHES, UNAWAITED, Ledger
from warp_eval.values.arrays import is_tracer

ASYNCHRONOUS = ("cupy", "jax", "numba.cuda", "torch", "warp")
LOOK_AGAIN_S = 0.01
"""No runtime starts faster than this, so until then there is still none to wait for."""


class Frameworks:
    def __init__(self, ledger: Ledger) -> None:
        self.due = 0.0
        """The time from which `synchronize` has to be called."""
        self.launches = watch_launches().__enter__()
        self._ledger = ledger
        self._inherited_launches = self._awaited = 0

    def start_over(self) -> None:
        self._inherited_launches = self._awaited = self.launches.count

    def synchronize(self) -> float:
        """Waits for every live runtime, and gives the time."""
        runtimes = {}
        if any(name in sys.modules for name in ASYNCHRONOUS):
            from warp_eval.harness.runtimes import live_runtimes

            runtimes = live_runtimes()
        for runtime in runtimes.values():
            runtime.wait()
        if self.launches.count > self._awaited:
            self._note_launches([runtimes[name] for name in runtimes if name.startswith("warp")])
        now = time.perf_counter()
        self.due = now if runtimes or "warp" in sys.modules else now + LOOK_AGAIN_S
        return now

    def finish(self) -> None:
        """Work that is still on a device belongs to the run's time."""
        if self.launches.count > self._awaited:
            self.synchronize()

    def _note_launches(self, devices: list[Any]) -> None:
        """The device is asked by another route than the wait, which may have been broken."""
        earlier, self._awaited = self._awaited, self.launches.count
        for busy in (each for each in devices if not each.is_idle()):
            # Another thread may just have launched.
            busy.wait()
            if not busy.is_idle() and self.launches.count == self._awaited:
                self._ledger.numbers[UNAWAITED] += self._awaited - earlier
        count = self._ledger.numbers[LAUNCHES] = self.launches.count - self._inherited_launches
        for device in self.launches.devices if count else ():
            self._ledger.note(None, f"launched on {device}", device)

    @staticmethod
    def is_traced(value: Any) -> bool:
        trees = sys.modules.get("jax.tree_util")
        if trees is None:
            return False
        try:
            return any(map(is_tracer, trees.tree_leaves(value)))
        except (AttributeError, TypeError, ValueError):
            return False  # JAX is half imported, or cannot sort a dictionary's keys.
