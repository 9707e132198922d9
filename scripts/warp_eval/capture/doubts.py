"""Learns from a function itself which of its outputs no other code can be asked to repeat.

It runs again with its inputs changed in the last bits, and with other bytes in new memory and
other times on the clocks.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
import operator
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from types import FrameType
from typing import Any, Callable, NamedTuple

import numpy as np

from warp_eval.capture.clocks import reads_a_clock, ticking
from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.target import Arguments, Function
from warp_eval.values.arrays import blocks, view
from warp_eval.values.comparison import Array, same
from warp_eval.values.walk import numbers_in
from warp_eval.values.writes import overwrite

ALLOCATORS = ("empty", "empty_like")
MOST_LINES_TRACED = 1_000_000
"""A traced loop of Python is ten times as slow."""
_M_PERTURB = -6
_FILLINGS = itertools.cycle(range(0x40, 0x48))
"""Each makes floats of an ordinary size. They take turns, since freed memory keeps the last."""


class Doubts(NamedTuple):
    """Other outcomes of the same call. One is None if it could not be had, or is not needed."""

    nudged: Outcome | None = None
    refilled: Outcome | None = None


NO_DOUBTS = Doubts()


def doubts_of(
    observe: Callable[[Arguments], Outcome], arguments_of: Callable[[], Arguments], reach: Reach
) -> Doubts:
    """The call must have been made once before, so that nothing is compiled now."""
    nudged = refilled = None
    with contextlib.suppress(Exception):
        arguments = arguments_of()
        with in_other_last_bits(arguments, reach.seam):
            nudged = observe(arguments)
    if not reach.names.isdisjoint(ALLOCATORS) or reads_a_clock(reach):
        with contextlib.suppress(Exception):
            arguments = arguments_of()
            with other_memory_and_clocks(reach, next(_FILLINGS)):
                refilled = observe(arguments)
    return Doubts(nudged, refilled)


def in_other_last_bits(arguments: Arguments, seam: Function) -> AbstractContextManager[None]:
    """Changes the arguments now, or else the seam's own arrays during the call that it frames."""
    return contextlib.nullcontext() if nudge(arguments) else _nudging_locals(seam)


def nudge(roots: dict[str, Any], set_bit: Function = operator.xor) -> bool:
    """Whether anything changed. A lone float stays, since it may decide a number of steps."""
    places = [place for place in numbers_in(roots).values() if place.is_data()]
    # All are read before any is written, since they may overlap.
    changed, huge = [], {}
    for place in places:
        values = view(place.value)
        if values is place.value and values.nbytes > SAMPLE_BYTES and values.flags.carray:
            huge[id(values)] = values
        elif not same(values, new := _in_last_bits(values, set_bit)):
            changed.append((place.path, new))
    for path, new in changed:
        overwrite(roots, path, new)
    return bool(sum(_nudge_in_place(each, set_bit) for each in huge.values()) or changed)


def _nudge_in_place(values: Array, set_bit: Function) -> bool:
    has_changed = False
    for block in blocks(values):
        if not same(block, new := _in_last_bits(block, set_bit)):
            block[:], has_changed = new, True
    return has_changed


def _in_last_bits(values: Array, set_bit: Function) -> Array:
    """Round values stay, since they are often flags, counts or borders. Equal ones stay equal."""
    if values.dtype.kind not in "fc" or values.real.itemsize > 8:
        return values
    bits = np.ascontiguousarray(values).view(f"u{values.real.itemsize}")
    # The next rounding often undoes a change in the very last, and float64 has bits to spare.
    bit = bits.dtype.type(16 if bits.itemsize == 8 else 1)
    nudged: Array = set_bit(bits, ((bits & 0xFF) > 0) * bit).view(values.dtype)
    return nudged


@contextlib.contextmanager
def _nudging_locals(function: Function) -> Iterator[None]:
    """For a function that makes its own data: its arrays change as each line first runs."""
    outer, lines, events = sys.gettrace(), set[int](), itertools.count()

    def on_line(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line" and frame.f_lineno not in lines:
            lines.add(frame.f_lineno)
            nudge(dict(frame.f_locals), operator.or_)
        if next(events) > MOST_LINES_TRACED:
            sys.settrace(outer)
            return None
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code is function.__code__ else None)
    try:
        yield
    finally:
        sys.settrace(outer)


@contextlib.contextmanager
def other_memory_and_clocks(reach: Reach, byte: int) -> Iterator[None]:
    with _filled_memory(byte), ticking(reach, byte):
        yield


@contextlib.contextmanager
def _filled_memory(byte: int) -> Iterator[None]:
    """glibc fills what native code allocates. NumPy keeps small blocks away from it."""

    def filling(allocate: Function, *args: Any, **kwargs: Any) -> Any:
        array = allocate(*args, **kwargs)
        if not array.dtype.hasobject:
            np.asarray(array).ravel("K").view(np.uint8).fill(byte)
        return array

    plain = {name: getattr(np, name) for name in ALLOCATORS}
    mallopt = getattr(ctypes.CDLL(None), "mallopt", lambda *_: 0)
    vars(np).update({name: functools.partial(filling, plain[name]) for name in plain})
    mallopt(_M_PERTURB, byte ^ 0xFF)
    try:
        yield
    finally:
        mallopt(_M_PERTURB, 0)
        vars(np).update(plain)
