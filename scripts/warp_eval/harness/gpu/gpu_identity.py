"""Which GPU a CUDA index means. NVML counts differently, and ignores CUDA_VISIBLE_DEVICES."""

from __future__ import annotations

from warp_eval.harness.gpu import cuda_driver, nvml, warp_runtime


def gpu_uuid(index: int) -> str | None:
    """Creates no context. A MIG instance has a name of its own."""
    for known in warp_runtime.known_devices():
        if known.ordinal == index:
            return str(known.uuid)
    device = cuda_driver.device(index)
    if device is not None:
        return device.uuid(physical=False)
    gpus = nvml.gpus()
    return gpus[0].uuid() if index == 0 and len(gpus) == 1 else None
