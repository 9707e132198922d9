"""A child's side of interleaving: it samples when its parent says so."""

from __future__ import annotations

import os
from collections.abc import Callable

CHANNEL_VARIABLE = "WARP_EVAL_TURNS"
SAMPLE, STOP = b"s", b"."


def take(sample: Callable[[], float]) -> list[float]:
    """The samples that the parent asked for. Empty in a process that takes no turns."""
    channel = int(os.environ.pop(CHANNEL_VARIABLE, -1))
    taken: list[float] = []
    if channel >= 0:
        os.write(channel, b"0")
        while os.read(channel, 1) == SAMPLE:
            taken.append(sample())
            os.write(channel, repr(taken[-1]).encode())
    return taken
