"""What a call did: its return value and the state that it wrote, copied as it returned."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from warp_eval.capture.loop_state import locals_at_return
from warp_eval.capture.mentions import Reach
from warp_eval.capture.state import Change, Snapshot
from warp_eval.target import Function, prepare_call
from warp_eval.values.arrays import is_array, is_foreign, on_host
from warp_eval.values.fingerprint import describe
from warp_eval.values.kinds import (
    CODE,
    SCALARS,
    SEQUENCES,
    SETS,
    all_scalars,
    is_a,
    is_cache,
    is_object,
    stored_attributes,
)
from warp_eval.values.path import LOCALS, RESULT, TYPE, ValuePath, subscript
from warp_eval.values.pickling import dumps
from warp_eval.values.subclasses import is_subclassed, meaning_of
from warp_eval.values.writes import KEY, MISSING, TAIL

MAX_DEPTH = 12
_RESULT = ValuePath((RESULT,))


class Branch(NamedTuple):
    """A container or an object as plain data. A dictionary's keys are steps, or empty for none."""

    kind: str
    members: list[Any] | dict[str, Any]


class Written(NamedTuple):
    path: ValuePath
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

    def leaves(self) -> dict[ValuePath, Any]:
        """By path: scalars, NumPy arrays, and under `PATH (type)` the kind of each container."""
        return {**dict(_leaves(_RESULT, self.result)), **_after(self.state())}


def observe(
    function: Function,
    arguments: Mapping[str, Any],
    reach: Reach | None = None,
    loop_state: Sequence[str] = (),
) -> Outcome:
    """Calls the function. A generator is run to its end, and gives a list.

    The locals named in `loop_state` count as written.
    """
    reach = reach or Reach(function)
    snapshot = Snapshot(arguments, reach)
    yielded: list[list[Any]] = []

    def consume(items: Iterator[Any]) -> list[Any]:
        both = [(item, freeze(item, snapshot)) for item in items]
        yielded.append([frozen for _, frozen in both])
        return [item for item, _ in both]

    with locals_at_return(reach.seam, loop_state) as held:
        returned = prepare_call(function, arguments, consume)()
    outcome = outcome_of(returned, snapshot, snapshot.changes(), *yielded)
    for name, value in held.items():
        path = ValuePath((LOCALS, name))
        outcome.written.append(Written(path, MISSING, freeze(value, snapshot), private=False))
    return outcome


def outcome_of(
    returned: Any, snapshot: Snapshot, changes: list[Change], yielded: list[Any] | None = None
) -> Outcome:
    """`yielded` holds a generator's items, each frozen as it came."""
    written = []
    for (path, member, value), _, before, private, _ in changes:
        sides = [freeze(side, snapshot) for side in (before, value)]
        if member and member[0] == TAIL:
            sides = [_from_index(member[1], side.members) for side in sides]
        elif member:
            path = path.child(_key(member[1], snapshot) if member[0] == KEY else member[1])
        if not path[0].endswith("random>"):
            written.append(Written(path, sides[0], sides[1], private))
    if yielded is not None:
        return Outcome(Branch(f"list of {len(yielded)}", yielded), written, returned)
    return Outcome(freeze(returned, snapshot), written, returned)


def pairs(expected: Outcome, actual: Outcome) -> Iterator[tuple[ValuePath, Any, Any]]:
    """Each path with its two values. One that a side lacks is MISSING there.

    Where only one call wrote, the other's value is what was there before.
    """
    ours, theirs = expected.state(), [each for each in actual.written if not each.private]
    relied_on = [each.path for each in ours if each.private]
    theirs += [w for w in actual.written if w.private and _overlaps(w.path, relied_on)]
    before = {p: v for each in (*ours, *theirs) for p, v in _leaves(each.path, each.before)}
    first = {**dict(_leaves(_RESULT, expected.result)), **before, **_after(ours)}
    second = {**dict(_leaves(_RESULT, actual.result)), **before, **_after(theirs)}
    for path in {**first, **second}:
        one, other = first.get(path, MISSING), second.get(path, MISSING)
        if one is not MISSING or other is not MISSING:
            yield path, one, other


def freeze(value: Any, snapshot: Snapshot, inside: tuple[int, ...] = ()) -> Any:
    """A copy as plain data. An object that existed before the call is named by its path."""
    if type(value) in SCALARS or value is MISSING:
        return value
    kind: type = type(value)
    if is_foreign(value):
        return Branch(describe(value, sizes=False), {"": on_host(value).copy()})
    if is_subclassed(value):
        return _frozen_subclass(value, snapshot, inside)
    if is_array(value) and not value.dtype.hasobject:
        return on_host(value).copy()
    if is_a(value, (Enum, *SCALARS)):
        return repr(value)
    if is_a(value, CODE) or id(value) in inside or len(inside) > MAX_DEPTH:
        return kind.__name__
    inside = (*inside, id(value))
    if is_a(value, dict):
        items = {
            _key(key, snapshot, position): freeze(member, snapshot, inside)
            for position, (key, member) in enumerate(value.items())
        }
        return Branch(kind.__name__, items)
    if is_a(value, (*SEQUENCES, *SETS)) or is_array(value):
        members = list(value.flat if is_array(value) else value)
        if not all_scalars(members):
            members = [freeze(member, snapshot, inside) for member in members]
        if is_a(value, SETS):
            members.sort(key=repr)
        return Branch(f"{kind.__name__} of {len(members)}", members)
    if path := snapshot.path_of(value):
        return f"the object at {path}"
    return Branch(kind.__name__, _attributes(value, snapshot, inside))


def _frozen_subclass(array: Any, snapshot: Snapshot, inside: tuple[int, ...]) -> Any:
    name = type(array).__name__
    if id(array) in inside or len(inside) > MAX_DEPTH:
        return name
    numbers, attributes = meaning_of(array)
    parts = {"": numbers, **attributes}
    inside = (*inside, id(array))
    return Branch(name, {step: freeze(part, snapshot, inside) for step, part in parts.items()})


def _attributes(value: Any, snapshot: Snapshot, inside: tuple[int, ...]) -> dict[str, Any]:
    kind: type = type(value)
    held = stored_attributes(value)
    # An object of an extension keeps its content out of sight.
    with contextlib.suppress(Exception):
        if hasattr(kind, "__array__"):
            return {"": freeze(value.__array__(), snapshot, inside)}
        if not held:
            return {"": dumps(value)}
    return {
        name: freeze(member, snapshot, inside)
        for name, member in held.items()
        if not is_cache(kind, name)
        and not (name.startswith("_") and (member is None or type(member) is bool))
    }


def _key(key: Any, snapshot: Snapshot, position: int = 0) -> str:
    """An object is not looked into, since it often holds the dictionary in turn."""
    if not is_object(key) or is_a(key, Enum):
        return subscript(key) or f"[{freeze(key, snapshot)!r}]"
    return f"[{snapshot.path_of(key) or f'{type(key).__name__} #{position}'}]"


def _from_index(start: int, members: list[Any]) -> Branch:
    tail = {f"[{at}]": member for at, member in enumerate(members, start)}
    return Branch(f"list of {start + len(members)}", tail)


def _overlaps(path: ValuePath, others: list[ValuePath]) -> bool:
    return path.is_within(others) or any(other.is_within([path]) for other in others)


def _after(written: Iterable[Written]) -> dict[ValuePath, Any]:
    found: dict[ValuePath, Any] = {}
    for each in written:
        found.update((path, MISSING) for path, _ in _leaves(each.path, each.before))
        found.update(_leaves(each.path, each.after))
    return found


def _leaves(path: ValuePath, value: Any) -> Iterator[tuple[ValuePath, Any]]:
    if not is_a(value, Branch):
        yield path, value
        return
    yield path.child(TYPE), value.kind
    if isinstance(value.members, dict):
        for step, member in value.members.items():
            yield from _leaves(path.child(step) if step else path, member)
    else:
        for at, member in enumerate(value.members):
            yield from _leaves(path.child(f"[{at}]"), member)
