"""The attributes that code reaches without spelling them after a dot."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

from warp_eval.capture.mentions import Reach

_ASKING = ("getattr", "hasattr")
_LISTING = ("vars", "__dict__", "asdict", "astuple")


class ByText:
    """In the seam's own file, any holder may be meant. Further away, it goes by its name."""

    def __init__(self, reach: Reach) -> None:
        self._asked: list[tuple[str | None, str | None]] = []
        for function in reach.functions():
            is_beside = function.__globals__ is reach.seam.__globals__
            kind = function.__qualname__.partition(".")[0]
            for owner, name in _questions(function.__code__):
                self._asked.append(
                    (None if is_beside else kind if owner == "self" else owner, name)
                )

    def names(self, holder: Any, step: str) -> set[str | None]:
        """None stands for any attribute. `step` is the name by which the holder was reached."""
        known = {None, step, *(kind.__name__ for kind in type(holder).__mro__)}
        return {name for owner, name in self._asked if owner in known}


def _questions(code: CodeType) -> Iterator[tuple[str, str | None]]:
    """The last name in a call's first argument, and the text in its second, if that is one."""
    steps = [each for each in dis.get_instructions(code) if each.opname.startswith("LOAD_")]
    for at, step in enumerate(steps):
        if step.argval == "__dict__":
            yield str(steps[at - 1].argval), None
        elif step.opname != "LOAD_CONST" and step.argval in (*_ASKING, *_LISTING):
            rest = steps[at + 1 :]
            end = next((n for n, each in enumerate(rest) if n and each.opname != "LOAD_ATTR"), 1)
            text = rest[end].argval if rest[end:] and rest[end].opname == "LOAD_CONST" else None
            is_named = step.argval in _ASKING and isinstance(text, str)
            yield str(rest[end - 1].argval if rest else ""), text if is_named else None
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _questions(constant)
