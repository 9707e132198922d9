"""Counts calls and time per seam, and which seams run inside which.

Tiny seams are called by the million, so `_timed` does nothing that it need not.
"""

from __future__ import annotations

import contextlib
import math
import sys
import threading
import time
import types
from collections.abc import Generator
from typing import Any, Callable, NamedTuple

from warp_eval.profile import ledger as fields
from warp_eval.profile.frameworks import IN_A_GRAPH, Frameworks
from warp_eval.profile.ledger import BUSY, CALLS, DECLINED, INCLUSIVE, LAST, SELF, WITHIN, Ledger
from warp_eval.profile.window import Window
from warp_eval.target import Function

TRACED = (
    "JAX traces it (under jit, grad, vmap or the like), so its calls hold no data, and code that"
    " is compiled from it runs outside its timer"
)
_RAISED = object()
_LAZY = (types.GeneratorType, types.CoroutineType)


class Hooks(NamedTuple):
    bare: Function
    """The seam without a stand-in, for the calls that are not counted."""
    on_traced: Callable[[str], None]
    on_result: Callable[[Any, Any], Any] | None = None
    """Takes the result and the positional arguments, and gives what the caller gets."""


class _Thread(threading.local):
    def __init__(self) -> None:
        self.open: list[int] = []


class Census:
    def __init__(self, ledger: Ledger, seams: int, window: Window | None) -> None:
        self._thread = _Thread()
        self._ledger, self._seams, self._window = ledger, seams, window
        self.frameworks = Frameworks(ledger)
        self._epoch = time.time() - time.perf_counter()
        self.start_over()

    def start_over(self) -> None:
        """A forked child stays inside the seams that were open, but they are its parent's calls."""
        self._lock = threading.Lock()
        self._inside = [0] * self._seams
        self._since = [0.0] * self._seams

    @contextlib.contextmanager
    def looking_away(self) -> Generator[None, None, None]:
        """Copying an argument may call seams, which the workload itself would not have."""
        own, self._thread.open = self._thread.open, list(range(self._seams))
        try:
            yield
        finally:
            self._thread.open = own

    def counting(self, seam: int, function: Function, hooks: Hooks) -> Function:
        thread, frameworks, timed = self._thread, self.frameworks, self._timed
        row, bare, on_result = self._ledger.row(seam), hooks.bare, hooks.on_result

        def counted(*args: Any, **kwargs: Any) -> Any:
            if ("torch.compiler" in sys.modules and _is_compiling()) or seam in thread.open:
                return bare(*args, **kwargs)
            may_be_traced = "jax" in sys.modules
            if may_be_traced and frameworks.is_traced((args, kwargs)):
                hooks.on_traced(TRACED)
            result = timed(seam, row, function, args, kwargs, True)
            if may_be_traced and frameworks.is_traced(result):
                hooks.on_traced(TRACED)
            if type(result) in _LAZY:
                steps = self._resumptions(seam, row, result)
                return steps if type(result) is types.GeneratorType else _awaiting(steps)
            return on_result(result, args) if on_result else result

        return counted

    def _timed(
        self, seam: int, row: int, function: Function, args: Any, kwargs: Any, is_call: bool
    ) -> Any:
        enclosing, frameworks = self._thread.open, self.frameworks
        result: Any = _RAISED
        started = time.perf_counter()
        if started >= frameworks.due:
            self._synchronize(seam)
            frameworks.weigh(self._inside)
            started = time.perf_counter()
        enclosing.append(seam)
        with self._lock:
            self._inside[seam] += 1
            if self._inside[seam] > 1:
                self._ledger.numbers[row + fields.OVERLAPS] += 1
            else:
                if not self._since[seam]:
                    self._ledger.numbers[row + fields.FIRST] = self._epoch + started
                self._since[seam] = started
        try:
            result = function(*args, **kwargs)
            return result
        finally:
            ended = time.perf_counter()
            if ended >= frameworks.due:
                self._synchronize(seam)
                ended = time.perf_counter()
                frameworks.weigh(self._inside)
            enclosing.pop()
            numbers, elapsed = self._ledger.numbers, ended - started
            window = self._window if is_call and type(result) not in _LAZY else None
            closes = window is not None and window.is_closed_by(seam, enclosing, elapsed)
            with self._lock:
                numbers[row + CALLS] += is_call
                numbers[row + INCLUSIVE] += elapsed
                numbers[row + SELF] += elapsed
                numbers[row + LAST] = self._epoch + ended
                if result is NotImplemented:
                    numbers[row + DECLINED] += is_call
                self._inside[seam] -= 1
                if not self._inside[seam] or closes:
                    numbers[row + BUSY] += ended - self._since[seam]
                if enclosing:
                    for outer in enclosing:
                        numbers[row + WITHIN + outer] += elapsed
                    numbers[self._ledger.row(enclosing[-1]) + SELF] -= elapsed
            if window and closes:
                window.close()

    def _synchronize(self, seam: int) -> None:
        if not self.frameworks.synchronize():
            self._ledger.numbers[self._ledger.row(seam) + fields.IN_GRAPHS] = 1
            self._ledger.note(seam, "untimed", IN_A_GRAPH, True)

    def _resumptions(self, seam: int, row: int, inner: Any) -> Generator[Any, Any, Any]:
        resume, value = inner.send, None
        try:
            while True:
                try:
                    if seam in self._thread.open:
                        item = resume(value)
                    else:
                        item = self._timed(seam, row, resume, (value,), {}, False)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, value = inner.send, (yield item)
                except BaseException as thrown:
                    resume, value = inner.throw, thrown
        finally:
            if self._window and self._window.is_closed_by(seam, self._thread.open, math.inf):
                self._window.close()


def _is_compiling() -> bool:
    """torch.compile reads this code in place of running it, and cannot take in a timer.

    Nor could it take in `awake`, so it asks a submodule, which a lazy `torch` has not loaded.
    """
    ask = getattr(sys.modules["torch.compiler"], "is_dynamo_compiling", None)
    return ask is not None and bool(ask())


@types.coroutine
def _delegate(steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    return (yield from steps)


async def _awaiting(steps: Generator[Any, Any, Any]) -> Any:
    return await _delegate(steps)
