"""What a workload's whole process tree holds on the GPUs, and who else is there."""

from __future__ import annotations

import os
import site
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from warp_eval.harness.gpu import tenancy
from warp_eval.harness.gpu.visitors import Visitors

DUTY = 0.05
"""The part of the time that asking NVML may take."""


class TreeOnDevice:
    """Made before the workload starts. NVML is asked from outside it, at no cost to its time."""

    def __init__(self) -> None:
        sys.path += _site_folders()
        self._gpus = tenancy.gpus_by_key()
        self._visitors = {name: Visitors() for name in self._gpus}
        self._before = tenancy.read()
        self._peak, self._due = 0, 0.0
        self._fullest: str | None = None

    def poll(self, pids: Callable[[], Iterable[int]]) -> None:
        began = time.perf_counter()
        if not self._gpus or began < self._due:
            return
        ours, held = set(pids()), {}
        for name, gpu in self._gpus.items():
            listed = gpu.processes() or {}
            self._visitors[name].see(listed, ours)
            held[name] = sum(listed[pid] or 0 for pid in listed.keys() & ours)
        if sum(held.values()) > self._peak:
            self._peak, self._fullest = sum(held.values()), max(held, key=held.__getitem__)
        self._due = began + (time.perf_counter() - began) / DUTY

    def summary(self, processes: list[dict[str, Any]]) -> dict[str, Any] | None:
        """From the ledgers' parts on the device, once the tree has ended. None if it used none."""
        uuids = {alias: uuid for each in processes for alias, uuid in each["contexts"]}
        if not uuids and not self._peak:
            return None
        allocated_on = [alias for each in processes for alias in each["allocated_on"]]
        names = sorted({name for each in processes for name in each["allocators"]})
        if names and not allocated_on:
            return None  # A library made a context, and put nothing there.
        alias = min(allocated_on or uuids, default="cuda")
        gpu = tenancy.key(uuids[alias]) if uuids.get(alias) else self._fullest
        allocated = _most_at_once(processes) if names else None
        unavailable = self._why_unknown(allocated or 0)
        return {
            "alias": alias,
            "process_bytes": None if unavailable else self._peak,
            "allocator_bytes": allocated,
            "allocator": "+".join(names) or None,
            "unavailable": unavailable,
            "contention": self._contention(gpu) if gpu and gpu in self._before else None,
        }

    def _contention(self, gpu: str) -> dict[str, Any]:
        during = self._visitors[gpu].during()
        return {"before": self._before[gpu], **during, "after": tenancy.read(gpu).get(gpu)}

    def _why_unknown(self, allocated: int) -> str | None:
        if not self._gpus:
            return "NVML is missing"
        if not self._peak:
            return "NVML did not list the workload's processes"
        return "the peak fell between two polls of NVML" if self._peak < allocated else None


def _site_folders() -> list[str]:
    """The supervisor starts without the site's packages, among which nvidia-ml-py may be.

    Only an interpreter that has set them up knows where they are: Debian's moves those of a venv.
    """
    listing = [sys.executable, "-I", "-c", "import sys; print(*sys.path, sep='\\n')"]
    listed = subprocess.run(listing, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return [*os.fsdecode(listed).splitlines(), site.getusersitepackages()]


def _most_at_once(processes: list[dict[str, Any]]) -> int:
    """The peaks of processes that were alive together add up."""
    return max(
        sum(each["bytes"] for each in processes if each["from_s"] <= moment <= each["until_s"])
        for moment in (each["from_s"] for each in processes)
    )
