"""Stand-ins for a value that show what a seam does with it.

Captures cannot show this: a filter by type does nothing while all the types are equal.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable
from typing import Any, NoReturn

from warp_eval.binding.recipe import Access
from warp_eval.patch.literals import literal
from warp_eval.values.path import ValuePath

_USES = "getattribute len getitem iter contains bool call index int float neg invert abs"
_OPERATORS = "eq ne lt le gt ge add sub mul truediv floordiv mod pow matmul and or xor"
_SPECIAL_METHODS = [*_USES.split(), *(side + op for op in _OPERATORS.split() for side in ("", "r"))]

_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"mod": "%", "floordiv": "//", "add": "+", "sub": "-"}


class Tripped(BaseException):
    """Not an Exception, so that the seam's own handlers let it through."""


def tripwire(access: Access) -> object:
    return _tripwire(f"{ValuePath(access).shown()}, which has no role", _SPECIAL_METHODS)


def text_tripwire(access: Access, private: object) -> object:
    """For a string that no guard may hold. Like a guard, the seam may ask if it is empty."""
    what = f"text in {ValuePath(access).shown()}, which may be private and so cannot be guarded"
    return _tripwire(
        what, {*_SPECIAL_METHODS, "hash", "str", "repr", "format"}, bool=lambda _: True
    )


def _tripwire(what: str, tripping: Iterable[str], **allowed: Any) -> object:
    def trip(*_: object, **__: object) -> NoReturn:
        raise Tripped(what)

    methods = {**dict.fromkeys(tripping, trip), **allowed}
    return type("Tripwire", (), {f"__{name}__": method for name, method in methods.items()})()


def eavesdropper(number: Any, heard: dict[str, bool], asked: str = "x") -> object:
    """For a number that varies, such as a step. `heard` gets each test of it against a constant."""

    def compare(name: str, other: Any) -> bool:
        question = f"{asked} {_COMPARISONS[name]} {constant(other)}"
        heard[question] = bool(getattr(operator, name)(number, other))
        return heard[question]

    def compute(name: str, other: Any) -> object:
        further = f"({asked} {_ARITHMETIC[name]} {constant(other)})"
        return eavesdropper(getattr(operator, name)(number, other), heard, further)

    def constant(other: Any) -> str:
        if type(other) not in (int, float):
            raise Tripped(asked)
        return literal(other)

    return _tripwire(
        asked,
        {*_SPECIAL_METHODS, "hash"},
        **{name: staticmethod(functools.partial(compare, name)) for name in _COMPARISONS},
        **{name: staticmethod(functools.partial(compute, name)) for name in _ARITHMETIC},
        bool=lambda _: compare("ne", 0),
        format=lambda _, spec: format(number, spec),
    )
