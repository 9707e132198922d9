"""In which order a launch's threads run, and on how many real ones.

Blocks are shuffled, and the threads inside them. The order differs from one launch to the next,
and is the same in each run of a test.
"""

from __future__ import annotations

import ctypes
import functools
import math
import random
import threading
from collections.abc import Callable
from typing import Any

_LANES = 256
# After this many writes the threads run freely: a meeting takes far longer than a write.
_MEETINGS = 24

_random = random.Random(0)
_lanes = bytes(_random.sample(range(_LANES), _LANES))


class _Schedule(ctypes.Structure):
    """As in `schedule.h`."""

    _fields_ = (
        ("blocks", ctypes.c_size_t),
        ("first_block", ctypes.c_size_t),
        ("block_step", ctypes.c_size_t),
        ("worker", ctypes.c_size_t),
        ("workers", ctypes.c_size_t),
        ("lane_mask", ctypes.c_size_t),
        ("lanes", ctypes.c_char_p),
        ("meet", ctypes.POINTER(ctypes.c_void_p)),
    )


def run(kernel: Callable[[Any], None], bounds: Any, workers: int) -> None:
    """`kernel` takes the address of the bounds, and runs one worker's part of the launch."""
    blocks = max(1, -(-bounds.size // _LANES))
    step = _random.randrange(blocks)
    while math.gcd(step, blocks) != 1:
        step += 1
    first, mask = _random.randrange(blocks), _random.randrange(_LANES)
    meet = ctypes.c_void_p()

    def part(worker: int) -> None:
        own = _Schedule(blocks, first, step, worker, workers, mask, _lanes, ctypes.pointer(meet))
        kernel(ctypes.byref(_with_schedule(type(bounds))(bounds, own)))

    if workers == 1:
        part(0)
    else:
        _Team(workers, meet).run(part)


@functools.cache
def _with_schedule(bounds: type) -> type:
    fields = [("bounds", bounds), ("schedule", _Schedule)]
    return type("Launch", (ctypes.Structure,), {"_fields_": fields})


class _Team:
    """Real threads that wait for each other before each of their first writes.

    All have then read before any writes, so a race shows in a small launch and on one core too.
    """

    def __init__(self, size: int, meet: ctypes.c_void_p) -> None:
        self._changed = threading.Condition()
        self._running, self._waiting, self._meetings = size, 0, 0
        self._callback = ctypes.CFUNCTYPE(None)(self._wait)
        self._meet = meet
        meet.value = ctypes.cast(self._callback, ctypes.c_void_p).value

    def run(self, part: Callable[[int], None]) -> None:
        workers = range(self._running)
        threads = [threading.Thread(target=self._work, args=(part, each)) for each in workers]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _work(self, part: Callable[[int], None], worker: int) -> None:
        try:
            part(worker)
        finally:
            with self._changed:
                self._running -= 1
                self._go_on_if_all_wait()

    def _wait(self) -> None:
        with self._changed:
            meeting = self._meetings
            if meeting < _MEETINGS:
                self._waiting += 1
                self._go_on_if_all_wait()
                self._changed.wait_for(lambda: self._meetings > meeting)

    def _go_on_if_all_wait(self) -> None:
        if self._waiting == self._running:
            self._waiting, self._meetings = 0, self._meetings + 1
            if self._meetings >= _MEETINGS:
                self._meet.value = None
            self._changed.notify_all()
