"""Pickles and copies that leave lazy modules asleep, and keep the attributes of arrays."""

from __future__ import annotations

import copy
import copyreg
import functools
import gc
import importlib
import io
import pickle
import pkgutil
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import IO, Any, Callable

from warp_eval.harness.loaded import forwards, may_be_lazy, namespace_of
from warp_eval.values import inner_functions
from warp_eval.values.arrays import is_array
from warp_eval.values.kinds import all_scalars, is_a, is_atom, store_attributes, stored_attributes
from warp_eval.values.subclasses import is_subclassed

_PROTOCOL = pickle.HIGHEST_PROTOCOL
_SAVING_HOOKS = (
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__getnewargs__",
    "__getnewargs_ex__",
)


class Pickler(pickle.Pickler):
    """For the target's values. What it writes, any unpickler reads."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, _PROTOCOL)

    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        if is_a(value, ModuleType):
            name = namespace_of(value).get("__name__")
            if name == "__main__" or sys.modules.get(str(name)) is not value or may_be_lazy(value):
                raise TypeError("cannot pickle 'module' object")
            return importlib.import_module, (name,)
        if is_a(value, type):
            return NotImplemented
        if inner_functions.is_inner(value):
            return inner_functions.reduced(value)
        if _is_bare_proxy(kind):
            return _blank, (kind,), stored_attributes(value), None, None, store_attributes
        reduction = value.__qualname__ if kind is FunctionType else _reduced(value)
        if isinstance(reduction, str):
            return reduction if getattr(value, "__module__", None) else _by_name(value, reduction)
        return self._with_attributes(value, *reduction) if is_subclassed(value) else reduction

    def _with_attributes(self, array: Any, make: Any, given: Any, *rest: Any) -> Any:
        """NumPy saves none of them. One that does not pickle is left to the class."""
        state, items, pairs, set_state = (*rest, None, None, None, None)[:4]
        kept = {name: each for name, each in stored_attributes(array).items() if self._takes(each)}
        return make, given, (state, set_state, kept), items, pairs, _restore

    def _takes(self, value: Any) -> bool:
        try:
            _Trial(getattr(self, "persistent_id", lambda _: None)).dump(value)
        except Exception:
            return False
        return True


class _Trial(Pickler):
    """It leaves out arrays, which may be large, or be the very one that is being saved."""

    def __init__(self, outer_id: Callable[[Any], Any]) -> None:
        super().__init__(io.BytesIO())
        self._outer_id = outer_id

    def persistent_id(self, value: Any) -> Any:
        return "array" if is_array(value) else self._outer_id(value)


def dumps(value: Any) -> bytes:
    data = io.BytesIO()
    Pickler(data).dump(value)
    return data.getvalue()


def _reduced(value: Any) -> Any:
    registered = copyreg.dispatch_table.get(type(value))
    return registered(value) if registered else value.__reduce_ex__(_PROTOCOL)


def _restore(array: Any, saved: tuple[Any, Any, dict[str, Any]]) -> None:
    state, set_state, attributes = saved
    if state is not None:
        (set_state or type(array).__setstate__)(array, state)
    store_attributes(array, attributes)


def _by_name(value: Any, name: str) -> Any:
    """For one that names no module, as a ufunc may. Pickle would ask every module for it."""
    for module, held in sys.modules.copy().items():
        if module not in ("__main__", "__mp_main__") and namespace_of(held).get(name) is value:
            return pkgutil.resolve_name, (f"{module}:{name}",)
    raise pickle.PicklingError(f"no module holds this {type(value).__name__}")


@functools.cache
def _is_bare_proxy(kind: type) -> bool:
    """Pickle and `copy` would ask it for hooks that its class lacks, and it would pass that on.

    One with a native base holds more than its attributes.
    """
    bases = kind.__mro__[:-1]
    return (
        forwards(kind)
        and kind not in copyreg.dispatch_table
        and not any(type(vars(base).get("__new__")) is BuiltinFunctionType for base in bases)
        and not any(hook in vars(base) for base in bases for hook in _SAVING_HOOKS)
    )


def _blank(kind: type) -> Any:
    return object.__new__(kind)


def deep_copy(value: Any) -> Any:
    """For pickling at once. Modules and subclassed arrays are not copied, but left to `Pickler`."""
    held = list(_held_by(value))
    kinds: set[type] = set(map(type, held))
    bare = {kind for kind in kinds if _is_bare_proxy(kind) and not hasattr(kind, "__deepcopy__")}
    proxies = [each for each in held if type(each) in bare]
    memo = {id(each): each for each in held if is_a(each, ModuleType) or is_subclassed(each)}
    memo |= {id(each): _blank(type(each)) for each in proxies}
    for each in proxies:
        store_attributes(memo[id(each)], copy.deepcopy(stored_attributes(each), memo))
    return copy.deepcopy(value, memo)


def _held_by(value: Any) -> Iterator[Any]:
    seen, stack = set(), [value]
    while stack:
        each = stack.pop()
        if id(each) not in seen:
            seen.add(id(each))
            yield each
            members = [] if is_atom(each) else gc.get_referents(each)
            stack += [] if all_scalars(members) else members
