"""The casts at the ends of a function of Numba's: to its declared types, and back to Python's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.ir.build import cast
from warp_eval.lower.ir.expr import DTYPES, INT, Expr, Kind
from warp_eval.lower.notes import Unsupported


def _dtype(declared: Any) -> np.dtype[Any] | None:
    """Of a scalar type of Numba's."""
    return next((each for each in DTYPES if each.name == str(declared)), None)


def fitting(signatures: Sequence[Any], values: Sequence[Any]) -> Any:
    """The only one that takes these arrays, or else the one that takes everything as it is."""

    def takes(signature: Any, sorts: tuple[type[Array | Expr], ...]) -> bool:
        return all(
            value.kind.dtype == _dtype(getattr(declared, "dtype", declared))
            and getattr(value, "ndim", 0) == getattr(declared, "ndim", 0)
            for value, declared in zip(values, signature.args)
            if isinstance(value, sorts)
        )

    for sorts in ((Array,), (Array, Expr)):
        if len(found := [each for each in signatures if takes(each, sorts)]) == 1:
            return found[0]
    raise Unsupported("it is for Numba to say which of its signatures this call takes")


def as_declared(value: Any, declared: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(as_declared, value, declared))
    if not isinstance(value, Expr) or (dtype := _dtype(declared)) is None:
        return value
    kind = INT if dtype == INT.dtype else Kind(dtype)
    return cast(value, kind) if value.kind.is_whole else convert(value, kind)


def boxed(value: Any) -> Any:
    """Numba hands Python its own numbers."""
    if isinstance(value, tuple):
        return tuple(map(boxed, value))
    if isinstance(value, Expr):
        return cast(value, value.kind.in_python)
    return value
