"""The peak device memory of the measured calls, from NVML and from the allocators."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from warp_eval.harness import polling
from warp_eval.harness.gpu import allocators, cuda_driver, nvml, warp_runtime
from warp_eval.harness.gpu.devices import cuda_index
from warp_eval.harness.gpu.gpu_identity import gpu_uuid
from warp_eval.harness.high_water import HighWater, largest
from warp_eval.harness.loaded import awake
from warp_eval.harness.processes import process_tree

_MB = 10**6


class _Account:
    """One device's memory."""

    def __init__(self, index: int) -> None:
        self.index = index
        uuid = gpu_uuid(index)
        self.gpu = nvml.by_uuid(uuid) if uuid else None
        self.marks = {
            name: HighWater(partial(peak, index)) for name, peak in allocators.PEAK_BYTES.items()
        }
        self.floor: int | None = None
        # What NVML and each allocator said at one moment, from which growth is counted.
        self.anchor: tuple[int, dict[str, int]] | None = None
        self.polled: int | None = None
        self.is_polled = False
        self.is_started = False
        # A pool may keep what excluded work made it take, and NVML's figure then stays high.
        self.is_frozen = False

    def held_now(self) -> int | None:
        listed = (self.gpu.processes() if self.gpu else None) or {}
        ours = (os.getpid(), *process_tree.workers())
        return sum(listed.get(pid) or 0 for pid in ours) or None

    def sample(self) -> None:
        if not self.is_frozen:
            self.polled = largest(self.polled, self.held_now())

    def poll(self) -> None:
        if self.anchor is None:
            allocated = allocators.held(self.index)
            if held := self.held_now():
                self.anchor = held, allocated
        self.is_polled = True
        if self.gpu is not None:
            polling.add(self.sample)

    def allocator_peaks(self) -> dict[str, int]:
        peaks = {name: mark.read() for name, mark in self.marks.items()}
        return {name: peak for name, peak in peaks.items() if peak is not None}

    def process_peak(self) -> int | None:
        if self.polled is None or not self.is_polled:
            return None
        if self.anchor is None:
            return self.polled
        # An allocator sees the spikes that fall between two polls. The allocators need not peak
        # at the same moment, so only the largest is sure to have been held.
        held, allocated = self.anchor
        growths = (peak - allocated.get(name, 0) for name, peak in self.allocator_peaks().items())
        return max(self.polled, held + max(growths, default=0))

    def why_unknown(self) -> str:
        if self.gpu is None:
            return "NVML is missing, or does not know this device"
        if self.polled is None:
            return "NVML does not list this process"
        return "nothing watched the device while the calls ran"


_accounts: dict[int, _Account] = {}


def device_baseline(index: int | str = 0) -> dict[str, Any]:
    """Create the CUDA context, read what it alone holds, and start watching the device."""
    index = cuda_index(index)
    _create_context(index)
    with polling.paused():
        account = _account(index)
        account.floor, account.anchor = account.held_now(), None
        account.poll()
    return _sizes(context_fixed=account.floor)


def device_memory(index: int | str = 0, backend: str | None = None) -> dict[str, Any]:
    """The `device` part of a record. Its `_mb` fields are in units of 10^6 bytes.

    `backend` picks the allocator to report; by default those in use are added up.
    """
    if backend is not None and backend not in allocators.PEAK_BYTES:
        raise ValueError(f"unknown backend {backend!r}: use one of {list(allocators.PEAK_BYTES)}")
    with polling.paused():
        account = _account(cuda_index(index))
        account.sample()
        peak, floor = account.process_peak(), account.floor
        by_allocator = {
            name: size
            for name, size in account.allocator_peaks().items()
            if backend in (None, name)
        }
    workload = None if peak is None or floor is None else peak - floor
    return {
        **_sizes(process=peak, context_fixed=floor, workload=workload),
        "allocator_bytes": sum(by_allocator.values()) if by_allocator else None,
        "allocator": "+".join(by_allocator) or None,
        "poll_interval_s": None if peak is None else polling.INTERVAL_S,
        "unavailable": account.why_unknown() if peak is None else None,
    }


def begin_measured_calls(index: int) -> None:
    with polling.paused():
        account = _account(index)
        if not account.is_started:
            for mark in account.marks.values():
                mark.forget()
        account.is_started, account.is_frozen = True, False
        account.poll()


@contextlib.contextmanager
def excluded(index: int | None) -> Iterator[None]:
    """Leave the memory used meanwhile out of the peaks of device `index` and of those watched."""
    with polling.paused():
        if index is not None:
            _account(index)
        for account in _accounts.values():
            account.sample()
            account.allocator_peaks()
        try:
            yield
        finally:
            for account in _accounts.values():
                account.is_frozen = True
                for mark in account.marks.values():
                    mark.hide_rise()
            for watched in _accounts:
                allocators.release_cached(watched)


def _account(index: int) -> _Account:
    if index not in _accounts:
        _accounts[index] = _Account(index)
    return _accounts[index]


def _create_context(index: int) -> None:
    """Through Warp if it is imported, so that its streams are part of the floor."""
    warp = awake("warp")
    if warp is not None and index < warp.get_cuda_device_count():
        warp.synchronize_device(warp_runtime.resolve_cuda(index))
    elif device := cuda_driver.device(index):
        device.create_context()


def _sizes(**sizes: int | None) -> dict[str, Any]:
    return {
        **{f"{name}_mb": None if size is None else size / _MB for name, size in sizes.items()},
        **{f"{name}_bytes": size for name, size in sizes.items()},
    }
