"""Weighted gather-scatter over edges with NVIDIA Warp.

The edges are sorted by target once, and kept while they stay the same. One thread then reduces one
channel of one target, so there are no atomics, no edge-sized array of values, and every run adds
in the same order.
"""

from typing import Any, Optional

import warp as wp
from edge_input import KeptPlan, Messages, messages_of
from warp_arrays import REALS, to_device

# Fused multiply-adds would round the weighted sums differently from the present code.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})

SUM, MEAN, MAX, MIN = range(4)
REDUCTIONS = {"sum": SUM, "mean": MEAN, "max": MAX, "min": MIN}


@wp.kernel
def _key_by_target(
    targets: wp.array[wp.int64], keys: wp.array[wp.int32], order: wp.array[wp.int32]
) -> None:
    edge = wp.tid()
    keys[edge] = int(targets[edge])
    order[edge] = edge


@wp.kernel
def _find_starts(keys: wp.array[wp.int32], edges: int, starts: wp.array[wp.int32]) -> None:
    node = wp.tid()
    start = edges
    # Warp's search never answers past the last element.
    if node <= keys[edges - 1]:
        start = wp.lower_bound(keys, 0, edges, node)
    starts[node] = start


@wp.kernel
def _sort_sources(
    sources: wp.array[wp.int64], order: wp.array[wp.int32], rows: wp.array[wp.int32]
) -> None:
    slot = wp.tid()
    rows[slot] = int(sources[order[slot]])


@wp.kernel
def _reduce(
    starts: wp.array[wp.int32],
    order: wp.array[wp.int32],
    rows: wp.array[wp.int32],
    table: wp.array2d[Any],
    weights: wp.array[Any],
    weighted: bool,
    reduction: int,
    empty: wp.float64,
    result: wp.array2d[Any],
) -> None:
    node, channel = wp.tid()
    start, end = starts[node], starts[node + 1]
    total = table.dtype(empty)
    for slot in range(start, end):
        term = table[rows[slot], channel]
        if weighted:
            term *= weights[order[slot]]
        if slot == start:
            total = term
        elif reduction <= MEAN:
            total += term
        elif wp.isnan(term) or wp.where(reduction == MAX, term > total, term < total):
            total = term
    if reduction == MEAN and end > start:
        total /= table.dtype(end - start)
    result[node, channel] = total


for _real, _, _ in REALS.values():
    _tables = {"table": wp.array2d[_real], "result": wp.array2d[_real]}
    wp.overload(_reduce, {**_tables, "weights": wp.array[_real]})


def _group_by_target(messages: Messages, count: int, device: Any) -> tuple[Any, Any, Any]:
    edges = len(messages.targets)
    # The sort needs the second half of each array as working space.
    keys, order = (wp.empty(2 * edges, dtype=wp.int32, device=device) for _ in range(2))
    targets = to_device(messages.targets, wp.int64, device)
    wp.launch(_key_by_target, edges, [targets, keys, order], device=device)
    wp.utils.radix_sort_pairs(keys, order, edges)
    starts = wp.empty(count + 1, dtype=wp.int32, device=device)
    wp.launch(_find_starts, count + 1, [keys, edges, starts], device=device)
    rows = kept_order = wp.clone(order[:edges])
    if messages.sources is not None:
        rows, sources = wp.empty_like(kept_order), to_device(messages.sources, wp.int64, device)
        wp.launch(_sort_sources, edges, [sources, kept_order, rows], device=device)
    return starts, kept_order, rows


_grouped = KeptPlan(_group_by_target)


def gather_scatter(reduce: str, empty: str, device: Any, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input, and for a result too large to index in 32 bits."""
    messages, channels = messages_of(**given), given["values"].shape[1:]
    plan = messages and _grouped.plan_for(messages, str(device))
    if not (messages and plan):
        return None
    shape, scalar = (len(plan[0]) - 1, messages.table.shape[1]), getattr(wp, messages.precision)
    if shape[0] * shape[1] >= 2**31:
        return None
    table = to_device(messages.table, scalar, device)
    if messages.weights is None:
        weights = wp.empty(0, dtype=scalar, device=device)
    else:
        weights = to_device(messages.weights, scalar, device)
    result = wp.empty(shape, dtype=scalar, device=device)
    weighted, fill = messages.weights is not None, wp.float64(float(empty))
    inputs = [*plan, table, weights, weighted, REDUCTIONS[reduce], fill, result]
    wp.launch(_reduce, shape, inputs, device=device)
    return {"result": result.reshape((shape[0], *channels))}
