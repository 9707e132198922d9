"""Remembers what a call can reach, and tells afterwards what was written to it."""

from __future__ import annotations

import itertools
import operator
import random
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

from warp_eval.capture import live_pickle, places
from warp_eval.capture.arrays import is_numeric, is_writable, on_host
from warp_eval.capture.mentions import Reach
from warp_eval.capture.places import MISSING, Place, Step, Write
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.capture.values import (
    CODE,
    CROWD,
    SCALARS,
    all_scalars,
    are_objects,
    fingerprint,
    is_cache,
    is_private,
    stored_attributes,
)

MODULE = "<module>"
"""Stands among a call's arguments for the seam's module, whose globals are inputs too."""


class Change(NamedTuple):
    write: Write
    target: Any
    before: Any
    private: bool
    in_crowd: bool

    def is_built_on_first_use(self) -> bool:
        return self.private and (self.before is None or self.before is MISSING)


class _Node(NamedTuple):
    value: Any
    place: Place
    kind: str | None
    content: Any
    private: bool
    in_crowd: bool


def roots_of(arguments: Mapping[str, Any], reach: Reach) -> dict[str, Any]:
    own, *others = reach.modules()
    roots = {**arguments, MODULE: own, **{f"<{each['__name__']}>": each for each in others}}
    if "random" in reach.global_names:
        roots["<random>"] = vars(random)["_inst"]
        if legacy := sys.modules.get("numpy.random.mtrand"):
            roots["<numpy.random>"] = legacy._rand
    return roots


class Snapshot:
    """All attributes of the arguments, and further away those that the seam's code names.

    Only a thorough one looks into the members of a crowd.
    """

    def __init__(
        self,
        arguments: Mapping[str, Any],
        reach: Reach,
        thorough: bool = True,
        beside: Snapshot | None = None,
    ) -> None:
        """What `beside` holds already is left to it."""
        self._reach, self._thorough = reach, thorough
        self._elsewhere: Mapping[int, _Node] = beside._nodes if beside else {}
        known = -1
        while known != len(reach.names):
            known = len(reach.names)
            self.roots = roots_of(arguments, reach)
            self._nodes: dict[int, _Node] = {}
            self._crowds: list[tuple[Place, str, dict[int, int]]] = []
            self._walk()

    def place_of(self, value: Any) -> Place | None:
        """Where an object was, if it was there."""
        if node := self._nodes.get(id(value)):
            return node.place
        for place, kind, positions in self._crowds:
            if id(value) in positions:
                return (*place, (kind, positions[id(value)]))
        return None

    def changes(self) -> list[Change]:
        return [
            Change(
                Write(node.place, step, after),
                node.value,
                before,
                node.private or _is_private(node.value, step),
                node.in_crowd,
            )
            for node in self._nodes.values()
            for step, before, after in self._differences(node)
        ]

    def restore(self) -> None:
        """Undoes every write, but keeps what was privately built on first use."""
        for change in self.changes():
            if not change.is_built_on_first_use():
                change.write._replace(value=change.before).apply(change.target)

    def dumps(self, value: Any) -> bytes:
        """Saves the objects that were already there as their places, so that they stay live."""
        return live_pickle.dumps(value, self.place_of)

    def _walk(self) -> None:
        queue: deque[tuple[Any, Place, bool, bool]] = deque(
            (value, ((places.ROOT, name),), name.endswith("random>"), False)
            for name, value in self.roots.items()
        )
        while queue:
            value, place, private, in_crowd = queue.popleft()
            if isinstance(value, (*SCALARS, *CODE, Enum)):
                continue
            if id(value) in self._nodes or id(value) in self._elsewhere:
                continue
            kind, content = self._read(value, place)
            self._nodes[id(value)] = _Node(value, place, kind, content, private, in_crowd)
            if kind is None:
                continue
            if kind == places.KEY and not all_scalars(content):
                keys = dict(zip(map(id, content), itertools.count()))
                self._crowds.append((place, places.NTH_KEY, keys))
            members = content if kind == places.INDEX else content.values()
            if all_scalars(members):
                continue
            crowd = kind in (places.INDEX, places.KEY) and len(members) > CROWD
            if crowd and are_objects(members) and not self._thorough:
                how = places.INDEX if kind == places.INDEX else places.NTH
                self._crowds.append((place, how, dict(zip(map(id, members), itertools.count()))))
                continue
            for step, member in _steps(kind, content):
                hidden = private or _is_private(value, step)
                queue.append((member, (*place, step), hidden, in_crowd or crowd))

    def _read(self, value: Any, place: Place) -> tuple[str | None, Any]:
        """How its members are reached, and a shallow copy of them."""
        if is_numeric(value):
            return None, _remember(on_host(value)) if is_writable(value) else None
        if isinstance(value, places.FLAT_CONTAINERS) or places.is_generator_of_numbers(value):
            return None, places.content_of(value)
        if isinstance(value, (list, tuple)):
            return places.INDEX, list(value)
        kind: type = type(value)
        if len(place) == 1 and place[0][1].startswith("<"):
            names = filter(self._reach.global_names.__contains__, list(value))
            return places.GLOBAL, {n: value[n] for n in names if not is_cache(kind, n)}
        if isinstance(value, dict):
            return places.KEY, dict(value)
        self._reach.meet(kind)
        held = stored_attributes(value)
        names = filter(None if len(place) == 1 else self._reach.names.__contains__, held)
        return places.ATTRIBUTE, {name: held[name] for name in names if not is_cache(kind, name)}

    def _differences(self, node: _Node) -> Iterator[tuple[Step | None, Any, Any]]:
        before = node.content
        if before is None:
            return
        if is_numeric(node.value):
            now = on_host(node.value)
            if not _is_unchanged(before, now):
                yield None, before, now.copy()
            return
        kind, now = self._read(node.value, node.place)
        if kind is None:
            if now != before:
                yield None, before, now
        elif kind == places.INDEX:
            if not _identical(before, now):
                same = list(map(_is_same, before, now))
                at = same.index(False) if False in same else len(same)
                if before[at:] or now[at:]:
                    yield (kind, at), before[at:], now[at:]
        elif not (_identical(before, now) and _identical(before.values(), now.values())):
            for key in {**before, **now}:
                old, new = before.get(key, MISSING), now.get(key, MISSING)
                if not _is_same(old, new):
                    yield (kind, key), old, new


def _remember(array: Any) -> Any:
    """One that is too large to be in a sample never has to be restored."""
    return array.copy() if array.nbytes <= SAMPLE_BYTES else fingerprint(array)


def _is_unchanged(before: Any, now: Any) -> bool:
    if isinstance(before, str):
        return before == fingerprint(now)
    return bool(now.shape == before.shape and now.tobytes() == before.tobytes())


def _steps(kind: str, content: Any) -> Iterable[tuple[Step, Any]]:
    if kind == places.INDEX:
        return (((kind, at), member) for at, member in enumerate(content))
    if all(
        isinstance(key, SCALARS) or (type(key) is tuple and all_scalars(key)) for key in content
    ):
        return (((kind, key), member) for key, member in content.items())
    return (((places.NTH, at), member) for at, member in enumerate(content.values()))


def _is_private(holder: Any, step: Step | None) -> bool:
    kind: type = type(holder)
    return (
        step is not None
        and step[0] in (places.ATTRIBUTE, places.GLOBAL)
        and is_private(kind, step[1])
    )


def _identical(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


def _is_same(old: Any, new: Any) -> bool:
    return old is new or (type(old) is type(new) and type(old) in SCALARS and old == new)
