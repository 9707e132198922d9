"""Attributes and subscripts, read and written."""

from __future__ import annotations

import functools
import inspect
from types import ClassMethodDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.indexing import checked, selection, subscript
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.functions import function_of, module_of
from warp_eval.lower.front.host.handing import KEEP, READ, text_of
from warp_eval.lower.front.host.hosting import COMPUTING, effect
from warp_eval.lower.front.host.inputs import adopt, as_sequence, given_member
from warp_eval.lower.front.language.objects import call_special, class_of, method, set_field
from warp_eval.lower.front.language.variables import read, settled, write
from warp_eval.lower.front.lazy_imports import before_asking, before_importing, before_looking_at
from warp_eval.lower.front.looping.iterating import members_of, picked
from warp_eval.lower.front.rules import ATTRIBUTES, FUNCTIONS, SUBSCRIPTED, rule_of
from warp_eval.lower.front.tensors import operators
from warp_eval.lower.front.tensors.table import TENSOR_ATTRIBUTES
from warp_eval.lower.front.tensors.values import is_tensor, number_of, tensors_in, torch
from warp_eval.lower.front.values import (
    Bound,
    Function,
    Host,
    Items,
    Maybe,
    Modelled,
    Parent,
    Partial,
    Record,
    Ruled,
    Series,
    Unmade,
    describe,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import const
from warp_eval.lower.ir.expr import Expr, kind_of
from warp_eval.lower.ir.spelling import MISSING, samples_of
from warp_eval.lower.notes import Unsupported


def as_evaluated(b: Walker, value: Any) -> Any:
    """A value of a library, as evaluation holds it."""
    if isinstance(value, tuple):
        return tuple(as_evaluated(b, each) for each in value)
    return const(value) if kind_of(value) else value


def attribute(b: Walker, value: Any, name: str) -> Any:
    if isinstance(value, Host):
        return _of_object(b, value, name)
    if isinstance(value, Modelled):
        return value.attribute(b, name)
    if isinstance(value, Record) and name in value.fields:
        return value.fields[name]
    if isinstance(value, (Record, Parent)) and (own := method(b, value, name)) is not MISSING:
        return own
    if isinstance(value, Record) and hasattr(value.maker.sample, name):
        return attribute(b, value.maker, name)
    if is_tensor(value):
        if name in TENSOR_ATTRIBUTES:
            return TENSOR_ATTRIBUTES[name](b, value)
        if not callable(getattr(torch().Tensor, name, None)):
            raise Unsupported(f"a tensor has no rule for `{name}`")
    elif isinstance(value, (Array, Expr)) and name in ATTRIBUTES:
        return ATTRIBUTES[name](b, value)
    if isinstance(value, (Array, Expr, Items, dict, tuple, str)):
        return Bound(name, value)
    if isinstance(value, (Partial, Ruled, Maybe, Unmade)):
        raise Unsupported(f"{describe(settled(b, value))} has no rule for `{name}`")
    if isinstance(value, Function) and name == "__name__" and isinstance(value.closure, tuple):
        return value.closure[0].__name__
    before_asking(b, value, name)
    if isinstance(value, (Record, Parent, Series, Bound, Function)) or not hasattr(value, name):
        raise Unsupported(f"{describe(value)} has no rule for `{name}`")
    found = getattr(value, name)
    before_looking_at(b, found)
    if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in COMPUTING:
        # Its numbers and words may be settings, which are inputs like any others.
        if kind_of(found) or isinstance(found, (str, tuple, np.ndarray)):
            return given_member(b, module_of(b, vars(value)), f".{name}")
    if isinstance(value, np.ufunc):
        return Bound(name, value)
    if isinstance(value, ModuleType) or id(value) in b.spellings:
        owner = b.spellings.get(id(value)) or f"imported({value.__name__!r})"
        b.spellings.setdefault(id(found), f"{'np' if value is np else owner}.{name}")
    return as_evaluated(b, found)


def _of_object(b: Walker, host: Host, name: str) -> Any:
    sample = host.sample
    kind = sample if isinstance(sample, type) else type(sample)
    in_class = inspect.getattr_static(kind, name, MISSING)
    is_own = kind is not sample and name in getattr(sample, "__dict__", ())
    if name == "__class__" and host.path and in_class is vars(object)[name]:
        return given_member(b, host, ".__class__")
    if kind is sample and name in ("__name__", "__qualname__"):
        return getattr(kind, name)
    if _is_remembered(b, host, name, in_class):
        return _remembered(b, host, name)
    if isinstance(in_class, property) and (getter := function_of(b, in_class.fget, None)):
        return b.call(getter, [host], {})
    if not is_own and in_class is not MISSING and not isinstance(sample, ModuleType):
        if function := function_of(b, getattr(in_class, "__func__", in_class), None):
            if "<" in kind.__qualname__ and inspect.isfunction(in_class) and kind is not sample:
                # Classes that one function makes have one name, and differ in their closures.
                return Bound(given_member(b, host, f".__class__.{name}"), host)
            if isinstance(in_class, classmethod) and kind is not sample:
                return Bound(function, given_member(b, host, ".__class__"))
            is_plain = isinstance(in_class, staticmethod) or (
                kind is sample and inspect.isfunction(in_class)
            )
            return function if is_plain else Bound(function, host)
        is_of_class = isinstance(in_class, (classmethod, ClassMethodDescriptorType))
        if is_of_class and kind is sample and (found := rule_of(in_class)):
            return Partial(Ruled(found), (host,), {})
        if callable(in_class) and (not host.is_targets or rule_of(in_class)):
            return Bound(name, host)
        if host.is_targets and hasattr(in_class, "__get__") and not _is_plain_field(in_class):
            raise Unsupported(f"`{name}` is computed by a descriptor")
    if not host.path or host.path in b.facts.written:
        if callable(getattr(sample, name, print)):
            return Bound(name, host)
        raise Unsupported(f"`{name}` belongs to an object that changes on the host")
    return read(b, (host.path, f".{name}"))


def _is_remembered(b: Walker, host: Host, name: str, in_class: Any) -> bool:
    """Whether a property lies under a decorator, and gives the same object each time."""
    is_wrapped = hasattr(getattr(in_class, "fget", None), "__wrapped__")
    if not host.path or isinstance(host.sample, type) or host.path in b.facts.written:
        return False
    if not is_wrapped and not isinstance(in_class, functools.cached_property):
        return False
    before_importing(b)
    try:
        return getattr(host.sample, name) is getattr(host.sample, name)
    except Exception:
        return False


def _remembered(b: Walker, host: Host, name: str) -> Any:
    """It is asked for before the work, which is right only if the call changes nothing."""
    b.first_guards.append(f"{host.text}.{name} is {host.text}.{name}")
    b.read_ahead.append(b.origin)
    return read(b, (host.path, f".{name}"))


def _is_plain_field(descriptor: Any) -> bool:
    return isinstance(descriptor, MemberDescriptorType) or type(descriptor).__module__ in (
        "collections",
        "_collections",
        "enum",
        "types",
    )


def set_attribute(b: Walker, owner: Any, name: str, value: Any) -> None:
    if isinstance(owner, Array) and name == "shape":
        _reshape_in_place(b, owner, value)
        return
    if not isinstance(owner, (Host, Record)):
        raise Unsupported(f"it sets `{name}` of {describe(owner)}")
    kind = class_of(owner) or type(getattr(owner, "sample", None))
    in_class = inspect.getattr_static(kind, name, MISSING)
    if isinstance(in_class, property) and (setter := function_of(b, in_class.fset, None)):
        b.call(setter, [owner, value], {})
        return
    is_computed = hasattr(in_class, "__set__") and not isinstance(in_class, MemberDescriptorType)
    # A layer only files the value by its type, and gives it back as it was.
    is_layers = awake("torch") and kind.__setattr__ is torch().nn.Module.__setattr__
    is_watched = inspect.isfunction(kind.__setattr__) and not (
        is_layers and isinstance(owner, Host)
    )
    if is_computed or is_watched:
        raise Unsupported(f"setting `{name}` runs code")
    if isinstance(owner, Record):
        set_field(b, owner, name, value)
    elif owner.path and not isinstance(owner.sample, type):
        write(b, (owner.path, f".{name}"), value)
    else:
        raise Unsupported(f"it sets `{name}` of a class, or of an object that the host made")


def _reshape_in_place(b: Walker, array: Array, shape: Any) -> None:
    if array.storage.scope is not b.scope or array.storage.is_input:
        raise Unsupported("it changes the shape of an array that it did not just make")
    view = FUNCTIONS[id(np.reshape)](b, array, shape)
    vars(array).update(vars(view))


def item(b: Walker, value: Any, key: Any) -> Any:
    if (own := call_special(b, "getitem", value, key)) is not MISSING:
        return own
    value = as_sequence(b, value, of_layers=isinstance(key, Expr))
    if is_tensor(value):
        return operators.tensor_item(b, value, index_of(b, key))
    key = number_of(key)
    if isinstance(value, Array):
        return subscript(b, value, _without_tensors(index_of(b, key)))
    if isinstance(value, Modelled):
        return value.item(b, key)
    if isinstance(value, Series) and value.counts and key == slice(None, None, const(-1)):
        return b.call(reversed, [value], {})
    if isinstance(value, Record):
        value = tuple(members_of(b, value))
    if isinstance(value, (tuple, Items, str)):
        return _of_sequence(b, value, key)
    if isinstance(value, dict) and _key(b, key) in value:
        return value[_key(b, key)]
    if isinstance(value, Host) and _is_settings(b, value):
        if isinstance(key, Host) and key.path:
            return _chosen_entry(b, value, key)
        return read(b, (value.path, f"[{_key(b, key)!r}]"))
    if id(value) in SUBSCRIPTED:
        return SUBSCRIPTED[id(value)](b, key)
    raise Unsupported(f"a subscript of {describe(value)} has no rule")


def index_of(b: Walker, key: Any) -> Any:
    key = as_sequence(b, key)
    return tuple(as_sequence(b, part) for part in key) if isinstance(key, tuple) else key


def _without_tensors(value: Any) -> Any:
    if any(tensors_in(value)):
        raise Unsupported("an array is indexed or filled by a tensor")
    return value


def _is_settings(b: Walker, host: Host) -> bool:
    return type(host.sample) is dict and bool(host.path) and host.path not in b.facts.written


def entries_of(b: Walker, table: Any) -> dict[str, Any]:
    """For `**table`."""
    if isinstance(table, dict):
        return table
    if not isinstance(table, Host) or not _is_settings(b, table):
        raise Unsupported("keyword arguments come from a dict of the host")
    if any(owner == table.path for owner, step in b.variables):
        raise Unsupported("it takes apart a dict that the call changes")
    b.first_guards.append(f"[*{table.text}] == {[*table.sample]}")
    return {name: item(b, table, name) for name in table.sample}


def _key(b: Walker, key: Any) -> Any:
    if not isinstance(key, (str, Expr)):
        raise Unsupported(f"{describe(key)} is used as a key")
    return b.static(key, "a key")


def _chosen_entry(b: Walker, table: Host, key: Host) -> Any:
    """`table[setting]`, without writing down what the setting was."""
    if any(owner == table.path for owner, _ in b.variables):
        raise Unsupported("a dict is read by a key known only at run time, and written")
    pairs = zip(table.var.samples or (), key.var.samples or ())
    samples = tuple(
        each.get(k, MISSING) if isinstance(each, dict) else MISSING for each, k in pairs
    )
    return adopt(b, f"{table.text}[{key.text}]", f"{table.path}[{key.path}]", samples, b.hint)


def _of_sequence(b: Walker, members: Any, key: Any) -> Any:
    if isinstance(key, slice):
        part = slice(*b.static((key.start, key.stop, key.step), "a slice of a list"))
        if isinstance(members, Items):
            return Items(members.members[part], b.scope)
        return type(members)(members[part])
    if not isinstance(key, Expr) or not len(members):
        raise Unsupported(f"{describe(key)} indexes a list")
    is_numbers = all(isinstance(each, Expr) for each in members)
    if not is_numbers and len(set(samples_of(key))) == 1:
        key = const(b.static(key, "an index"))
    return picked(checked(b, key, const(len(members))), list(members))


def set_item(b: Walker, owner: Any, key: Any, value: Any) -> None:
    if call_special(b, "setitem", owner, key, value) is not MISSING:
        return
    owner = as_sequence(b, owner)
    if is_tensor(owner):
        operators.write_tensor(b, operators.to_be_written(b, owner, index_of(b, key), value), value)
    elif isinstance(owner, Array):
        key, value = _without_tensors(number_of((key, value)))
        target = selection(b, owner, index_of(b, key))[0]
        if owner.is_list and target.ndim:
            raise Unsupported("a row of a list is replaced")
        assign(b, target, as_sequence(b, value))
    elif isinstance(owner, Items):
        if isinstance(key, Expr) and owner.scope is b.scope and len(set(samples_of(key))) == 1:
            key = const(b.static(key, "an index"))
        if (owner.scope is not b.scope and owner not in b.lists) or not (
            isinstance(key, Expr) and key.is_const
        ):
            _make_table(b, owner)
        place = checked(b, key, const(len(owner))).data
        owner.members[place] = b.pin_if_number(value)
    elif isinstance(owner, dict) and len(b.scopes) == 1:
        owner[_key(b, key)] = b.pin_if_number(value)
    elif isinstance(owner, Host) and _is_settings(b, owner) and isinstance(key, str):
        write(b, (owner.path, f"[{key!r}]"), value)
    elif isinstance(owner, Host) and not owner.is_targets and not b.in_kernel:
        place = f"{text_of(b, owner, READ)}[{text_of(b, key, KEEP)}]"
        text = f"{place} = {text_of(b, value, KEEP)}"
        if owner.path:
            b.facts.note(b.facts.written, owner.path)
            effect(b, text)
        else:
            b.line("step", text)
    else:
        raise Unsupported(f"it stores into {describe(owner)}")


def _make_table(b: Walker, items: Items) -> None:
    """A list of numbers that a loop stores into is an array from the next attempt on."""
    site = (items.site, "table")
    if items.site is None or site in b.facts.in_memory:
        raise Unsupported("a list is changed in a loop or a branch")
    b.facts.in_memory.add(site)
    b.facts.restart()
