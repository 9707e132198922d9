"""Finds kernels that are handed the answer, and only pass it on.

It runs while kernels are skipped, so all that an array holds at a launch was made by host code.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any
from unittest import mock

import numpy as np

from warp_eval.audit.footprint import CaseLog
from warp_eval.capture.agreement import ROUNDING
from warp_eval.capture.outcome import Outcome, pairs
from warp_eval.capture.samples import Samples
from warp_eval.harness.gpu.warp_runtime import context_module
from warp_eval.harness.loaded import awake
from warp_eval.values.arrays import content
from warp_eval.values.columns import Array, columns
from warp_eval.values.comparison import compare, largest
from warp_eval.values.path import TYPE
from warp_eval.values.walk import numbers_in

CLOSE = 1e-5
"""Of the largest value, since the way to the device may lead through float32."""
MOST_HANDED = 0.9
"""Of the values that depend on kernels. The rest may be a sum of them."""
LEAST_RANKED = 16
"""So many different values do not come in the same order by chance."""


def passed_on(samples: Samples, log: CaseLog) -> str | None:
    """The outputs of the last real call, if the kernels were given nearly all that they give."""
    if not awake("warp"):
        return None
    call = samples.calls[-1]
    arguments = samples.arguments(call)
    inputs = _pieces(content(place.value) for place in numbers_in(arguments).values())
    recorded, skipped = samples.outcome(call), Outcome(None, [])
    with log.case("what the kernels are given", "made up"), _given_to_kernels() as uploads:
        skipped = samples.observe(arguments)
    log.cases.pop()
    outputs = columns(each for each in pairs(recorded, skipped) if each[0][-1] != TYPE)
    from_kernels = [
        each
        for each in outputs
        if _is_telling(each.exact) and compare([each], ROUNDING).wrong
        if not _is_among(each.exact, inputs, [])
    ]
    given = _pieces(uploads)
    handed = [each for each in from_kernels if _is_among(each.exact, given, inputs)]
    part, whole = (sum(each.exact.size for each in side) for side in (handed, from_kernels))
    return ", ".join(each.name for each in handed) if part > MOST_HANDED * whole else None


@contextlib.contextmanager
def _given_to_kernels() -> Iterator[list[Array]]:
    context, uploads = context_module(), list[Array]()
    pack = context.pack_arg

    def packing(kernel: Any, kind: Any, name: str, value: Any, *more: Any, **named: Any) -> Any:
        uploads.extend(_arrays_of(value))
        return pack(kernel, kind, name, value, *more, **named)

    with mock.patch.object(context, "pack_arg", packing):
        yield uploads


def _arrays_of(value: Any) -> Iterator[Array]:
    if hasattr(value, "numpy") and value.size:
        yield np.array(value.numpy())
    elif isinstance(value, (int, float)):
        yield np.array([value])
    for field in getattr(getattr(value, "_cls", None), "vars", ()):
        yield from _arrays_of(getattr(value, field))


def _is_telling(values: Array) -> bool:
    """A constant, a flag or a small count is in many a buffer by chance."""
    if values.dtype.kind not in "fciub" or not values.size:
        return False
    first = values.flat[0]
    return bool((values != first).any() or abs(first) > 256 or first != np.round(first.real + 0))


def _pieces(arrays: Iterable[Array]) -> list[Array]:
    """Each as one row of real numbers, and its columns if it has a few."""
    found = []
    for array in (each for each in arrays if each.dtype.kind in "fciub"):
        real = np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array
        real = np.nan_to_num(real.astype(float), posinf=0, neginf=0)
        is_narrow = real.ndim > 1 and 1 < real.shape[-1] <= 4
        found += [real.ravel(), *(real.reshape(-1, real.shape[-1]).T if is_narrow else ())]
    return found


def _is_among(output: Array, given: list[Array], inputs: list[Array]) -> bool:
    whole, *parts = _pieces([output])

    def is_given(values: Array) -> bool:
        alike = [each for each in given if each.size == values.size]
        if any(_has_the_values_of(each, values) for each in alike):
            return True
        # A last step such as a root keeps the order. That says little if an input has it too.
        is_new = not any(_has_the_order_of(each, values) for each in inputs)
        return bool(inputs) and is_new and any(_has_the_order_of(each, values) for each in alike)

    return is_given(whole) or (bool(parts) and all(map(is_given, parts)))


def _has_the_values_of(one: Array, other: Array) -> bool:
    """Whole numbers in another order may be the very answer that a kernel works out."""
    if (other == other.round()).all():
        return bool(np.array_equal(one, other))
    return largest(np.sort(one) - np.sort(other)) <= CLOSE * largest(other)


def _has_the_order_of(one: Array, other: Array) -> bool:
    if one.size != other.size or min(len(np.unique(one)), len(np.unique(other))) < LEAST_RANKED:
        return False
    # Sorted outputs share their order with any list of indexes.
    if (np.diff(other) >= 0).all() or (np.diff(other) <= 0).all():
        return False
    steps, slack = np.diff(other[np.argsort(one, kind="stable")]), CLOSE * largest(other)
    return bool((steps >= -slack).all() or (steps <= slack).all())
