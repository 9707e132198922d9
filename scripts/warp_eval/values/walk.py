"""Takes a call's values apart, nearest first."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, Callable, NamedTuple

from warp_eval.values.arrays import holds_numbers, is_array, is_numeric
from warp_eval.values.kinds import (
    SEQUENCES,
    is_a,
    is_atom,
    is_cache,
    is_object,
    is_private,
    stored_attributes,
)
from warp_eval.values.path import ValuePath, is_attribute, subscript

OBJECT_DEPTH = 3
"""How many objects deep a walk looks: as far as `a.b.c.values`."""
MAX_STEPS = 8
LARGE_CONTAINER = 32
"""A collection of more objects than this takes too long to look into at every call."""


class Place(NamedTuple):
    """A value, and the way to it."""

    path: ValuePath
    value: Any
    above: Place | None
    private: bool
    """Whether the way leads through a private attribute or a cache."""
    objects: int
    """How many objects it leads through."""

    def is_near(self, depth: int = OBJECT_DEPTH) -> bool:
        """Whether its members are still worth a look."""
        return len(self.path) <= MAX_STEPS and self.objects + is_object(self.value) <= depth

    def is_data(self) -> bool:
        """Of a place that holds numbers: whether it holds an array of them."""
        return is_a(self.value, list) or len(getattr(self.value, "shape", ())) > 0


def members(holder: Any) -> dict[str, Any]:
    """What a container or an object stores, by the step that leads there."""
    if is_atom(holder) or is_numeric(holder):
        return {}
    if is_a(holder, dict):
        items = enumerate(holder.items())
        return {subscript(key) or f"[#{at}]": value for at, (key, value) in items}
    if is_a(holder, tuple) and hasattr(holder, "_fields"):
        return dict(zip(holder._fields, holder))
    if is_a(holder, SEQUENCES) or (is_array(holder) and holder.ndim):
        return {f"[{at}]": value for at, value in enumerate(holder)}
    return stored_attributes(holder)


def walk(roots: Mapping[str, Any], inside: Callable[[Place], Mapping[str, Any]]) -> Iterator[Place]:
    """The roots, and then whichever members `inside` gives of each place. It follows no circle."""
    queue = deque(Place(ValuePath((name,)), roots[name], None, False, 0) for name in roots)
    while queue:
        place = queue.popleft()
        yield place
        if found := inside(place):
            above, objects = _identities(place), place.objects + is_object(place.value)
            for step, value in found.items():
                if id(value) not in above:
                    private = place.private or is_hidden(place.value, step)
                    queue.append(Place(place.path.child(step), value, place, private, objects))


def is_hidden(holder: Any, step: str) -> bool:
    kind: type = type(holder)
    return is_attribute(step) and (is_private(kind, step) or is_cache(kind, step))


def _identities(place: Place | None) -> set[int]:
    found = set()
    while place:
        found.add(id(place.value))
        place = place.above
    return found


def numbers_in(roots: Mapping[str, Any]) -> dict[ValuePath, Place]:
    """The arrays and numbers."""

    def inside(place: Place) -> dict[str, Any]:
        return members(place.value) if place.is_near() and not holds_numbers(place.value) else {}

    return {place.path: place for place in walk(roots, inside) if holds_numbers(place.value)}
