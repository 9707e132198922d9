"""Stands in for the clocks, to find the outputs that only say how long something took."""

from __future__ import annotations

import contextlib
import datetime
import functools
import itertools
import time
import timeit
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Callable

from warp_eval.capture.mentions import Reach

CLOCK_MODULES = ("time", "timeit", "datetime")
_CLOCKS = (time.time, time.perf_counter, time.process_time, time.monotonic)
_NANOSECOND_CLOCKS = (time.time_ns, time.perf_counter_ns, time.process_time_ns, time.monotonic_ns)
_TICK_S = 1e-3
_MILD, _RACING = 3, 1000
"""So many times as fast that even a duration which is printed in whole seconds changes."""

Clock = Callable[[], float]


def _read_by(reach: Reach) -> list[tuple[dict[str, Any], str]]:
    """Where the seam may find one, under whatever name it was imported."""
    clocks = (*_CLOCKS, *_NANOSECOND_CLOCKS)
    dates = (datetime, datetime.datetime) if "now" in reach.names else ()
    places = [(each, (*clocks, *dates)) for each in reach.modules()]
    return [
        (namespace, name)
        for namespace, known in [*places, (vars(time), clocks), (vars(timeit), clocks)]
        for name in reach.names.intersection(namespace)
        if any(namespace[name] is own for own in known)
    ]


def reads_a_clock(reach: Reach) -> bool:
    return bool(_read_by(reach))


@contextlib.contextmanager
def ticking(reach: Reach, rate: int) -> Iterator[None]:
    """Each reading is later than the last by the same step, so one rate repeats exactly."""
    ticks = itertools.count(1)
    plain = [(namespace, name, namespace[name]) for namespace, name in _read_by(reach)]
    for namespace, name, clock in plain:
        namespace[name] = _standing_for(clock, lambda: next(ticks) * (1 + rate) * _TICK_S)
    try:
        yield
    finally:
        for namespace, name, clock in plain:
            namespace[name] = clock


@functools.cache
def racing(module: ModuleType) -> ModuleType:
    """A copy of one of `CLOCK_MODULES`, whose clocks run far too fast, but pass no limit early."""
    began, origin = time.perf_counter(), time.time()

    def now() -> Reading:
        elapsed = time.perf_counter() - began
        return Reading(origin + elapsed * _RACING, origin + elapsed)

    copy: ModuleType = _standing_for(module, now)
    if module is time:
        vars(copy)["sleep"] = lambda seconds: time.sleep(_true(seconds))
    return copy


class Reading(float):
    """A time or a duration that shows one value, and is compared by its true one."""

    true: float

    def __new__(cls, shown: float, true: float) -> Reading:
        reading = super().__new__(cls, shown)
        reading.true = true
        return reading

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)


def _true(value: Any) -> Any:
    return value.true if isinstance(value, Reading) else value


def _on_both(reading: Reading, other: Any, name: str) -> Any:
    if not isinstance(other, (int, float)):
        return NotImplemented
    method = getattr(float, name)
    true = method(reading.true, _true(other))
    return true if isinstance(true, bool) else Reading(method(reading, other), true)


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "lt", "le", "gt", "ge"):
    setattr(Reading, f"__{_name}__", functools.partialmethod(_on_both, name=f"__{_name}__"))


def _mildly(seconds: float) -> float:
    """For a whole number or a date, which cannot carry its true value along."""
    true = _true(seconds)
    return float(true + (float(seconds) - true) * (_MILD - 1) / (_RACING - 1))


def _standing_for(original: Any, seconds: Clock) -> Any:
    """A clock, the class of dates or a module, as it would be with this time. Else the original."""
    if any(original is each for each in _CLOCKS):
        return functools.partial(seconds)
    if any(original is each for each in _NANOSECOND_CLOCKS):
        return functools.partial(lambda: int(_mildly(seconds()) * 1e9))
    if original is datetime.datetime:
        return _dates(seconds)
    if isinstance(original, ModuleType) and original.__name__ in CLOCK_MODULES:
        copy = ModuleType(original.__name__)
        vars(copy).update({name: _standing_for(v, seconds) for name, v in vars(original).items()})
        return copy
    return original


def _dates(seconds: Clock) -> type:
    class Lenient(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, datetime.datetime)

    def now(tz: Any = None) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(_mildly(seconds()), tz)

    readings = dict.fromkeys(("now", "utcnow", "today"), staticmethod(now))
    return Lenient("datetime", (datetime.datetime,), readings)
