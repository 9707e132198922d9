"""Variables that a loop or a branch carries: where they are kept, and how they are handed on."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Union

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import array_over, dense, stored
from warp_eval.lower.front.data.promotion import joined_kind
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.data.storage import (
    Memory,
    Registers,
    Storage,
    fixed_shape,
    named_memory,
    registers,
)
from warp_eval.lower.front.values import Host, Maybe, describe
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import cast, complex_from, complex_parts, const
from warp_eval.lower.ir.expr import BOOL, INT, Expr, Kind, Var
from warp_eval.lower.ir.spelling import host_text
from warp_eval.lower.ir.statements import Assign
from warp_eval.lower.notes import Unsupported


@dataclass(frozen=True)
class ArrayForm:
    """A length is None if it changes, or cannot be named ahead of the region."""

    dtype: np.dtype[Any]
    shape: tuple[Expr | None, ...]
    varies: frozenset[int] = frozenset()
    is_list: bool = False
    home: str | None = None


@dataclass(frozen=True)
class MaybeForm:
    """`held` is None while only None has been seen."""

    held: Kind | ArrayForm | None


class ChangesForm(Unsupported):
    """A variable is given values that no one slot can hold."""


Form = Union[Kind, ArrayForm, MaybeForm, "tuple[Form, ...]", type]


def form_of(b: Walker, value: Any, name: str) -> Form:
    if isinstance(value, Expr):
        return value.kind
    if value is None or isinstance(value, Maybe):
        held = form_of(b, value.value, name) if value else None
        assert held is None or isinstance(held, (Kind, ArrayForm))
        return MaybeForm(held)
    if isinstance(value, tuple):
        return tuple(form_of(b, each, name) for each in value)
    if isinstance(value, Array) and not value.storage.holds_numpy_scalars:
        lasting = [
            axis if isinstance(axis, Expr) and all(v.is_input for v in axis.free) else None
            for axis in value.shape
        ]
        return ArrayForm(
            value.dtype, tuple(lasting), is_list=value.is_list, home=value.storage.home
        )
    if (
        isinstance(value, (Host, str))
        and not b.in_kernel
        and not getattr(value, "is_targets", False)
    ):
        return object
    raise Unsupported(f"`{name}` holds {describe(value)} on one path and something else on another")


def wider_form(
    b: Walker, form: Form, value: Any, name: str, slot: Any = None, *, in_branch: bool = False
) -> Form:
    """The form that holds this value too.

    Only a branch joins None and an array. A loop that would is better off without its first turn.
    """
    other = form_of(b, value, name)
    if isinstance(form, Kind) and isinstance(other, Kind):
        return joined_kind(form, other)
    if isinstance(form, MaybeForm) or isinstance(other, MaybeForm):
        ours, theirs = (e.held if isinstance(e, MaybeForm) else e for e in (form, other))
        held: Form | None = ours or theirs
        if ours and theirs:
            held = wider_form(b, ours, content_of(value), name, content_of(slot))
        is_new = isinstance(held, ArrayForm) and not (isinstance(form, MaybeForm) and ours)
        if not is_new or (in_branch and not b.in_kernel):
            if held is None or isinstance(held, (Kind, ArrayForm)):
                return MaybeForm(held)
    if isinstance(form, tuple) and isinstance(other, tuple) and len(form) == len(other):
        slots = slot or [None] * len(form)
        return tuple(wider_form(b, f, v, name, s) for f, v, s in zip(form, value, slots))
    if isinstance(form, ArrayForm) and isinstance(other, ArrayForm):
        if len({(e.dtype, len(e.shape), e.is_list, e.home) for e in (form, other)}) == 1:
            sizes = slot.shape if slot else form.shape
            own = slot.storage.lengths if slot else ()
            changing = {
                axis
                for axis, size in enumerate(sizes)
                if size not in own and not _lines_up(b, size, value.shape[axis])
            }
            return replace(form, varies=form.varies | changing)
    if form is other is object:
        return form
    raise ChangesForm(f"`{name}` changes its type, dtype or number of axes")


def content_of(value: Any) -> Any:
    return value.value if isinstance(value, Maybe) else value


def _lines_up(b: Walker, size: Expr | None, axis: Any) -> bool:
    if size is None or not isinstance(axis, Expr):
        return False
    if lines_up := b.may_be_equal(size, axis):
        b.require_equal(size, axis, "two arrays")
    return lines_up


def make_slot(b: Walker, form: Form, name: str, old: Any) -> Any:
    """A value that stands for whatever the variable holds. `Handover` fills it."""
    if isinstance(form, tuple):
        olds = old if isinstance(old, tuple) and len(old) == len(form) else [None] * len(form)
        return tuple(make_slot(b, each, name, value) for each, value in zip(form, olds))
    if isinstance(form, ArrayForm):
        return _array_slot(b, form, name, old)
    if isinstance(form, MaybeForm):
        is_set = make_slot(b, BOOL, f"has_{name}", None)
        return Maybe(is_set, make_slot(b, form.held or INT, name, content_of(old)))
    if not isinstance(form, Kind):
        return Host(Var(b.names.fresh(name), BOOL, host=True, mutable=True), None)
    if not b.in_kernel:
        return Var(b.names.fresh(name), form, host=True, mutable=True)
    if form.family == "c":
        return complex_from(
            *(make_slot(b, form.real, f"{name}_{end}", None) for end in ("re", "im"))
        )
    var = Var(name, form, mutable=True)
    b.emit(Assign(b.origin, var, const(0, form)))
    return var


def _array_slot(b: Walker, form: ArrayForm, name: str, old: Any) -> Array:
    shape: list[Expr] = []
    lengths: list[Var] = []
    for axis, size in enumerate(form.shape):
        if size is None and isinstance(old, Array) and old.ndim == len(form.shape):
            before = old.shape[axis]
            size = before if isinstance(before, Expr) else None
        if size is None or axis in form.varies:
            size = Var(b.names.fresh(f"{name}_len"), INT, host=True)
            size.is_size = size.is_small = True
            lengths.append(size)
        shape.append(b.symbols.resolved(size))
    content: Memory | Registers
    if not b.in_kernel:
        content = named_memory(b.names.fresh(name), form.dtype, shape)
    elif (fixed := fixed_shape(shape)) is not None and form.dtype.kind != "c":
        content = registers(b, fixed, Kind(form.dtype), name, lambda _: const(0))
    else:
        raise Unsupported(f"each turn rebinds `{name}` to another long array")
    slot = array_over(b, content, shape, form.dtype)
    slot.storage.is_slot, slot.storage.lengths, slot.is_list = True, lengths, form.is_list
    slot.storage.home = form.home
    return slot


def host_names(slot: Any) -> list[str]:
    if isinstance(slot, tuple):
        return [name for each in slot for name in host_names(each)]
    if isinstance(slot, Array) and isinstance(slot.storage.content, Memory):
        return [slot.storage.content.buffer.name, *(each.data for each in slot.storage.lengths)]
    var = slot.var if isinstance(slot, Host) else slot
    return [var.data] if isinstance(var, Var) and var.on_host else []


@dataclass
class Handover:
    """Gives several slots their values at once, as a tuple assignment does."""

    b: Walker
    host: dict[str, str] = field(default_factory=dict)
    thread: list[tuple[Var, Expr]] = field(default_factory=list)
    moves: list[tuple[Storage, Storage]] = field(default_factory=list)

    def add(self, slot: Any, value: Any) -> None:
        b = self.b
        if isinstance(slot, tuple):
            for pair_ in zip(slot, value):
                self.add(*pair_)
        elif isinstance(slot, Array):
            self._array(slot, value)
        elif isinstance(slot, Maybe):
            self.add(
                slot.is_set, value.is_set if isinstance(value, Maybe) else const(value is not None)
            )
            if value is None and isinstance(slot.value, Array):
                buffer, *lengths = host_names(slot.value)
                self.host.update({buffer: "None", **dict.fromkeys(lengths, "0")})
            else:
                self.add(slot.value, const(0) if value is None else content_of(value))
        elif isinstance(slot, Host):
            if isinstance(value, Host):
                b.sharing.show(value)
                for each in value.follows:
                    b.sharing.keep(each)
            self.host[slot.text] = value.text if isinstance(value, Host) else repr(value)
        elif slot.on_host:
            own = b.to_host(value)
            # The host keeps the type that its path gave, as today, unless arithmetic would wrap.
            as_it_is = not slot.kind.is_whole or (own.kind == BOOL and slot.kind == INT)
            self.host[slot.data] = host_text(own if as_it_is else convert(own, slot.kind))
        elif slot.op == "complex":
            self.thread += zip(slot.args, complex_parts(cast(value, slot.kind)))
        else:
            self.thread.append((slot, convert(value, slot.kind)))

    def _array(self, slot: Array, value: Array) -> None:
        b, content = self.b, slot.storage.content
        if isinstance(content, Registers):
            self.thread += [(v, value.at(tuple(map(const, k)))) for k, v in content.cells.items()]
            is_shared = value.locate is not None or isinstance(value.storage.content, Memory)
        else:
            is_shared = value.locate is not None
            self._point(slot, stored(b, dense(b, value)) if is_shared else value)
        if is_shared:
            # It was a view, and is now a copy: that shows only if one of them is written.
            slot.storage.aliases.shared = slot.storage.aliases.shared or b.origin
            slot.storage.lenders.append(value.storage)
        slot.storage.lenders += value.storage.viewed
        self.moves.append((slot.storage, value.storage))

    def _point(self, slot: Array, value: Array) -> None:
        source, target = value.storage.in_memory(), slot.storage.content
        value.storage.touch()
        assert isinstance(source, Memory) and isinstance(target, Memory)
        self.host[target.buffer.name] = source.buffer.name
        if value.storage.is_mirrored and self.b.sharing.is_kept(value.storage):
            self.b.line(
                "step", f"identified(hosts, {source.buffer.name}, lambda: {value.storage.host})"
            )
        for own, size in zip(slot.sizes, value.sizes):
            if own in slot.storage.lengths:
                self.host[own.data] = host_text(size)

    def finish(self) -> list[tuple[Storage, Storage]]:
        b = self.b
        changed = {name: value for name, value in self.host.items() if name != value}
        if changed:
            b.line("step", f"{', '.join(changed)} = {', '.join(changed.values())}")
        pending = [(var, value) for var, value in self.thread if var is not value]
        ready = [
            (
                var,
                b.pin(value, f"next_{var.data}")
                if value.free & {v for v, _ in pending[:k]}
                else value,
            )
            for k, (var, value) in enumerate(pending)
        ]
        for var, value in ready:
            b.emit(Assign(b.origin, var, value))
        sources = [source for _, source in self.moves]
        for slot, source in self.moves:
            if sources.count(source) > 1:
                slot.aliases.shared = slot.aliases.shared or b.origin
        return self.moves
