"""Asks the CUDA driver what a release of Warp must suit. It needs no package, and no context."""

from __future__ import annotations

import ctypes
from typing import Any

from warp_eval.harness.gpu.devices import cuda_index
from warp_eval.messages import GpuReply, GpuRequest

_CAPABILITY_ATTRIBUTES = (75, 76)  # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR


def answer(request: GpuRequest) -> GpuReply:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return {"cuda": None, "capability": None}
    version = _number(driver.cuDriverGetVersion)
    return {
        "cuda": f"{version // 1000}.{version % 1000 // 10}" if version else None,
        "capability": _capability(driver, cuda_index(request["device"])),
    }


def _capability(driver: ctypes.CDLL, index: int) -> str | None:
    device = None if driver.cuInit(0) else _number(driver.cuDeviceGet, index)
    if device is None:
        return None
    parts = [_number(driver.cuDeviceGetAttribute, each, device) for each in _CAPABILITY_ATTRIBUTES]
    return None if None in parts else ".".join(map(str, parts))


def _number(call: Any, *arguments: int) -> int | None:
    result = ctypes.c_int()
    return None if call(ctypes.byref(result), *arguments) else result.value
