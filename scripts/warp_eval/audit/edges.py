"""Inputs that break what a patch might assume from the captures. It may decline them."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Collection, Iterator

import numpy as np

from warp_eval.audit.variations import Change, replacing
from warp_eval.target import Arguments, namespace_of
from warp_eval.values.arrays import content
from warp_eval.values.comparison import Array
from warp_eval.values.kinds import is_object
from warp_eval.values.path import MODULE, ValuePath
from warp_eval.values.walk import Place, numbers_in

A_NAN = "a NaN"
MOST_OF_A_KIND = 3
SMALL_COUNT = 2
FACTOR = 0.875


def edge_cases(
    arguments: Arguments, written: Collection[ValuePath], flags: list[str], only_settings: bool
) -> dict[str, Change]:
    """By name. `written` is what the seam writes to, and `flags` are among its module's globals."""
    places = [each for each in numbers_in(arguments).values() if _is_the_targets(each)]
    arrays = {each.path: each.value for each in places if type(each.value) is np.ndarray}
    arrays = {path: array for path, array in arrays.items() if array.size > 1}
    numbers = {each.path: content(each.value) for each in places if not each.is_data()}
    toggled = [ValuePath((MODULE, name)) for name in flags[:MOST_OF_A_KIND]]
    kinds = [_scalars(numbers), _other_way(toggled)]
    if not only_settings:
        kinds[:0] = _aliased(arrays, written), _indexes(arrays), _not_a_number(arrays)
    # One of each kind in turn, since time may run out.
    return dict(case for turn in itertools.zip_longest(*kinds) for case in turn if case)


def _is_the_targets(place: Place) -> bool:
    """A library's object, such as a sparse matrix, trusts its own arrays in native code."""
    above = place.above
    while above:
        module = namespace_of(sys.modules.get(type(above.value).__module__))
        if is_object(above.value) and "-packages" in (module.get("__file__") or ""):
            return False
        above = above.above
    return not place.private


def _aliased(
    arrays: dict[ValuePath, Array], written: Collection[ValuePath]
) -> Iterator[tuple[str, Change]]:
    def is_alike(one: Array, other: Array) -> bool:
        return one is not other and (one.shape, one.dtype) == (other.shape, other.dtype)

    outputs = [path for path in arrays if path in written]
    inputs = [path for path in arrays if path not in written]
    pairs = itertools.chain(itertools.product(inputs, outputs), itertools.combinations(outputs, 2))
    candidates = pairs if outputs else itertools.combinations(inputs, 2)
    alike = (pair for pair in candidates if is_alike(arrays[pair[0]], arrays[pair[1]]))
    for first, second in itertools.islice(alike, MOST_OF_A_KIND if outputs else 1):
        both = f"{first.shown()} and {second.shown()}"
        yield f"{both} are one array", functools.partial(_make_one, first, second)
        if outputs:
            yield f"{both} overlap", functools.partial(_overlap, first, second)


def _make_one(first: ValuePath, second: ValuePath, arguments: Arguments) -> None:
    second.write(arguments, first.read(arguments))


def _overlap(first: ValuePath, second: ValuePath, arguments: Arguments) -> None:
    rows = np.concatenate([first.read(arguments), second.read(arguments)[-1:]])
    first.write(arguments, rows[:-1])
    second.write(arguments, rows[1:])


def _indexes(arrays: dict[ValuePath, Array]) -> Iterator[tuple[str, Change]]:
    whole = [path for path, array in arrays.items() if array.dtype.kind in "iu"]
    for path in whole[:MOST_OF_A_KIND]:
        if arrays[path].dtype.kind == "i":
            yield f"negative indexes in {path.shown()}", replacing([path], _some_negative)
        yield f"repeated indexes in {path.shown()}", replacing([path], _some_repeated)


def _some_negative(indexes: Array) -> Array:
    indexes.flat[1::3] = -1
    return indexes


def _some_repeated(indexes: Array) -> Array:
    indexes.flat[1::2] = indexes.flat[0]
    return indexes


def _not_a_number(arrays: dict[ValuePath, Array]) -> Iterator[tuple[str, Change]]:
    floats = [path for path, array in arrays.items() if array.dtype.kind in "fc"]
    for path in floats[:MOST_OF_A_KIND]:
        yield f"{A_NAN} in {path.shown()}", replacing([path], _one_nan)


def _one_nan(values: Array) -> Array:
    values[tuple(length // 2 for length in values.shape)] = np.nan
    return values


def _scalars(numbers: dict[ValuePath, Array]) -> Iterator[tuple[str, Change]]:
    """They shrink, since a larger count mostly reaches past an array."""
    floats = [path for path, value in numbers.items() if value.dtype.kind in "fc"]
    if floats:
        yield "other floats", replacing(floats, _smaller)
    counts = [path for path, value in numbers.items() if value.dtype.kind in "iu" and value > 0]
    if large := [path for path in counts if numbers[path] > SMALL_COUNT]:
        # Few steps keep even a chaotic run comparable.
        yield "small whole numbers", replacing(large, lambda n: np.full_like(n, SMALL_COUNT))
    for path in counts[:MOST_OF_A_KIND]:
        yield f"{path.shown()} less by one", replacing([path], lambda n: np.full_like(n, n - 1))
    yield from _other_way([path for path, value in numbers.items() if value.dtype == bool])


def _other_way(flags: list[ValuePath]) -> Iterator[tuple[str, Change]]:
    for path in flags[:MOST_OF_A_KIND]:
        yield f"{path.shown()} the other way", replacing([path], np.logical_not)


def _smaller(value: Array) -> Array:
    return np.full_like(value, value * FACTOR if value else 1 - FACTOR)
