"""Turns a call's inputs into bytes: its arguments by each copy method, and the globals it reads."""

from __future__ import annotations

import ast
import contextlib
import functools
import io
import operator
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any, Callable

from warp_eval.capture.mentions import Reach
from warp_eval.capture.state import namespaces_of
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.target import Arguments
from warp_eval.target.notebook import is_notebook
from warp_eval.values.arrays import is_numeric
from warp_eval.values.kinds import SCALARS, is_a, is_atom, is_cache, is_object, stored_attributes
from warp_eval.values.pickling import Pickler, deep_copy
from warp_eval.values.writes import is_generator_of_numbers

COPY_DEPTH = 3
SavedGlobals = dict[tuple[str, str], tuple[str, bytes]]
"""By root and name: how the module's source assigns it, and its value."""


class _Capped(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > SAMPLE_BYTES:
            raise OverflowError(f"it takes more than {SAMPLE_BYTES >> 20} MiB")
        return super().write(data)


class _CopyingPickler(Pickler):
    """Saves the nearest objects that have a `copy()` as what that gives."""

    def __init__(self, file: io.BytesIO, arguments: Arguments) -> None:
        super().__init__(file)
        self._copies: dict[int, Any] = {}
        level = list(arguments.values())
        for _ in range(COPY_DEPTH):
            objects = {id(each): each for each in filter(is_object, level)}
            level = [m for each in level if is_a(each, (list, tuple)) for m in each]
            for key, each in objects.items():
                if not callable(getattr(type(each), "copy", None)):
                    level += stored_attributes(each).values()
                elif key not in self._copies:
                    self._copies[key] = each.copy()

    def reducer_override(self, value: Any) -> Any:
        duplicate = self._copies.get(id(value), value)
        if duplicate is value:
            return super().reducer_override(value)
        return operator.getitem, ([duplicate], 0)


def capped_pickle(value: Any) -> bytes:
    data = _Capped()
    Pickler(data).dump(value)
    return data.getvalue()


def _by_own_copies(arguments: Arguments) -> bytes:
    data = _Capped()
    _CopyingPickler(data, arguments).dump(arguments)
    return data.getvalue()


# Objects with native indexes often pickle into something broken, yet copy themselves properly.
COPY_METHODS: dict[str, Callable[[Arguments], bytes]] = {
    "pickle": capped_pickle,
    "deepcopy": lambda arguments: capped_pickle(deep_copy(arguments)),
    "copy": _by_own_copies,
}


def save_globals(reach: Reach) -> SavedGlobals:
    """The workload may have set them after the import. Those that do not pickle are left out."""
    saved: SavedGlobals = {}
    for root, held in namespaces_of(reach).items():
        for name in reach.global_names.intersection(held):
            with contextlib.suppress(Exception):
                if (
                    not name.startswith("__")
                    and not is_cache(dict, name)
                    and _is_data(held[name], reach)
                ):
                    saved[root, name] = _source_of(held, name), capped_pickle(held[name])
    return saved


def restore_globals(saved: SavedGlobals, reach: Reach, load: Callable[[bytes], Any]) -> None:
    """A constant that a patch defines anew keeps the patch's value."""
    roots = namespaces_of(reach)
    for (root, name), (source, data) in saved.items():
        if root in roots and source == _source_of(roots[root], name):
            _put(roots[root], name, load(data))


def _put(namespace: dict[str, Any], name: str, value: Any) -> None:
    """Other modules may hold the present object, so an equal one does not replace it."""
    with contextlib.suppress(Exception):
        if capped_pickle(namespace[name]) == capped_pickle(value):
            return
    namespace[name] = value


def _is_data(value: Any, reach: Reach) -> bool:
    if is_atom(value):
        return issubclass(type(value), (*SCALARS, Enum))
    if is_numeric(value) or is_generator_of_numbers(value):
        return True
    if callable(value):
        return False
    if is_a(value, (list, tuple, set, frozenset, dict)):
        members = [*value, *value.values()] if is_a(value, dict) else value
        return all(_is_data(member, reach) for member in members)
    own = {each["__name__"] for each in reach.modules()}
    return type(value).__module__ in own and bool(stored_attributes(value))


def _source_of(namespace: Mapping[str, Any], name: str) -> str:
    file = namespace.get("__file__", "")
    return _assignments(file).get(name, "") if file and not is_notebook(file) else ""


@functools.cache
def _assignments(file: str) -> dict[str, str]:
    return {
        node.id: ast.dump(statement)
        for statement in ast.parse(Path(file).read_bytes()).body
        if isinstance(statement, (ast.Assign, ast.AnnAssign))
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
