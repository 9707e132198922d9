"""Proves that Warp can use a device, or says in Warp's words why it cannot."""

from __future__ import annotations

from typing import Any

from warp_eval.harness.gpu.warp_runtime import context_module, describe_warp_device
from warp_eval.messages import DeviceReply, DeviceRequest


def answer(request: DeviceRequest) -> DeviceReply:
    try:
        return _proven(request["device"])
    except Exception as error:  # Warp raises a bare Exception for a module that does not load.
        return {"device": None, "problem": str(error) or type(error).__name__}


def _proven(name: str) -> DeviceReply:
    import warp as wp

    from .device_kernel import prove

    if name not in [each.alias for each in wp.get_cuda_devices()]:
        return {"device": None, "problem": _old_driver(context_module().runtime)}
    prove(name)
    device = wp.get_device(name)
    return {
        "device": describe_warp_device(name),
        "problem": None,
        "free_bytes": device.free_memory,
        "total_bytes": device.total_memory,
    }


def _old_driver(runtime: Any) -> str | None:
    """Warp prints this, and then goes on as if there were no GPU."""
    found, least = runtime.driver_version, runtime.min_driver_version
    if not (found and least and (0, 0) < found < least):
        return None
    return "it needs a driver for CUDA {}.{}, and this one runs {}.{}".format(*least, *found)
