"""Expressions share their parts, so an analysis answers each question once."""

from __future__ import annotations

import functools
from typing import Any, Callable, TypeVar

_T = TypeVar("_T")


def once(method: Callable[..., _T]) -> Callable[..., _T]:
    """The answers go with the object, unlike those of `functools.cache`."""

    @functools.wraps(method)
    def remembered(self: Any, *args: Any) -> _T:
        answers: dict[Any, _T] = vars(self).setdefault(f"answers to {method.__name__}", {})
        if args not in answers:
            answers[args] = method(self, *args)
        return answers[args]

    return remembered
