"""Rules that sort tensors, pick from them by rank, and sum along them."""

from __future__ import annotations

import functools
import math
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import apply
from warp_eval.lower.front.data.placing import copy, dense
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.rules.sequences.ordering import kth
from warp_eval.lower.front.rules.shapes import with_new_axes
from warp_eval.lower.front.tensors.operators import in_kind, promoted
from warp_eval.lower.front.tensors.reductions import reduced_by_numpy
from warp_eval.lower.front.tensors.results import with_indexes
from warp_eval.lower.front.tensors.shapes import axis_of, item_along
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import kind_given, number_of, numpy_dtype, torch
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    LAST,
    ONE,
    TRUE,
    ZERO,
    both,
    const,
    make,
    minus,
    negation,
)
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.ir.spelling import samples_of

LONGEST_ROW_OF_A_THREAD = 256


def _keys(b: Walker, input: Array, descending: Any) -> Array:
    """What sorts upwards as the tensor does in the way asked. Doing it again gives the tensor."""
    if not input.ndim or input.kind.family == "b":
        raise NoRule
    if not b.static(descending, "the direction of a sort"):
        return input
    _without_nan(b, input)
    turned: Array = apply(b, "negative" if input.kind.family == "f" else "invert", [input])
    return turned


def _without_nan(b: Walker, input: Array) -> None:
    if input.kind.family == "f":
        b.require(negation(both(as_numpy(b, "any", apply(b, "isnan", [input])))))


@spelled("torch.argsort .argsort()")
def _order(
    b: Walker, input: Any, dim: Any = LAST, descending: Any = FALSE, *, stable: Any = FALSE
) -> Any:
    """On the CPU every sort of PyTorch's is stable."""
    is_stable = b.static(stable, "`stable`") or input.storage.home == "cpu"
    return as_numpy(b, "argsort", _keys(b, input, descending), dim, "stable" if is_stable else None)


def _sorted(b: Walker, input: Array, dim: Any, descending: Any) -> Array:
    ordered: Array = as_numpy(b, "sort", _keys(b, input, descending), dim)
    if b.static(descending, "the direction of a sort"):
        ordered = apply(b, "negative" if input.kind.family == "f" else "invert", [ordered])
    return ordered


@spelled("torch.sort .sort()")
def _sort(
    b: Walker, input: Any, dim: Any = LAST, descending: Any = FALSE, *, stable: Any = FALSE
) -> Any:
    values = functools.partial(_sorted, b, input, dim, descending)
    places = functools.partial(_order, b, input, dim, descending, stable=stable)
    return with_indexes(b, "sort", input, values, places)


def _length(b: Walker, input: Array, dim: Any) -> Expr:
    return dense(b, input).sizes[axis_of(b, dim, input)]


@spelled("torch.topk .topk()")
def _top(
    b: Walker, input: Any, k: Any, dim: Any = LAST, largest: Any = TRUE, sorted: Any = TRUE
) -> Any:
    """Which of equal values it takes is PyTorch's own choice, so a tie among them declines."""
    if not b.static(sorted, "`sorted`"):
        raise NoRule
    count = b.size(number_of(k))
    b.require(make("less_equal", count, _length(b, input, dim)))

    def first(ordered: Array, more: int = 0) -> Array:
        return copy(b, item_along(b, ordered, dim, slice(None, minus(count, -more))))

    def places() -> Array:
        order = as_numpy(b, "argsort", _keys(b, input, largest), dim, "stable")
        taken = as_numpy(b, "take_along_axis", input, first(order, 1), dim)
        ends = [item_along(b, taken, dim, cut) for cut in (slice(ONE, None), slice(None, LAST))]
        _without_nan(b, taken)
        b.require(both(as_numpy(b, "all", apply(b, "not_equal", ends))))
        return first(order)

    return with_indexes(b, "topk", input, lambda: first(_sorted(b, input, dim, largest)), places)


def _by_rank(b: Walker, name: str, input: Array, rank: Expr, dim: Any, keepdim: Any) -> Any:
    axis, length = axis_of(b, dim, input), _length(b, input, dim)
    b.require(both(make("greater_equal", rank, ZERO), make("less", rank, length)))

    def kept() -> Array:
        if max(samples_of(length), default=0) > LONGEST_ROW_OF_A_THREAD or input.ndim == 1:
            _without_nan(b, input)
            row = item_along(b, _sorted(b, input, dim, FALSE), dim, rank)
        else:
            row = kth(b, dense(b, input), axis, rank)
            if name == "median" and input.kind.family == "f":
                has_nan = reduced_by_numpy(b, "any", apply(b, "isnan", [input]), dim, FALSE)
                row = as_numpy(b, "where", has_nan, const(math.nan, input.kind), row)
        return with_new_axes(copy(b, row), [axis])

    def values() -> Array:
        return (
            kept() if b.static(keepdim, "`keepdim`") else copy(b, item_along(b, kept(), dim, ZERO))
        )

    def places() -> Any:
        found = apply(b, "equal", [input, kept()])
        once = apply(b, "equal", [reduced_by_numpy(b, "sum", found, dim, TRUE), ONE])
        b.require(both(as_numpy(b, "all", once)))
        return reduced_by_numpy(b, "argmax", found, dim, keepdim)

    return with_indexes(b, name, input, values, places)


@spelled("torch.median .median()")
def _median(b: Walker, input: Any, dim: Any = None, keepdim: Any = FALSE) -> Any:
    """The lower of two in the middle."""
    if not input.ndim or input.kind.family == "b":
        raise NoRule
    if dim is None:
        row = as_numpy(b, "ravel", input)
        return _median(b, copy(b, row), ZERO).attribute(b, "values")
    middle = make("quotient", minus(_length(b, input, dim), 1), const(2))
    return _by_rank(b, "median", input, middle, dim, keepdim)


@spelled("torch.kthvalue .kthvalue()")
def _kth_value(b: Walker, input: Any, k: Any, dim: Any = LAST, keepdim: Any = FALSE) -> Any:
    return _by_rank(b, "kthvalue", input, minus(b.small(k), 1), dim, keepdim)


def _running(b: Walker, input: Any, dim: Any, *, dtype: Any = None, name: str) -> Any:
    if not input.ndim:
        raise NoRule
    kind = Kind(numpy_dtype(dtype)) if dtype else kind_given(torch().sum, input)
    # PyTorch carries float32 along in float64.
    wide = Kind(numpy_dtype(float)) if kind.family == "f" else kind
    return in_kind(b, as_numpy(b, name, in_kind(b, in_kind(b, input, kind), wide), dim), kind)


for _name in ("cumsum", "cumprod"):
    spelled(_name)(functools.partial(_running, name=_name))


@spelled("torch.unique .unique()")
def _unique(
    b: Walker,
    input: Any,
    sorted: Any = TRUE,
    return_inverse: Any = FALSE,
    return_counts: Any = FALSE,
) -> Any:
    if not input.ndim or not b.static(sorted, "`sorted`"):
        raise NoRule
    _without_nan(b, input)
    return as_numpy(b, "unique", input, return_inverse=return_inverse, return_counts=return_counts)


@spelled("torch.searchsorted")
def _search(b: Walker, sorted_sequence: Any, input: Any, *, right: Any = FALSE) -> Any:
    side = "right" if b.static(right, "`right`") else "left"
    return as_numpy(b, "searchsorted", *promoted(b, sorted_sequence, input), side)


@spelled("torch.bucketize")
def _bucketize(b: Walker, input: Any, boundaries: Any, *, right: Any = FALSE) -> Any:
    return _search(b, boundaries, input, right=right)
