"""Takes in values of the host. Whatever is concluded from their samples becomes a guard."""

from __future__ import annotations

import builtins
import functools
import inspect
import io
import re
import sys
from collections.abc import Collection, Iterator
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from warp_eval.harness.loaded import awake, namespace_of
from warp_eval.lower.back.support.guards import fingerprint, is_table
from warp_eval.lower.back.support.guards_ragged import is_ragged
from warp_eval.lower.front.data.arrays import SHORT, arrays_in
from warp_eval.lower.front.data.promotion import joined_kind, supported
from warp_eval.lower.front.data.subclasses import as_plain_array, computes_as_an_array, gives_back
from warp_eval.lower.front.functions import (
    function_of,
    imported_text,
    is_looked_through,
    library_text,
    module_of,
    vectorised_of,
    wrapped_in,
)
from warp_eval.lower.front.host.residents import (
    Samples,
    given_array,
    given_ragged,
    given_tensor,
    guarded,
    last_sample,
    resident,
    symbol_for,
)
from warp_eval.lower.front.lazy_imports import before_asking, before_looking_at
from warp_eval.lower.front.rules import rule_of
from warp_eval.lower.front.symbols import Symbol
from warp_eval.lower.front.tensors.values import has_a_counterpart, is_of_torch, torch
from warp_eval.lower.front.values import UNBOUND, Bound, Host, Items, Partial, Ruled, TensorShape
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import DTYPES, INT, Expr, kind_of
from warp_eval.lower.ir.magnitudes import SMALL
from warp_eval.lower.ir.spelling import MISSING, dtype_text, tuple_text, type_text
from warp_eval.lower.notes import Foreign, Unsupported

MOST_GIVEN_MEMBERS = 12
_LISTS_OF_TORCH = ("ModuleList", "ParameterList")
_FOREIGN = {"jax": "JAX", "jaxlib": "JAX", "cupy": "CuPy"}


def adopt(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Any:
    """An input of the call if it has a path, and else the result of a line that is written here."""
    if path in b.adopted:
        return b.adopted[path]
    sample = last_sample(samples)
    if path and id(sample) in b.identities:
        name, value = b.identities[id(sample)]
        b.identity_guards.append(f"{source} is {name}")
    else:
        value = _adopted(b, source, path, samples, hint)
    if path:
        b.adopted[path] = value
    return value


def _adopted(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Any:
    sample = last_sample(samples)
    if isinstance(sample, ModuleType) and b.sources.file(getattr(sample, "__file__", None)):
        return module_of(b, vars(sample))
    if type(sample) is np.ndarray and sample.ndim and sample.dtype.kind in "biufc":
        return given_array(b, source, path, samples, hint)
    if path and computes_as_an_array(sample) and not gives_back(b, type(sample)):
        return as_plain_array(b, source, path, samples, hint)
    if is_of_torch(sample, "Tensor") and (path or has_a_counterpart(sample)):
        return given_tensor(b, source, path, samples, hint)
    if library := _FOREIGN.get(type(sample).__module__.partition(".")[0]):
        if hasattr(sample, "shape"):
            raise Foreign(f"`{hint}` is an array of {library}, whose operations have no rules")
    if kind_of(sample):
        return _number(b, source, path, samples, hint)
    if path and isinstance(sample, Iterator) and not isinstance(sample, io.IOBase):
        raise Unsupported(f"`{hint}` is an iterator, which may read an array as it is consumed")
    symbol = symbol_for(b, source, path, samples, hint)
    name = symbol.var.data
    if sample is None:
        return guarded(b, symbol, f"{name} is None", None)
    if is_of_torch(sample, "dtype") or is_of_torch(sample, "device"):
        return guarded(b, symbol, f"repr({name}) == {repr(sample)!r}", sample)
    if (type(sample) is tuple or is_of_torch(sample, "Size")) and len(sample) <= MOST_GIVEN_MEMBERS:
        own = "tuple" if type(sample) is tuple else "imported('torch').Size"
        guarded(b, symbol, f"type({name}) is {own} and len({name}) == {len(sample)}", None)
        found = _members(b, Host(symbol.var, sample, path))
        return tuple(found) if type(sample) is tuple else TensorShape(found)
    if isinstance(sample, ModuleType) and sys.modules.get(sample.__name__) is sample:
        return guarded(b, symbol, f"{name} is imported({sample.__name__!r})", sample)
    if type(sample) is slice:
        guarded(b, symbol, f"type({name}) is slice", None)
        ends = Host(symbol.var, sample, path)
        return slice(*(given_member(b, ends, f".{end}") for end in ("start", "stop", "step")))
    if isinstance(sample, np.dtype):
        return guarded(b, symbol, f"{name} == {dtype_text(supported(sample))}", sample)
    if callable(sample) and (known := _callable(b, symbol)) is not None:
        return known
    kind = sample if isinstance(sample, type) else type(sample)
    host = Host(symbol.var, sample, path, is_targets(b, kind))
    spelled = name if kind is sample else f"type({name})"
    if path and not isinstance(sample, (str, bytes, tuple)):
        b.identities[id(sample)] = name, host
    return guarded(b, symbol, f"{spelled}.__qualname__ == {kind.__qualname__!r}", host)


def is_targets(b: Walker, kind: type) -> bool:
    modules = [sys.modules.get(each.__module__) for each in kind.__mro__]
    return any(b.sources.file(namespace_of(module).get("__file__")) for module in modules)


def _number(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Expr:
    own = kind_of(last_sample(samples))
    assert own
    kinds = [kind_of(each) for each in samples]
    # A time that starts as 0 and goes on as a float is one variable.
    alike = {k: None for k in kinds if k and (k == own or {k.family, own.family} <= {"i", "f"})}
    kind = functools.reduce(joined_kind, alike)
    kept = tuple(each if k in alike else MISSING for each, k in zip(samples, kinds))
    symbol = symbol_for(b, source, path, kept, hint, kind=kind)
    name, types = symbol.var.data, [type_text(each) for each in alike]
    guard = f"type({name}) " + (f"is {types[0]}" if len(types) == 1 else f"in {tuple_text(types)}")
    if kind == INT and path and all(each is MISSING or abs(each) < SMALL for each in kept):
        symbol.var.is_small, guard = True, f"is_small({name})"
    return b.symbols.resolved(guarded(b, symbol, guard, symbol.var))


def _callable(b: Walker, symbol: Symbol) -> Any:
    sample, name = symbol.sample, symbol.var.data
    host = Host(symbol.var, sample, symbol.path)
    if isinstance(sample, MethodType) and function_of(b, sample.__func__, None):
        return Bound(given_member(b, host, ".__func__"), given_member(b, host, ".__self__"))
    if is_looked_through(sample) and function_of(b, sample, None):
        is_cache = hasattr(sample, "cache_clear")
        guard = f"hasattr({name}, 'cache_clear')" if is_cache else _fingerprint_guard(symbol)
        return guarded(
            b, symbol, guard, wrapped_in(given_member(b, host, ".__wrapped__"), sample, host)
        )
    if isinstance(sample, (MethodType, BuiltinMethodType)) and isinstance(sample.__self__, type):
        if found := rule_of(inspect.getattr_static(sample.__self__, sample.__name__, None)):
            kind = given_member(b, host, ".__self__")
            guard = f"{name}.__name__ == {sample.__name__!r}"
            return guarded(b, symbol, guard, Partial(Ruled(found), (kind,), {}))
    if function := function_of(b, sample, host):
        return guarded(b, symbol, _fingerprint_guard(symbol), function)
    if type(sample) is functools.partial:
        return _partial(b, symbol)
    spelled = library_text(sample) or imported_text(b, sample)
    return guarded(b, symbol, f"{name} is {spelled}", sample) if spelled else None


def _fingerprint_guard(symbol: Symbol) -> str:
    return f"fingerprint({symbol.var.data}) == {fingerprint(symbol.sample)}"


def _partial(b: Walker, symbol: Symbol) -> Partial:
    sample, name = symbol.sample, symbol.var.data
    host, own = Host(symbol.var, sample, symbol.path), "imported('functools').partial"
    guarded(
        b, symbol, f"type({name}) is {own} and [*{name}.keywords] == {[*sample.keywords]}", None
    )
    args = given_member(b, host, ".args")
    if not isinstance(args, tuple):
        raise Unsupported(f"`{name}` holds many arguments")
    kwargs = {key: given_member(b, host, f".keywords[{key!r}]") for key in sample.keywords}
    return Partial(given_member(b, host, ".func"), args, kwargs)


def given_member(b: Walker, host: Host, step: str) -> Any:
    """An attribute (`.name`) or entry (`[key]`) as the call was given it, or UNBOUND."""
    path = host.path and host.path + step
    if path in b.adopted:
        return b.adopted[path]

    def follow(each: Any) -> Any:
        try:
            return MISSING if each is MISSING else eval("each" + step, {"each": each})
        except (AttributeError, LookupError, TypeError, ValueError):
            return MISSING

    if not hasattr(builtins, step[1:]):
        before_asking(b, host.sample, step[1:])
    samples = tuple(map(follow, host.var.samples or ()))
    sample = last_sample(samples)
    if sample is MISSING:
        return UNBOUND
    before_looking_at(b, sample)
    label = re.sub(r"\W+", "_", step).strip("_")
    is_public = isinstance(host.sample, ModuleType) and step == f".{label}"
    if is_public and (known := _defined(b, host, sample, label)):
        return known
    hint = f"{host.text}_{label}" if label.isdigit() else label
    found = adopt(b, host.text + step, path, samples, hint)
    return found if path or isinstance(host.sample, tuple) else made_read_only(found)


def made_read_only(value: Any) -> Any:
    """Only the call's own inputs are written back from the device."""
    for array in arrays_in(value):
        array.storage.read_only = "it writes to an array that a list or an object of the host holds"
    return value


def _defined(b: Walker, module: Host, sample: Any, name: str) -> Any:
    """What a `def` or an `import` put in a module is a fact of the source, and needs no guard."""
    own_name = getattr(sample, "__name__", None) if callable(sample) else None
    if vectorised := vectorised_of(b, sample):
        return vectorised
    if own_name == name and (function := function_of(b, sample, None)):
        is_closure = (
            isinstance(function.closure[0], FunctionType) and function.closure[0].__closure__
        )
        wraps = hasattr(function.closure[0], "__wrapped__")
        return None if is_closure and not wraps else function
    if isinstance(sample, ModuleType):
        is_library = not b.sources.file(getattr(sample, "__file__", None))
    else:
        kind = sample if inspect.isclass(sample) else None
        is_library = own_name == name and not (kind and is_targets(b, kind))
    if is_library:
        b.spellings.setdefault(id(sample), f"{module.text}.{name}")
    return sample if is_library else None


def _members(b: Walker, host: Host) -> list[Any]:
    return [given_member(b, host, f"[{place}]") for place in range(len(host.sample))]


def as_sequence(b: Walker, value: Any, *, of_layers: bool = False) -> Any:
    """An input that is a list: an array if it is a long table of numbers, else its members.

    PyTorch's lists `of_layers` are taken for such only by what picks single members.
    """
    if not isinstance(value, Host):
        return value
    if not isinstance(value.sample, (list, tuple)) and not (of_layers and _holds_layers(value)):
        return value
    if (
        not value.path
        and isinstance(value.sample, tuple)
        and len(value.sample) <= MOST_GIVEN_MEMBERS
    ):
        b.line("guard", f"require(len({value.text}) == {len(value.sample)})")
        return tuple(_members(b, value))
    key = f"{value.path} as a sequence"
    if not value.path or value.path in b.facts.written:
        return value
    if key not in b.adopted:
        b.adopted[key] = _sequence(b, value, key)
    return b.adopted[key]


def _holds_layers(host: Host) -> bool:
    names = vars(torch().nn) if awake("torch") else {}
    return type(host.sample) in map(names.get, _LISTS_OF_TORCH)


def _sequence(b: Walker, host: Host, key: str) -> Any:
    rank, leaf = 0, host.sample
    while type(leaf) in (list, tuple) and leaf:
        rank, leaf = rank + 1, leaf[0]
    kind, symbol = kind_of(leaf), b.symbols.by_path[host.path]
    is_short = len(host.sample) <= SHORT and rank == 1
    if kind and kind.weak and not is_short and is_table(host.sample, type(leaf), rank):
        guarded(b, symbol, f"is_table({host.text}, {type_text(kind)}, {rank})", None)
        tables = tuple(
            np.array(each, kind.dtype) if is_table(each, type(leaf), rank) else MISSING
            for each in host.var.samples or ()
        )
        table = symbol_for(
            b, f"np.array({host.text}, {dtype_text(kind.dtype)})", key, tables, f"{host.text}_host"
        )
        shapes = [each if each is MISSING else each.shape for each in tables]
        array = resident(b, table, shapes, kind.dtype, f"{host.text}_table")
        array.is_list, array.storage.listed = True, host.text
        return array
    if len(host.sample) > MOST_GIVEN_MEMBERS:
        if rank == 1 and type(leaf) is np.ndarray and leaf.dtype in DTYPES:
            if leaf.ndim and is_ragged(host.sample, leaf.dtype, leaf.ndim):
                return given_ragged(b, host, leaf)
        if kind is None and not hasattr(leaf, "shape"):
            raise Unsupported(f"`{host.text}` is a long list of Python objects, not of numbers")
        return host
    guarded(b, symbol, f"len({host.text}) == {len(host.sample)}", None)
    members = _members(b, host)
    return tuple(members) if isinstance(host.sample, tuple) else Items(members, None)


def known_word(b: Walker, value: Any, choices: Collection[str]) -> str:
    """A setting among the words that a rule knows. Only those may be written into a patch."""
    known = value.sample if isinstance(value, Host) and value.path else value
    if not isinstance(known, str) or known not in choices:
        raise Unsupported("no rule knows this setting")
    if isinstance(value, Host):
        b.first_guards.append(f"{value.text} == {known!r}")
    return known


def has_no_axes(value: Any) -> bool:
    return isinstance(value, Host) and type(value.sample) is np.ndarray and not value.sample.ndim


def scalar_in(b: Walker, value: Any) -> Any:
    """An array without axes stays on the host. As an operand, it is the number that it holds."""
    if not has_no_axes(value) or value.sample.dtype not in DTYPES:
        return value
    b.sharing.show(value)
    b.line("guard", f"require({value.text}.dtype == {dtype_text(value.sample.dtype)})")
    return adopt(b, f"{value.text}[()]", "", (value.sample[()],), value.text)
