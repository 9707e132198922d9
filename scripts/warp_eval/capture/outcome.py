"""What a call did: its return value and the state that it wrote, copied as it returned."""

from __future__ import annotations

import contextlib
import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from warp_eval.capture import places
from warp_eval.capture.arrays import is_array, is_foreign, on_host
from warp_eval.capture.mentions import Reach
from warp_eval.capture.places import MISSING
from warp_eval.capture.state import Change, Snapshot
from warp_eval.capture.values import (
    CODE,
    SCALARS,
    SEQUENCES,
    SETS,
    all_scalars,
    describe,
    is_cache,
    is_object,
    stored_attributes,
)
from warp_eval.target import Function, prepare_call

RESULT = "result"
MAX_DEPTH = 12


class Branch(NamedTuple):
    """A container or an object as plain data. A dictionary's keys are the ends of paths."""

    kind: str
    members: list[Any] | dict[str, Any]


class Written(NamedTuple):
    path: str
    before: Any
    after: Any
    private: bool


@dataclass(frozen=True)
class Outcome:
    """Plain data, which pickles and loads without the target."""

    result: Any
    written: list[Written]
    returned: Any = field(default=None, compare=False)
    """The return value itself, from `observe`. It is not saved."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Outcome, (self.result, self.written)

    def state(self) -> list[Written]:
        """The writes that callers rely on. Private ones are caches, unless they are all it does."""
        public = [each for each in self.written if not each.private]
        return public if public or self.result is not None else self.written

    def leaves(self) -> dict[str, Any]:
        """By path: scalars, NumPy arrays, and under `PATH (type)` the kind of each container."""
        return {**dict(_leaves(RESULT, self.result)), **_after(self.state())}


def observe(
    function: Function, arguments: Mapping[str, Any], reach: Reach | None = None
) -> Outcome:
    """Calls the function. A generator is run to its end, and gives a list."""
    snapshot = Snapshot(arguments, reach or Reach(function))
    yielded: list[list[Any]] = []

    def consume(items: Iterator[Any]) -> list[Any]:
        both = [(item, freeze(item, snapshot)) for item in items]
        yielded.append([frozen for _, frozen in both])
        return [item for item, _ in both]

    returned = prepare_call(function, arguments, consume)()
    return outcome_of(returned, snapshot, snapshot.changes(), *yielded)


def outcome_of(
    returned: Any, snapshot: Snapshot, changes: list[Change], yielded: list[Any] | None = None
) -> Outcome:
    """`yielded` holds a generator's items, each frozen as it came."""
    written = []
    for (place, step, value), _, before, private, _ in changes:
        sides = [freeze(side, snapshot) for side in (before, value)]
        if step and step[0] == places.INDEX:
            sides = [_from_index(step[1], side.members) for side in sides]
        path = places.name_of(place)
        if step and step[0] == places.KEY:
            path += _key(step[1], snapshot)
        elif step and step[0] != places.INDEX:
            path += places.name_of((step,))
        if not path.endswith("random>"):
            written.append(Written(path, sides[0], sides[1], private))
    if yielded is not None:
        return Outcome(Branch(f"list of {len(yielded)}", yielded), written, returned)
    return Outcome(freeze(returned, snapshot), written, returned)


def pairs(expected: Outcome, actual: Outcome) -> Iterator[tuple[str, Any, Any]]:
    """Each path with its two values. One that a side lacks is MISSING there.

    Where only one call wrote, the other's value is what was there before.
    """
    ours, theirs = expected.state(), [each for each in actual.written if not each.private]
    relied_on = tuple(each.path for each in ours if each.private)
    theirs += [w for w in actual.written if w.private and _overlaps(w.path, relied_on)]
    before = {p: v for each in (*ours, *theirs) for p, v in _leaves(each.path, each.before)}
    first = {**dict(_leaves(RESULT, expected.result)), **before, **_after(ours)}
    second = {**dict(_leaves(RESULT, actual.result)), **before, **_after(theirs)}
    for path in {**first, **second}:
        one, other = first.get(path, MISSING), second.get(path, MISSING)
        if one is not MISSING or other is not MISSING:
            yield path, one, other


def freeze(value: Any, snapshot: Snapshot, inside: tuple[int, ...] = ()) -> Any:
    """A copy as plain data. An object that existed before the call is named by its place."""
    if type(value) in SCALARS or value is MISSING:
        return value
    kind: type = type(value)
    if is_foreign(value):
        return Branch(describe(value, sizes=False), {"": on_host(value).copy()})
    if is_array(value) and not value.dtype.hasobject:
        return on_host(value).copy()
    if isinstance(value, (Enum, *SCALARS)):
        return repr(value)
    if isinstance(value, CODE) or id(value) in inside or len(inside) > MAX_DEPTH:
        return kind.__name__
    inside = (*inside, id(value))
    if isinstance(value, dict):
        items = {
            _key(key, snapshot, position): freeze(member, snapshot, inside)
            for position, (key, member) in enumerate(value.items())
        }
        return Branch(kind.__name__, items)
    if isinstance(value, (*SEQUENCES, *SETS)) or is_array(value):
        members = list(value.flat if is_array(value) else value)
        if not all_scalars(members):
            members = [freeze(member, snapshot, inside) for member in members]
        if isinstance(value, SETS):
            members.sort(key=repr)
        return Branch(f"{kind.__name__} of {len(members)}", members)
    if place := snapshot.place_of(value):
        return f"the object at {places.name_of(place)}"
    return Branch(kind.__name__, _attributes(value, snapshot, inside))


def _attributes(value: Any, snapshot: Snapshot, inside: tuple[int, ...]) -> dict[str, Any]:
    kind: type = type(value)
    held = stored_attributes(value)
    # An object of an extension keeps its content out of sight.
    with contextlib.suppress(Exception):
        if hasattr(kind, "__array__"):
            return {"": freeze(value.__array__(), snapshot, inside)}
        if not held:
            return {"": pickle.dumps(value)}
    return {
        f".{name}": freeze(member, snapshot, inside)
        for name, member in held.items()
        if not is_cache(kind, name)
        and not (name.startswith("_") and (member is None or isinstance(member, bool)))
    }


def _key(key: Any, snapshot: Snapshot, position: int = 0) -> str:
    """An object is not looked into, since it often holds the dictionary in turn."""
    key = key.item() if is_array(key) else key
    if not is_object(key) or isinstance(key, Enum):
        return f"[{key if isinstance(key, SCALARS) or _is_flat(key) else freeze(key, snapshot)!r}]"
    place = snapshot.place_of(key)
    return f"[{places.name_of(place) if place else f'{type(key).__name__} #{position}'}]"


def _is_flat(key: Any) -> bool:
    return isinstance(key, tuple) and all_scalars(key)


def _from_index(start: int, members: list[Any]) -> Branch:
    tail = {f"[{at}]": member for at, member in enumerate(members, start)}
    return Branch(f"list of {start + len(members)}", tail)


def _overlaps(path: str, others: tuple[str, ...]) -> bool:
    def within(inner: str, outer: str) -> bool:
        return inner == outer or inner.startswith((f"{outer}.", f"{outer}["))

    return any(within(path, other) or within(other, path) for other in others)


def _after(written: Iterable[Written]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for each in written:
        found.update((path, MISSING) for path, _ in _leaves(each.path, each.before))
        found.update(_leaves(each.path, each.after))
    return found


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, Branch):
        yield path, value
        return
    yield f"{path} (type)", value.kind
    if isinstance(value.members, dict):
        for end, member in value.members.items():
            yield from _leaves(path + end, member)
    else:
        for at, member in enumerate(value.members):
            yield from _leaves(f"{path}[{at}]", member)
