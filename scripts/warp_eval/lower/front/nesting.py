"""Values that hold other values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any


def leaves_of(value: Any, *containers: type[Iterable[Any]]) -> Iterator[Any]:
    """What is in containers of these types, however deep. Of a dict, those are its values."""
    if isinstance(value, containers):
        for member in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(member, *containers)
    else:
        yield value
