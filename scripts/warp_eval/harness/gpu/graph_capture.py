"""Whether a CUDA graph is being captured, which a wait or a copy to the host would ruin."""

from __future__ import annotations

from warp_eval.harness.gpu import cuda_driver, runtimes, warp_runtime
from warp_eval.harness.loaded import awake


def is_capturing() -> bool:
    """The driver answers only for blocking streams, so each library is asked about its own."""
    if any(device.is_capturing for device in warp_runtime.live_devices()):
        return True
    contexts = cuda_driver.live_devices()
    if not contexts:
        return False
    torch, cupy = runtimes.live_torch(), getattr(awake("cupy"), "cuda", None)
    return bool(
        any(device.is_capturing() for device in contexts.values())
        or (torch and torch.cuda.is_current_stream_capturing())
        or (cupy and cupy.get_current_stream().is_capturing())
    )
