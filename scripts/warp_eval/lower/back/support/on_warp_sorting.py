"""Sorting for the Warp back end, of int64 or float64 along the last axis."""

from typing import Any

import warp as wp

from warp_eval.lower.back.support.guards import require
from warp_eval.lower.back.support.on_warp import i64, launch

# In a row of up to this length, counting the lesser elements beats two radix sorts.
LONGEST_COUNTED_ROW = 96


@wp.func
def sort_key(bits: i64, is_real: bool):
    """Floats in NumPy's order: both zeros are equal, and a NaN of either sign comes last."""
    if not is_real:
        return bits
    size = bits if bits >= i64(0) else bits ^ (i64(1) << i64(63))
    infinity = i64(2047) << i64(52)
    if size > infinity:
        return infinity + i64(1)
    return size if bits >= i64(0) else -size


@wp.kernel
def order_by_counting(order: wp.array[int], bits: wp.array[i64], is_real: bool, length: int):
    place = wp.tid()
    first = place - place % length
    own = sort_key(bits[place], is_real)
    rank = wp.int32(0)
    for other in range(first, first + length):
        key = sort_key(bits[other], is_real)
        if key < own or (key == own and other < place):
            rank += 1
    order[first + rank] = place - first


@wp.kernel
def list_sort_keys(keys: wp.array[i64], places: wp.array[int], bits: wp.array[i64], is_real: bool):
    place = wp.tid()
    keys[place] = sort_key(bits[place], is_real)
    places[place] = place


@wp.kernel
def list_row_numbers(rows: wp.array[int], places: wp.array[int], length: int):
    place = wp.tid()
    rows[place] = places[place] / length


@wp.kernel
def list_row_places(order: wp.array[int], places: wp.array[int], length: int):
    place = wp.tid()
    order[place] = places[place] % length


@wp.kernel
def gather_rows(target: wp.array[i64], source: wp.array[i64], order: wp.array[int], length: int):
    place = wp.tid()
    target[place] = source[place - place % length + order[place]]


def order_rows(order: Any, values: Any, stable: bool = True) -> None:
    """It is always stable. All rows are sorted as one, and then parted again."""
    size, length, is_real = values.size, values.shape[-1], values.dtype == wp.float64
    if not size:
        return
    require(size < 2**30)
    order, bits = order.flatten(), values.flatten().view(i64)
    if length <= LONGEST_COUNTED_ROW:
        launch(order_by_counting, (size,), order, bits, is_real, length)
        return
    keys, places = wp.empty(2 * size, dtype=i64), wp.empty(2 * size, dtype=wp.int32)
    launch(list_sort_keys, (size,), keys, places, bits, is_real)
    wp.utils.radix_sort_pairs(keys, places, size)
    if length < size:
        rows = wp.empty_like(places)
        launch(list_row_numbers, (size,), rows, places, length)
        wp.utils.radix_sort_pairs(rows, places, size)
    launch(list_row_places, (size,), order, places, length)


def sort_rows(values: Any) -> None:
    if values.size:
        order, bits = wp.empty(values.size, dtype=wp.int32), values.flatten().view(i64)
        order_rows(order, values)
        launch(gather_rows, (values.size,), bits, wp.clone(bits), order, values.shape[-1])
