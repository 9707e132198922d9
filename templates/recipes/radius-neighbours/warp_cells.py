"""Keeps a hash grid's memory between calls."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import warp as wp
from arrays import Array

CELLS_PER_POINT = 8
MAX_SPREAD = 1e6
"""The extent of the points, in cells, up to which float32 can tell the cells apart."""

_grid_in_use = threading.Lock()


@functools.lru_cache(maxsize=1)
def _kept_grid(shape: tuple[int, ...], device: str) -> Any:
    return wp.HashGrid(*shape, device=device)


@contextlib.contextmanager
def grid_of(placed: Any, spread: Array, width: float) -> Iterator[Any]:
    """Its sides are powers of two, so that it outlives small moves. A small grid wraps around."""
    shape = 2 ** np.ceil(np.log2(spread + 3)).astype(np.int64)
    while shape.prod(dtype=float) > max(64, CELLS_PER_POINT * len(placed)):
        shape[shape.argmax()] //= 2
    with _grid_in_use:
        grid = _kept_grid(tuple(shape.tolist()), str(placed.device))
        grid.build(placed, width)
        yield grid
