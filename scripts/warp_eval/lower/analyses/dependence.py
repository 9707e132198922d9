"""Finds out whether the turns of a loop can run at once. It proves that, or says no."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warp_eval.lower.analyses.inequalities import scaled_sum
from warp_eval.lower.analyses.ranges import Guard, System, implied_by, is_natural
from warp_eval.lower.ir.build import cast, make, minus, negation, terms_of
from warp_eval.lower.ir.expr import Buffer, Expr, Range, Var, is_relabelled, node, walk
from warp_eval.lower.ir.statements import (
    Assign,
    If,
    Jump,
    Statement,
    Store,
    assigned_in,
    blocks_of,
    expressions_in,
    flattened,
    own_expressions,
    stored_in,
)

ATOMIC_DTYPES = ("int32", "int64", "uint32", "uint64", "float32", "float64")


@dataclass(frozen=True)
class Access:
    """`index` is None where a helper reads the buffer."""

    buffer: Buffer
    index: tuple[Expr, ...] | None
    facts: tuple[Expr, ...]
    store: Store | None = None


def accesses(body: list[Statement], facts: tuple[Expr, ...] = ()) -> Iterator[Access]:
    for statement in body:
        for expr in walk(*own_expressions(statement)):
            if expr.op == "load":
                yield Access(expr.data, expr.args, facts)
            elif expr.op == "call":
                yield from (Access(buffer, None, facts) for buffer in expr.data[0].buffers)
        if isinstance(statement, Store):
            yield Access(statement.buffer, statement.index, facts, statement)
        elif isinstance(statement, If):
            otherwise = (*facts, *implied_by(negation(statement.condition)))
            yield from accesses(statement.body, (*facts, *implied_by(statement.condition)))
            yield from accesses(statement.orelse, otherwise)
            if statement.body and isinstance(statement.body[-1], Jump):
                facts = otherwise
        else:
            for block in blocks_of(statement):
                yield from accesses(block, facts)


def addend(store: Store) -> Expr | None:
    """What the store adds to its own element, if it does nothing else."""

    def plain(expr: Expr) -> Expr:
        while expr.op == "cast" and expr.args[0].kind.family == expr.kind.family:
            if expr.kind.dtype.itemsize < store.buffer.element.dtype.itemsize:
                break
            expr = expr.args[0]
        return expr

    def is_own(expr: Expr) -> bool:
        inner = plain(expr)
        return inner.op == "load" and inner.data is store.buffer and inner.args == store.index

    value, added = plain(store.value), None
    if value.op == "linear":
        own = [atom for atom, factor in terms_of(value)[0].items() if factor == 1 and is_own(atom)]
        added = minus(value, own[0]) if own else None
    elif value.op in ("add", "subtract") and is_own(value.args[0]):
        added = value.args[1] if value.op == "add" else make("negative", value.args[1])
    elif value.op == "add" and is_own(value.args[1]):
        added = value.args[0]
    if added is None or store.buffer in added.buffers:
        return None
    return cast(added, store.buffer.element)


class Turns:
    """The turns of a nest of ranges over one body."""

    def __init__(
        self,
        ranges: Sequence[Range],
        body: list[Statement],
        facts: Sequence[Expr] = (),
        guard: Guard = None,
    ) -> None:
        self._vars = [span.var for span in ranges]
        self._facts, self._guard = facts, guard
        reductions = [expr for expr in walk(*expressions_in(body)) if expr.op == "reduce"]
        self._inner = {*self._vars, *assigned_in(body), *(v for r in reductions for v in r.data[1])}
        self._stored = stored_in(body)
        self._values = {
            each.var: each.value
            for each in flattened(body)
            if isinstance(each, Assign)
            and not any(var.mutable for var in (each.var, *each.value.free))
            and self._stored.isdisjoint(each.value.buffers)
        }
        self._accesses = [each for each in accesses(body) if each.buffer in self._stored]

    def contested(self) -> list[Buffer]:
        """The buffers in which one turn may store an element that another one touches."""
        shared = sorted((b for b in self._stored if not b.private), key=lambda b: b.serial)
        return [b for b in shared if self.stores_collide(b) or self.reads_collide(b)]

    def stores_collide(self, buffer: Buffer) -> bool:
        """Stores of one and the same value may meet, and so may atomic ones."""
        stores = self._stores(buffer)
        values = {None if each.store.atomic else each.store.value for each in stores if each.store}
        if len(values) == 1 and not any(value and self._varies(value) for value in values):
            return False
        return any(self._meet(*two) for two in itertools.combinations_with_replacement(stores, 2))

    def reads_collide(self, buffer: Buffer) -> bool:
        reads = dict.fromkeys(a for a in self._accesses if a.buffer is buffer and not a.store)
        return any(self._meet(store, read) for store in self._stores(buffer) for read in reads)

    def _stores(self, buffer: Buffer) -> list[Access]:
        return [each for each in self._accesses if each.buffer is buffer and each.store]

    def _varies(self, expr: Expr) -> bool:
        return not (self._inner.isdisjoint(expr.free) and self._stored.isdisjoint(expr.buffers))

    def _meet(self, a: Access, b: Access) -> bool:
        if a.index is None or b.index is None:
            return True
        shared = [x for x, y in zip(a.index, b.index) if x is y]
        owned = self._owned(shared, a, b)
        for var in self._vars:
            if var in owned:
                continue
            system = System(self._varies)
            for x, y in [*zip(a.index, b.index), *zip(owned, owned)]:
                system.equalities.append(scaled_sum(system.row(x), 1, system.row(y, 1), -1))
            system.assume([*self._facts, *a.facts])
            system.assume(b.facts, 1)
            for sign in (1, -1):
                apart = scaled_sum(system.row(var), sign, system.row(var, 1), -sign)
                if not system.refutes((apart[0], apart[1] - 1), self._guard):
                    return True
        return False

    def _owned(self, shared: list[Expr], a: Access, b: Access) -> list[Var]:
        """Variables that two turns must agree on, if both compute these indexes and get the same.

        It sees through what linear constraints cannot: `(i + c) % n` and `i * n + j`.
        """
        equal: list[Expr] = list(shared)
        assert a.index is not None and b.index is not None
        for x, y in zip(a.index, b.index):
            equal += self._common_rows(x, y, a, b)
        agreed = set(equal)
        while fresh := [part for expr in equal for part in self._determined(expr, agreed)]:
            agreed.update(fresh)
            equal += fresh
        return [var for var in self._vars if var in agreed]

    def _determined(self, expr: Expr, agreed: set[Expr]) -> list[Expr]:
        """What two turns that agree on `expr` and on `agreed` must also agree on."""

        def settled(part: Expr) -> bool:
            if part in agreed or not self._varies(part):
                return True
            if isinstance(part, Var):
                return part in self._values and settled(self._values[part])
            sealed = self._stored.isdisjoint(part.buffers) and part.op not in ("reduce", "call")
            return sealed and all(map(settled, part.args))

        def open_atoms(part: Expr) -> list[Expr]:
            return [atom for atom in terms_of(part)[0] if not settled(atom)]

        found: list[Expr] = []
        if isinstance(expr, Var):
            found = [expr, self._values.get(expr, expr)]
        elif expr.op in ("narrow", "check") or is_relabelled(expr):
            found = [expr.args[0]]
        elif expr.op == "quotient" and settled(expr.args[1]):
            found = [expr.args[0]] if node("wrap", expr.args, expr.kind) in agreed else []
        elif expr.op == "linear" and len(open_atoms(expr)) == 1:
            found = open_atoms(expr)
        elif expr.op == "index" and is_natural(self._value(expr.args[0]), self._facts, None):
            found = [expr.args[0]]
        elif expr.op in ("wrap", "index") and settled(expr.args[1]):
            atoms = open_atoms(expr.args[0])
            if len(atoms) == 1 and abs(terms_of(expr.args[0])[0][atoms[0]]) == 1:
                found = [atoms[0]] if self._spans_at_most(atoms[0], expr.args[1]) else []
        return [each for each in found if each not in agreed]

    def _value(self, expr: Expr) -> Expr:
        while is_relabelled(expr) or expr in self._values:
            expr = self._values[expr] if isinstance(expr, Var) else expr.args[0]
        return expr

    def _spans_at_most(self, atom: Expr, length: Expr) -> bool:
        span = atom.range if isinstance(atom, Var) else None
        if span is None or span.step < 0 or self._varies(span.start) or self._varies(span.stop):
            return False
        return is_natural(minus(length, minus(span.stop, span.start)), self._facts, self._guard)

    def _common_rows(self, x: Expr, y: Expr, a: Access, b: Access) -> list[Expr]:
        """The row, and the column if it is the same too, of two indexes `row * width + column`."""
        first, second = self._row_and_column(x, a), self._row_and_column(y, b)
        if not first or not second or first[1] is not second[1]:
            return []
        return [one for one, other in zip(first, second) if one is other]

    def _row_and_column(self, index: Expr, access: Access) -> tuple[Expr, Expr, Expr] | None:
        facts = [*self._facts, *access.facts]
        while True:
            if isinstance(index, Var) and index.definition:
                index = index.definition
            elif index.op in ("narrow", "check", "index"):
                index = index.args[0]
            else:
                break
        for atom, factor in terms_of(index)[0].items():
            if atom.op == "multiply" and factor == 1:
                row, width = sorted(atom.args, key=self._varies, reverse=True)
                column = minus(index, atom)
                bounds = (row, column, minus(minus(width, column), 1))
                if not self._varies(width) and all(
                    is_natural(e, facts, self._guard) for e in bounds
                ):
                    return row, width, column
        return None
