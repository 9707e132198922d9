"""Sorts a seam's calls by size, so that the samples are of those that take the time."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from typing import Any

from warp_eval.capture.mentions import Reach
from warp_eval.capture.sampling import Sampler, is_sampled
from warp_eval.capture.store import LEADING_FILE, WEIGHTS_FILE, Store, Weight
from warp_eval.harness.loaded import awake
from warp_eval.target import Arguments
from warp_eval.values.fingerprint import arrays_in

SIZE_FACTOR = 2
"""Calls within this factor of a class's first are of that class."""
LEAST_SIZE = 256
"""Added to every size, so that tiny calls are all of one."""
LEADING_SHARE = 0.25
REGIME_SHARE, REGIME_FACTOR = 0.15, 4
"""Another class is timed too if it has this share, and is this far in size from those that are."""
TINY_SECONDS, TIMES_THE_SIZING, SIZED_ONE_IN = 5e-4, 4, 256
"""Most calls get only a glance if they are tiny, or short beside what sizing them takes."""
SAVED_AFTER_GROWTH = 1.05


@dataclass
class SizeClass:
    size: int
    sampler: Sampler
    calls: int = 0
    first_seconds: float | None = None
    """Apart, since a compiler may do its work in that call."""
    later_seconds: float = 0.0
    sizing_seconds: float = 0.0

    def is_worth_sizing(self) -> bool:
        least = max(TINY_SECONDS, TIMES_THE_SIZING * self.sizing_seconds)
        return self.later_seconds > least * self.calls


class SizeClasses:
    """Each has its own samples. The largest that takes a good share of the time leads."""

    def __init__(self, store: Store, reach: Reach) -> None:
        self._store, self._reach = store, reach
        self._classes: list[SizeClass] = []
        self._by_glance: dict[int, SizeClass] = {}
        self._seconds = self._saved_at = 0.0

    def at_a_glance(self, passed: tuple[Any, ...]) -> SizeClass | None:
        """The class of a short call like an earlier one. None if the call needs `enter`."""
        found = self._by_glance.get(_glance(passed))
        if (
            found is None
            or not found.calls % SIZED_ONE_IN
            or is_sampled(found.calls)
            or found.is_worth_sizing()
            or found.sampler.is_in_a_run()
        ):
            return None
        found.calls += 1
        return found

    def enter(self, passed: tuple[Any, ...], arguments: Arguments) -> tuple[SizeClass, bool]:
        """The call's class, and whether the call is due to be one of its samples."""
        started = time.thread_time()
        size = _size(arguments)
        near = (c for c in self._classes if c.size / SIZE_FACTOR < size < c.size * SIZE_FACTOR)
        found = next(near, None)
        if found is None:
            found = SizeClass(size, Sampler(self._store, self._reach))
            self._classes.append(found)
        found.sizing_seconds = time.thread_time() - started
        self._by_glance[_glance(passed)] = found
        found.calls += 1
        return found, is_sampled(found.calls - 1)

    def leave(self, size_class: SizeClass, seconds: float) -> bool:
        """Whether the weights have changed enough to `save` them."""
        if size_class.first_seconds is None:
            size_class.first_seconds = seconds
            return True
        size_class.later_seconds += seconds
        self._seconds += seconds
        return self._seconds > SAVED_AFTER_GROWTH * self._saved_at

    def save(self) -> None:
        """As the run goes on, since the process may be ended at any moment."""
        self._saved_at = self._seconds
        by_size = sorted(self._classes, key=lambda each: -each.size)
        spent = [(each, self._spent(each, each is by_size[0])) for each in by_size]
        total = sum(seconds for _, seconds in spent)
        enough = min(LEADING_SHARE * total, max(seconds for _, seconds in spent))
        timed = [next((each, seconds) for each, seconds in spent if seconds >= enough)]
        for each, seconds in sorted(spent, key=lambda pair: -pair[1]):
            apart = (abs(math.log(each.size / other.size, REGIME_FACTOR)) for other, _ in timed)
            if seconds > REGIME_SHARE * total and min(apart) >= 1:
                timed.append((each, seconds))
        weights = [self._weight(each, seconds / (total or 1)) for each, seconds in timed]
        self._store.write(LEADING_FILE, timed[0][0].sampler.kept)
        self._store.write(WEIGHTS_FILE, weights)

    def _spent(self, size_class: SizeClass, is_largest: bool) -> float:
        """A small first call is often there only to have a compiler do its work."""
        counts = is_largest or size_class is not self._classes[0]
        return size_class.later_seconds + counts * (size_class.first_seconds or 0.0)

    def _weight(self, size_class: SizeClass, time_share: float) -> Weight:
        later, kept = size_class.calls - 1, size_class.sampler.kept
        return Weight(
            call=kept[-1] if kept else -1,
            call_share=size_class.calls / sum(each.calls for each in self._classes),
            time_share=time_share,
            seconds=size_class.later_seconds / later if later else size_class.first_seconds or 0.0,
            steady=bool(later),
        )


def _size(arguments: Arguments) -> int:
    lengths = [len(each) for each in arguments.values() if type(each) in (list, tuple)]
    counts = [math.prod(getattr(array, "shape", ())) for array in arrays_in(arguments)]
    return LEAST_SIZE + sum(lengths) + int(sum(counts))


def _glance(passed: tuple[Any, ...]) -> int:
    """The same for calls whose plain arrays and lists are about as large."""
    array, size = getattr(awake("numpy"), "ndarray", None), LEAST_SIZE
    for each in passed:
        kind = type(each)
        if kind is array:
            size += each.size
        elif kind is list or kind is tuple:
            size += len(each)
    return size.bit_length()
