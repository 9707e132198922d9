"""Lets a back end use its own form of a support function, in place of the host's plain one."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from warp_eval.lower.ir.host_lines import bottom_up
from warp_eval.lower.ir.statements import Body, Line, Statement


def with_own_support(body: Body, ending: str, support: Collection[str]) -> Body:
    """The own form of `f` is named `f` and the ending. A line calls it as `... = f(...)`."""

    def own(each: Statement) -> Statement:
        call = re.match(r"[\w(), ]+ = (\w+)\(", each.text) if isinstance(each, Line) else None
        if not isinstance(each, Line) or not call or call[1] + ending not in support:
            return each
        return replace(each, text=each.text[: call.end(1)] + ending + each.text[call.end(1) :])

    return bottom_up(body, lambda block: list(map(own, block)))
