"""Lays out a route's parts as the present code does. They are all arrays, or all tensors."""

import sys
from typing import Any, Optional

import numpy as np
from arrays import Array, is_tensor, library_of, on_host


def as_array(part: Any, dtype: str) -> Array:
    return on_host(part).astype(dtype, copy=False)


def as_tensor(part: Any, device: Any) -> Any:
    """A Warp array on the tensors' own device is not copied."""
    if str(device) != "cpu" and type(part).__module__.startswith("warp"):
        part = sys.modules["warp"].to_torch(part)
    elif not is_tensor(part):
        part = on_host(part)
    return sys.modules["torch"].as_tensor(part, device=device)


def _filled(like: Any, shape: tuple[int, ...], value: Any) -> Any:
    return like.new_full(shape, value) if is_tensor(like) else np.full(shape, value, like.dtype)


def side_by_side(first: Any, second: Any, axis: int) -> Any:
    return library_of(first).stack((first, second), axis)


def counts_per_row(found: dict[str, Any], rows: int) -> Any:
    if "count" in found:
        return found["count"]
    return library_of(found["row"]).bincount(found["row"], minlength=rows)


def any_per_row(found: dict[str, Any], rows: int) -> Any:
    return counts_per_row(found, rows) > 0


def row_offsets(found: dict[str, Any], rows: int) -> Any:
    ends = counts_per_row(found, rows).cumsum(0)
    offsets = _filled(ends, (len(ends) + 1,), 0)
    offsets[1:] = ends
    return offsets


def ragged_rows(found: dict[str, Any], rows: int, values: Any) -> list[Any]:
    offsets = row_offsets(found, rows).tolist()
    return [values[start:end] for start, end in zip(offsets, offsets[1:])]


def padded_rows(
    found: dict[str, Any], rows: int, values: Any, fill: Any, width: Optional[int]
) -> Any:
    """Raises OverflowError, so that nothing is cut off, if a row is longer than `width`."""
    longest = int(counts_per_row(found, rows).max())
    if width is not None and longest > width:
        raise OverflowError
    padded = _filled(values, (rows, longest if width is None else width), fill)
    row = found["row"]
    place = _filled(row, (len(row),), 1).cumsum(0) - 1 - row_offsets(found, rows)[row]
    padded[row, place] = values
    return padded


def pair_mask(found: dict[str, Any], rows: int, columns: int) -> Any:
    mask = _filled(found["row"] < 0, (rows, columns), False)
    mask[found["row"], found["column"]] = True
    return mask


def object_array(members: list[Any]) -> Array:
    array = np.empty(len(members), dtype=object)
    for at, member in enumerate(members):
        array[at] = member
    return array
