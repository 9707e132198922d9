"""The numbers that are written out in a seam's code."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterator
from types import CodeType, FunctionType

from warp_eval.capture.mentions import mentioned_globals
from warp_eval.target import Function
from warp_eval.values.kinds import is_a

LITERAL = "<literal>"
"""Starts the access of such a number. The second step is its source."""
MAX_LITERALS = 24


def written_numbers(function: Function) -> list[float]:
    """The seam's own first, then those in the helpers of its module that it calls."""
    seam = inspect.unwrap(function)
    helpers = [
        each
        for each in mentioned_globals(function).values()
        if is_a(each, FunctionType) and each.__module__ == seam.__module__
    ]
    numbers = [
        number
        for each in (seam, *helpers)
        for number in _numbers((each.__code__, () if each is seam else each.__defaults__))
    ]
    return list({repr(number): number for number in numbers}.values())[:MAX_LITERALS]


def _numbers(constant: object) -> Iterator[float]:
    if isinstance(constant, (CodeType, tuple)):
        for member in constant.co_consts if isinstance(constant, CodeType) else constant:
            yield from _numbers(member)
    elif isinstance(constant, (int, float)) and constant is not True and 0 < constant < math.inf:
        yield constant
