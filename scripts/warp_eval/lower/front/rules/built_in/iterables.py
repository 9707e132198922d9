"""Rules for Python's ranges, iterators and containers."""

from __future__ import annotations

import ast
import dataclasses
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import copy_of_its_sort
from warp_eval.lower.front.data.reducing import count
from warp_eval.lower.front.language.lists import new_list
from warp_eval.lower.front.language.objects import call_special
from warp_eval.lower.front.looping.iterating import length_of, members_of, nth, series_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.values import Host, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO, cast, make, minus, plus, product, times
from warp_eval.lower.ir.expr import INT, Expr
from warp_eval.lower.ir.loops import unravelled
from warp_eval.lower.ir.spelling import MISSING


@rule("range")
def _range(b: Walker, *ends: Any) -> Series:
    if not 1 <= len(ends) <= 3 or not all(isinstance(each, Expr) for each in ends):
        raise NoRule
    bounds = [b.small(each if b.in_kernel else b.to_host(each)) for each in ends]
    start, stop, step = [ZERO, *bounds, ONE] if len(ends) == 1 else [*bounds, ONE][:3]
    if step.is_const and step.data:
        return Series(start, stop, step.data, lambda k: k, counts=True)
    b.require(make("greater", step, ZERO))
    turns = b.small(make("quotient", plus(minus(stop, start), minus(step, 1)), step))
    return Series(ZERO, turns, 1, lambda k: plus(start, times(k, step)))


@rule("enumerate")
def _enumerate(b: Walker, iterable: Any, start: Any = ZERO) -> Series:
    inner, first = series_of(b, iterable), b.small(start)
    return Series(ZERO, length_of(inner), 1, lambda k: (plus(first, k), nth(inner, k)))


@rule("zip")
def _zip(b: Walker, *iterables: Any) -> Series:
    inner = [series_of(b, each) for each in iterables]
    length = length_of(inner[0])
    for other in map(length_of, inner[1:]):
        if b.may_be_equal(length, other):
            b.require_equal(length, other, "two sequences")
        else:
            length = make("minimum", length, other)
    return Series(ZERO, length, 1, lambda k: tuple(nth(each, k) for each in inner))


@rule("map")
def _map(b: Walker, function: Any, *iterables: Any) -> Series:
    inner = _zip(b, *iterables)
    return Series(ZERO, inner.stop, 1, lambda k: b.call(function, inner.item(k), {}))


@rule("dict")
def keyword_dict(b: Walker, **entries: Any) -> dict[str, Any]:
    return {key: b.pin_if_number(e, key) for key, e in entries.items()}


@rule("reversed")
def _reversed(b: Walker, iterable: Any) -> Series:
    inner = series_of(b, iterable)
    last = plus(inner.start, times(minus(length_of(inner), 1), inner.step))
    return Series(last, minus(inner.start, inner.step), -inner.step, inner.item, inner.counts)


@rule("iter")
def _iter(b: Walker, iterable: Any) -> Series:
    if isinstance(iterable, Series) and iterable.made is not None:
        return iterable
    return dataclasses.replace(series_of(b, iterable), counts=False)


@rule("next")
def _next(b: Walker, iterator: Any) -> Any:
    """Only the first item, since the iterator then counts as spent."""
    if not isinstance(iterator, Series) or iterator.made is None or iterator.holds:
        raise NoRule
    series = series_of(b, iterator)
    b.require(make("greater", length_of(series), ZERO))
    return nth(series, ZERO)


@rule("len")
def _len(b: Walker, value: Any) -> Expr:
    if isinstance(value, Array) and value.ndim:
        return count(b, value, [0])
    if (own := call_special(b, "len", value)) is not MISSING:
        return cast(own, INT)
    if isinstance(value, Host):
        raise NoRule
    return make("maximum", length_of(series_of(b, value)), ZERO)


@rule("tuple")
def _tuple(b: Walker, iterable: Any) -> tuple[Any, ...]:
    return tuple(members_of(b, iterable))


@rule("list")
def _list(b: Walker, iterable: Any = ()) -> Any:
    if isinstance(iterable, Array) and iterable.is_list and iterable.ndim == 1:
        return copy_of_its_sort(b, iterable)
    return new_list(b, members_of(b, iterable))


@rule("slice")
def _slice(b: Walker, *ends: Any) -> slice:
    return slice(*(b.pin_if_number(each, "end") for each in ends))


@rule("tqdm.tqdm tqdm.auto.tqdm")
def _progress(b: Walker, iterable: Any, *_: Any, **__: Any) -> Series:
    """In a loop's header, where nothing else can use it. The route shows no bar."""
    if not isinstance(b.frame.statement, ast.For):
        raise NoRule
    return series_of(b, iterable)


@rule("tqdm.trange tqdm.auto.trange")
def _progress_range(b: Walker, *ends: Any, **_: Any) -> Series:
    return _progress(b, _range(b, *ends))


@rule("itertools.product")
def _product(b: Walker, *iterables: Any, repeat: Any = ONE) -> Series:
    inner = [series_of(b, each) for each in iterables] * b.static(repeat, "`repeat`")
    sizes = [b.size(length_of(each)) for each in inner]

    def item(k: Expr) -> tuple[Any, ...]:
        return tuple(nth(each, place) for each, place in zip(inner, unravelled(k, sizes)))

    return Series(ZERO, b.small(product(sizes)), 1, item)


@rule("itertools.combinations")
def _pairs(b: Walker, iterable: Any, r: Any) -> Series:
    """In a loop's header, as the turns of the full square that lie above its diagonal."""
    if getattr(b.frame.statement, "iter", None) is not b.node or b.static(r, "`r`") != 2:
        raise NoRule
    inner = series_of(b, iterable)
    sizes = [b.size(length_of(inner))] * 2

    def item(k: Expr) -> tuple[Any, ...]:
        return tuple(nth(inner, place) for place in unravelled(k, sizes))

    def holds(k: Expr) -> Expr:
        return make("less", *unravelled(k, sizes))

    return Series(ZERO, b.small(product(sizes)), 1, item, holds=holds)
