"""A list of arrays that differ in length."""

from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import is_array


def is_ragged(value: Any, dtype: Any, rank: int) -> bool:
    """Whether they are of this type, and alike but for their first axis."""
    if not all(is_array(each, dtype, rank) for each in value):
        return False
    return len({each.shape[1:] for each in value}) == 1


def cuts_of(pieces: Any) -> Any:
    return np.cumsum([0, *map(len, pieces)], dtype=np.int64)
