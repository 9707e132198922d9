"""Makes arrays. A new one is a formula, until an attempt finds that it needs memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Axis, Filter, Index, Nest, flat, long_axes
from warp_eval.lower.front.data.storage import (
    Memory,
    Registers,
    Storage,
    fixed_shape,
    formulas,
    memory,
    registers,
)
from warp_eval.lower.front.looping.appending import collect
from warp_eval.lower.ir.build import cast, load
from warp_eval.lower.ir.expr import INT, Expr, Kind, Range
from warp_eval.lower.ir.statements import Append, Statement, nested, rewritten, under
from warp_eval.lower.notes import Unsupported

MOST_THREAD_AXES = 4
COSTLY = 10
"""From this many operations, an element is not computed again for each row or turn."""


def formula(
    b: Builder,
    shape: Sequence[Axis],
    element: Callable[[Index], Expr],
    sources: Sequence[Array] = (),
    *,
    filled: bool = True,
) -> Array:
    """`sources` are what it is made from, and `filled` is false if its values mean nothing yet."""
    site, shape = b.next_site(), tuple(shape)
    nest = Nest(shape)
    body = element(nest.index)
    body = cast(body, Kind(body.kind.dtype))
    storage = Storage(b, site, shape, body.kind.dtype, formulas(b, nest.variables, body))
    for axis in shape:
        if isinstance(axis, Filter):
            axis.mask.storage.touch()
    _weigh(storage, sources)
    array = Array(storage, shape)
    return _give_memory(b, array, filled) if site in b.facts.in_memory else array


def _weigh(storage: Storage, sources: Sequence[Array]) -> None:
    """An array that is far larger than its sources is computed again rather than kept."""
    rank = long_axes(storage.shape)
    ranks = [long_axes(source.shape) for source in sources]
    storage.expanded = rank > 1 and (
        rank > max(ranks, default=rank) or any(source.storage.expanded for source in sources)
    )
    for source, own_rank in zip(sources, ranks):
        if own_rank < rank:
            reused(source)


def reused(array: Array) -> None:
    """Each element is about to be read many times."""
    storage = array.storage
    if array.is_formula and not storage.scope.in_kernel and storage.cost() >= COSTLY:
        if not storage.expanded:
            storage.needs_memory()


def _give_memory(b: Builder, array: Array, filled: bool) -> Array:
    source, storage = dense(b, array), array.storage
    read = Array(Storage(b, None, storage.shape, storage.dtype, storage.content), array.shape)
    read = read.view(source.shape, source.locate, None) if source.locate else read
    fixed = fixed_shape(source.shape)
    content: Memory | Registers
    if b.in_kernel and fixed is not None and array.dtype.kind != "c":
        content = registers(b, fixed, array.kind, b.hint, read.at)
    else:
        content = memory(b, source.sizes, array.dtype, b.hint)
        if filled:
            nest = Nest(source.shape, unroll=True, first=b.in_kernel)
            writes = [content.write(b.origin, index, read.at(index)) for index in nest.indexes]
            run_turns(b, nest.ranges, [each for group in writes for each in group])
    storage.shape = source.shape
    storage.hold(content)
    return Array(storage, source.shape)


def in_registers(b: Builder, array: Array, name: str) -> None:
    """A short array that a thread names is computed there and then, like a scalar."""
    storage, fixed = array.storage, fixed_shape(array.storage.shape)
    is_own = array.is_formula and storage.scope is b.scope
    if fixed is not None and is_own and array.dtype.kind != "c":
        storage.hold(registers(b, fixed, Kind(array.dtype), name, storage.read))


def run_turns(b: Builder, ranges: Sequence[Range], body: list[Statement]) -> None:
    """Runs independent turns: as a kernel from the host, and as loops inside a thread."""
    body = rewritten(body, b.expand)
    if b.in_kernel:
        b.scope.body += nested(b.origin, ranges, body)
    else:
        inner = nested(b.origin, ranges[MOST_THREAD_AXES:], body)
        b.launch(list(ranges[:MOST_THREAD_AXES]), inner)


def copy(b: Builder, array: Array) -> Array:
    return formula(b, array.shape, array.at, [array])


def copy_of_its_sort(b: Builder, array: Array) -> Array:
    """A copy that is a list if this is."""
    made = copy(b, array)
    made.is_list = array.is_list
    made.storage.holds_numpy_scalars = array.storage.holds_numpy_scalars
    return made


def stored(b: Builder, array: Array) -> Array:
    """The same values, in memory of their own."""
    made = copy(b, array)
    return _give_memory(b, made, filled=True) if made.is_formula else made


def constant(b: Builder, shape: Sequence[Axis], value: Expr, *, filled: bool = True) -> Array:
    array = formula(b, shape, lambda _: value, filled=filled)
    array.storage.in_c_order = True
    return array


def array_over(b: Builder, content: Memory | Registers, shape: Sequence[Expr], dtype: Any) -> Array:
    return Array(Storage(b, b.next_site(), tuple(shape), np.dtype(dtype), content), tuple(shape))


def unfilled(b: Builder, shape: Sequence[Expr], dtype: Any, hint: str) -> Array:
    """Memory for a function of the back end's support code to write."""
    return array_over(b, memory(b, tuple(shape), np.dtype(dtype), hint), shape, dtype)


def filter_by(b: Builder, mask: Array) -> Filter:
    """The same mask, unchanged, gives the same axis, so that its selections line up."""
    mask = dense(b, mask)
    key = ("filter", mask.sizes, _probe(b, mask), _last_change(b, mask.storage))
    for scope in reversed(b.scopes):
        if key in scope.cache:
            b.next_site()
            known: Filter = scope.cache[key]
            return known
        if scope.is_loop:
            break
    b.scope.cache[key] = made = Filter(copy(b, mask))
    return made


def _probe(b: Builder, mask: Array) -> Expr:
    index = b.scopes[0].cache.setdefault(("probe", mask.sizes), Nest(mask.shape).index)
    return b.expand(mask.at(index), count=False)


def _last_change(b: Builder, storage: Storage) -> int:
    return max((b.written.get(cell, 0) for cell in storage.cells()), default=0)


def dense(b: Builder, array: Array) -> Array:
    """A view without filtered axes. The places where each mask holds are listed, in order."""
    if not array.is_filtered:
        return array
    lists = [_places(b, axis) if isinstance(axis, Filter) else None for axis in array.shape]

    def locate(index: Index) -> Index:
        return tuple(each[1](k) if each else k for each, k in zip(lists, index))

    shape = [each[0] if each else axis for each, axis in zip(lists, array.shape)]
    view = array.view(shape, locate, None)
    view.scattered = True
    return view


def _places(b: Builder, axis: Filter) -> tuple[Expr, Callable[[Expr], Index]]:
    if b.in_kernel:
        raise Unsupported("each turn would have to list the places where a mask holds")
    known = next((scope.cache[axis] for scope in b.scopes if axis in scope.cache), None)
    if known is None:
        nest = Nest([axis])
        row = [Append(b.origin, axis, flat(nest.index))]
        body = nested(b.origin, nest.ranges[1:], under(b.origin, nest.where(), list(row)))
        length, columns = collect(b, nest.ranges[0], rewritten(body, b.expand), "kept")[axis]
        known = b.scope.cache[axis] = length, columns
    length, columns = known
    return length, lambda k: tuple(cast(load(column, (k,)), INT) for column in columns)
