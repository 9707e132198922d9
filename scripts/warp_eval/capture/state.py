"""Remembers what a call can reach, and tells afterwards what was written to it."""

from __future__ import annotations

import itertools
import operator
import random
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from warp_eval.capture import live_pickle
from warp_eval.capture.mentions import Reach
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.harness.loaded import awake
from warp_eval.values import writes
from warp_eval.values.arrays import checksum, is_numeric, is_writable, on_host, same_bytes
from warp_eval.values.kinds import (
    SCALARS,
    all_scalars,
    are_objects,
    is_a,
    is_atom,
    is_cache,
    stored_attributes,
)
from warp_eval.values.path import MODULE, ValuePath
from warp_eval.values.subclasses import is_subclassed, public_attributes
from warp_eval.values.walk import LARGE_CONTAINER, Place, is_hidden, members, walk
from warp_eval.values.writes import MISSING, Member, Write


class Change(NamedTuple):
    write: Write
    target: Any
    before: Any
    private: bool
    in_large_container: bool

    def is_built_on_first_use(self) -> bool:
        return self.private and (self.before is None or self.before is MISSING)


class _Node(NamedTuple):
    value: Any
    path: ValuePath
    kind: str | None
    content: Any
    private: bool
    in_large_container: bool
    attributes: dict[str, Any] | None
    """Those of a subclassed array, whose content is its numbers."""

    def is_large_container(self) -> bool:
        return self.kind in (writes.TAIL, writes.KEY) and len(self.content) > LARGE_CONTAINER


def namespaces_of(reach: Reach) -> dict[str, dict[str, Any]]:
    own, *others = reach.modules()
    return {MODULE: own, **{f"<{each['__name__']}>": each for each in others}}


def roots_of(arguments: Mapping[str, Any], reach: Reach) -> dict[str, Any]:
    roots = {**arguments, **namespaces_of(reach)}
    if "random" in reach.global_names:
        roots["<random>"] = vars(random)["_inst"]
        if legacy := awake("numpy.random.mtrand"):
            roots["<numpy.random>"] = legacy._rand
    return roots


class Snapshot:
    """All attributes of the arguments, and further away those that the seam's code names.

    Only a thorough one looks into the members of a large container.
    """

    def __init__(
        self,
        arguments: Mapping[str, Any],
        reach: Reach,
        thorough: bool = True,
        beside: Snapshot | None = None,
        with_caches: bool = False,
    ) -> None:
        """What `beside` holds already is left to it."""
        self._reach, self._thorough, self._with_caches = reach, thorough, with_caches
        self._elsewhere: Mapping[int, _Node] = beside._nodes if beside else {}
        known = -1
        while known != len(reach.names):
            known = len(reach.names)
            self.roots = roots_of(arguments, reach)
            self._nodes: dict[int, _Node] = {}
            self._large_containers: list[tuple[ValuePath, str, dict[int, int]]] = []
            deque(walk(self.roots, self._enter), maxlen=0)

    def path_of(self, value: Any) -> ValuePath | None:
        """Where an object was, if it was there."""
        if node := self._nodes.get(id(value)):
            return node.path
        for path, step, positions in self._large_containers:
            if id(value) in positions:
                return path.child(step.format(positions[id(value)]))
        return None

    def changes(self) -> list[Change]:
        return [
            Change(
                Write(node.path, member, after),
                node.value,
                before,
                node.private or _is_private(node.value, member),
                node.in_large_container,
            )
            for node in self._nodes.values()
            for member, before, after in self._differences(node)
        ]

    def restore(self) -> None:
        """Undoes every write, but keeps what was privately built on first use, like caches."""
        for change in self.changes():
            if self._with_caches or not change.is_built_on_first_use():
                change.write._replace(value=change.before).apply(change.target)

    def dumps(self, value: Any) -> bytes:
        """Saves the objects that were already there as their paths, so that they stay live."""
        return live_pickle.dumps(value, self.path_of)

    def _enter(self, place: Place) -> dict[str, Any]:
        """Remembers what is at a place, and gives the members that have to be entered next."""
        value, path = place.value, place.path
        if is_atom(value) or id(value) in self._nodes or id(value) in self._elsewhere:
            return {}
        kind, content = self._read(value, path)
        holder = self._nodes[id(place.above.value)] if place.above else None
        in_large_container = holder is not None and (
            holder.in_large_container or holder.is_large_container()
        )
        attributes = public_attributes(value) if is_subclassed(value) else None
        node = _Node(value, path, kind, content, place.private, in_large_container, attributes)
        self._nodes[id(value)] = node
        if kind is None:
            return attributes or {}
        if kind == writes.KEY and not all_scalars(content):
            self._large_containers.append((path, "[key #{}]", _positions(content)))
        held = content if kind == writes.TAIL else content.values()
        if all_scalars(held):
            return {}
        if node.is_large_container() and are_objects(held) and not self._thorough:
            self._large_containers.append(
                (path, "[{}]" if kind == writes.TAIL else "[#{}]", _positions(held))
            )
            return {}
        return members(value) if kind in (writes.TAIL, writes.KEY) else dict(content)

    def _read(self, value: Any, path: ValuePath) -> tuple[str | None, Any]:
        """How its members are reached, and a shallow copy of them."""
        if is_numeric(value):
            return None, _remember(on_host(value)) if is_writable(value) else None
        if is_a(value, writes.FLAT_CONTAINERS) or writes.is_generator_of_numbers(value):
            return None, writes.state_of(value)
        if is_a(value, (list, tuple)):
            return writes.TAIL, list(iter(value))  # A subclass may refuse `len`.
        kind: type = type(value)
        if len(path) == 1 and path[0].startswith("<"):
            names = filter(self._reach.global_names.__contains__, list(value))
            return writes.GLOBAL, {n: value[n] for n in names if self._follows(kind, n)}
        if is_a(value, dict):
            return writes.KEY, dict(value)
        self._reach.meet(kind)
        held = stored_attributes(value)
        names = filter(None if len(path) == 1 else self._reach.names.__contains__, held)
        return writes.ATTRIBUTE, {name: held[name] for name in names if self._follows(kind, name)}

    def _follows(self, kind: type, name: str) -> bool:
        return self._with_caches or not is_cache(kind, name)

    def _differences(self, node: _Node) -> Iterator[tuple[Member | None, Any, Any]]:
        if node.attributes is not None:
            yield from _replaced(writes.ATTRIBUTE, node.attributes, public_attributes(node.value))
        before = node.content
        if before is None:
            return
        if is_numeric(node.value):
            now = on_host(node.value)
            if not _is_unchanged(before, now):
                yield None, before, now.copy()
            return
        kind, now = self._read(node.value, node.path)
        if kind is None:
            if now != before:
                yield None, before, now
        elif kind == writes.TAIL:
            if not _identical(before, now):
                same = list(map(_is_same, before, now))
                at = same.index(False) if False in same else len(same)
                if before[at:] or now[at:]:
                    yield (kind, at), before[at:], now[at:]
        else:
            yield from _replaced(kind, before, now)


def _replaced(
    kind: str, before: dict[Any, Any], now: dict[Any, Any]
) -> Iterator[tuple[Member, Any, Any]]:
    if not (_identical(before, now) and _identical(before.values(), now.values())):
        for key in {**before, **now}:
            old, new = before.get(key, MISSING), now.get(key, MISSING)
            if not _is_same(old, new):
                yield (kind, key), old, new


def _remember(array: Any) -> Any:
    """One that is too large to be in a sample never has to be restored."""
    return array.copy() if array.nbytes <= SAMPLE_BYTES else checksum(array)


def _is_unchanged(before: Any, now: Any) -> bool:
    if isinstance(before, str):
        return before == checksum(now)
    return same_bytes(before, now)


def _positions(values: Iterable[Any]) -> dict[int, int]:
    return dict(zip(map(id, values), itertools.count()))


def _is_private(holder: Any, member: Member | None) -> bool:
    named = member is not None and member[0] in (writes.ATTRIBUTE, writes.GLOBAL)
    return bool(member and named and is_hidden(holder, member[1]))


def _identical(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


def _is_same(old: Any, new: Any) -> bool:
    return old is new or (type(old) is type(new) and type(old) in SCALARS and old == new)
