"""Notices a seam that takes arrays on a device, and yet computes on the host."""

from __future__ import annotations

import sys
import time
from types import FrameType
from typing import Any, Callable

from warp_eval.harness.gpu.launches import LaunchWatch
from warp_eval.harness.gpu.runtimes import live_torch
from warp_eval.target import Function
from warp_eval.values.arrays import device_of
from warp_eval.values.fingerprint import arrays_in

WATCHED_CALL = (1, 2)
TO_HOST = frozenset(
    ("cpu", "numpy", "tolist", "get", "asnumpy", "copy_to_host", "__array__", "_value")
)


def watching(function: Function, launches: LaunchWatch, note: Callable[[str], None]) -> Function:
    calls = 0

    def watched(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls
        calls += 1
        inputs = _device_arrays((args, kwargs)) if calls in WATCHED_CALL else []
        if not inputs:
            return function(*args, **kwargs)
        before = launches.count, _allocations()
        with _Copies(sum(map(_size, inputs))) as copies:
            result = function(*args, **kwargs)
        start = f"its inputs are on {device_of(inputs[0])}, but"
        if copies.share_after >= 0.5:
            note(
                f"{start} most of their size was copied to the host by `{copies.method}`, and"
                f" {copies.share_after:.0%} of the call came after that"
            )
        elif (
            before[1] is not None
            and before == (launches.count, _allocations())
            and _is_on_host(result)
        ):
            note(f"{start} it allocated nothing there and gave its result on the host")
        return result

    return watched


class _Copies:
    """Finds the moment by which half as many bytes as the inputs hold have gone to the host."""

    def __init__(self, input_bytes: int) -> None:
        self.method, self.share_after = "", 0.0
        self._missing = input_bytes / 2
        self._open: tuple[Any, int] | None = None
        self._endings: tuple[str, ...] = ()
        self._copied_at: float | None = None

    def __enter__(self) -> _Copies:
        self._outer, self._started = sys.getprofile(), time.perf_counter()
        sys.setprofile(self._on_event)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.setprofile(self._outer)
        ended = time.perf_counter()
        if self._copied_at is not None:
            self.share_after = (ended - self._copied_at) / (ended - self._started)

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if self._open is None and event in ("call", "c_call"):
            self._begin(frame, argument if event == "c_call" else None)
        elif self._open and self._open[0] is frame and event in self._endings:
            self._missing -= self._open[1]
            self._open = None
            if self._missing <= 0:
                self._copied_at = time.perf_counter()
                sys.setprofile(self._outer)

    def _begin(self, frame: FrameType, native: Any) -> None:
        code = frame.f_code
        name = getattr(native, "__name__", "") if native else code.co_name
        if name not in TO_HOST:
            return
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        array = getattr(native, "__self__", None) if native else first
        if device_of(array):
            self._open, self.method = (frame, _size(array)), name
            self._endings = ("c_return", "c_exception") if native else ("return",)


def _device_arrays(value: Any) -> list[Any]:
    return list({id(part): part for part in arrays_in(value) if device_of(part)}.values())


def _is_on_host(result: Any) -> bool:
    return bool(arrays_in(result)) and not _device_arrays(result)


def _size(array: Any) -> int:
    return int(getattr(array, "nbytes", None) or getattr(array, "capacity", 0))


def _allocations() -> int | None:
    """How many device allocations there have been, where the library counts them."""
    torch = live_torch()
    return int(torch.cuda.memory_stats().get("allocation.all.allocated", 0)) if torch else None
