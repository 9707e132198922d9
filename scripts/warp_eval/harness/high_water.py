"""A peak read from a counter that only rises, with some stretches of time left out."""

from __future__ import annotations

from collections.abc import Callable


def largest(*figures: int | None) -> int | None:
    return max((figure for figure in figures if figure is not None), default=None)


class HighWater:
    def __init__(self, counter: Callable[[], int | None]) -> None:
        self._counter = counter
        self._peak: int | None = None
        self._hidden_up_to = -1

    def read(self) -> int | None:
        mark = self._counter()
        if mark is not None and mark > self._hidden_up_to:
            self._peak = largest(self._peak, mark)
        return self._peak

    def hide_rise(self) -> None:
        """Disown whatever the counter has gained since the last reading."""
        mark = self._counter()
        if mark is not None and (self._peak is None or mark > self._peak):
            self._hidden_up_to = mark

    def forget(self) -> None:
        """Start afresh. Under a hidden rise the peak is unknown until the counter passes it."""
        self._peak = None
