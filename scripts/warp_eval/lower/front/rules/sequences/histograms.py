"""Rules for histograms. Each number is looked up among the very edges that NumPy would compute."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.bisecting import demand_order
from warp_eval.lower.front.data.elementwise import apply, array_of, as_type, mapped
from warp_eval.lower.front.data.indexing import subscript
from warp_eval.lower.front.data.placing import array_over, constant, dense, formula, stored
from warp_eval.lower.front.data.storage import memory
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.host.demands import demand_finite
from warp_eval.lower.front.host.inputs import as_sequence
from warp_eval.lower.front.language.lists import new_list
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, METHODS, NoRule, rule
from warp_eval.lower.front.rules.sequences.searching import finder
from warp_eval.lower.front.rules.shapes import permuted, with_new_axes
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO, both, cast, const, make, minus, plus, select
from warp_eval.lower.ir.expr import FLOAT, FLOAT64, INT, INT64, Expr, Kind

_TEN = const(10)


def _numbers(b: Walker, value: Any) -> Array:
    array = array_of(b, as_sequence(b, value))
    if array.dtype.kind not in "iuf" or array.dtype == np.uint64 or b.numba is not None:
        raise NoRule
    return array


def _limits(b: Walker, data: Array, given: Any) -> list[Expr]:
    ends = [METHODS[end](b, data) for end in ("min", "max")] if given is None else None
    ends = ends or members_of(b, given, 2)
    if not all(isinstance(each, Expr) and each.kind.family in "iuf" for each in ends):
        raise NoRule
    return [b.pin(each, "limit") for each in ends]


def _even_edges(b: Walker, limits: list[Expr], bins: Expr, dtype: Any = None) -> Array:
    """As `np.linspace` computes them, in the type of their limits."""
    kind = Kind(np.linspace(limits[0].kind.of(0), limits[1].kind.of(1), 2).dtype)
    count, (low, high) = b.size(bins), (cast(each, kind) for each in limits)
    b.require(make("greater", count, ZERO))
    margin = select(make("equal", low, high), const(0.5, kind), const(0, kind))
    low, high = make("subtract", low, margin), make("add", high, margin)
    step = make("divide", make("subtract", high, low), cast(count, kind))

    def element(index: Index) -> Expr:
        inner = make("add", make("multiply", cast(index[0], kind), step), low)
        return cast(select(make("equal", index[0], count), high, inner), Kind(dtype or kind.dtype))

    edges = stored(b, formula(b, (plus(count, 1),), element))
    demand_finite(b, edges)
    demand_order(b, edges, functools.partial(make, "less"))
    return edges


def _given_edges(b: Walker, bins: Any) -> Array:
    edges = dense(b, _numbers(b, bins))
    if edges.ndim != 1:
        raise NoRule
    b.require(make("greater", edges.sizes[0], ONE))
    demand_order(b, edges, functools.partial(make, "less_equal"))
    return edges


def _binned(b: Walker, data: Array, edges: Array) -> Array:
    """Each number's bin, or -1. The last bin includes its upper edge."""
    kind, bins = Kind(np.result_type(data.dtype, edges.dtype)), minus(edges.sizes[0], 1)
    find = finder(b, edges, kind, "right")

    def element(value: Expr) -> Expr:
        is_inside = make("less_equal", cast(value, kind), cast(edges.at((bins,)), kind))
        place = minus(make("minimum", find(value), bins), 1)
        return cast(select(is_inside, place, const(-1)), INT64)

    places: Array = mapped(b, [data], element)
    return places


def _counted(b: Walker, data: Sequence[Array], edges: Sequence[Array], weights: Any) -> Array:
    places = [_binned(b, *each) for each in zip(data, edges)]
    inside = mapped(
        b, places, lambda *each: both(*(make("greater_equal", e, const(0, INT64)) for e in each))
    )
    amounts = None if weights is None else as_type(b, weights, np.float64)
    sizes = [minus(each.sizes[0], 1) for each in edges]
    counts = constant(b, sizes, const(0, INT64 if amounts is None else FLOAT64))
    if b.in_kernel:
        # Registers cannot take a loop of stores.
        zeros, counts = (
            counts,
            array_over(b, memory(b, counts.sizes, counts.dtype, b.hint), sizes, counts.dtype),
        )
        assign(b, counts, zeros)
    chosen = tuple(subscript(b, each, inside) for each in places)
    target = counts.view(chosen[0].shape, lambda i: tuple(cast(c.at(i), INT) for c in chosen), None)
    target.scattered = True
    assign(b, target, ONE if amounts is None else subscript(b, amounts, inside), join="add")
    return counts


def _widths(b: Walker, edges: Array) -> Any:
    return FUNCTIONS[id(np.diff)](b, edges)


@rule("np.histogram")
def _histogram(
    b: Walker, a: Any, bins: Any = _TEN, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Array, Array]:
    data, bins = _numbers(b, a), as_sequence(b, bins)
    weights = None if weights is None else _numbers(b, weights)
    if weights is not None and (weights.dtype.kind != "f" or weights.ndim != data.ndim):
        raise NoRule
    if isinstance(bins, Expr):
        limits = _limits(b, data, range)
        dtype = np.result_type(*(each.kind.of(0) for each in limits), data.dtype)
        edges = _even_edges(b, limits, bins, dtype if dtype.kind == "f" else FLOAT.dtype)
    else:
        edges = _given_edges(b, bins)
        # NumPy subtracts running sums here, so one infinity spoils all later bins.
        demand_finite(b, weights or ZERO)
    counts = _counted(b, [data], [edges], weights)
    counts = counts if weights is None else as_type(b, counts, weights.dtype)
    if b.static(density, "`density`"):
        per_width = apply(b, "divide", [counts, as_type(b, _widths(b, edges), np.float64)])
        counts = apply(b, "divide", [per_width, total(b, counts)])
    return counts, edges


def _of_columns(
    b: Walker, given: Sequence[Any], bins: Any, limits: Any, density: Any, weights: Any
) -> tuple[Array, list[Array]]:
    columns = [_numbers(b, each) for each in given]
    dtype, rank = np.result_type(*(each.dtype for each in columns)), len(columns)
    columns = [as_type(b, each, dtype) for each in columns]
    weights = None if weights is None else _numbers(b, weights)
    if {each.ndim for each in [*columns, weights] if each} != {1}:
        raise NoRule
    each_bins = [bins] * rank if isinstance(bins, Expr) else members_of(b, bins, rank)
    each_limits = [None] * rank if limits is None else members_of(b, limits, rank)
    edges = [
        _even_edges(b, _limits(b, column, ends), own)
        if isinstance(own, Expr)
        else _given_edges(b, own)
        for column, own, ends in zip(columns, each_bins, each_limits)
    ]
    counts = as_type(b, _counted(b, columns, edges, weights), np.float64)
    if b.static(density, "`density`"):
        whole = total(b, counts)
        for k, own in enumerate(edges):
            widths = with_new_axes(_widths(b, own), set(range(rank)) - {k})
            counts = apply(b, "divide", [counts, widths])
        counts = apply(b, "divide", [counts, whole])
    return counts, edges


@rule("np.histogramdd")
def _histogram_dd(
    b: Walker,
    sample: Any,
    bins: Any = _TEN,
    range: Any = None,
    density: Any = None,
    weights: Any = None,
) -> tuple[Array, Any]:
    if isinstance(sample, Array) and not sample.is_list:
        if sample.ndim != 2:
            raise NoRule
        sample = permuted(sample, [1, 0])
    counts, edges = _of_columns(b, members_of(b, sample), bins, range, density, weights)
    return counts, new_list(b, edges)


@rule("np.histogram2d")
def _histogram_2d(
    b: Walker,
    x: Any,
    y: Any,
    bins: Any = _TEN,
    range: Any = None,
    density: Any = None,
    weights: Any = None,
) -> tuple[Array, ...]:
    bins = as_sequence(b, bins)
    if isinstance(bins, Array) and bins.ndim == 1:
        # Two numbers would be the counts of bins.
        b.require(make("greater", dense(b, bins).sizes[0], const(2)))
        bins = (array_of(b, bins),) * 2
    elif isinstance(bins, (tuple, Items)) and len(bins) > 2:
        bins = (array_of(b, bins),) * 2
    counts, edges = _of_columns(b, [x, y], bins, range, density, weights)
    return counts, *edges
