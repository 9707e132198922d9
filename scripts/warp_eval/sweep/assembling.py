"""Gives a captured call another size along one series."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np

from warp_eval.binding.recipe import NotResizable
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.sweep.axes import Series, inputs_of
from warp_eval.sweep.stretching import index_scale, stretched
from warp_eval.target import Arguments, Function, describe_error
from warp_eval.values.arrays import content
from warp_eval.values.containers import like
from warp_eval.values.path import ValuePath


def resize(function: Function, arguments: Arguments, series: Series, size: int) -> None:
    """An array that stands in several places is still one array afterwards."""
    if size == series.count:
        return
    wanted = {each: each.captured + size - series.count for each in series.members}
    if min(wanted.values()) < 1:
        raise NotResizable("a length would be less than 1")
    listed = {each.path: each.path.read(arguments) for each in series.lengths()}
    held = {**inputs_of(function, arguments), **listed}
    lengths: dict[int, dict[int, int]] = {}
    for each in series.members:
        if each.axis is not None:
            lengths.setdefault(id(held[each.path]), {})[each.axis] = wanted[each]
    ranges = {each.captured: wanted[each] for each in series.members}
    arrays = {id(value): content(value) for value in held.values()}
    _require_room(arrays, lengths)
    _require_apart({id(value): value for value in listed.values()})
    made: dict[int, Any] = {}
    for path, value in held.items():
        array, along = arrays[id(value)], lengths.get(id(value), {})
        if along or (array.ndim and index_scale(array, ranges)):
            if id(value) not in made:
                made[id(value)] = like(value, stretched(array, along, ranges))
            _write(arguments, path, made[id(value)])
    for each in series.members:
        if each.axis is None:
            _write(arguments, each.path, type(each.path.read(arguments))(wanted[each]))


def _require_room(arrays: dict[int, Any], lengths: dict[int, dict[int, int]]) -> None:
    total = sum(
        arrays[key].itemsize * math.prod(along.get(*axis) for axis in enumerate(arrays[key].shape))
        for key, along in lengths.items()
    )
    if total > SAMPLE_BYTES:
        raise NotResizable(f"its inputs would take more than {SAMPLE_BYTES >> 20} MiB")


def _require_apart(values: dict[int, Any]) -> None:
    """Captures hold no views, but an object may make some as it is loaded."""
    arrays = [each for each in values.values() if isinstance(each, np.ndarray)]
    if any(np.may_share_memory(*pair) for pair in itertools.combinations(arrays, 2)):
        raise NotResizable("two of its arrays are views of the same memory")


def _write(arguments: Arguments, path: ValuePath, value: Any) -> None:
    try:
        path.write(arguments, value)
    except Exception as error:
        why = f"{path.shown()} does not take another value ({describe_error(error)})"
        raise NotResizable(why) from error
