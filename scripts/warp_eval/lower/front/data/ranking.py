"""The k-th least of a few numbers, as one expression. As in NumPy, a NaN comes last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Callable

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Axis, Index, Nest
from warp_eval.lower.front.data.reducing import identity, joined_over
from warp_eval.lower.front.data.storage import fixed_shape, places_of
from warp_eval.lower.ir.build import both, cast, const, is_nan, make, negation, product, select
from warp_eval.lower.ir.expr import BOOL, INT, Expr, Kind
from warp_eval.lower.ir.loops import counter, reduction, unravelled
from warp_eval.lower.ir.substitution import substitute

_COUNT = Kind(np.dtype("int32"))
_BYTE = Kind(np.dtype("uint8"))


@dataclass(frozen=True)
class Row:
    """Some elements that one thread looks at. They may lie along several axes."""

    shape: Sequence[Axis]
    at: Callable[[Index], Expr]

    def members(self) -> list[Expr] | None:
        """If there are few enough to spell out."""
        fixed = fixed_shape(self.shape)
        return [self.at(tuple(map(const, key))) for key in places_of(fixed)] if fixed else None


def row_of(array: Array, axes: Sequence[int], outer: Index) -> Row:
    """`outer` is an index into the other axes."""
    kept = [k for k in range(array.ndim) if k not in axes]

    def at(inner: Index) -> Expr:
        index = {**dict(zip(kept, outer)), **dict(zip(axes, inner))}
        return array.at(tuple(index[k] for k in range(array.ndim)))

    return Row([array.shape[k] for k in axes], at)


def precedes(first: Expr, second: Expr) -> Expr:
    if first.kind.family == "b":
        return both(negation(cast(first, BOOL)), second)
    only_second_is_nan = both(is_nan(second), negation(is_nan(first)))
    return make("logical_or", make("less", first, second), only_second_is_nan)


def count_in(b: Builder, row: Row, holds: Callable[[Index], Expr]) -> Expr:
    nest = Nest(row.shape, unroll=True, first=3)
    return cast(
        joined_over(b, nest, "add", [cast(holds(index), _COUNT) for index in nest.indexes]), INT
    )


def _exchanges(count: int) -> Iterator[tuple[int, int]]:
    """Batcher's odd-even merge sort."""
    for run in (2**k for k in range((count - 1).bit_length())):
        for gap in (run >> k for k in range(run.bit_length())):
            for start in range(gap % run, count - gap, 2 * gap):
                for low in range(start, min(start + gap, count - gap)):
                    if low // (2 * run) == (low + gap) // (2 * run):
                        yield low, low + gap


def sorted_members(
    members: Sequence[Expr], keep: Callable[[Expr], Expr] = lambda x: x
) -> list[Expr]:
    """By a fixed network of exchanges. Each value that it makes goes through `keep`."""
    kind = members[0].kind
    row = [keep(cast(each, _BYTE) if kind.family == "b" else each) for each in members]
    for low, high in _exchanges(len(row)):
        x, y = row[low], row[high]
        swaps = make("logical_or", make("less", y, x), is_nan(x))
        lesser = select(swaps, y, x) if kind.family == "f" else make("minimum", x, y)
        row[low], row[high] = keep(lesser), keep(make("maximum", x, y))
    return [cast(each, kind) for each in row]


def kth_least(b: Builder, row: Row, k: Expr) -> Expr:
    """The greatest of the elements that at most `k` others precede."""
    if k.is_const and (members := row.members()):
        return sorted_members(members)[int(k.data)]
    nest = Nest(row.shape, first=2)
    own = row.at(nest.index)
    value = cast(own, _BYTE) if own.kind.family == "b" else own
    is_early = make("less_equal", count_in(b, row, lambda i: precedes(row.at(i), own)), k)
    lowest = identity("maximum", value.kind)
    return cast(_in_one_loop(nest, lowest, select(is_early, value, lowest)), own.kind)


def _in_one_loop(nest: Nest, lowest: Expr, value: Expr) -> Expr:
    """The greatest value. Warp would unroll short loops within loops, to thousands of lines."""
    sizes = [span.stop for span in nest.ranges]
    turn = counter("i", product(sizes)).var if all(size.is_const for size in sizes) else None
    places = dict(zip(nest.variables, unravelled(turn, sizes))) if turn else {}
    where, value = (substitute(each, places) for each in (nest.where(), value))
    return reduction("maximum", [turn] if turn else nest.variables, lowest, where, value)


def rank_of(b: Builder, row: Row, place: Expr) -> Expr:
    """Where a stable sort puts one element of a row of one axis."""
    own = row.at((place,))

    def comes_first(index: Index) -> Expr:
        other = row.at(index)
        wins_a_tie = both(make("less", index[0], place), negation(precedes(own, other)))
        return make("logical_or", precedes(other, own), wins_a_tie)

    return count_in(b, row, comes_first)
