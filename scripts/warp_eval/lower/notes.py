"""What the compiler says about a line of the target."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Origin:
    """A statement of the target. `text` is all of a simple one, and else its first line."""

    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Note:
    path: str
    line: int
    reason: str


class Refusal(Exception):
    """The seam, or one back end for it, cannot be lowered. It quotes source and never a value.

    `outermost_line` is that of the seam's own statement which led there, if one did.
    """

    def __init__(self, origin: Origin, reason: str, outermost_line: int = 0) -> None:
        super().__init__(f"{origin.path}:{origin.line}: {reason}")
        self.path, self.line, self.reason = origin.path, origin.line, reason
        self.outermost_line = outermost_line
        self.partial: Any = None
        """What it did lower, if that was only too little. An author may start from it."""


class Unsupported(Exception):
    """One construct cannot be lowered in the way that is being tried. Another way may serve."""

    def __init__(self, reason: str, origin: Origin | None = None) -> None:
        super().__init__(reason)
        self.reason, self.origin = reason, origin
        self.outermost_line = 0


class Varies(Unsupported):
    """A value must be known in advance. In a loop that is spelled out, it may be."""


class Foreign(Unsupported):
    """A value that no way of lowering can serve, so that none is tried."""
