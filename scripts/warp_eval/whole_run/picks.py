"""Which calls of a run get a closer look."""

from __future__ import annotations

import random
from pathlib import Path

from warp_eval.messages import KeptRun

LEAST = 3
SECONDS, SECONDS_TO_SAVE = 5.0, 0.005
"""What saving them all and having today's code answer them may take, and saving one."""
BYTES = 256 << 20


def picked(request: KeptRun) -> set[int]:
    """All but the first, which is among the captured ones, if that is affordable.

    Else the last, and one of each stretch before it, at a random place so that no period hides.
    """
    calls, store = request["calls"], Path(request["store"])
    size = max((each.stat().st_size for each in store.glob("*.result")), default=1)
    size += max((each.stat().st_size for each in store.glob(f"*.{request['method']}")), default=0)
    affordable = min(SECONDS / (request["seconds_a_call"] + SECONDS_TO_SAVE), BYTES / size)
    count = max(LEAST, int(affordable))
    if calls - 1 <= count:
        return set(range(1, calls))
    draw, width = random.Random(request["seed"]).random, (calls - 1) / count
    return {calls - 1, *(1 + int((stretch + draw()) * width) for stretch in range(count))}
