"""Lays out a route's parts on Warp's current device, for a library that takes them by DLPack.

That library's own functions would not do: JAX compiles them anew for every number of pairs.
"""

# mypy: allow-untyped-decorators
from typing import Any, Optional

import numpy as np
import warp as wp
from arrays import on_host
from warp_arrays import with_scalars


@wp.kernel
def _tally_rows(row: wp.array[wp.int64], counts: wp.array[wp.int32]) -> None:
    wp.atomic_add(counts, int(row[wp.tid()]), 1)


@wp.kernel
def _find_longest_row(offsets: wp.array[wp.int32], longest: wp.array[wp.int32]) -> None:
    row = wp.tid()
    wp.atomic_max(longest, 0, offsets[row + 1] - offsets[row])


@wp.kernel
def _place_in_rows(
    row: wp.array[wp.int64], offsets: wp.array[wp.int32], width: int, places: wp.array[wp.int32]
) -> None:
    at = wp.tid()
    own = int(row[at])
    places[at] = own * width + (at - offsets[own])


@wp.kernel
def _mark_pairs(
    row: wp.array[wp.int64], column: wp.array[wp.int64], mask: wp.array2d[wp.bool]
) -> None:
    at = wp.tid()
    mask[int(row[at]), int(column[at])] = True


@wp.kernel
def _stack_pairs(
    first: wp.array[wp.int64], second: wp.array[wp.int64], axis: int, both: wp.array2d[wp.int64]
) -> None:
    at = wp.tid()
    both[at * axis, at * (1 - axis)] = first[at]
    both[wp.where(axis == 0, 1, at), wp.where(axis == 0, at, 1)] = second[at]


def handed_to(library: Any, part: Any, dtype: str, stays_on_device: bool) -> Any:
    """Warp casts it, since JAX may have no 64-bit types."""
    if stays_on_device and isinstance(part, wp.array) and part.size:
        return library.from_dlpack(with_scalars(part, wp.dtype_from_numpy(np.dtype(dtype))))
    return library.asarray(on_host(part).astype(dtype, copy=False))


def _in_warp(part: Any) -> Any:
    return part if isinstance(part, wp.array) else wp.array(part)


def _as_indexes(part: Any) -> Any:
    return with_scalars(_in_warp(part), wp.int64)


def warp_side_by_side(first: Any, second: Any, axis: int) -> Any:
    both = wp.empty((len(first), 2) if axis else (2, len(first)), dtype=wp.int64)
    wp.launch(_stack_pairs, len(first), [_as_indexes(first), _as_indexes(second), axis, both])
    return both


def warp_counts_per_row(found: dict[str, Any], rows: int) -> Any:
    if "count" in found:
        return with_scalars(_in_warp(found["count"]), wp.int32)
    counts = wp.zeros(rows, dtype=wp.int32)
    wp.launch(_tally_rows, len(found["row"]), [_as_indexes(found["row"]), counts])
    return counts


def warp_any_per_row(found: dict[str, Any], rows: int) -> Any:
    return with_scalars(warp_counts_per_row(found, rows), wp.bool)


def warp_row_offsets(found: dict[str, Any], rows: int) -> Any:
    offsets = wp.zeros(rows + 1, dtype=wp.int32)
    wp.utils.array_scan(warp_counts_per_row(found, rows), offsets[1:], inclusive=True)
    return offsets


def warp_padded_rows(
    found: dict[str, Any], rows: int, values: Any, fill: Any, width: Optional[int]
) -> Any:
    """Raises OverflowError if a row is longer than `width`, or 32 bits cannot count the places."""
    offsets, most = warp_row_offsets(found, rows), wp.zeros(1, dtype=wp.int32)
    wp.launch(_find_longest_row, rows, [offsets, most])
    longest, values = int(most.numpy()[0]), _in_warp(values)
    width = longest if width is None else width
    if longest > width or rows * width >= 2**31:
        raise OverflowError
    padded = wp.full((rows, width), fill, dtype=values.dtype)
    if longest:
        places = wp.empty(len(values), dtype=wp.int32)
        wp.launch(_place_in_rows, len(values), [_as_indexes(found["row"]), offsets, width, places])
        wp.copy(padded.flatten()[places], values)
    return padded


def warp_pair_mask(found: dict[str, Any], rows: int, columns: int) -> Any:
    mask = wp.zeros((rows, columns), dtype=wp.bool)
    pairs = [_as_indexes(found["row"]), _as_indexes(found["column"])]
    wp.launch(_mark_pairs, len(pairs[0]), [*pairs, mask])
    return mask
