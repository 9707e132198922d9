"""Everything without a role that a seam's code names, and so may read."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from warp_eval.binding.access import members, read
from warp_eval.binding.by_text import ByText
from warp_eval.binding.literals import LITERAL
from warp_eval.binding.recipe import Access
from warp_eval.binding.small_values import is_small
from warp_eval.capture.mentions import Reach
from warp_eval.capture.samples import Samples
from warp_eval.harness.loaded import forwards
from warp_eval.patch.adapter import KIND, LENGTH, PRESENCE
from warp_eval.target import Arguments, namespace_of, source_function
from warp_eval.target.privacy import is_public_key
from warp_eval.values.arrays import as_array, container_of
from warp_eval.values.kinds import is_a, is_cache, is_object, stored_attributes
from warp_eval.values.path import MODULE, ValuePath
from warp_eval.values.walk import LARGE_CONTAINER, MAX_STEPS


class Readable(NamedTuple):
    roots: dict[str, Any]
    """The arguments and the project's modules, from which each access starts."""
    settings: dict[Access, Any]
    """What is small enough for a guard."""
    data: list[Access]
    """What is not, so that the seam must be shown not to read it."""


def readable(samples: Samples, arguments: Arguments, roles: Mapping[str, Access]) -> Readable:
    reach, known = Reach(samples.function), -1
    # The class of each object that is met may bring more methods, and so more names.
    while known != len(reach.names):
        known = len(reach.names)
        found = _Search(reach, arguments, roles).found
    return found


class _Search:
    def __init__(self, reach: Reach, arguments: Arguments, roles: Mapping[str, Access]) -> None:
        self._reach, self._roles = reach, [each for each in roles.values() if each[0] != LITERAL]
        arrays = (as_array(read(arguments, access)) for access in self._roles)
        self._bound = [array for array in arrays if array is not None and array.ndim]
        self._by_text = ByText(reach)
        self._seen: set[int] = set()
        others = (each["__name__"] for each in reach.modules()[1:])
        roots = {f"<{n.replace('.', '/')}>": sys.modules[n] for n in others if n in sys.modules}
        self.found = Readable({**arguments, **roots}, {}, [])
        for name, value in self.found.roots.items():
            self._visit((name,), value)

    def _visit(self, access: Access, value: Any) -> None:
        if access in self._roles or self._stores_role(access):
            return
        leads_to_role = any(role[: len(access)] == access for role in self._roles)
        is_global = access[0].startswith("<") and len(access) == 2
        if id(value) in self._seen:
            return
        if is_a(value, ModuleType):
            if len(access) == 1:
                self._enter(access, value, namespace_of(value))
        elif is_global and callable(value):
            self._visit_code(access, value)
        elif leads_to_role or self._holds_settings(value):
            self._visit_holder(access, value)
        elif is_small(value) and not self._is_per_item(value):
            self.found.settings[access] = value
        elif (len(access) == 1 or _has_content(value)) and not self._is_bound(value):
            self.found.data.append(access)

    def _visit_code(self, access: Access, value: Any) -> None:
        """A function under another name than its own was chosen, and another may be."""
        source = source_function(value)
        kind: type = type(source)
        if forwards(kind) and not is_a(source, type):
            name = namespace_of(source).get("__name__", "<nameless>")
        else:
            name = getattr(source, "__name__", "<nameless>")
        if name != access[-1] and is_small(value):
            self.found.settings[access] = value
        elif name.startswith("<"):
            self.found.data.append(access)
        if is_a(value, type) and self._is_own(value) and not hasattr(value, "__members__"):
            self._enter(access, value, _class_data(value))

    def _visit_holder(self, access: Access, value: Any) -> None:
        kind = type(value)
        if is_a(value, (dict, tuple)):
            self.found.settings[(*access, LENGTH)] = len(value)
        if self._is_own(kind):
            self._reach.meet(kind)
        if is_object(value) and self._is_own(kind) and is_small(kind):
            self.found.settings[(*access, KIND)] = kind
        shared = _class_data(kind) if self._is_own(kind) and is_object(value) else {}
        self._enter(access, value, {**shared, **members(value)})

    def _enter(self, access: Access, holder: Any, held: Mapping[str, Any]) -> None:
        if id(holder) in self._seen or len(access) > MAX_STEPS:
            return
        self._seen.add(id(holder))
        kind: type = type(holder)
        is_code = is_a(holder, (ModuleType, type))
        asked = self._by_text.names(holder, access[-1].strip("<>").rpartition("/")[2])
        reads_any = None in asked and not is_code
        for step, value in list(held.items()):
            named = reads_any or step in self._reach.names or step in asked or step[0] == "["
            if named and not step.startswith("__") and not is_cache(kind, step):
                self._visit((*access, step), value)
        if is_object(holder) and access != (MODULE,) and not is_a(holder, type):
            public = (name for name in asked if name and name.isidentifier() and name[0] != "_")
            absent = (name for name in public if name not in dir(holder))
            self.found.settings.update({(*access, PRESENCE + name): False for name in absent})

    def _holds_settings(self, value: Any) -> bool:
        """Whether its members can be told apart by name."""
        if is_small(value):
            return False
        if is_a(value, dict):
            return len(members(value)) == len(value) and all(map(is_public_key, value))
        if is_a(value, tuple):
            return len(value) <= LARGE_CONTAINER
        if not is_object(value) or is_a(value, type):
            return False
        return self._is_own(type(value)) or bool(
            stored_attributes(value) and not _has_content(value)
        )

    def _is_own(self, kind: type) -> bool:
        return self._reach.is_near(namespace_of(sys.modules.get(kind.__module__)))

    def _stores_role(self, access: Access) -> bool:
        return (*access[:-1], access[-1].removeprefix("_")) in self._roles

    def _is_per_item(self, value: Any) -> bool:
        """Made-up inputs have other numbers of items, which it would not fit."""
        is_list = container_of(value) not in (None, "number") and getattr(value, "ndim", 1) > 0
        return is_list and any(len(value) == len(each) > 9 for each in self._bound)

    def _is_bound(self, value: Any) -> bool:
        array = as_array(value)
        return array is not None and any(
            np.may_share_memory(array, each) or np.array_equal(array, each) for each in self._bound
        )


def _has_content(value: Any) -> bool:
    """A lock or a device has none that a result could depend on."""
    return callable(value) or hasattr(type(value), "__len__") or hasattr(type(value), "__float__")


def _class_data(kind: type) -> dict[str, Any]:
    held = {name: value for base in kind.__mro__[::-1] for name, value in vars(base).items()}
    return {name: value for name, value in held.items() if not hasattr(type(value), "__get__")}


@contextlib.contextmanager
def planted(roots: dict[str, Any], values: Mapping[Access, Any]) -> Iterator[Arguments]:
    """The arguments with these values in place. The modules get their own back afterwards."""
    paths = [ValuePath(access) for access in values]
    before = [(path, path.read(roots)) for path in paths if path[0].startswith("<")]
    try:
        for path in paths:
            path.write(roots, values[path])
        yield {name: each for name, each in roots.items() if name == MODULE or name[0] != "<"}
    finally:
        for path, value in before:
            path.write(roots, value)
