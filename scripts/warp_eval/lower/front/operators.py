"""What rules need in order to hand arrays to a function of the back end's support code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import wrapped
from warp_eval.lower.front.data.storage import Memory, memory
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr


def buffer_name(array: Array) -> str:
    assert isinstance(array.storage.content, Memory)
    return array.storage.content.buffer.name


def unfilled(b: Walker, shape: Sequence[Expr], dtype: Any, hint: str) -> Array:
    """Memory for such a function to write."""
    return wrapped(b, memory(b, tuple(shape), np.dtype(dtype), hint), shape, dtype)
