"""Stands in for today's seam in the runs that a patched one is compared with.

The first leaves it alone, and saves the calls that a patched run will. In the others it differs in
all that a sound patch may: its results within their tolerance, its speed and its memory.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.audit.oracle import in_place_of
from warp_eval.capture.doubts import in_other_last_bits
from warp_eval.capture.store import Store
from warp_eval.messages import Variation
from warp_eval.target import ArgumentBinder, Arguments, Function, prepare_call, source_function
from warp_eval.values.arrays import BLOCK, blocks, checksum, view
from warp_eval.values.path import RESULT
from warp_eval.values.walk import numbers_in
from warp_eval.values.writes import overwrite
from warp_eval.whole_run import witness
from warp_eval.whole_run.picks import picked

TRAIL_FILE = "trail"
"""A few numbers from calls all over the run, which show whether two runs drift apart."""
SHARE_OF_TOLERANCE = 0.1
LAST_BITS = 4
"""Of steps, for a program that checks its own results more tightly than the tolerance."""
FREE_SECONDS = 2.0
"""Beyond these, changing results may take no longer than the seam itself."""
DELAY_SECONDS, MOST_DELAY_SECONDS = 1.1, 60.0
BALLAST_BYTES = 128 << 20
_TRAIL_VALUES = 16


class StandIn:
    def __init__(self, request: Variation, function: Function) -> None:
        self._request, self._function, self._picked = request, function, picked(request)
        self._bind, self._numbers = ArgumentBinder(function), itertools.count()
        self._own_seconds = self._added_seconds = self._delayed_seconds = 0.0
        self._ballast = b""
        if not (request["variation"] or request["oracle"]):
            self._function = witness.StandIn(request, function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        request, call, started = self._request, next(self._numbers), time.perf_counter()
        if request["absent"]:
            recorded = Store(Path(request["store"])).read("0.result")
            return recorded[1].result if recorded else None
        if request["oracle"] and not call:
            # Only now has the seam's module run to its end, so only now can an oracle import it.
            self._function = in_place_of(self._function, Path(request["root"]), request["oracle"])
        has_time = self._added_seconds < FREE_SECONDS + self._own_seconds
        if request["variation"] and (has_time or call in self._picked):
            result = self._varied(call, self._bind(args, kwargs))
        else:
            result = self._function(*args, **kwargs)
            self._own_seconds += time.perf_counter() - started
        if call in self._picked:
            with contextlib.suppress(Exception):
                self._leave_trail(call, {**self._bind(args, kwargs), RESULT: result})
        if request["variation"] > 1:
            self._delay(time.perf_counter() - started)
        return result

    def _varied(self, call: int, arguments: Arguments) -> Any:
        began = time.perf_counter()
        is_first = not call or call in self._picked
        seam = source_function(self._function)
        with in_other_last_bits(arguments, seam) if is_first else contextlib.nullcontext():
            before = {path: checksum(values) for path, values in _floats(arguments).items()}
            started = time.perf_counter()
            result = prepare_call(self._function, arguments, lambda items: items)()
        own = time.perf_counter() - started
        roots = {**arguments, RESULT: result}
        # All are read before any is written, since they may overlap.
        moved = {
            path: self._moved(values, call)
            for path, values in _floats(roots).items()
            if path not in before or before[path] != checksum(values)
        }
        for path, values in moved.items():
            overwrite(roots, path, values)
        self._own_seconds += own
        self._added_seconds += time.perf_counter() - began - own
        return roots[RESULT]

    def _moved(self, values: Any, call: int) -> Any:
        """Two variations in a row move each value both ways, and so past any limit of rounding."""
        variation, tolerance = self._request["variation"], self._request["tolerance"]
        random = np.random.default_rng([(variation - 1) // 2, call])
        steps = random.choice([-1.0, -0.6, 0.6, 1.0], min(values.size, BLOCK)) * (-1) ** variation
        moved = np.array(values, order="C")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for block in blocks(moved):
                size = abs(block)
                reach = SHARE_OF_TOLERANCE * (tolerance["rtol"] * size + tolerance["atol"])
                if self._request["gently"]:
                    reach = LAST_BITS * np.finfo(block.dtype).eps * size
                step = steps[: block.size] * np.minimum(reach, size / 2)
                block[:] = np.where(block == block.round(), block, block + step)
        return moved

    def _leave_trail(self, call: int, roots: Arguments) -> None:
        arrays = _floats(roots).values()
        spaced = (each.real.flat[:: each.size // _TRAIL_VALUES + 1].tolist() for each in arrays)
        line = json.dumps([call, list(spaced)]) + "\n"
        with open(os.path.join(self._request["folder"], TRAIL_FILE), "a", encoding="utf-8") as file:
            file.write(line)

    def _delay(self, seconds: float) -> None:
        """Busily, so that CPU time grows too."""
        delay = 2 * seconds + (0 if self._ballast else DELAY_SECONDS)
        delay = min(delay, MOST_DELAY_SECONDS - self._delayed_seconds)
        self._delayed_seconds += delay
        self._ballast = self._ballast or b"x" * BALLAST_BYTES
        end = time.perf_counter() + delay
        while time.perf_counter() < end:
            pass


def _floats(roots: Arguments) -> dict[Any, Any]:
    public = {path: place for path, place in numbers_in(roots).items() if not place.private}
    values = {path: view(place.value) for path, place in public.items()}
    return {path: each for path, each in values.items() if each.dtype.kind in "fc"}
