"""What functions of Python and NumPy make of a tensor that they are given."""

from __future__ import annotations

import functools
import math
import typing
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.converting import as_array, only_number
from warp_eval.lower.front.tensors.values import is_tensor, tensors_in
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker

_AS_IT_IS = (
    callable,
    functools.partial,
    len,
    isinstance,
    hasattr,
    getattr,
    tuple,
    list,
    dict,
    enumerate,
    zip,
    reversed,
    map,
    sum,
    iter,
    typing.cast,
)
_AS_A_NUMBER = (int, float, bool, range, slice)


def as_taken_by(b: Walker, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
    """The arguments, for the function's own rule."""
    if any(callee is each for each in (*_AS_IT_IS, type, np.isscalar)) or isinstance(
        getattr(callee, "owner", None), (dict, Items)
    ):
        return list(args)
    if any(tensors_in(kwargs)) or not all(is_tensor(e) or not any(tensors_in(e)) for e in args):
        raise NoRule
    if any(callee is each for each in _AS_A_NUMBER) or getattr(callee, "__self__", None) is math:
        return [only_number(b, each) if is_tensor(each) else each for each in args]
    if callee is np.asarray or callee is np.array:
        return [as_array(b, args[0]), *args[1:]]
    raise NoRule
