"""What a guard compares of a value that cannot be written out. Binding uses the same."""

import enum
import math
from typing import Any

import numpy as np


def name_of(value: Any) -> str:
    """Of a member of an enum, a dtype, a class or a function."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    return value.name if isinstance(value, np.dtype) else str(value.__qualname__)


def measure(array: Any, what: str) -> float:
    """Its `count` of values, the `least` of them, or their greatest `magnitude`."""
    if what == "count":
        return float(math.prod(array.shape))
    least = float(array.min())
    return least if what == "least" else max(-least, float(array.max()))
