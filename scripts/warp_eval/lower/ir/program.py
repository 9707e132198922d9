"""A lowered function."""

from __future__ import annotations

from dataclasses import dataclass

from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.statements import Statement
from warp_eval.lower.notes import Origin


@dataclass
class Program:
    """`body` may decline the call at any point, which runs `undo`. Only `commit` writes to what the
    caller can see. `known` are at least zero once the guards have passed. `saved` notes what
    `undo` needs, and `appended` are the caller's lists that grow. `homes` are the devices of
    its tensors, each with the line that first has one there."""

    body: list[Statement]
    commit: list[str]
    undo: list[str]
    known: list[Expr]
    names: set[str]
    saved: list[str]
    appended: list[str]
    homes: dict[str, Origin]
