"""Made-up inputs for a seam that no recipe knows: its captured ones, changed."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from warp_eval.binding.recipe import strided
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.target import Arguments
from warp_eval.values.arrays import BLOCK, content, device_of, view
from warp_eval.values.comparison import Array, same
from warp_eval.values.containers import like
from warp_eval.values.path import ValuePath
from warp_eval.values.walk import Place, numbers_in
from warp_eval.values.writes import overwrite

Change = Callable[[Arguments], None]
JITTER = 1e-3
ANOTHER_DTYPE = "another dtype"
NARROWER = {"float64": "float32", "complex128": "complex64"}
WIDER = {narrow: wide for wide, narrow in NARROWER.items()}


def free_inputs(
    inputs: Mapping[ValuePath, Place],
    calls: Sequence[Mapping[ValuePath, Array]],
    replaced: set[ValuePath],
) -> list[ValuePath]:
    """The inputs to change. Those that the application itself varies come first, since an array
    that stays the same is often a table or an index that must agree with something else. What the
    seam replaces is most often its last output."""
    last = calls[-1]
    numbers = {
        path: place
        for path, place in inputs.items()
        if path in last and last[path].size and _can_vary(place, last[path])
    }
    data = [path for path, place in numbers.items() if place.is_data()]
    public = [path for path in data if not inputs[path].private]

    def varying(paths: list[ValuePath]) -> list[ValuePath]:
        return [p for p in paths if any(p in call and not same(call[p], last[p]) for call in calls)]

    direct = [path for path in data if len(path) == 1]
    read = [path for path in public if path not in replaced]
    for paths in (
        varying(read),
        varying(public),
        direct,
        varying(data),
        public,
        data,
        list(numbers),
    ):
        if paths:
            floats = [path for path in paths if last[path].dtype.kind in "fc"]
            return floats or list(paths)
    return []


def _can_vary(place: Place, values: Array) -> bool:
    if values.dtype.kind in "fc":
        return True
    # Sorted integers are mostly offsets, and native code may crash on them in another order.
    return (
        place.is_data()
        and values.dtype.kind in "iub"
        and not same(np.sort(values, None), values.ravel())
    )


def jittered(values: Array, seed: int) -> Array:
    """Zeros and signs stay. Whole numbers keep their values, and change places."""
    random = np.random.default_rng(seed)
    if values.dtype.kind in "fc":
        # Huge arrays take the same noise again and again, since drawing it takes seconds.
        is_huge = values.nbytes > SAMPLE_BYTES
        shape = BLOCK if is_huge else values.shape
        noise: Any = random.standard_normal(shape)
        if values.dtype.kind == "c":
            noise = noise + 1j * random.standard_normal(shape)
        noise *= JITTER
        noise += 1
        noise = np.resize(noise, values.shape) if is_huge else noise
        noise *= values
        return np.asarray(noise, values.dtype)
    return np.roll(values, random.integers(1, max(len(values), 2)), axis=0)


def fresh(paths: Sequence[ValuePath], seed: int) -> Change:
    return _in_place(paths, lambda values: jittered(values, seed))


def _in_place(paths: Sequence[ValuePath], changed: Callable[[Array], Array]) -> Change:
    """`changed` gives a new array."""

    def change(arguments: Arguments) -> None:
        inputs = numbers_in(arguments)
        held = {id(inputs[path].value): inputs[path] for path in paths if path in inputs}
        for place in held.values():
            overwrite(arguments, place.path, changed(view(place.value)))

    return change


def replacing(paths: Sequence[ValuePath], changed: Callable[[Array], Array]) -> Change:
    def change(arguments: Arguments) -> None:
        for path in paths:
            present = path.read(arguments)
            path.write(arguments, like(present, changed(content(present))))

    return change


def adversarial(
    paths: Sequence[ValuePath], values: Mapping[ValuePath, Array], arguments: Arguments
) -> Iterator[tuple[str, Change]]:
    """An object's arrays keep their shape and type, since other parts of it may depend on them."""
    floats = [path for path in paths if values[path].dtype.kind in "fc"]
    points = [path for path in floats if values[path].shape[1:] in ((2,), (3,))]
    if points:
        yield "negative coordinates", _in_place(points, np.negative)
        yield "a repeated point", _in_place(points, _first_row_twice)
    direct = [p for p, place in numbers_in(arguments).items() if len(p) == 1 and place.is_data()]
    free = [path for path in paths if path in direct]
    if not free:
        return
    alike = [path for path in direct if len(values[path]) == len(values[free[0]])]
    for name, length in (("empty", 0), ("one element", 1)):
        if not _may_index_past(length, alike, values, arguments):
            yield name, replacing(alike, operator.itemgetter(slice(length)))
    yield "strided arrays", replacing(direct, strided)
    dtypes = NARROWER if any(values[path].dtype.name in NARROWER for path in direct) else WIDER
    if cast := [path for path in direct if values[path].dtype.name in dtypes]:
        yield (
            ANOTHER_DTYPE,
            replacing(cast, lambda rows: rows.astype(dtypes.get(rows.dtype.name, rows.dtype))),
        )


def _may_index_past(
    length: int, cut: Sequence[ValuePath], values: Mapping[ValuePath, Array], arguments: Arguments
) -> bool:
    """On a GPU such an index raises no IndexError, but spoils the context."""
    for path, place in numbers_in(arguments).items():
        if path in values and values[path].dtype.kind in "iu" and device_of(place.value):
            left = values[path][:length] if path in cut else values[path]
            if left.ndim and (left >= length).any():
                return True
    return False


def _first_row_twice(rows: Array) -> Array:
    return np.concatenate([rows[:-1], rows[:1]])
