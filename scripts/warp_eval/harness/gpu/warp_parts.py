"""Where the time of code that uses Warp goes, seen from Warp's own entry points.

The device is waited for around each part, which slows the whole. So a warm call is taken apart in
a pass of its own, and never while its public time is taken.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from time import perf_counter
from typing import Any

from warp_eval.harness.gpu.warp_runtime import context_module, live_devices
from warp_eval.harness.import_hook import after_import

# A dotted name is looked up in `warp`, and then in the module that holds its runtime.
ONE_TIME = {"initialization": ["Runtime.__init__"], "kernels": ["Module.load"]}
PER_CALL = {
    "build": [
        "Mesh.__init__",
        "Bvh.__init__",
        "Bvh.rebuild",
        "HashGrid.__init__",
        "HashGrid.build",
    ],
    "refit": ["Mesh.refit", "Bvh.refit"],
    "query": ["launch", "launch_tiled", "capture_launch", "Launch.launch"],
    "transfers": ["array.__init__", "array.numpy", "array.assign", "array.to", "copy", "clone"],
}


class _Clock:
    def __init__(self, waits: bool) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.is_running, self._waits, self._inside = True, waits, False

    def wrap(self, part: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def timed(*args: Any, **kwargs: Any) -> Any:
            if self._inside or not self.is_running:
                return function(*args, **kwargs)
            self._inside = True
            # Work that is still queued came from a launch that no hook saw.
            self._charge("query", perf_counter())
            start = perf_counter()
            try:
                return function(*args, **kwargs)
            finally:
                self._charge(part, start)
                self._inside = False

        return timed

    def _charge(self, part: str, start: float) -> None:
        for device in live_devices() if self._waits else ():
            sys.modules["warp"].synchronize_device(device)
        if self._waits or part in ONE_TIME:
            self.seconds[part] += perf_counter() - start


@contextlib.contextmanager
def watch_warp_parts(*, one_time: bool = False) -> Iterator[dict[str, float]]:
    """Yields seconds by part, for the parts that occur. It never imports Warp."""
    clock = _Clock(waits=not one_time)
    after_import("warp", lambda: _hook(clock, ONE_TIME if one_time else PER_CALL))
    try:
        yield clock.seconds
    finally:
        clock.is_running = False


def _hook(clock: _Clock, parts: Mapping[str, list[str]]) -> None:
    warp = sys.modules["warp"]
    for part, names in parts.items():
        for name in names:
            first, _, method = name.partition(".")
            found = vars(warp).get(first) or getattr(context_module(), first, None)
            owner, member = (found, method) if method else (warp, first)
            if hasattr(owner, member):
                setattr(owner, member, clock.wrap(part, getattr(owner, member)))
