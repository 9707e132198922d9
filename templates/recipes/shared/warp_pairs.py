"""Collects pairs on the device: count, scan, fill, sort. Nothing is cut off."""

from collections.abc import Callable
from typing import Any, Optional

import warp as wp

wp.set_module_options({"enable_backward": False})

MAX_PAIRS = 2**30 - 1

ALL, OTHERS, LATER, EARLIER, APART = range(5)
KEEP = {"all": ALL, "others": OTHERS, "later": LATER, "earlier": EARLIER, "apart": APART}


@wp.struct
class Pairs:
    """A search runs twice. It only counts while `keys` is empty."""

    columns: wp.int64
    total: wp.array[wp.int64]
    counts: wp.array[wp.int32]
    starts: wp.array[wp.int32]
    keys: wp.array[wp.int64]
    tags: wp.array[wp.int32]


@wp.func
def is_kept(keep: int, side: int) -> bool:
    """`side` is positive where the column comes later than the row."""
    if keep == LATER:
        return side > 0
    if keep == EARLIER:
        return side < 0
    return keep != OTHERS or side != 0


@wp.func
def add_pair(pairs: Pairs, row: int, column: int, tag: int, found: int) -> int:
    if pairs.keys.shape[0] > 0:
        at = pairs.starts[row] + found
        pairs.keys[at] = wp.int64(row) * pairs.columns + wp.int64(column)
        pairs.tags[at] = tag
    return found + 1


@wp.func
def end_row(pairs: Pairs, row: int, found: int) -> None:
    if pairs.keys.shape[0] == 0:
        pairs.counts[row] = found
        wp.atomic_add(pairs.total, 0, wp.int64(found))


@wp.kernel
def _split_keys(pairs: Pairs, rows: wp.array[wp.int64], columns: wp.array[wp.int64]) -> None:
    at = wp.tid()
    rows[at] = pairs.keys[at] // pairs.columns
    columns[at] = pairs.keys[at] % pairs.columns


def collect_pairs(
    search: Callable[[Any], object], rows: int, columns: int, parts: Any, tagged: bool, device: Any
) -> Optional[dict[str, Any]]:
    """The sorted pairs. With `tagged`, their tags too. If `parts` is the count, only that."""
    pairs = Pairs()
    pairs.columns = columns
    pairs.total = wp.zeros(1, dtype=wp.int64, device=device)
    pairs.counts = wp.empty(rows, dtype=wp.int32, device=device)
    search(pairs)
    if tuple(parts) == ("count",):
        return {"count": pairs.counts}
    total = int(pairs.total.numpy()[0])
    if total > MAX_PAIRS:
        return None
    row, column = (wp.empty(total, dtype=wp.int64, device=device) for _ in range(2))
    # The sort needs the second half of each array as working space.
    pairs.keys = wp.empty(2 * total, dtype=wp.int64, device=device)
    pairs.tags = wp.empty(2 * total, dtype=wp.int32, device=device)
    if total:
        pairs.starts = wp.empty_like(pairs.counts)
        wp.utils.array_scan(pairs.counts, pairs.starts, inclusive=False)
        search(pairs)
        wp.utils.radix_sort_pairs(pairs.keys, pairs.tags, total)
        wp.launch(_split_keys, dim=total, inputs=[pairs, row, column], device=device)
    if tagged:
        return {"row": row, "column": column, "tag": pairs.tags}
    return {"row": row, "column": column}
