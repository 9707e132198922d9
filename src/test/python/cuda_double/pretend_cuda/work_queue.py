"""The device's one queue of work. All streams share it, which is one order that CUDA allows."""

from __future__ import annotations

import atexit
import collections
import os
import queue
import sys
import threading
from collections.abc import Callable
from functools import partial


class WorkQueue:
    """Submitting takes no lock, because finalizers free memory at any moment, on any thread."""

    def __init__(self) -> None:
        # As on a device, the first failure sticks and no later work runs. The host learns of it
        # at its next wait, and from then on every call fails.
        self._failure: str | None = None
        self.error: str | None = None
        self._items: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._pending: collections.deque[None] = collections.deque()
        self._owner = os.getpid()
        threading.Thread(target=self._work, name="pretend CUDA device", daemon=True).start()
        atexit.register(self.drain)

    def is_usable(self) -> bool:
        if os.getpid() != self._owner:
            self.error = "initialization error: CUDA cannot be used in a forked process"
        return self.error is None

    def submit(self, function: Callable[..., object], *args: object) -> bool:
        if not self.is_usable():
            return False
        self._pending.append(None)
        self._items.put(partial(self._run, function, args))
        return True

    def is_idle(self) -> bool:
        return not self._pending

    def drain(self) -> bool:
        """Wait for the work submitted so far, and say whether all of it succeeded."""
        if not self.is_usable():
            return False
        if self._pending and not sys.is_finalizing():
            reached = threading.Event()
            self._items.put(reached.set)
            reached.wait()
        self.error = self._failure
        return self.error is None

    def _run(self, function: Callable[..., object], args: tuple[object, ...]) -> None:
        try:
            if self._failure is None:
                function(*args)
        except Exception as error:
            self._failure = str(error)
        finally:
            self._pending.pop()

    def _work(self) -> None:
        while True:
            self._items.get()()
