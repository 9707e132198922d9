"""What the frameworks' device allocators say about their own peaks."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from . import cuda_driver, runtimes, warp_runtime


def _warp(index: int) -> int | None:
    # Memory pools have had a readable high-water mark only in later releases.
    high_water = getattr(sys.modules.get("warp"), "get_mempool_used_mem_high", None)
    for device in warp_runtime.live_devices():
        if high_water and device.ordinal == index and device.is_mempool_enabled:
            return int(high_water(device))
    return None


def _torch(index: int) -> int | None:
    torch = runtimes.live_torch()
    return int(torch.cuda.max_memory_allocated(index)) if torch else None


def _live_cupy(index: int) -> Any:
    return sys.modules.get("cupy") if index in cuda_driver.live_devices() else None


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


def release_cached(index: int) -> None:
    """Empty the pools that keep freed memory. Warp's gives it back at each synchronization."""
    if torch := runtimes.live_torch():
        torch.cuda.empty_cache()
    if cupy := _live_cupy(index):
        with cupy.cuda.Device(index):
            cupy.get_default_memory_pool().free_all_blocks()
