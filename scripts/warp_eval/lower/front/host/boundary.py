"""The two ends of a lowered call: its guards and uploads, and what it hands back."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from warp_eval.lower.analyses.ranges import is_natural
from warp_eval.lower.back.support.guards import overlap
from warp_eval.lower.front.data.arrays import arrays_in
from warp_eval.lower.front.data.path_types import settle_what_is_written
from warp_eval.lower.front.data.ragged import Ragged
from warp_eval.lower.front.data.storage import Memory, Storage
from warp_eval.lower.front.host.handing import RETURN, download_text, text_of
from warp_eval.lower.front.host.hosting import UNSEEN_EFFECTS
from warp_eval.lower.front.host.probing import memory_of
from warp_eval.lower.front.host.residents import upload_text
from warp_eval.lower.front.host.shown_objects import watch_over
from warp_eval.lower.front.language.variables import read
from warp_eval.lower.front.symbols import Symbol
from warp_eval.lower.front.values import UNBOUND, Host, Key
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr, Var
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.spelling import host_text, natural_text, shape_text
from warp_eval.lower.ir.statements import Line, Statement
from warp_eval.lower.notes import Unsupported


def finish(b: Walker, result: Any) -> Program:
    """Ends an attempt whose function gave this result."""
    changed = [key for key in b.variables if isinstance(key[0], str) and _is_changed(b, key)]
    # All at once, since each would else take an attempt of its own.
    for array in arrays_in([result, *(read(b, key) for key in changed)]):
        if array.is_formula and array.locate is None:
            array.storage.needs_memory()
    commit = [
        f"{b.adopted[str(o)].text}{step} = {_outgoing(b, read(b, (o, step)))}"
        for o, step in changed
    ]
    commit.append(f"return {_outgoing(b, result)}")
    inputs = [storage for storage in b.storages if storage.is_input]
    written = [storage for storage in inputs if storage.dirty]
    commit[:0] = [_write_back(b, storage) for storage in written]
    b.sharing.refuse_shared_writes()
    b.sharing.refuse_lost_views()
    owners = {str(owner) for owner, _ in changed}
    watch = watch_over(b, inputs, [b.adopted[each] for each in sorted(owners)])
    if b.read_ahead and (changed or written or b.effects):
        reason = "the host works this out from what the call also changes"
        raise Unsupported(reason, b.read_ahead[0])
    settle_what_is_written(b)
    if b.doubts:
        raise b.doubts[0]
    first = min((moment for moment, _ in b.effects), default=b.clock + 1)
    if late := [origin for moment, origin in b.declines if moment > first]:
        b.facts.note(b.facts.pinned, UNSEEN_EFFECTS)
        reason = (
            "this may hand the call back to today's code after it has printed, plotted or saved"
        )
        raise Unsupported(reason, late[0])
    prologue = [*_guards(b), *_apart(b, inputs, written, owners), *watch.before, *_uploads(inputs)]
    saved, undo = ([pair[k] for pair in b.undo.values()] for k in (0, 1))
    appended = [name for name, (_, line) in b.undo.items() if line.startswith("del ")]
    homes = {each.home: each.origin for each in b.storages[::-1] if each.home}
    body = [*prologue, *b.scopes[0].body, *watch.after]
    return Program(body, commit, undo, b.input_guards, b.names.taken, saved, appended, homes)


def _is_changed(b: Walker, key: Key) -> bool:
    owner = b.adopted[str(key[0])]
    return b.variables[key] is not b.adopted.get(owner.path + key[1], UNBOUND)


def _outgoing(b: Walker, value: Any) -> str:
    """Source that cannot fail, since the first writes may come before it."""
    text = text_of(b, value, RETURN)
    if text.isidentifier() or (isinstance(value, Expr) and value.is_const):
        return text
    name = b.names.fresh("result")
    b.line("step", f"{name} = {text}")
    return name


def _write_back(b: Walker, storage: Storage) -> str:
    assert isinstance(storage.content, Memory)
    buffer = storage.content.buffer
    name = b.names.fresh(f"{buffer.name}_out")
    b.line("read", f"{name} = {download_text(storage)}")
    return (
        f"refill({storage.listed}, {name})" if storage.listed else f"{storage.host}[...] = {name}"
    )


def _guards(b: Walker) -> Iterator[Statement]:
    symbols, same = list(b.symbols.by_path.values()), b.symbols.same
    for symbol in symbols:
        if symbol.source != symbol.var.data:
            yield Line("let", f"{symbol.var.data} = {symbol.source}")
        yield from (Line("guard", f"require({guard})") for guard in symbol.guards)
    yield from (Line("guard", f"require({guard})") for guard in dict.fromkeys(b.identity_guards))
    for symbol in symbols:
        yield from _sizes(symbol, same)
    for symbol in symbols:
        if not all(isinstance(size, Var) and size not in same for size in symbol.shape):
            shape = shape_text([b.symbols.resolved(size) for size in symbol.shape])
            yield Line("guard", f"require({symbol.var.data}.shape == {shape})")
        if symbol.var in same:
            yield Line(
                "guard",
                f"require({symbol.var.data} == {host_text(b.symbols.resolved(symbol.var))})",
            )
    needed = list(dict.fromkeys(b.input_guards))
    for guard in list(needed):
        if is_natural(guard, [each for each in needed if each is not guard], None):
            needed.remove(guard)
    if needed:
        yield Line("guard", f"require({' and '.join(map(natural_text, needed))})")
    yield from (Line("guard", f"require({guard})") for guard in dict.fromkeys(b.first_guards))


def _sizes(symbol: Symbol, same: dict[Var, Expr]) -> Iterator[Statement]:
    own = {
        axis: size
        for axis, size in enumerate(symbol.shape)
        if isinstance(size, Var) and size not in same
    }
    if len(own) == len(symbol.shape) > 1:
        yield Line(
            "let", f"{', '.join(size.data for size in own.values())} = {symbol.var.data}.shape"
        )
    else:
        yield from (
            Line("let", f"{v.data} = {symbol.var.data}.shape[{axis}]") for axis, v in own.items()
        )


def _apart(
    b: Walker, inputs: list[Storage], written: list[Storage], owners: set[str]
) -> Iterator[Statement]:
    """What is written may be nothing else under another name."""
    symbols = b.symbols.by_path

    for storage in written:
        others = [
            each
            for each in inputs
            if each is not storage and bool(each.listed) == bool(storage.listed)
        ]
        if any(overlap(_captured_memory(b, storage), _captured_memory(b, each)) for each in others):
            raise Unsupported(
                f"`{symbols[str(storage.site)].name}` is written, and overlaps another array"
            )
        names = [
            f"addresses({each.host})" if each.home else str(each.listed or each.host)
            for each in (storage, *others)
        ]
        lists = [each for each in b.adopted.values() if isinstance(each, Ragged)]
        names += [f"*{each.text(b, RETURN)}" for each in lists if not storage.listed]
        yield Line(
            "guard", f"require({'owns_rows' if storage.listed else 'owns'}({', '.join(names)}))"
        )
    hosts = {value.path: value for value in b.adopted.values() if isinstance(value, Host)}
    for first, second in itertools.combinations(hosts.values(), 2):
        is_changed = {first.path, second.path} & (owners | b.facts.written)
        if is_changed and type(first.sample) is type(second.sample):
            yield Line("guard", f"require({first.text} is not {second.text})")


def _captured_memory(b: Walker, given: Storage) -> Any:
    return memory_of(b.symbols.by_path[str(given.site)].sample)


def _uploads(inputs: list[Storage]) -> Iterator[Statement]:
    shared = []
    for storage in inputs:
        assert isinstance(storage.content, Memory)
        name = storage.content.buffer.name
        yield Line("transfer", upload_text(storage, str(storage.host), written=storage.dirty))
        if storage.aliases.members[1:]:
            shared.append(f"id({name}): (lambda: {name}, {storage.listed or storage.host})")
    yield Line("transfer", f"hosts = {{{', '.join(shared)}}}")
