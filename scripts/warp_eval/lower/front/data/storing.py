"""Stores into arrays, as NumPy does them: all values are read before the first is written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.analyses.dependence import ATOMIC_DTYPES, Turns
from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Filter, Index, Nest, flat
from warp_eval.lower.front.data.checks import insist_on, insist_that_it_fits
from warp_eval.lower.front.data.elementwise import Numeric, aligned, mapped, numeric, reader
from warp_eval.lower.front.data.indexing import checked
from warp_eval.lower.front.data.placing import array_over, dense, reused, run_turns
from warp_eval.lower.front.data.scalars import as_element, convert, operate
from warp_eval.lower.front.data.storage import Formulas, Memory, Registers, formulas, memory
from warp_eval.lower.ir.build import (
    ONE,
    TRUE,
    ZERO,
    both,
    cast,
    check,
    complex_from,
    complex_parts,
    const,
    load,
    make,
    minus,
    negation,
    plus,
    select,
    times,
)
from warp_eval.lower.ir.expr import BOOL, INT, INT64, Buffer, Expr, Kind, Place, Var, walk
from warp_eval.lower.ir.statements import Assign, Statement, Store, rewritten, under
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Unsupported

Write = tuple[Place, Expr]
_EXTREMES = ("minimum", "maximum")


def assign(b: Builder, target: Array, value: Any, join: str | None = None) -> None:
    """`target[...] = value`. With `join`, as in `np.add.at`, a repeated index counts each time."""
    target, value = _fitted(b, target, numeric(b, value))
    if not join and b.numba is None and _is_copied_in_order(b, target, value):
        raise Unsupported("NumPy copies a line in order, from another one that overlaps it")
    read = reader(value, target.shape)
    is_number = isinstance(value, Expr) and b.numba is None

    def element(index: Index) -> Expr:
        each = read(index)
        if is_number:
            return as_element(each, target.kind)
        return (
            cast(each, target.kind) if b.numba and each.kind == INT else convert(each, target.kind)
        )

    if target.is_list and value.kind != target.kind:
        raise Unsupported("a list would hold numbers of two types")
    if is_number:
        insist_that_it_fits(b, value, target.kind)
    storage = target.storage
    if not join and target.is_formula and storage.scope is b.scope and not storage.read_only:
        if _update_formula(b, target, element):
            return
    content = storage.in_memory()
    if join == "maximum" and target.scattered and target.kind.family == "f" and not b.in_kernel:
        insist_on(b, mapped(b, [Array(storage, storage.shape)], _checked_for_nan))
    nest = Nest(target.shape, unroll=True, starts=_starts(target), first=b.in_kernel)
    where = b.expand(nest.where())
    kind = Kind(target.dtype)
    writes = [
        (tuple(map(b.expand, target.place(index))), b.expand(cast(element(index), kind)))
        for index in nest.indexes
    ]
    if isinstance(content, Registers):
        _into_registers(b, content, nest, where, writes, join)
    else:
        _into_memory(b, content, nest, where, writes, join, target.scattered)
    storage.wrote()


def require_apart(b: Builder, target: Array, operands: Sequence[Any]) -> None:
    """For an operation in place. Numba does not copy an operand that overlaps the target."""
    if b.numba is not None and any(overlaps(b, target, each) for each in operands):
        raise Unsupported("Numba updates an array in order, from a view that overlaps it")


def overlaps(b: Builder, target: Array, value: Any) -> bool:
    """Whether it is a view in which one element may be another one of the target."""
    if not isinstance(value, Array) or value.storage is not target.storage or value is target:
        return False
    nest, buffer = Nest(target.shape), Buffer("target", INT64.dtype, ())
    if value.ndim > target.ndim or value.is_filtered or target.is_filtered:
        return value.locate is not None or target.locate is not None
    index = zip(value.shape, nest.index[target.ndim - value.ndim :])
    read = load(buffer, value.place(tuple(ZERO if axis is ONE else i for axis, i in index)))
    store = Store(b.origin, buffer, target.place(nest.index), read)
    return Turns(nest.ranges, [store], b.known, b.guard_natural).reads_collide(buffer)


def _is_copied_in_order(b: Builder, target: Array, value: Any) -> bool:
    """Along one axis NumPy takes no copy first, which shows if the two strides differ."""
    is_view = isinstance(value, Array) and value.storage is target.storage and value.ndim == 1
    if not is_view or target.ndim != 1 or target.scattered or target.is_filtered:
        return False
    ours, theirs = (
        [minus(x, y).data for x, y in zip(each.place((ONE,)), each.place((ZERO,)))]
        for each in (target, value)
    )
    if ours == theirs or not all(isinstance(step, int) for step in ours + theirs):
        return False
    return sum(ours) * sum(theirs) > 0 and overlaps(b, target, value)


def require_castable(value: Numeric, dtype: np.dtype[Any]) -> None:
    """For an operation in place."""
    is_whole_into_whole = value.kind == INT and dtype.kind in "iu"
    if not is_whole_into_whole and not np.can_cast(value.kind.dtype, dtype, "same_kind"):
        raise Unsupported(f"NumPy would refuse to put {value.kind.dtype.name} into {dtype.name}")


def _fitted(b: Builder, target: Array, value: Numeric) -> tuple[Array, Numeric]:
    if not isinstance(value, Array):
        return target, value
    extra = max(value.ndim - target.ndim, 0)
    if any(axis is not ONE for axis in value.shape[:extra]):
        raise Unsupported("a value has more axes than its target")
    if extra:
        value = value.view(value.shape[extra:], lambda index: (ZERO,) * extra + index, None)
    pairs = [(a, v) for a, v in zip(target.shape[::-1], value.shape[::-1]) if v is not ONE]
    if any(a is not v and Filter in (type(a), type(v)) for a, v in pairs):
        return _fitted(b, dense(b, target), dense(b, value))
    if any(a is ONE for a, _ in pairs):
        raise Unsupported("a value is longer than its target")
    aligned(b, [target, value])
    if len(pairs) < sum(not (isinstance(a, Expr) and a.is_const) for a in target.shape):
        reused(value)
    return target, value


def _starts(target: Array) -> list[Expr]:
    """Threads count along the storage, so that the kernel writes `u[i, j]`."""
    nest = Nest(target.shape)
    place = () if target.scattered else target.place(nest.index)
    offsets = [
        [minus(each, var) for each in place if minus(each, var).on_host and var in each.free]
        if isinstance(var, Var)
        else []
        for var in nest.index
    ]
    return [found[0] if found and found[0].is_const else ZERO for found in offsets]


def _update_formula(b: Builder, target: Array, element: Any) -> bool:
    """A store over all of a formula, or all that a mask picks, only gives it another formula."""
    storage = target.storage
    nest = Nest(target.shape)
    variables, place = nest.variables, target.place(nest.index)
    if any(isinstance(axis, Filter) for axis in storage.shape):
        covers = target.locate is None
    else:
        sizes = [span.stop for span in nest.ranges]
        covers = tuple(variables) == place and tuple(sizes) == storage.shape
    if not covers:
        return False
    value = cast(element(nest.index), Kind(target.dtype))
    where = TRUE if target.locate is None else nest.where()
    body = value if where is TRUE else select(where, value, storage.read(flat(nest.index)))
    assert isinstance(storage.content, Formulas)
    name = storage.content.parts[0].name.removesuffix("_re")
    storage.content, storage.as_of = formulas(b, variables, body), b.tick()
    storage.last_write = storage.as_of
    storage.name(name)
    return True


def _joined(b: Builder, join: str | None, old: Expr, value: Expr) -> Expr:
    return operate(b, join, [old, value], old.kind) if join else value


def _into_registers(
    b: Builder, content: Registers, nest: Nest, where: Expr, writes: list[Write], join: str | None
) -> None:
    if nest.ranges:
        ends = [(span.start, span.stop) for span in nest.ranges]
        if len(ends) > 1 or not all(end.is_const for end in ends[0]):
            raise Unsupported("a short array is written through a slice of unknown length")
        turns = [{nest.variables[0]: const(k)} for k in range(ends[0][0].data, ends[0][1].data)]
    else:
        turns = [{}]
    rows = [
        (substitute(where, t), tuple(substitute(i, t) for i in place), substitute(value, t))
        for t in turns
        for place, value in writes
    ]
    cells = set(content.cells.values())

    def settled(expr: Expr, place: Place) -> Expr:
        own = content.read(place).free if all(i.is_const for i in place) and not join else set()
        repeated = sum(other is place or other == place for _, other, _ in rows) > 1
        clashes = expr.free & cells if repeated else (expr.free & cells) - own
        return b.pin(expr, b.hint) if clashes else expr

    rows = [
        (settled(holds, place), tuple(settled(i, place) for i in place), settled(value, place))
        for holds, place, value in rows
    ]
    for holds, place, value in rows:
        old = content.read(place)
        for statement in content.write(
            b.origin, place, select(holds, _joined(b, join, old, value), old)
        ):
            b.emit(statement)


def _statements(
    b: Builder, content: Memory, where: Expr, writes: Sequence[Write], join: str | None = None
) -> list[Statement]:
    first: list[Statement] = []
    buffer = content.buffer

    def settled(expr: Expr, is_first: bool = False) -> Expr:
        if expr.kind.family == "c":
            return complex_from(*(settled(part) for part in complex_parts(expr)))
        if buffer not in expr.buffers or is_first:
            return expr
        first.append(Assign(b.origin, var := Var(f"new_{b.hint}", expr.kind), expr))
        return var

    def own_only(place: Place, value: Expr) -> bool:
        return value.kind.family != "c" and _reads_only(content, place, value, writes)

    ready = [
        (tuple(settled(i, len(writes) == 1) for i in place), settled(value, own_only(place, value)))
        for place, value in writes
    ]
    joined = [(place, _joined(b, join, content.read(place), value)) for place, value in ready]
    stores = [each for place, value in joined for each in content.write(b.origin, place, value)]
    return under(b.origin, where, [*first, *stores])


def _reads_only(content: Memory, place: Place, value: Expr, writes: Sequence[Write]) -> bool:
    """Whether no other store of the same turn can change the value."""
    others = [(*content.prefix, *other) for other, _ in writes if other is not place]
    loads = [each.args for each in walk(value) if each.op == "load" and each.data is content.buffer]
    return all(
        any(minus(x, y).is_const and x is not y for x, y in zip(read, other))
        for read in loads
        for other in others
    )


def _into_memory(
    b: Builder,
    content: Memory,
    nest: Nest,
    where: Expr,
    writes: list[Write],
    join: str | None,
    scattered: bool,
) -> None:
    buffer = content.buffer

    def turns(body: list[Statement]) -> Turns:
        return Turns(nest.ranges, body, b.known, b.guard_natural)

    read = [where, *(expr for place, value in writes for expr in (*place, value))]
    reads_itself = any(buffer in expr.buffers for expr in read)
    if (
        reads_itself
        and nest.ranges
        and turns(_statements(b, content, where, writes)).reads_collide(buffer)
    ):
        where, writes = _spilled(b, content, nest, where, writes)
    body = _statements(b, content, where, writes, join)
    if scattered and not b.in_kernel and turns(body).stores_collide(buffer):
        body = (
            _atomic(b, content, where, writes, join)
            if join
            else _last(b, content, nest, where, writes)
        )
    run_turns(b, nest.ranges, body)


def _spilled(
    b: Builder, content: Memory, nest: Nest, where: Expr, writes: list[Write]
) -> tuple[Expr, list[Write]]:
    """Computes what reads the target beforehand, into memory of its own."""
    shape = tuple(minus(span.stop, span.start) for span in nest.ranges)
    index = tuple(minus(span.var, span.start) for span in nest.ranges)
    early: list[Statement] = []

    def spill(expr: Expr) -> Expr:
        if content.buffer not in expr.buffers:
            return expr
        kept = memory(b, shape, expr.kind.dtype, f"new_{b.hint}")
        early.extend(kept.write(b.origin, index, cast(expr, Kind(expr.kind.dtype))))
        return cast(kept.read(index), expr.kind)

    def spill_index(expr: Expr, size: Expr) -> Expr:
        """A thread that failed has left its own unwritten, so it is checked once more."""
        kept = spill(expr)
        return kept if kept is expr else checked(b, kept, size)

    later_where = spill(where)
    flags, early = early, []
    later = [
        (tuple(map(spill_index, place, content.buffer.shape)), spill(value))
        for place, value in writes
    ]
    run_turns(b, nest.ranges, [*flags, *(under(b.origin, where, early) if early else [])])
    return later_where, later


def _atomic(
    b: Builder, content: Memory, where: Expr, writes: list[Write], join: str
) -> list[Statement]:
    element = content.buffer.element
    if join not in ("add", "subtract", *_EXTREMES) or element.dtype.name not in ATOMIC_DTYPES:
        raise Unsupported(f"threads cannot `{join}` to the same {element.dtype.name} at once")
    signed = [
        (p, operate(b, "negative", [v], v.kind) if join == "subtract" else v) for p, v in writes
    ]
    if join in _EXTREMES:
        signed = [(p, _checked_for_nan(v)) for p, v in writes]
    stores = [each for place, value in signed for each in content.write(b.origin, place, value)]
    for store in stores:
        assert isinstance(store, Store)
        store.atomic = join if join in _EXTREMES else "add"
    return under(b.origin, where, stores)


def _checked_for_nan(value: Expr) -> Expr:
    """An atomic extreme would drop it."""
    if value.kind.family == "c":
        raise Unsupported("complex numbers have no maximum")
    return (
        check(value, negation(make("isnan", value, kind=BOOL)))
        if value.kind.family == "f"
        else value
    )


def _last(
    b: Builder, content: Memory, nest: Nest, where: Expr, writes: list[Write]
) -> list[Statement]:
    """Where an index repeats the last store wins, so each element first learns which that is.

    Only those that are stored to are cleared, since they may be one row of a large table.
    """
    hint, b.hint = b.hint, f"last_{b.hint}"
    shape = content.buffer.shape
    winners = memory(b, shape, INT64.dtype, b.hint)
    array_over(b, winners, shape, INT64.dtype)
    clearing = [Store(b.origin, winners.buffer, place, const(-1, INT64)) for place, _ in writes]
    run_turns(b, nest.ranges, under(b.origin, where, list(clearing)))
    turns = [_position(nest, index) for index in nest.indexes]
    claims = [
        Store(b.origin, winners.buffer, place, turn, "maximum")
        for (place, _), turn in zip(writes, turns)
    ]
    run_turns(b, nest.ranges, under(b.origin, where, list(claims)))
    b.hint = hint
    body: list[Statement] = []
    for (place, value), turn in zip(writes, turns):
        wins = both(where, make("equal", winners.read(place), turn))
        body += _statements(b, content, wins, [(place, value)])
    if len(writes) > 1 and any(content.buffer in value.buffers for _, value in writes):
        raise Unsupported("a store through repeated indexes reads its own target")
    return rewritten(body, b.expand)


def _position(nest: Nest, index: Index) -> Expr:
    """A number that grows in NumPy's order of the elements."""
    position = ZERO
    for each in flat(index):
        spans = [var.range for var in each.free if var in nest.variables and var.range]
        width = minus(spans[0].stop, spans[0].start) if spans else const(4)
        position = plus(times(position, width), each)
    return cast(position, INT64)
