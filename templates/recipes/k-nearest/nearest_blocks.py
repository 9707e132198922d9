"""The nearest points from all distances, a few queries at a time, so that memory stays bounded."""

from typing import Any

import numpy as np
from arrays import is_tensor, library_of
from nearest_rules import Nearest

BLOCK_DISTANCES = 2**22


def nearest_in_blocks(search: Nearest, rows: Any) -> Any:
    points, blocks = search.points, []
    step = max(1, BLOCK_DISTANCES // len(points))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        queries = search.queries[block]
        squares: Any = sum(
            (queries[:, axis, None] - points[:, axis]) ** 2 for axis in range(points.shape[1])
        )
        if search.others:
            squares[range(len(block)), block] = np.inf
        if is_tensor(squares):
            blocks.append(squares.topk(search.count, largest=False).indices)
        else:
            chosen = np.argpartition(squares, search.count - 1)[:, : search.count]
            order = np.take_along_axis(squares, chosen, 1).argsort()
            blocks.append(np.take_along_axis(chosen, order, 1))
    return library_of(points).concatenate(blocks)
