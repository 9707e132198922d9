"""What a loop runs over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from warp_eval.lower.front.data.arrays import Array, Filter
from warp_eval.lower.front.data.indexing import selection, subscript
from warp_eval.lower.front.data.placing import dense
from warp_eval.lower.front.data.promotion import joined_kind
from warp_eval.lower.front.host.inputs import as_sequence
from warp_eval.lower.front.values import Items, Modelled, Record, Series, describe
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, cast, const, pick, plus, times
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.loops import counter, signed_turn_count
from warp_eval.lower.notes import Unsupported, Varies

MOST_SPELLED_OUT = 27


def series_of(b: Walker, value: Any) -> Series:
    value = as_sequence(b, value, of_layers=True)
    if isinstance(value, Record) and isinstance(value.maker.sample, type):
        value = tuple(value.fields.values()) if issubclass(value.maker.sample, tuple) else value
    if isinstance(value, Series):
        if value.made is not None:
            if value.is_spent or any(s.is_loop and s.started > value.made for s in b.scopes):
                raise Unsupported("an iterator is run more than once")
            value.is_spent = True
        return replace(value, made=None)
    if isinstance(value, Modelled):
        return value.series(b)
    if isinstance(value, Array):
        rows = dense(b, value)
        if not rows.ndim:
            raise Unsupported("it iterates over a tensor without axes")
        if rows.storage.home:
            return Series(ZERO, rows.sizes[0], 1, lambda k: selection(b, rows, k)[0])
        return Series(ZERO, rows.sizes[0], 1, lambda k: subscript(b, rows, k))
    if isinstance(value, (tuple, Items, dict, str)):
        return series_of_members(
            lambda: [const(each) if type(each) is int else each for each in value], "a list or dict"
        )
    raise Unsupported(f"it iterates over {describe(value)}")


def series_of_members(members_now: Callable[[], Sequence[Any]], what: str) -> Series:
    """Each member is read only as a loop comes to it, since an earlier turn may replace it."""
    count = len(members_now())

    def member(place: Expr) -> Any:
        if len(members := members_now()) != count:
            raise Unsupported(f"{what} changes its length while it is iterated")
        return picked(place, members)

    return Series(ZERO, const(count), 1, member)


def masked_series(value: Any) -> Series | None:
    """What a mask picks from a row, as the whole row. A thread cannot list the places."""
    axis = value.shape[0] if isinstance(value, Array) else None
    if not isinstance(axis, Filter) or axis.mask.ndim > 1:
        return None

    def item(k: Expr) -> Any:
        row = value.view(value.shape[1:], lambda index: ((k,), *index), None)
        return row if row.ndim or row.storage.home else row.at(())

    return Series(ZERO, axis.mask.sizes[0], 1, item, holds=lambda k: axis.mask.at((k,)))


def length_of(series: Series) -> Expr:
    """Negative for some empty ranges."""
    return signed_turn_count(counter("i", series.stop, series.start, series.step))


def nth(series: Series, number: Expr) -> Any:
    return series.item(plus(series.start, times(number, series.step)))


def members_of(b: Walker, value: Any, count: int | None = None) -> list[Any]:
    """All items, whose number must be known or is `count`."""
    series = series_of(b, value)
    length = length_of(series)
    if count is not None:
        b.require_equal(length, const(count), "a sequence and the names that it is unpacked into")
    else:
        count = max(b.static(length, "the length of a sequence"), 0)
        if count > MOST_SPELLED_OUT and not isinstance(value, (tuple, Items)):
            raise Unsupported("a long sequence is taken apart")
    return [nth(series, const(place)) for place in range(count)]


def picked(index: Expr, members: Sequence[Any]) -> Any:
    """One member, by an index that is in range."""
    if index.is_const:
        return members[index.data]
    if members and all(isinstance(each, Expr) for each in members):
        kind = members[0].kind
        for each in members:
            kind = joined_kind(kind, each.kind)
        return pick(index, [cast(each, kind) for each in members])
    if all(isinstance(each, (tuple, Items)) for each in members):
        if len({len(each) for each in members}) == 1:
            return tuple(picked(index, column) for column in zip(*members))
    raise Varies("a list of arrays or objects is indexed by a value known only at run time")
