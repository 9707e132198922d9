"""Rules for products of vectors and matrices. A large product of two matrices is left to BLAS."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Axis, Index, long_axes
from warp_eval.lower.front.data.elementwise import Numeric, aligned, apply, array_of, numeric
from warp_eval.lower.front.data.placing import dense, formula
from warp_eval.lower.front.data.reducing import axes_of, reduce
from warp_eval.lower.front.data.scalars import operate
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.moving import stack, subscript_along
from warp_eval.lower.front.rules.shapes import as_one_axis
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import LAST, ONE, ZERO, cast, const
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.notes import Unsupported

Labels = Sequence[Any]


def contracted(
    b: Walker, arrays: Sequence[Array], labels: Sequence[Labels], kept: Labels
) -> Numeric:
    """The product of the arrays, summed over each label that is not kept."""
    order = [*kept, *dict.fromkeys(each for own in labels for each in own if each not in kept)]
    spread = [_spread(b, array, own, order) for array, own in zip(arrays, labels)]
    shape, readers, sources = aligned(b, spread)
    is_dense_algebra = len(arrays) == 2 and all(
        any(
            long_axes([mine]) and theirs is ONE
            for mine, theirs in zip(x.shape[: len(kept)], y.shape)
        )
        for x, y in (spread, spread[::-1])
    )
    if is_dense_algebra and long_axes(shape[len(kept) :]) and not b.in_kernel:
        if not any(array.storage.expanded for array in arrays):
            raise Unsupported("a product of two large matrices is left to BLAS")
    kind = Kind(np.result_type(*(array.dtype for array in arrays)))

    def element(index: Index) -> Expr:
        factors = [cast(read(index), kind) for read in readers]
        return functools.reduce(lambda x, y: operate(b, "multiply", [x, y], kind), factors)

    terms = formula(b, shape, element, sources)
    summed = tuple(range(len(kept), len(order)))
    return reduce(b, terms, "add", summed, kind=kind) if summed else terms


def _spread(b: Walker, array: Array, own: Labels, order: Labels) -> Array:
    """A view with an axis for every label, of length one where the array has none."""
    if len(own) != array.ndim:
        raise Unsupported("the labels of a product do not fit its arrays")
    if len(set(own)) < len(own):
        array = dense(b, array)
        for label, size in zip(own, array.sizes):
            b.require_equal(array.sizes[list(own).index(label)], size, "two axes with one label")
    sizes: dict[Any, Axis] = dict(zip(own, array.shape))
    places = [list(order).index(label) for label in own]
    shape = [sizes.get(label, ONE) for label in order]
    return array.view(shape, lambda index: tuple(index[k] for k in places), None)


def _same_length(first: Array, second: Array, axis: int) -> None:
    """The summed axis does not stretch."""
    ends = (first.shape[-1], second.shape[axis])
    if ONE in ends and ends[0] is not ends[1]:
        raise Unsupported("the summed axes of a product differ in length")


@rule("np.matmul")
def matmul(b: Walker, x1: Any, x2: Any) -> Numeric:
    first, second = array_of(b, x1), array_of(b, x2)
    _same_length(first, second, -min(second.ndim, 2))
    batch = list(range(-max(first.ndim, second.ndim, 2) + 2, 0))
    rows, columns = ["i"][: first.ndim - 1], ["k"][: second.ndim - 1]
    labels = [[*batch, *rows, "j"][-first.ndim :], [*batch, "j", *columns][-second.ndim :]]
    return contracted(b, [first, second], labels, [*batch, *rows, *columns])


def _dot(b: Walker, a: Any, other: Any, *, inner: bool) -> Numeric:
    first, second = numeric(b, a), numeric(b, other)
    if isinstance(first, Expr) or isinstance(second, Expr):
        strong = [
            cast(e, Kind(e.kind.dtype)) if isinstance(e, Expr) else e for e in (first, second)
        ]
        return apply(b, "multiply", strong)
    axis = second.ndim - (1 if inner else min(second.ndim, 2))
    _same_length(first, second, axis)
    left = [*(("left", k) for k in range(first.ndim - 1)), "j"]
    right = ["j" if k == axis else ("right", k) for k in range(second.ndim)]
    return contracted(
        b, [first, second], [left, right], [each for each in left + right if each != "j"]
    )


rule("np.dot .dot()")(functools.partial(_dot, inner=False))
rule("np.inner")(functools.partial(_dot, inner=True))


@rule("np.vdot")
def _vdot(b: Walker, first: Any, second: Any) -> Numeric:
    return matmul(b, apply(b, "conjugate", [as_one_axis(b, first)]), as_one_axis(b, second))


@rule("np.outer")
def _outer(b: Walker, first: Any, second: Any) -> Numeric:
    return contracted(b, [as_one_axis(b, first), as_one_axis(b, second)], ["i", "j"], "ij")


@rule("np.tensordot")
def _tensor_dot(b: Walker, first: Any, second: Any, axes: Any = None) -> Numeric:
    first, second = array_of(b, first), array_of(b, second)
    if axes is None or isinstance(axes, Expr):
        number = 2 if axes is None else b.static(axes, "the number of summed axes")
        pairs = list(zip(range(first.ndim - number, first.ndim), range(number)))
    else:
        pairs = list(zip(*(axes_of(b, own, a.ndim) for own, a in zip(axes, (first, second)))))
    left = [("left", k) for k in range(first.ndim)]
    right = [next((left[x] for x, y in pairs if y == k), ("right", k)) for k in range(second.ndim)]
    return contracted(
        b, [first, second], [left, right], [e for e in left + right if (e in left) != (e in right)]
    )


@rule("np.einsum")
def _einsum(b: Walker, subscripts: Any, *operands: Any, optimize: Any = None) -> Numeric:
    if not isinstance(subscripts, str):
        raise NoRule
    arrays = [array_of(b, each) for each in operands]
    inputs, arrow, output = subscripts.replace(" ", "").replace("...", ".").partition("->")
    terms = inputs.split(",")
    extras = [a.ndim - len(term) + 1 if "." in term else 0 for a, term in zip(arrays, terms)]
    if not arrow:
        output = "." + "".join(sorted(c for c in inputs if c.isalpha() and inputs.count(c) == 1))

    def labels(term: str, extra: int) -> list[Any]:
        return [each for c in term for each in (range(-extra, 0) if c == "." else c)]

    own, kept = [labels(*pair) for pair in zip(terms, extras)], labels(output, max(extras))
    if len(terms) != len(arrays) or (len(arrays) == 1 and set(kept) == set(own[0])):
        raise NoRule
    return contracted(b, arrays, own, kept)


@rule("np.cross")
def _cross(b: Walker, first: Any, second: Any) -> Numeric:
    vectors = [array_of(b, first), array_of(b, second)]
    if any(each.shape[-1] is not const(3) for each in vectors):
        raise NoRule
    x, y = (
        [subscript_along(b, each, each.ndim - 1, const(k)) for k in range(3)] for each in vectors
    )

    def component(j: int, k: int) -> Numeric:
        terms = [apply(b, "multiply", [x[j], y[k]]), apply(b, "multiply", [x[k], y[j]])]
        return apply(b, "subtract", terms)

    components = (component(1, 2), component(2, 0), component(0, 1))
    return stack(b, components, LAST if isinstance(components[0], Array) else ZERO)
