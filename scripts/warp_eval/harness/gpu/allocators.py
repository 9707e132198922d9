"""What the frameworks' device allocators say about their own peaks."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from typing import Any

from warp_eval.harness.gpu import cuda_driver, runtimes, warp_runtime
from warp_eval.harness.loaded import awake


def _warp_pool(index: int) -> Any:
    """Warp's device, if its pool has a readable high-water mark, as only later releases' have."""
    is_readable = hasattr(awake("warp"), "get_mempool_used_mem_high")
    for device in warp_runtime.live_devices():
        if is_readable and device.ordinal == index and device.is_mempool_enabled:
            return device
    return None


def _warp(index: int) -> int | None:
    device = _warp_pool(index)
    return int(sys.modules["warp"].get_mempool_used_mem_high(device)) if device else None


def _torch(index: int) -> int | None:
    torch = runtimes.live_torch()
    return int(torch.cuda.max_memory_allocated(index)) if torch else None


def _live_cupy(index: int) -> Any:
    return awake("cupy") if index in cuda_driver.live_devices() else None


def _cupy(index: int) -> int | None:
    cupy = _live_cupy(index)
    if cupy is None:
        return None
    with cupy.cuda.Device(index):
        # The pool keeps what is freed, so its size is its high-water mark.
        return int(cupy.get_default_memory_pool().total_bytes())


def _jax(index: int) -> int | None:
    if "cuda" not in runtimes.jax_platforms():
        return None
    for device in sys.modules["jax"].local_devices(backend="cuda"):
        if device.local_hardware_id == index:
            peak: int | None = (device.memory_stats() or {}).get("peak_bytes_in_use")
            return peak
    return None


# Each takes a CUDA index, and gives None unless its framework is using that device.
PEAK_BYTES: dict[str, Callable[[int], int | None]] = {
    "warp": _warp,
    "torch": _torch,
    "cupy": _cupy,
    "jax": _jax,
}


def peaks(index: int) -> dict[str, int]:
    """By the name of each allocator that is using the device."""
    found = {name: peak(index) for name, peak in PEAK_BYTES.items()}
    return {name: peak for name, peak in found.items() if peak is not None}


def held(index: int) -> dict[str, int]:
    """How much of its peak each still holds. Only Warp's pool gives any back, after a wait."""
    found = peaks(index)
    if device := _warp_pool(index):
        warp = sys.modules["warp"]
        warp.synchronize_device(device)
        kept = warp.get_mempool_used_mem_current(device)
        with contextlib.suppress(RuntimeError):
            kept = max(kept, warp.get_mempool_release_threshold(device))
        found["warp"] = min(found["warp"], kept)
    return found


def device_in_use() -> int | None:
    """Where this process has put the most. A context with empty allocators does not count."""
    indexes = runtimes.cuda_indexes(runtimes.live_runtimes())
    sizes = {index: peaks(index).values() for index in indexes}
    used = [index for index, each in sizes.items() if not each or any(each)]
    return max(used, key=lambda index: sum(sizes[index]), default=None)


def release_cached(index: int) -> None:
    """Empty the pools that keep freed memory. Warp's gives it back at each synchronization."""
    if torch := runtimes.live_torch():
        torch.cuda.empty_cache()
    if cupy := _live_cupy(index):
        with cupy.cuda.Device(index):
            cupy.get_default_memory_pool().free_all_blocks()
