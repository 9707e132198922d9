"""Memory for the back ends that run on the host."""

from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import require


def upload(array: Any, written: bool = False) -> Any:
    """What is written is a copy, until the call is known to have succeeded."""
    return array.copy() if written else np.ascontiguousarray(array)


def download(array: Any) -> Any:
    return array


def empty(shape: tuple[int, ...], dtype: Any) -> Any:
    return np.empty(shape, dtype)


def fill(array: Any, value: Any) -> None:
    array.fill(value)


def copy_into(target: Any, source: Any) -> None:
    np.copyto(target, source)


def read(array: Any, *index: int) -> Any:
    return array[index]


def scan(counts: Any) -> int:
    """Turns counts into starts, and gives their sum."""
    ends = np.cumsum(counts)
    np.subtract(ends, counts, out=counts)
    return int(ends[-1]) if len(ends) else 0


def new_flag() -> Any:
    return np.zeros(1, np.int32)


def confirm(failed: Any) -> None:
    require(not failed[0])
