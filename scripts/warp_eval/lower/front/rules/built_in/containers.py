"""Rules for the methods of words, lists and dicts."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from warp_eval.lower.front.host.inputs import MOST_GIVEN_MEMBERS
from warp_eval.lower.front.language.branches import question
from warp_eval.lower.front.language.lists import append, new_list
from warp_eval.lower.front.language.members import entries_of, item
from warp_eval.lower.front.language.variables import named
from warp_eval.lower.front.looping.iterating import members_of, series_of_members
from warp_eval.lower.front.rules import NoRule, Rule
from warp_eval.lower.front.rules.built_in.words import text_method
from warp_eval.lower.front.values import UNSETTLED, Host, Items, Modelled, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE
from warp_eval.lower.ir.expr import Expr


def container_method(owner: Any, name: str) -> Rule | None:
    if isinstance(owner, str):
        return text_method(name)
    if isinstance(owner, Items) and name in _LIST_METHODS:
        return _LIST_METHODS[name]
    is_settings = isinstance(owner, Host) and type(owner.sample) is dict and owner.path
    if (isinstance(owner, dict) or is_settings) and name in ("keys", "values", "items"):
        return functools.partial(_view, name=name)
    if (isinstance(owner, dict) or is_settings) and name == "get":
        return _get_setting if is_settings else _get
    if (
        isinstance(owner, Host)
        and name == "update"
        and type(owner.sample).__module__.startswith("tqdm.")
    ):
        return _move_bar
    return None


def _own_members(b: Walker, items: Items) -> list[Any]:
    if items.scope is not b.scope or any(each is UNSETTLED for each in items.members):
        raise NoRule
    return items.members


def _extend(b: Walker, items: Items, more: Any) -> None:
    for each in members_of(b, more):
        append(b, items, each)


def _insert(b: Walker, items: Items, place: Any, value: Any) -> None:
    _own_members(b, items).insert(b.static(place, "a place in a list"), named(b, value, "result"))


def _pop(b: Walker, items: Items, place: Any = -1) -> Any:
    known = b.static(place, "a place in a list")
    if not isinstance(known, int) or not -len(items) <= known < len(items):
        raise NoRule
    return _own_members(b, items).pop(known)


_LIST_METHODS: dict[str, Rule] = {
    "copy": lambda b, items: new_list(b, [*items]),
    "extend": _extend,
    "insert": _insert,
    "pop": _pop,
    "reverse": lambda b, items: _own_members(b, items).reverse(),
}


def _move_bar(b: Walker, bar: Host, n: Any = ONE) -> None:
    """Threads leave a progress bar where it is."""
    if not b.in_kernel:
        raise NoRule


@dataclass(eq=False)
class _DictView(Modelled):
    """A dict's keys, values or items, which are read only as a loop comes to them."""

    table: Any
    name: str

    def series(self, b: Walker) -> Series:
        return series_of_members(lambda: self._members(b), "a dict")

    def _members(self, b: Walker) -> list[Any]:
        entries = entries_of(b, self.table)
        keys, values = members_of(b, entries), [*entries.values()]
        return {"keys": keys, "values": values, "items": [*zip(keys, values)]}[self.name]


def _view(b: Walker, table: Any, *, name: str) -> _DictView:
    keys = table.sample if isinstance(table, Host) else ()
    if len(keys) > MOST_GIVEN_MEMBERS or not all(
        type(key) is str and key.isidentifier() for key in keys
    ):
        raise NoRule
    return _DictView(table, name)


def _get_setting(b: Walker, table: Host, key: Any, default: Any = None) -> Any:
    if (
        not isinstance(key, str)
        or not key.isidentifier()
        or (table.path, f"[{key!r}]") in b.variables
    ):
        raise NoRule
    is_there = b.static(question(b, f"{key!r} in {{}}", [table]), f"whether `{key}` is set")
    return item(b, table, key) if is_there else default


def _get(b: Walker, table: dict[Any, Any], key: Any, default: Any = None) -> Any:
    if not table and isinstance(key, Expr):
        return default
    if not isinstance(key, (str, Expr)):
        raise NoRule
    return table.get(b.static(key, "a key"), default)
