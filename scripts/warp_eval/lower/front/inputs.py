"""Takes in values of the host. Whatever is concluded from their samples becomes a guard."""

from __future__ import annotations

import builtins
import functools
import inspect
import io
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from warp_eval.harness.loaded import namespace_of
from warp_eval.lower.back.support.guards import fingerprint, is_table
from warp_eval.lower.back.support.guards_ragged import cuts_of, is_ragged
from warp_eval.lower.back.support.guards_tensors import is_tensor
from warp_eval.lower.front.arrays import SHORT, Array
from warp_eval.lower.front.laziness import before_asking, before_looking_at
from warp_eval.lower.front.promotion import joined, supported
from warp_eval.lower.front.ragged import Ragged
from warp_eval.lower.front.storage import Memory, Storage, named_memory
from warp_eval.lower.front.symbols import Symbol
from warp_eval.lower.front.tensors.values import guard_modes, is_of_torch, numpy_dtype, torch
from warp_eval.lower.front.values import (
    UNBOUND,
    Bound,
    Function,
    Host,
    Items,
    Partial,
    TensorShape,
    Vectorised,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import SMALL, const, minus
from warp_eval.lower.ir.expr import BOOL, DTYPES, INT, Expr, Kind, Var, kind_of
from warp_eval.lower.ir.spelling import MISSING, dtype_text, host_text, tuple_text, type_text
from warp_eval.lower.notes import Foreign, Unsupported
from warp_eval.values.walk import Place, members, walk

Samples = tuple[Any, ...]
MOST_MEMBERS = 12
_ONLY_WRITES = re.compile(
    r"__(i(?!nt|ndex|nvert|ter)\w+|setitem|hash|doc|module|new|array_(finalize|wrap)|reduce\w*|setstate|repr)__"
    r"|fill|put|sort|partition|itemset|byteswap|setflags"
)
_FOREIGN = {"jax": "JAX", "jaxlib": "JAX", "cupy": "CuPy"}
_AXIS_NAMES = {1: ("len",), 2: ("rows", "cols")}


def primary(samples: Samples) -> Any:
    return next((each for each in reversed(samples) if each is not MISSING), MISSING)


def adopt(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Any:
    """An input of the call if it has a path, and else the result of a line that is written here."""
    if path in b.adopted:
        return b.adopted[path]
    sample = primary(samples)
    if path and id(sample) in b.identities:
        name, value = b.identities[id(sample)]
        b.identity_guards.append(f"{source} is {name}")
    else:
        value = _adopted(b, source, path, samples, hint)
    if path:
        b.adopted[path] = value
    return value


def _adopted(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Any:
    sample = primary(samples)
    if isinstance(sample, ModuleType) and b.sources.file(getattr(sample, "__file__", None)):
        return module_of(b, vars(sample))
    if type(sample) is np.ndarray and sample.ndim and sample.dtype.kind in "biufc":
        return _array(b, source, path, samples, hint)
    if path and _computes_as_an_array(sample) and not _gives_back(b, type(sample)):
        return _as_plain_array(b, source, path, samples, hint)
    if is_of_torch(sample, "Tensor"):
        return _tensor(b, source, path, samples, hint)
    if library := _FOREIGN.get(type(sample).__module__.partition(".")[0]):
        if hasattr(sample, "shape"):
            raise Foreign(f"`{hint}` is an array of {library}, whose operations have no rules")
    if kind_of(sample):
        return _number(b, source, path, samples, hint)
    if path and isinstance(sample, Iterator) and not isinstance(sample, io.IOBase):
        raise Unsupported(f"`{hint}` is an iterator, which may read an array as it is consumed")
    symbol = _symbol(b, source, path, samples, hint)
    name = symbol.var.data
    if sample is None:
        return _guarded(b, symbol, f"{name} is None", None)
    if is_of_torch(sample, "dtype") or is_of_torch(sample, "device"):
        return _guarded(b, symbol, f"repr({name}) == {repr(sample)!r}", sample)
    if (type(sample) is tuple or is_of_torch(sample, "Size")) and len(sample) <= MOST_MEMBERS:
        own = "tuple" if type(sample) is tuple else "imported('torch').Size"
        _guarded(b, symbol, f"type({name}) is {own} and len({name}) == {len(sample)}", None)
        found = _members(b, Host(symbol.var, sample, path))
        return tuple(found) if type(sample) is tuple else TensorShape(found)
    if isinstance(sample, ModuleType) and sys.modules.get(sample.__name__) is sample:
        return _guarded(b, symbol, f"{name} is imported({sample.__name__!r})", sample)
    if type(sample) is slice:
        _guarded(b, symbol, f"type({name}) is slice", None)
        own = Host(symbol.var, sample, path)
        return slice(*(member(b, own, f".{end}") for end in ("start", "stop", "step")))
    if isinstance(sample, np.dtype):
        return _guarded(b, symbol, f"{name} == {dtype_text(supported(sample))}", sample)
    if callable(sample) and (known := _callable(b, symbol, hint)) is not None:
        return known
    kind = sample if isinstance(sample, type) else type(sample)
    host = Host(symbol.var, sample, path, is_targets(b, kind))
    spelled = name if kind is sample else f"type({name})"
    if path and not isinstance(sample, (str, bytes, tuple)):
        b.identities[id(sample)] = name, host
    return _guarded(b, symbol, f"{spelled}.__qualname__ == {kind.__qualname__!r}", host)


def is_targets(b: Walker, kind: type) -> bool:
    modules = [sys.modules.get(each.__module__) for each in kind.__mro__]
    return any(b.sources.file(namespace_of(module).get("__file__")) for module in modules)


def _symbol(
    b: Walker, source: str, path: str, samples: Samples, hint: str, kind: Kind | None = None
) -> Symbol:
    if path in b.symbols.by_path:
        return b.symbols.by_path[path]
    var = Var(b.names.fresh(hint), kind or BOOL, host=True)
    # A result may be another in each turn, so nothing is concluded from the number that was seen.
    var.samples, var.is_input = samples if path or not kind else None, bool(path)
    symbol = Symbol(path, source, var, sample=primary(samples))
    if path:
        b.symbols.by_path[path] = symbol
        b.symbols.names.add(var.data)
    else:
        b.line("step", f"{var.data} = {source}")
    return symbol


def _guarded(b: Walker, symbol: Symbol, guard: str, value: Any) -> Any:
    if not symbol.path:
        b.line("guard", f"require({guard})")
    elif guard not in symbol.guards:
        symbol.guards.append(guard)
    return value


def _number(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Expr:
    own = kind_of(primary(samples))
    assert own
    kinds = [kind_of(each) for each in samples]
    # A time that starts as 0 and goes on as a float is one variable.
    alike = {k: None for k in kinds if k and (k == own or {k.family, own.family} <= {"i", "f"})}
    kind = functools.reduce(joined, alike)
    kept = tuple(each if k in alike else MISSING for each, k in zip(samples, kinds))
    symbol = _symbol(b, source, path, kept, hint, kind=kind)
    name, types = symbol.var.data, [type_text(each) for each in alike]
    guard = f"type({name}) " + (f"is {types[0]}" if len(types) == 1 else f"in {tuple_text(types)}")
    if kind == INT and path and all(each is MISSING or abs(each) < SMALL for each in kept):
        symbol.var.is_small, guard = True, f"is_small({name})"
    return b.symbols.resolved(_guarded(b, symbol, guard, symbol.var))


def _array(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    sample = primary(samples)
    dtype = supported(sample.dtype)

    def alike(each: Any) -> bool:
        return type(each) is np.ndarray and each.dtype == dtype and each.ndim == sample.ndim

    kept = tuple(each if alike(each) else MISSING for each in samples)
    symbol = _symbol(b, source, path, kept, f"{hint}_host")
    name = symbol.var.data
    _guarded(b, symbol, f"is_array({name}, {dtype_text(dtype)}, {sample.ndim})", None)
    if not path and sample.flags.writeable:
        # A library was given arrays that it cannot write, so this one is no view of them.
        b.line("guard", f"require({name}.flags.writeable)")
    array = _resident(
        b, symbol, [each if each is MISSING else each.shape for each in kept], dtype, hint
    )
    if path:
        b.identities[id(sample)] = name, array
    return array


def _computes_as_an_array(value: Any) -> bool:
    """A subclass that only watches for writes, or adds attributes."""
    kind = type(value)
    if not issubclass(kind, np.ndarray) or not value.ndim or value.dtype not in DTYPES:
        return False
    own = {name for each in kind.__mro__ if each not in np.ndarray.__mro__ for name in vars(each)}
    return all(_ONLY_WRITES.fullmatch(name) for name in own.intersection(dir(np.ndarray)))


def _gives_back(b: Walker, kind: type) -> bool:
    """Kernels give plain arrays. The locals that a part leaves are not known to be such."""
    if not b.is_whole:
        return True
    return any(isinstance(place.value, kind) for place in walk({"": b.observer.result}, _inside))


def _inside(place: Place) -> dict[str, Any]:
    return {} if isinstance(place.value, np.ndarray) else members(place.value)


def _as_plain_array(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    kind, own = type(primary(samples)), _symbol(b, source, f"{path} as given", samples, hint)
    _guarded(b, own, f"type({own.var.data}).__qualname__ == {kind.__qualname__!r}", None)
    plain = tuple(np.asarray(each) if type(each) is kind else MISSING for each in samples)
    array = _array(b, f"np.asarray({own.var.data})", path, plain, hint)
    array.storage.read_only = f"it writes to an array of the class `{kind.__name__}`"
    return array


def _tensor(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    sample = primary(samples)
    if sample.requires_grad and torch().is_grad_enabled():
        raise Foreign(f"`{hint}` needs gradients, which kernels do not give")
    dtype = numpy_dtype(sample.dtype)
    facts = (dtype.name, sample.ndim, str(sample.device))
    if not is_tensor(sample, *facts) or sample.device.type not in ("cpu", "cuda"):
        raise Unsupported(f"`{hint}` is a sparse tensor, or one of another class or device")
    kept = tuple(each if is_tensor(each, *facts) else MISSING for each in samples)
    symbol = _symbol(b, source, path, kept, f"{hint}_tensor")
    guard_modes(b)
    _guarded(b, symbol, f"is_tensor({symbol.var.data}, {', '.join(map(repr, facts))})", None)
    shapes = [each if each is MISSING else tuple(each.shape) for each in kept]
    tensor = _resident(b, symbol, shapes, dtype, hint, str(sample.device))
    if path:
        b.identities[id(sample)] = symbol.var.data, tensor
    return tensor


def _resident(
    b: Walker,
    symbol: Symbol,
    shapes: Sequence[Any],
    dtype: np.dtype[Any],
    hint: str,
    home: str | None = None,
) -> Array:
    host = symbol.var.data
    if not symbol.name:
        symbol.name = b.names.fresh(hint)
        symbol.shape = [
            _length(b, symbol, shapes, axis) for axis in range(len(primary((*shapes,))))
        ]
    shape = tuple(b.symbols.resolved(size) for size in symbol.shape)
    storage = Storage(
        b, symbol.path or b.next_site(), shape, dtype, named_memory(symbol.name, dtype, shape)
    )
    storage.mirror, storage.is_input, storage.home = symbol.var, bool(symbol.path), home
    if symbol.path:
        b.symbols.names.add(symbol.name)
        storage.scope, storage.made, storage.born = b.scopes[0], 0, 0
    else:
        symbol.var.samples = None
        for axis, size in enumerate(shape):
            is_new = isinstance(size, Var)
            text = f"{host_text(size)} {'=' if is_new else '=='} {host}.shape[{axis}]"
            b.line(*(("step", text) if is_new else ("guard", f"require({text})")))
        b.line("transfer", upload_text(storage, host, written=not storage.is_mirrored))
    return Array(storage, shape)


def upload_text(storage: Storage, host: str, *, written: bool) -> str:
    assert isinstance(storage.content, Memory)
    if storage.home:
        return f"{storage.content.buffer.name} = borrow({host}{', copied=True' if written else ''})"
    source = f"as_pairs({host})" if storage.dtype.kind == "c" else host
    return f"{storage.content.buffer.name} = upload({source}{', written=True' if written else ''})"


def _length(b: Walker, symbol: Symbol, shapes: Sequence[Any], axis: int) -> Expr:
    lengths = tuple(each if each is MISSING else each[axis] for each in shapes)
    distinct, rank = set(lengths) - {MISSING}, len(primary((*shapes,)))
    # How many elements a library picks out depends on the data, however few it picked here.
    if len(distinct) == 1 and 0 < primary(lengths) <= SHORT and (symbol.path or axis):
        return const(primary(lengths))
    ending = _AXIS_NAMES[rank][axis] if rank in _AXIS_NAMES else f"n{axis}"
    var = Var(b.names.fresh(f"{symbol.name}_{ending}"), INT, host=True)
    var.is_size = var.is_small = True
    if symbol.path:
        var.samples, var.is_input = lengths, True
        b.symbols.unnamed.add(var)
        b.symbols.names.add(var.data)
    return var


def _callable(b: Walker, symbol: Symbol, hint: str) -> Any:
    sample, name = symbol.sample, symbol.var.data
    if isinstance(sample, MethodType) and function_of(b, sample.__func__, None):
        owner = member(b, Host(symbol.var, sample, symbol.path), ".__self__")
        guard = f"fingerprint({name}) == {fingerprint(sample)}"
        return _guarded(b, symbol, guard, Bound(function_of(b, sample.__func__, None), owner))
    if function := function_of(b, sample, Host(symbol.var, sample, symbol.path)):
        return _guarded(b, symbol, f"fingerprint({name}) == {fingerprint(sample)}", function)
    if type(sample) is functools.partial:
        return _partial(b, symbol)
    spelled = library_text(sample) or _imported_text(b, sample)
    return _guarded(b, symbol, f"{name} is {spelled}", sample) if spelled else None


def _partial(b: Walker, symbol: Symbol) -> Partial:
    sample, name = symbol.sample, symbol.var.data
    host, own = Host(symbol.var, sample, symbol.path), "imported('functools').partial"
    _guarded(
        b, symbol, f"type({name}) is {own} and [*{name}.keywords] == {[*sample.keywords]}", None
    )
    args = member(b, host, ".args")
    if not isinstance(args, tuple):
        raise Unsupported(f"`{name}` holds many arguments")
    kwargs = {key: member(b, host, f".keywords[{key!r}]") for key in sample.keywords}
    return Partial(member(b, host, ".func"), args, kwargs)


def _imported_text(b: Walker, value: Any) -> str | None:
    """For a function or a class that a library has under its own name."""
    home, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    names = namespace_of(sys.modules.get(str(home)))
    if names.get(str(name)) is not value or b.sources.file(names.get("__file__")):
        return None
    return b.spellings.setdefault(id(value), f"imported({home!r}).{name}")


def library_text(value: Any) -> str | None:
    name = getattr(value, "__name__", "")
    for prefix, module in (("", "builtins"), ("np.", "numpy"), ("math.", "math")):
        if getattr(sys.modules.get(module), "__dict__", {}).get(name) is value:
            return "np.bool_" if value is np.bool_ else prefix + name
    return None


def function_of(b: Walker, value: Any, holder: Host | None) -> Function | None:
    """The target's function behind a value. A decorator is looked through only if it changes
    nothing but the speed."""
    options, signatures = None, ()
    if hasattr(value, "py_func") and hasattr(value, "targetoptions"):
        signatures = () if value._can_compile else value.nopython_signatures
        value, options, holder = value.py_func, dict(value.targetoptions), None
    elif hasattr(value, "__wrapped__") and (
        hasattr(value, "cache_clear") or _only_stops_gradients(value)
    ):
        return function_of(b, value.__wrapped__, None)
    file = isinstance(value, FunctionType) and b.sources.file(value.__code__.co_filename)
    if not file:
        return None
    definition, module = file.definition(value.__code__), module_of(b, value.__globals__)
    return Function(definition, file, module, (value, holder), options, signatures=signatures)


def _only_stops_gradients(wrapper: Any) -> bool:
    """`torch.no_grad()` as a decorator holds the context, and the function."""
    cells = [each.cell_contents for each in getattr(wrapper, "__closure__", None) or ()]
    others = [getattr(each, "__self__", each) for each in cells if each is not wrapper.__wrapped__]
    return len(others) == 1 and is_of_torch(others[0], "no_grad")


def vectorised_of(b: Walker, value: Any) -> Vectorised | None:
    if isinstance(value, np.vectorize):
        is_plain = not value.signature and not value.excluded
        function = function_of(b, value.pyfunc, None) if is_plain else None
    elif type(value).__name__ == "DUFunc" and (function := function_of(b, value.__wrapped__, None)):
        function.numba = {"error_model": "numpy"}
    else:
        return None
    return Vectorised(function, value) if function else None


def module_of(b: Walker, names: dict[str, Any]) -> Host:
    if id(names) not in b.modules:
        name = names["__name__"]
        path = f"imported({name!r})"
        symbol = _symbol(b, path, path, (sys.modules[name],), f"{name.rpartition('.')[2]}_module")
        b.modules[id(names)] = b.adopted[path] = Host(symbol.var, sys.modules[name], path, True)
    return b.modules[id(names)]


def member(b: Walker, host: Host, step: str) -> Any:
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
    sample = primary(samples)
    if sample is MISSING:
        return UNBOUND
    before_looking_at(b, sample)
    label = re.sub(r"\W+", "_", step).strip("_")
    if isinstance(host.sample, ModuleType) and (known := _defined(b, host, sample, label)):
        return known
    hint = f"{host.text}_{label}" if label.isdigit() else label
    return adopt(b, host.text + step, path, samples, hint)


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
    return [member(b, host, f"[{place}]") for place in range(len(host.sample))]


def sequence(b: Walker, value: Any) -> Any:
    """An input that is a list: an array if it is a long table of numbers, else its members."""
    if not isinstance(value, Host) or not isinstance(value.sample, (list, tuple)):
        return value
    if not value.path and isinstance(value.sample, tuple) and len(value.sample) <= MOST_MEMBERS:
        b.line("guard", f"require(len({value.text}) == {len(value.sample)})")
        return tuple(_members(b, value))
    key = f"{value.path} as a sequence"
    if not value.path or value.path in b.facts.written:
        return value
    if key not in b.adopted:
        b.adopted[key] = _sequence(b, value, key)
    return b.adopted[key]


def _sequence(b: Walker, host: Host, key: str) -> Any:
    rank, leaf = 0, host.sample
    while type(leaf) in (list, tuple) and leaf:
        rank, leaf = rank + 1, leaf[0]
    kind, symbol = kind_of(leaf), b.symbols.by_path[host.path]
    is_short = len(host.sample) <= SHORT and rank == 1
    if kind and kind.weak and not is_short and is_table(host.sample, type(leaf), rank):
        _guarded(b, symbol, f"is_table({host.text}, {type_text(kind)}, {rank})", None)
        tables = tuple(
            np.array(each, kind.dtype) if is_table(each, type(leaf), rank) else MISSING
            for each in host.var.samples or ()
        )
        table = _symbol(
            b, f"np.array({host.text}, {dtype_text(kind.dtype)})", key, tables, f"{host.text}_host"
        )
        shapes = [each if each is MISSING else each.shape for each in tables]
        array = _resident(b, table, shapes, kind.dtype, f"{host.text}_table")
        array.is_list, array.storage.listed = True, host.text
        return array
    if len(host.sample) > MOST_MEMBERS:
        if rank == 1 and type(leaf) is np.ndarray and leaf.dtype in DTYPES:
            if leaf.ndim and is_ragged(host.sample, leaf.dtype, leaf.ndim):
                return _ragged(b, host, leaf)
        if kind is None:
            raise Unsupported(f"`{host.text}` is a long list of Python objects, not of numbers")
        return host
    _guarded(b, symbol, f"len({host.text}) == {len(host.sample)}", None)
    members = _members(b, host)
    return tuple(members) if isinstance(host.sample, tuple) else Items(members, None)


def _ragged(b: Walker, host: Host, first: Any) -> Ragged:
    guard = f"is_ragged({host.text}, {dtype_text(first.dtype)}, {first.ndim})"
    _guarded(b, b.symbols.by_path[host.path], guard, None)
    alike = [
        each if each is not MISSING and is_ragged(each, first.dtype, first.ndim) else MISSING
        for each in host.var.samples or ()
    ]

    def derived(function: Any, text: str, name: str) -> Array:
        samples = tuple(each if each is MISSING else function(each) for each in alike)
        source, hint = f"{text}({host.text})", f"{host.text}_{name}"
        symbol = _symbol(b, source, f"{host.path} as {name}", samples, f"{hint}_host")
        _guarded(b, symbol, f"is_small({symbol.var.data}.size)", None)
        shapes = [each if each is MISSING else each.shape for each in samples]
        return _resident(b, symbol, shapes, primary(samples).dtype, hint)

    values = derived(np.concatenate, "np.concatenate", "values")
    values.storage.read_only = f"it writes to an array of the list `{host.text}`"
    values.spelling = None
    cuts = derived(cuts_of, "cuts_of", "cuts")
    count = minus(cuts.sizes[0], 1)
    return Ragged(values, 0, count, lambda k: cuts.at((k,)), lambda *_: host.text, is_whole=True)


def word(b: Walker, value: Any, choices: Collection[str]) -> str:
    """A setting among the words that a rule knows. Only those may be written into a patch."""
    known = value.sample if isinstance(value, Host) and value.path else value
    if not isinstance(known, str) or known not in choices:
        raise Unsupported("no rule knows this setting")
    if isinstance(value, Host):
        b.first_guards.append(f"{value.text} == {known!r}")
    return known
