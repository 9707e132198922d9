"""A child's side of interleaving: it samples when its parent says so."""

from __future__ import annotations

import os
from collections.abc import Callable

from warp_eval.harness.gpu import cuda_driver, warp_runtime

CHANNEL_VARIABLE = "WARP_EVAL_TURNS"
SAMPLE, STOP = b"s", b"."
READY_ON_HOST, READY_ON_GPU = b"h", b"g"


def take(sample: Callable[[], float]) -> list[float]:
    """The samples that the parent asked for. Empty in a process that takes no turns."""
    channel = int(os.environ.pop(CHANNEL_VARIABLE, -1))
    taken: list[float] = []
    if channel >= 0:
        has_context = warp_runtime.live_devices() or cuda_driver.live_devices()
        os.write(channel, READY_ON_GPU if has_context else READY_ON_HOST)
        while os.read(channel, 1) == SAMPLE:
            taken.append(sample())
            os.write(channel, repr(taken[-1]).encode())
    return taken
