"""Indexes and shapes that differ along one axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

WHOLE_AXIS = slice(None)


def without(index: Sequence[Any], axis: int) -> tuple[Any, ...]:
    return (*index[:axis], *index[axis + 1 :])


def replaced(index: Sequence[Any], axis: int, *parts: Any) -> tuple[Any, ...]:
    return (*index[:axis], *parts, *index[axis + 1 :])
