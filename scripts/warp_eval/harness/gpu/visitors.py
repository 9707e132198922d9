"""Other processes that come to a GPU while ours are on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class Visitors:
    def __init__(self) -> None:
        self.arrivals = 0
        self._listed: set[int] = set()
        self._has_seen_ours = False

    def see(self, listed: Iterable[int], ours: set[int]) -> None:
        """Read `ours` first, so that one of them which ends meanwhile is no visitor."""
        now = set(listed)
        self.arrivals += len(now - self._listed - ours)
        self._has_seen_ours |= bool(now & ours)
        self._listed = now

    def during(self, earlier_arrivals: int = 0) -> dict[str, Any]:
        """A part of `contention`. A container lists ours under other IDs, so there it is empty."""
        came = self.arrivals - earlier_arrivals
        return {"during": {"other_tenants": came}} if came and self._has_seen_ours else {}
