"""Rules for shapes, and for views that have another."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import array_of, numeric, reader
from warp_eval.lower.front.data.indexing import subscript
from warp_eval.lower.front.data.path_types import joined_dtype, settle_dtype
from warp_eval.lower.front.data.placing import copy, dense, formula
from warp_eval.lower.front.data.reducing import axes_of, count
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import LAST, ONE, ZERO, const, factors_of, make, product, times
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.loops import ravelled, unravelled
from warp_eval.lower.ir.spelling import shape_text
from warp_eval.lower.notes import Unsupported


@rule(".shape np.shape")
def _shape(b: Walker, value: Any) -> tuple[Expr, ...]:
    value = numeric(b, value)
    return (
        tuple(count(b, value, [k]) for k in range(value.ndim)) if isinstance(value, Array) else ()
    )


@rule(".size np.size")
def _size(b: Walker, value: Any, axis: Any = None) -> Expr:
    shape = _shape(b, value)
    return product([shape[k] for k in axes_of(b, axis, len(shape))])


@rule(".ndim np.ndim")
def _rank(b: Walker, value: Any) -> Expr:
    return const(getattr(numeric(b, value), "ndim", 0))


@rule(".dtype")
def _dtype(b: Walker, value: Any) -> Any:
    if isinstance(value, Expr):
        settle_dtype(b, [value], joined_dtype)
    return value.kind.dtype


def unpacked(values: Sequence[Any]) -> tuple[Any, ...]:
    """Arguments that may be given one by one, or as a tuple."""
    is_packed = len(values) == 1 and isinstance(values[0], (tuple, Items))
    return tuple(values[0] if is_packed else values)


def permuted(array: Array, order: Sequence[int]) -> Array:
    if sorted(order) != list(range(array.ndim)):
        raise Unsupported("the axes are no permutation")
    back = [list(order).index(k) for k in range(array.ndim)]
    spelling = "{}.T" if back == sorted(back)[::-1] else f"{{}}.transpose({tuple(order)})"
    return array.view(
        [array.shape[k] for k in order], lambda i: tuple(i[k] for k in back), spelling
    )


@rule(".T np.transpose .transpose()")
def _transpose(b: Walker, a: Any, *order: Any, axes: Any = None) -> Any:
    if isinstance(a, Expr):
        return a
    a, given = array_of(b, a), unpacked([each for each in (*order, axes) if each is not None])
    return permuted(a, axes_of(b, given, a.ndim) if given else range(a.ndim)[::-1])


@rule("np.swapaxes .swapaxes()")
def _swap_axes(b: Walker, a: Any, axis1: Any, axis2: Any) -> Array:
    a = array_of(b, a)
    first, second = axes_of(b, (axis1, axis2), a.ndim)
    return permuted(a, [{first: second, second: first}.get(k, k) for k in range(a.ndim)])


@rule("np.moveaxis")
def move_axis(b: Walker, a: Any, source: Any, destination: Any) -> Array:
    a = array_of(b, a)
    sources, destinations = axes_of(b, source, a.ndim), axes_of(b, destination, a.ndim)
    order = [k for k in range(a.ndim) if k not in sources]
    for place, axis in sorted(zip(destinations, sources)):
        order.insert(place, axis)
    return permuted(a, order)


def with_new_axes(array: Array, places: Iterable[int]) -> Array:
    """With axes of length one at these places of the result."""
    new = sorted(places)
    rank, axes = array.ndim + len(new), iter(array.shape)
    shape = [ONE if k in new else next(axes) for k in range(rank)]
    spelling = "{}[" + ", ".join("None" if k in new else ":" for k in range(rank)) + "]"
    return array.view(shape, lambda i: tuple(i[k] for k in range(rank) if k not in new), spelling)


@rule("np.expand_dims")
def _expand_dims(b: Walker, a: Any, axis: Any) -> Array:
    a = array_of(b, a)
    return with_new_axes(a, axes_of(b, axis, a.ndim + len(unpacked([axis]))))


def at_least(b: Walker, a: Any, *, rank: int) -> Array:
    a = numeric(b, a)
    if isinstance(a, Expr):
        return formula(b, (ONE,) * rank, lambda _: a)
    return with_new_axes(a, range(rank - a.ndim)) if a.ndim < rank else a


rule("np.atleast_1d")(functools.partial(at_least, rank=1))
rule("np.atleast_2d")(functools.partial(at_least, rank=2))


@rule("np.squeeze .squeeze()")
def _squeeze(b: Walker, a: Any, axis: Any = None) -> Any:
    a = dense(b, array_of(b, a))
    gone = (
        [k for k in range(a.ndim) if a.shape[k] is ONE]
        if axis is None
        else axes_of(b, axis, a.ndim)
    )
    for k, size in enumerate(a.sizes):
        if k in gone:
            b.require_equal(size, ONE, "a squeezed axis and one")
        elif axis is None:
            b.require(make("greater", size, ONE))
    return subscript(b, a, tuple(ZERO if k in gone else WHOLE_AXIS for k in range(a.ndim)))


def _quotient_of(b: Walker, old: Sequence[Expr], known: Sequence[Expr]) -> Expr:
    """The length that `-1` stands for."""
    *left, number = factors_of(product(old))
    *given, divisor = factors_of(product(known))
    divisors = []
    for size in given:
        left.remove(size) if size in left else divisors.append(size)
    shared = math.gcd(number.data, divisor.data) or 1
    for size in known:
        b.require(make("greater", size, ZERO))
    rest = (
        times(product(left), number.data // shared),
        times(product(divisors), divisor.data // shared),
    )
    return b.small(make("quotient", *rest))


def reshaped(b: Walker, array: Array, sizes: Sequence[Expr], *, is_view: bool = False) -> Array:
    """With `is_view`, today's code raises where it could only copy."""
    array = dense(b, array)
    old = [b.symbols.resolved(size) for size in array.sizes]
    known = [b.size(size) for size in sizes if size is not LAST]
    if len(known) < len(sizes) - 1 or not sizes:
        raise NoRule
    given = iter(known)
    new = [_quotient_of(b, old, known) if size is LAST else next(given) for size in sizes]
    was, now = ([k for k, s in enumerate(shape) if s is not ONE] for shape in (old, new))
    if len(was) == len(now) and all(b.may_be_equal(old[j], new[k]) for j, k in zip(was, now)):
        for j, k in zip(was, now):
            b.require_equal(old[j], new[k], "an array and its new shape")
        same = dict(zip(was, now))
        spelling = f"{{}}.reshape({shape_text(new)})" if all(s.on_host for s in new) else None
        return array.view(
            new,
            lambda i: tuple(i[same[j]] if j in same else ZERO for j in range(len(old))),
            spelling,
        )
    b.require_equal(product(old), product(new), "an array and its new shape")
    view = _regrouped(array, old, new)
    return view if is_view else _view_or_copy(b, array, view)


def _regrouped(array: Array, old: list[Expr], new: list[Expr]) -> Array:
    head = next(
        (k for k, (x, y) in enumerate(zip(old, new)) if x is not y), min(len(old), len(new))
    )
    rest = zip(old[head:][::-1], new[head:][::-1])
    tail = next((k for k, (x, y) in enumerate(rest) if x is not y), min(len(old), len(new)) - head)

    def locate(index: Index) -> Index:
        end = len(new) - tail
        position = ravelled(index[head:end], new[head:end])
        return (*index[:head], *unravelled(position, old[head : len(old) - tail]), *index[end:])

    spelling = f"{{}}.reshape({shape_text(new)})" if all(size.on_host for size in new) else None
    return array.view(new, locate, spelling)


def _view_or_copy(b: Walker, array: Array, view: Array) -> Array:
    storage = array.storage
    if array.locate is None and storage.is_input and storage.host and array.ndim > 1:
        sample = b.symbols.by_path[str(storage.site)].sample
        if sample.is_contiguous() if storage.home else sample.flags.c_contiguous:
            asked = "is_contiguous()" if storage.home else "flags.c_contiguous"
            b.line("guard", f"require({storage.host}.{asked})")
            storage.in_c_order = True
    if array.locate is None and (storage.in_c_order or array.ndim == 1):
        return view
    made = copy(b, view)
    made.storage.follow(storage, "a reshaped array that NumPy may or may not have copied")
    return made


@rule("np.reshape .reshape()")
def _reshape(b: Walker, a: Any, *sizes: Any, shape: Any = None, newshape: Any = None) -> Array:
    given = unpacked([each for each in (*sizes, shape, newshape) if each is not None])
    if not all(isinstance(each, Expr) for each in given):
        raise NoRule
    return reshaped(b, array_of(b, a), given)


@rule("np.ravel .ravel()")
def as_one_axis(b: Walker, a: Any) -> Array:
    array = array_of(b, a)
    if array.ndim > 1:
        made = reshaped(b, array, (LAST,))
        if made.storage is not array.storage or array.storage.in_c_order:
            return made
        array = made
    elif array.locate is None and not array.storage.is_input:
        return array
    made = copy(b, dense(b, array))
    made.storage.follow(array.storage, "a flattened array that NumPy may or may not have copied")
    return made


@rule(".flatten()")
def flat_copy(b: Walker, a: Any) -> Array:
    a = array_of(b, a)
    return copy(b, reshaped(b, a, (LAST,)) if a.ndim > 1 else a)


@rule("np.broadcast_to")
def _broadcast_to(b: Walker, array: Any, shape: Any) -> Array:
    array, sizes = numeric(b, array), [b.size(each) for each in unpacked([shape])]
    if isinstance(array, Expr):
        return formula(b, sizes, lambda _: array)
    array = dense(b, array)
    for own, size in zip(array.sizes[::-1], sizes[::-1]):
        if own is not ONE:
            b.require_equal(own, size, "an array and the shape that it is stretched to")
    made = formula(b, sizes, reader(array, sizes), [array])
    made.storage.follow(array.storage, "a stretched view")
    return made
