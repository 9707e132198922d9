"""What lies behind an array: a formula, device memory, or variables of one thread."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, Union

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.facts import Site
from warp_eval.lower.ir.build import (
    ONE,
    ZERO,
    cast,
    complex_from,
    complex_parts,
    const,
    load,
    make,
    pick,
    python,
    select,
)
from warp_eval.lower.ir.expr import Buffer, Expr, Formula, Kind, Place, Var, node, walk
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.statements import Assign, Statement, Store
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Origin, Unsupported

MOST_REGISTERS = 27
_COSTS = {"reduce": 1000, "divide": 4, "sqrt": 6, "load": 1, "const": 0, "var": 0, "linear": 0}
_CHEAP = ("add", "subtract", "multiply", "cast", "named", "select", "square", "negative", "wrap")


@dataclass(eq=False)
class Aliases:
    """Storages that a loop or branch may leave behind one name.

    The analyses take them for distinct, which holds unless two names share one that is written.
    """

    members: list[Storage]
    shared: Origin | None = None
    mutated: bool = False


@dataclass(eq=False)
class Formulas:
    """A formula for each part of a number: one, or two for a complex one."""

    parts: list[Formula]

    def read(self, place: Place) -> Expr:
        values = [_element(formula, place) for formula in self.parts]
        return complex_from(*values) if len(values) == 2 else values[0]


def _element(formula: Formula, place: Place) -> Expr:
    body = formula.body
    is_light = body.size <= 8 and (not body.buffers or body.op == "load") and not body.loops
    if is_light or (not body.buffers and not body.loops and all(i.on_host for i in place)):
        return substitute(body, dict(zip(formula.indexes, place)))
    return node("at", place, body.kind, formula)


@dataclass(eq=False)
class Memory:
    """`prefix` picks one thread's part of scratch memory."""

    buffer: Buffer
    prefix: Place = ()

    def read(self, place: Place) -> Expr:
        return load(self.buffer, (*self.prefix, *place))

    def write(self, origin: Origin, place: Place, value: Expr) -> list[Statement]:
        index = (*self.prefix, *place)
        if value.kind.family != "c":
            return [Store(origin, self.buffer, index, value)]
        return [
            Store(origin, self.buffer, (*index, k), v)
            for k, v in zip((ZERO, ONE), complex_parts(value))
        ]


@dataclass(eq=False)
class Registers:
    shape: tuple[int, ...]
    cells: dict[tuple[int, ...], Var] = field(default_factory=dict)

    def read(self, place: Place, known: tuple[int, ...] = ()) -> Expr:
        if not place:
            return self.cells[known]
        choices = [self.read(place[1:], (*known, k)) for k in range(self.shape[len(known)])]
        return pick(place[0], choices)

    def write(self, origin: Origin, place: Place, value: Expr) -> Iterator[Statement]:
        for key, var in self.cells.items():
            chosen = value
            for index, own in zip(place, key):
                chosen = select(make("equal", index, const(own)), chosen, var)
            if chosen is not var:
                yield Assign(origin, var, chosen)


Content = Union[Formulas, Memory, Registers]


class Storage:
    """`mirror` is an array of the host with the same values, for as long as none is written.
    `lenders` are those of which it holds a copy, where today's code may have a view.
    `viewed` are those of which its mirror may be one.
    `home` is the device of a tensor, and None for an array of NumPy's.
    `made` and `as_of` are moments: a formula reads its sources as they were at the second.
    An `expanded` one is far larger than its sources, and a `moved` one was handed to a slot.
    `listed` names the caller's list of lists that it stands for.
    """

    def __init__(
        self, b: Builder, site: Site, shape: tuple[Any, ...], dtype: np.dtype[Any], content: Content
    ) -> None:
        self.b, self.site, self.shape, self.dtype = b, site, shape, dtype
        self.scope, self.made, self.as_of = b.scope, b.tick(), b.clock
        self.aliases, self.origin = Aliases([self]), b.origin
        self.mirror: Var | None = None
        self.home: str | None = None
        self.is_input = self.is_slot = self.moved = self.dirty = self.expanded = False
        self.in_c_order = self.holds_numpy_scalars = False
        self.last_write = 0
        self.listed: str | None = None
        self.source: tuple[Storage, int, str] | None = None
        self.lenders: list[Storage] = []
        self.viewed: list[Storage] = []
        self.lengths: list[Var] = []
        self.read_only: str | None = None
        self.hold(content)
        b.storages.append(self)

    @property
    def host(self) -> str | None:
        return self.mirror.data if self.mirror else None

    def hold(self, content: Content) -> None:
        self.content = content
        if not isinstance(content, Formulas):
            self.b.owners.update((cell, self) for cell in self.cells())

    def cells(self) -> list[Buffer | Var]:
        """What it is kept in, or what its formula reads that may change."""
        content = self.content
        if isinstance(content, Formulas):
            mutable = [var for part in content.parts for var in part.free if var.mutable]
            return [*mutable, *(buffer for part in content.parts for buffer in part.buffers)]
        return [content.buffer] if isinstance(content, Memory) else [*content.cells.values()]

    def changed_since(self, moment: int) -> bool:
        return any(self.b.written.get(cell, 0) > moment for cell in self.cells())

    def needs_memory(self) -> None:
        self.b.facts.note(self.b.facts.in_memory, self.site)

    def in_memory(self) -> Memory | Registers:
        if isinstance(self.content, Formulas):
            if self.site in self.b.facts.in_memory and not self.b.facts.changed:
                raise Unsupported("an array needs memory that it cannot have")
            self.needs_memory()
            self.b.facts.restart()
        return self.content

    def cost(self) -> int:
        """Roughly the operations that one element takes."""
        if not isinstance(self.content, Formulas):
            return 0
        bodies = [self.b.expand(part.body, count=False) for part in self.content.parts]
        nodes = [each for each in walk(*bodies) if not each.on_host]
        return sum(
            _COSTS.get(e.op, 1 if e.op in _CHEAP or e.kind.family != "f" else 12) for e in nodes
        )

    def read(self, place: Place) -> Expr:
        self.touch()
        if (
            self.mirror
            and not self.home
            and not self.b.in_kernel
            and self.is_mirrored
            and all(i.on_host for i in place)
        ):
            template = f"{{}}[{', '.join(['{}'] * len(place))}]"
            return python(template, [self.mirror, *place], Kind(self.dtype))
        return self.content.read(place)

    @property
    def is_mirrored(self) -> bool:
        return self.host is not None and self.site not in self.b.facts.written

    def touch(self) -> None:
        """Notes a use. A formula that is used after its source has changed needs memory."""
        b = self.b
        self.check_source()
        for cell in self.cells():
            owner = b.owners.get(cell)
            if owner and owner.moved:
                if owner is self:
                    self.aliases.shared = self.aliases.shared or b.origin
                else:
                    self.needs_memory()
        if isinstance(self.content, Formulas) and self.changed_since(self.as_of):
            self.needs_memory()
        for scope in b.scopes:
            if scope.is_loop and scope.started > self.as_of:
                scope.used[self] = None

    def check_source(self) -> None:
        if self.source:
            source, since, complaint = self.source
            source.check_source()
            if source.last_write > since:
                raise Unsupported(complaint)

    def wrote(self) -> None:
        b = self.b
        if self.read_only:
            raise Unsupported(self.read_only)
        self.touch()
        self.aliases.mutated |= self.is_slot or self.moved
        moment = b.tick()
        for member in self.aliases.members:
            member.dirty, member.last_write = True, moment
            if not isinstance(member.content, Formulas):
                b.written.update((cell, moment) for cell in member.cells())
                b.sealed.difference_update(member.cells())
            if member.host:
                b.facts.note(b.facts.written, member.site)

    def follow(self, source: Storage, what: str) -> None:
        """It is a copy where NumPy may give a view, so neither may change while it is used."""
        self.read_only = f"it writes to {what}"
        self.lenders.append(source)
        self.source = source, self.b.clock, f"it reads {what}, after writing to its source"

    def name(self, name: str) -> None:
        if isinstance(self.content, Formulas):
            for formula, end in zip(self.content.parts, _endings(self.dtype)):
                formula.name = formula.name or name + end


def _endings(dtype: np.dtype[Any]) -> Sequence[str]:
    return ("_re", "_im") if dtype.kind == "c" else ("",)


def formulas(b: Builder, indexes: Sequence[Var], body: Expr) -> Formulas:
    halves = complex_parts(body) if body.kind.family == "c" else (body,)
    return Formulas([Formula(tuple(indexes), half, b.origin) for half in halves])


def fixed_shape(shape: Sequence[Any], most: int = MOST_REGISTERS) -> tuple[int, ...] | None:
    if not all(isinstance(size, Expr) and size.is_const for size in shape):
        return None
    sizes = tuple(int(size.data) for size in shape)
    return sizes if 0 < np.prod(sizes) <= most else None


def places_of(shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    return itertools.product(*map(range, shape))


def registers(
    b: Builder, shape: tuple[int, ...], kind: Kind, name: str, element: Callable[[Place], Expr]
) -> Registers:
    held = Registers(shape)
    for key in places_of(shape):
        held.cells[key] = Var("_".join([name, *map(str, key)]), kind, mutable=True)
        b.emit(Assign(b.origin, held.cells[key], cast(element(tuple(map(const, key))), kind)))
    return held


def memory(b: Builder, shape: tuple[Expr, ...], dtype: np.dtype[Any], name: str) -> Memory:
    """Inside a kernel, each thread gets a part of its own."""
    if not all(size.on_host for size in shape):
        raise Unsupported("each turn needs an array of another length")
    if b.in_kernel and b.in_helper:
        raise Unsupported("a helper needs an array of its own")
    thread = next((scope.thread for scope in b.scopes if scope.thread), None)
    if thread is None:
        return all_of_buffer(b.allocate(shape or (ONE,), dtype, name), shape)
    buffer = b.allocate((turn_count(thread), *shape), dtype, name)
    buffer.private = True
    return Memory(buffer, (turn_number(thread),))


def all_of_buffer(buffer: Buffer, shape: Sequence[Expr]) -> Memory:
    """An array without axes has a buffer of one element."""
    return Memory(buffer, () if shape else (ZERO,))


def named_memory(name: str, dtype: np.dtype[Any], shape: Sequence[Expr]) -> Memory:
    """For a buffer that a line of the host will define."""
    return all_of_buffer(Buffer(name, dtype, tuple(shape) or (ONE,)), shape)
