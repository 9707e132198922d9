"""`is` and `==` between values that are no numbers. What stands in for an object is not it."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.functions import is_named_in
from warp_eval.lower.front.language.branches import question
from warp_eval.lower.front.language.objects import class_of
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
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import const
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.notes import Unsupported

_MADE_ANEW = (Bound, Generator, Modelled, Parent, Partial, Ruled, Series, Vectorised, slice, tuple)
"""Two of these may stand for one object."""


def are_one(b: Walker, left: Any, right: Any) -> Expr:
    if isinstance(left, Function) and isinstance(right, Function):
        return _are_one_function(b, left, right)
    _require_telling(left, right, _MADE_ANEW)
    return const(left is right)


def are_equal(b: Walker, left: Any, right: Any) -> Expr:
    for each in (left, right):
        if isinstance(each, Record) and (kind := class_of(each)):
            if any("__eq__" in vars(base) for base in kind.__mro__[:-1]):
                raise Unsupported(f"an object of the class `{kind.__name__}` is compared")
    if isinstance(left, Function) and isinstance(right, Function):
        return _are_one_function(b, left, right)
    _require_telling(left, right, (*_MADE_ANEW, dict, Items))
    return const((left == right) is True)


def _require_telling(left: Any, right: Any, unclear: tuple[type, ...]) -> None:
    """None, a word and Python's own numbers are plainly none of those."""

    def is_plain(value: Any) -> bool:
        return value.kind.weak if isinstance(value, Expr) else isinstance(value, (str, type(None)))

    for one, other in ((left, right), (right, left)):
        if isinstance(one, unclear) and not is_plain(other):
            raise Unsupported(f"{describe(one)} is compared with {describe(other)}")


def _are_one_function(b: Walker, left: Function, right: Function) -> Expr:
    """A guard knows a given function only by its code, which others share. So the host is asked."""
    if left is right or not (left.found and right.found):
        if left is not right and left.definition is right.definition:
            raise Unsupported(f"two functions that `{left.name}` defines are compared")
        return const(left is right)
    (ours, our_holder), (theirs, their_holder) = left.found, right.found
    holders = [each for each in (our_holder, their_holder) if each]
    if not holders:
        return const(ours is theirs)
    sides = ["{}" if each.found and each.found[1] else _named(each) for each in (left, right)]
    return question(b, " is ".join(sides), holders)


def _named(function: Function) -> str:
    assert function.found
    value = function.found[0]
    if not is_named_in(function.module, value):
        raise Unsupported(f"`{function.name}` is compared, and its module has no name for it")
    return f"{function.module.text}.{value.__qualname__}"
