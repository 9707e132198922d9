"""What the census must know of the array libraries that the workload has loaded."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from warp_eval.harness.gpu import warp_runtime
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.harness.loaded import awake
from warp_eval.profile.ledger import LAUNCHES, UNAWAITED, Ledger
from warp_eval.values.arrays import is_tracer

ASYNCHRONOUS = ("cupy", "jax", "numba.cuda", "torch", "warp")
LOOK_AGAIN_S = 0.01
"""No runtime starts faster than this, so until then there is still none to wait for."""


IN_A_GRAPH = (
    "its calls are captured into a CUDA graph, whose replays do the work outside any call, so it"
    " is untimed. A workload with graph capture switched off would show its share"
)


class Frameworks:
    def __init__(self, ledger: Ledger) -> None:
        self.due = 0.0
        """The time from which `synchronize` has to be called."""
        self.launches = watch_launches().__enter__()
        self._ledger = ledger
        self._inherited_launches = self._awaited = 0
        self._is_cut_off = False
        self._devices: list[int] = []
        self._watch: Any = None

    def start_over(self) -> None:
        self._inherited_launches = self._awaited = self.launches.count
        # Warp still lists the contexts of the parent, which a forked child cannot use.
        self._is_cut_off = bool(warp_runtime.live_devices())
        self._watch = None

    def is_capturing(self) -> bool:
        if self._is_cut_off or not _is_any_loaded():
            return False
        from warp_eval.harness.gpu.graph_capture import is_capturing

        return is_capturing()

    def synchronize(self) -> bool:
        """Waits for every live runtime. False if a graph is being captured, which forbids that."""
        runtimes = self._find_runtimes()
        if self._devices and self.is_capturing():
            self._devices = []
            return False
        for runtime in runtimes.values():
            runtime.wait()
        if self.launches.count > self._awaited:
            self._note_launches([runtimes[name] for name in runtimes if name.startswith("warp")])
        now = time.perf_counter()
        self.due = now if runtimes or awake("warp") else now + LOOK_AGAIN_S
        return True

    def weigh(self, inside: Sequence[int], is_last: bool = False) -> None:
        """Reads the allocators of the devices just found. `inside` has each seam's open calls."""
        if not self._devices:
            return
        if self._watch is None:
            from warp_eval.profile.device_watch import DeviceWatch

            self._watch = DeviceWatch(self._ledger)
        running = (seam for seam, calls in enumerate(inside) if calls)
        self._watch.weigh(self._devices, running, is_last)

    def finish(self) -> None:
        """Work that is still on a device belongs to the run's time."""
        if self.launches.count > self._awaited:
            self.synchronize()
        self._find_runtimes()
        if self._devices and not self.is_capturing():
            self.weigh((), is_last=True)

    def _find_runtimes(self) -> dict[str, Any]:
        if not _is_any_loaded():
            return {}
        from warp_eval.harness.gpu.runtimes import cuda_indexes, live_runtimes

        found = live_runtimes()
        if self._is_cut_off:
            found = {name: each for name, each in found.items() if each.cuda_index is None}
        self._devices = cuda_indexes(found)
        return found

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
            self._ledger.note_of_process("devices", device)

    @staticmethod
    def is_traced(value: Any) -> bool:
        trees = awake("jax.tree_util")
        if trees is None:
            return False
        try:
            return any(map(is_tracer, trees.tree_leaves(value)))
        except (AttributeError, TypeError, ValueError):
            return False  # JAX is half imported, or cannot sort a dictionary's keys.


def _is_any_loaded() -> bool:
    return any(map(awake, ASYNCHRONOUS))
