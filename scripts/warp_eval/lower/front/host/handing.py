"""Hands values to the host: the source that gives each of them there."""

from __future__ import annotations

import enum
from types import ModuleType
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import dense, stored
from warp_eval.lower.front.data.storage import Memory, Storage
from warp_eval.lower.front.functions import library_text
from warp_eval.lower.front.language.variables import settled
from warp_eval.lower.front.tensors.values import is_of_torch
from warp_eval.lower.front.values import (
    Bound,
    Function,
    Host,
    Items,
    Maybe,
    Modelled,
    Record,
    Series,
    TensorShape,
    describe,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import dtype_text, host_text, tuple_text
from warp_eval.lower.notes import Unsupported

READ, SHOW, WRAP, KEEP, RETURN = "read", "show", "wrap", "keep", "result"
"""What the host does with an array: computes with it, plots it, makes an object of it, holds on to
it, or returns it."""


def text_of(b: Walker, value: Any, use: str) -> str:
    def inner(member: Any) -> str:
        return text_of(b, member, use)

    if isinstance(value, Expr):
        return host_text(b.to_host(value))
    if isinstance(value, Maybe):
        return f"{inner(value.value)} if {inner(value.is_set)} else None"
    if isinstance(value, Array):
        return _array_text(b, value, use)
    settled(b, value)
    if isinstance(value, Modelled):
        return value.text(b, use)
    if isinstance(value, Host):
        if value.is_targets and use != RETURN and _has_state(value):
            raise Unsupported(f"`{value.text}` is handed to code that may read or change it")
        if use != RETURN and b.has_pending_writes(value):
            raise Unsupported(f"`{value.text}` is handed to code that would miss what was set")
        if use != RETURN:
            b.sharing.show(value)
        for each in value.follows:
            each.touch()
            _note_use(b, each, use)
        return value.text
    if isinstance(value, Bound) and isinstance(value.function, str):
        if isinstance(value.owner, Host) and not value.owner.path:
            return f"{inner(value.owner)}.{value.function}"
    if isinstance(value, TensorShape):
        return f"imported('torch').Size({inner(tuple(value))})"
    if isinstance(value, tuple):
        return tuple_text([inner(member) for member in value])
    if isinstance(value, (Items, dict)) and use == KEEP:
        b.sharing.keep_a_copy(value)
    if isinstance(value, Items):
        return f"[{', '.join(map(inner, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {inner(member)}" for key, member in value.items()) + "}"
    if isinstance(value, Record):
        fields = ", ".join(f"{name}={inner(member)}" for name, member in value.fields.items())
        is_tuple = issubclass(value.maker.sample, tuple)
        if use != RETURN and not is_tuple:
            raise Unsupported("an object that it made is handed to code that may change it")
        return (
            f"{value.maker.text}({fields})"
            if is_tuple
            else f"made_of({value.maker.text}, {fields})"
        )
    if isinstance(value, slice):
        return f"slice({inner(value.start)}, {inner(value.stop)}, {inner(value.step)})"
    if isinstance(value, Series) and value.counts and value.made is None:
        step = "" if value.step == 1 else f", {value.step}"
        return f"range({inner(value.start)}, {inner(value.stop)}{step})"
    return _known_text(b, value)


def function_text(function: Function) -> str | None:
    """For one that its module has under its own name, and as it was written."""
    real = function.closure[0] if isinstance(function.closure, tuple) else None
    is_named = real and function.numba is None and real.__globals__.get(function.name) is real
    return f"{function.module.text}.{function.name}" if is_named else None


def _has_state(host: Host) -> bool:
    return not isinstance(host.sample, enum.Enum)


def _known_text(b: Walker, value: Any) -> str:
    if value is None or value is ... or isinstance(value, (str, bytes)):
        return "..." if value is ... else repr(value)
    if isinstance(value, np.dtype):
        return f"np.dtype({dtype_text(value)})"
    if is_of_torch(value, "dtype") or is_of_torch(value, "device"):
        return f"imported('torch').{repr(value).removeprefix('torch.')}"
    text = "np" if value is np else library_text(value) or b.spellings.get(id(value))
    if text is None and isinstance(value, ModuleType):
        return f"imported({value.__name__!r})"
    if text is None:
        raise Unsupported(f"{describe(value)} cannot be handed to the host")
    return text


def _note_use(b: Walker, storage: Storage, use: str) -> None:
    if use in (KEEP, RETURN):
        b.sharing.hand_over(storage)
    if use == KEEP:
        b.sharing.keep(storage)


def _array_text(b: Walker, array: Array, use: str) -> str:
    storage = array.storage
    if array.spelling is None or (array.is_filtered and array.locate):
        array = stored(b, dense(b, array))
        array.storage.home = storage.home
        array.storage.lenders.append(storage)
        storage = array.storage
    _note_use(b, storage, use)
    if storage.listed and array.locate is None and (use == RETURN or storage.is_mirrored):
        return storage.listed
    text = (array.spelling or "{}").replace("{}", _copy_on_host(b, storage, use))
    if array.is_list:
        return f"{text}.tolist()"
    return f"frozen({text})" if use in (READ, SHOW) and not storage.home else text


def download_text(storage: Storage) -> str:
    assert isinstance(storage.content, Memory)
    buffer = storage.content.buffer
    if storage.home:
        return f"as_tensor({buffer.name}, {storage.home!r}){'' if storage.shape else '.view(())'}"
    fetched = f"download({buffer.name})"
    return f"as_complex({fetched})" if buffer.dtype.kind == "c" else fetched


def _copy_on_host(b: Walker, storage: Storage, use: str) -> str:
    content = storage.in_memory()
    assert isinstance(content, Memory)
    storage.touch()
    if storage.host and (storage.is_mirrored or (use == RETURN and storage.is_input)):
        return storage.host
    name, cache = content.buffer.name, b.scope.cache
    key = (storage, use, b.written.get(content.buffer))
    if key not in cache:
        cache[key] = b.names.fresh(f"{name}_{'out' if use == RETURN else 'now'}")
        fetched = download_text(storage)
        if use in (SHOW, WRAP, KEEP):
            fetched += ".clone()" if storage.home else ".copy()"
        if use == KEEP or (use == RETURN and _may_be_on_host(b, storage)):
            fetched = f"identified(hosts, {name}, lambda: {fetched})"
        b.line("read", f"{cache[key]} = {fetched}")
    return str(cache[key])


def _may_be_on_host(b: Walker, storage: Storage) -> bool:
    """Only run time shows whether a name holds an argument by now, or what a list has kept."""
    is_older = any(start > storage.made for start in b.loop_starts)
    return bool(storage.aliases.members[1:]) or b.sharing.is_kept(storage) or is_older
