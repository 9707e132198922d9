"""Which calls of a run get a closer look."""

from __future__ import annotations

import random
from typing import Any

LEAST, MOST = 3, 48
SECONDS = 5.0
"""What today's code may take to answer them all."""


def picked(request: dict[str, Any]) -> set[int]:
    """The last, and one of each stretch before it, at a random place so that no period hides.

    The first is among the captured calls.
    """
    calls = request["calls"]
    count = max(LEAST, min(MOST, int(SECONDS / max(request["seconds_a_call"], 1e-6))))
    if calls - 1 <= count:
        return set(range(1, calls))
    draw, width = random.Random(request["seed"]).random, (calls - 1) / count
    return {calls - 1, *(1 + int((stretch + draw()) * width) for stretch in range(count))}
