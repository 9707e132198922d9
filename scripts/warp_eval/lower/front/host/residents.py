"""The symbols of a call, and the arrays and tensors among them, which get memory on the device."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards_ragged import cuts_of, is_ragged
from warp_eval.lower.back.support.guards_tensors import is_tensor
from warp_eval.lower.front.data.arrays import SHORT, Array
from warp_eval.lower.front.data.promotion import supported
from warp_eval.lower.front.data.ragged import Ragged
from warp_eval.lower.front.data.storage import Memory, Storage, named_memory
from warp_eval.lower.front.symbols import Symbol
from warp_eval.lower.front.tensors.values import guard_modes, numpy_dtype, torch
from warp_eval.lower.front.values import Host
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import const, minus
from warp_eval.lower.ir.expr import BOOL, INT, Expr, Kind, Var
from warp_eval.lower.ir.spelling import MISSING, dtype_text, host_text
from warp_eval.lower.notes import Foreign, Unsupported

Samples = tuple[Any, ...]
_AXIS_NAMES = {1: ("len",), 2: ("rows", "cols")}


def last_sample(samples: Samples) -> Any:
    return next((each for each in reversed(samples) if each is not MISSING), MISSING)


def symbol_for(
    b: Walker, source: str, path: str, samples: Samples, hint: str, kind: Kind | None = None
) -> Symbol:
    if path in b.symbols.by_path:
        return b.symbols.by_path[path]
    var = Var(b.names.fresh(hint), kind or BOOL, host=True)
    # A result may be another in each turn, so nothing is concluded from the number that was seen.
    var.samples, var.is_input = samples if path or not kind else None, bool(path)
    symbol = Symbol(path, source, var, sample=last_sample(samples))
    if path:
        b.symbols.by_path[path] = symbol
        b.symbols.names.add(var.data)
    else:
        b.line("step", f"{var.data} = {source}")
    return symbol


def guarded(b: Walker, symbol: Symbol, guard: str, value: Any) -> Any:
    if not symbol.path:
        b.line("guard", f"require({guard})")
    elif guard not in symbol.guards:
        symbol.guards.append(guard)
    return value


def given_array(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    sample = last_sample(samples)
    dtype = supported(sample.dtype)

    def alike(each: Any) -> bool:
        return type(each) is np.ndarray and each.dtype == dtype and each.ndim == sample.ndim

    kept = tuple(each if alike(each) else MISSING for each in samples)
    symbol = symbol_for(b, source, path, kept, f"{hint}_host")
    name = symbol.var.data
    guarded(b, symbol, f"is_array({name}, {dtype_text(dtype)}, {sample.ndim})", None)
    if not path and sample.flags.writeable:
        # A library was given arrays that it cannot write, so this one is no view of them.
        b.line("guard", f"require({name}.flags.writeable)")
    array = resident(
        b, symbol, [each if each is MISSING else each.shape for each in kept], dtype, hint
    )
    if path:
        b.identities[id(sample)] = name, array
    return array


def given_tensor(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    sample = last_sample(samples)
    if sample.requires_grad and torch().is_grad_enabled():
        raise Foreign(f"`{hint}` needs gradients, which kernels do not give")
    dtype = numpy_dtype(sample.dtype)
    facts = (dtype.name, sample.ndim, str(sample.device))
    if not is_tensor(sample, *facts) or sample.device.type not in ("cpu", "cuda"):
        raise Unsupported(f"`{hint}` is a sparse tensor, or one of another class or device")
    kept = tuple(each if is_tensor(each, *facts) else MISSING for each in samples)
    symbol = symbol_for(b, source, path, kept, f"{hint}_tensor")
    guard_modes(b)
    guarded(b, symbol, f"is_tensor({symbol.var.data}, {', '.join(map(repr, facts))})", None)
    shapes = [each if each is MISSING else tuple(each.shape) for each in kept]
    tensor = resident(b, symbol, shapes, dtype, hint, str(sample.device))
    if path:
        b.identities[id(sample)] = symbol.var.data, tensor
    return tensor


def resident(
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
            _length(b, symbol, shapes, axis) for axis in range(len(last_sample((*shapes,))))
        ]
    shape = tuple(b.symbols.resolved(size) for size in symbol.shape)
    storage = Storage(
        b, symbol.path or b.next_site(), shape, dtype, named_memory(symbol.name, dtype, shape)
    )
    storage.mirror, storage.is_input, storage.home = symbol.var, bool(symbol.path), home
    if symbol.path:
        b.symbols.names.add(symbol.name)
        storage.scope, storage.made, storage.as_of = b.scopes[0], 0, 0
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
    distinct, rank = set(lengths) - {MISSING}, len(last_sample((*shapes,)))
    # How many elements a library picks out depends on the data, however few it picked here.
    if len(distinct) == 1 and 0 < last_sample(lengths) <= SHORT and (symbol.path or axis):
        return const(last_sample(lengths))
    ending = _AXIS_NAMES[rank][axis] if rank in _AXIS_NAMES else f"n{axis}"
    var = Var(b.names.fresh(f"{symbol.name}_{ending}"), INT, host=True)
    var.is_size = var.is_small = True
    if symbol.path:
        var.samples, var.is_input = lengths, True
        b.symbols.unnamed.add(var)
        b.symbols.names.add(var.data)
    return var


def given_ragged(b: Walker, host: Host, first: Any) -> Ragged:
    guard = f"is_ragged({host.text}, {dtype_text(first.dtype)}, {first.ndim})"
    guarded(b, b.symbols.by_path[host.path], guard, None)
    alike = [
        each if each is not MISSING and is_ragged(each, first.dtype, first.ndim) else MISSING
        for each in host.var.samples or ()
    ]

    def derived(function: Any, text: str, name: str) -> Array:
        samples = tuple(each if each is MISSING else function(each) for each in alike)
        source, hint = f"{text}({host.text})", f"{host.text}_{name}"
        symbol = symbol_for(b, source, f"{host.path} as {name}", samples, f"{hint}_host")
        guarded(b, symbol, f"is_small({symbol.var.data}.size)", None)
        shapes = [each if each is MISSING else each.shape for each in samples]
        return resident(b, symbol, shapes, last_sample(samples).dtype, hint)

    values = derived(np.concatenate, "np.concatenate", "values")
    values.storage.read_only = f"it writes to an array of the list `{host.text}`"
    values.spelling = None
    cuts = derived(cuts_of, "cuts_of", "cuts")
    count = minus(cuts.sizes[0], 1)
    return Ragged(values, 0, count, lambda k: cuts.at((k,)), lambda *_: host.text, is_whole=True)
