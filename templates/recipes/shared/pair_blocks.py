"""Works through candidate pairs a block at a time, for NumPy arrays and PyTorch tensors alike."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from arrays import is_tensor, library_of, on_host

BLOCK_PAIRS = 2**19


def pairs_in_runs(starts: Any, counts: Any) -> Iterator[tuple[Any, Any]]:
    """Each run's number with each place in it, so few at a time that memory stays bounded."""
    ends = counts.cumsum(0)
    totals, first = on_host(ends), 0
    while first < len(totals):
        done = int(totals[first - 1]) if first else 0
        last = max(first + 1, int(np.searchsorted(totals, done + BLOCK_PAIRS, side="right")))
        span = (done, int(totals[last - 1]))
        if is_tensor(counts):
            run = first + library_of(counts).repeat_interleave(counts[first:last])
            place = library_of(counts).arange(*span, device=counts.device)
        else:
            run, place = np.repeat(np.arange(first, last), counts[first:last]), np.arange(*span)
        yield run, starts[run] + counts[run] - ends[run] + place
        first = last


def on_kept_side(keep: str, side: Any) -> Any:
    """Within one set. `side` is positive where the column comes later than the row."""
    return side > 0 if keep == "later" else side < 0 if keep == "earlier" else side != 0


def in_index_order(blocks: list[dict[str, Any]], columns: int) -> dict[str, Any]:
    """Joins the blocks, and sorts the pairs by row and then by column."""
    library = library_of(blocks[0]["row"])
    found = {name: library.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    keys = found["row"] * columns + found["column"]
    if len(found) == 2 and library is np:
        return dict(zip(("row", "column"), np.divmod(np.sort(keys), columns)))
    order = keys.argsort()
    return {name: part[order] for name, part in found.items()}
