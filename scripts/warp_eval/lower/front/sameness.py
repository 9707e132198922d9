"""`is` and `==` between values that are no numbers. What stands in for an object is not it."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.objects import class_of
from warp_eval.lower.front.values import (
    Bound,
    Function,
    Generator,
    Items,
    Modelled,
    Parent,
    Partial,
    Record,
    Ruled,
    Series,
    Vectorised,
    describe,
)
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.notes import Unsupported

_MADE_ANEW = (Bound, Generator, Modelled, Parent, Partial, Ruled, Series, Vectorised, slice, tuple)
"""Two of these may stand for one object."""


def are_one(left: Any, right: Any) -> bool:
    if isinstance(left, Function) and isinstance(right, Function):
        return _are_one_function(left, right)
    _require_telling(left, right, _MADE_ANEW)
    return left is right


def are_equal(left: Any, right: Any) -> bool:
    for each in (left, right):
        if isinstance(each, Record) and (kind := class_of(each)):
            if any("__eq__" in vars(base) for base in kind.__mro__[:-1]):
                raise Unsupported(f"an object of the class `{kind.__name__}` is compared")
    if isinstance(left, Function) and isinstance(right, Function):
        return _are_one_function(left, right)
    _require_telling(left, right, (*_MADE_ANEW, dict, Items))
    return (left == right) is True


def _require_telling(left: Any, right: Any, unclear: tuple[type, ...]) -> None:
    """None, a word and Python's own numbers are plainly none of those."""

    def is_plain(value: Any) -> bool:
        return value.kind.weak if isinstance(value, Expr) else isinstance(value, (str, type(None)))

    for one, other in ((left, right), (right, left)):
        if isinstance(one, unclear) and not is_plain(other):
            raise Unsupported(f"{describe(one)} is compared with {describe(other)}")


def _are_one_function(left: Function, right: Function) -> bool:
    """A patch knows a function that it is given by its code, which closures share."""
    if left is right or left.definition is not right.definition:
        return left is right
    if all(isinstance(each.closure, tuple) for each in (left, right)):
        real, is_compiled = left.closure[0], (left.numba, right.numba) != (None, None)
        if real is right.closure[0] and "<" not in real.__qualname__ and not is_compiled:
            return True
    raise Unsupported(f"two functions that `{left.name}` defines are compared")
