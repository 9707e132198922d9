"""Rules for functions that make arrays."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Axis, Index
from warp_eval.lower.front.data.checks import insist_on, insist_that_it_fits
from warp_eval.lower.front.data.elementwise import (
    Numeric,
    apply,
    array_of,
    as_listed,
    as_type,
    mapped,
    numeric,
)
from warp_eval.lower.front.data.indexing import places_where
from warp_eval.lower.front.data.placing import constant, copy, dense, formula
from warp_eval.lower.front.data.promotion import supported
from warp_eval.lower.front.data.scalars import as_element, convert
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import to_whole
from warp_eval.lower.front.rules.shapes import as_one_axis
from warp_eval.lower.front.values import Items, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    ONE,
    TRUE,
    ZERO,
    cast,
    const,
    make,
    minus,
    pick,
    plus,
    product,
    select,
    times,
)
from warp_eval.lower.ir.expr import FLOAT, INT, Expr, Kind
from warp_eval.lower.ir.loops import counter, signed_turn_count, unravelled
from warp_eval.lower.notes import Unsupported

_LONGEST_LITERAL = 27


def dtype_of(value: Any, default: Any = float) -> np.dtype[Any]:
    is_numba_type = type(value).__module__.partition(".")[0] == "numba"
    try:
        return supported(default if value is None else value.name if is_numba_type else value)
    except (TypeError, AttributeError):
        raise Unsupported("a dtype is not known in advance") from None


def given_shape(b: Walker, value: Any) -> tuple[Expr, ...]:
    sizes = list(value) if isinstance(value, (tuple, Items)) else [value]
    if not sizes or not all(isinstance(each, Expr) for each in sizes):
        raise Unsupported("a shape is not a tuple of whole numbers")
    return tuple(b.size(each) for each in sizes)


def _filled(b: Walker, shape: Sequence[Axis], dtype: np.dtype[Any], value: Any) -> Array:
    if not isinstance(value, Array):
        element = convert(b.pin(ZERO if value is None else value, b.hint), Kind(dtype))
        return constant(b, shape, element, filled=value is not None)
    made = constant(b, shape, const(0, Kind(dtype)), filled=False)
    assign(b, made, value)
    return made


def _new(
    b: Walker, shape: Any, dtype: Any = None, order: Any = "C", *, value: Expr | None
) -> Array:
    made = _filled(b, given_shape(b, shape), dtype_of(dtype), value)
    made.storage.in_c_order = order == "C"
    return made


def _like(b: Walker, a: Any, dtype: Any = None, *, value: Any) -> Array:
    a = array_of(b, a)
    made = _filled(b, a.shape, dtype_of(dtype, a.dtype), value)
    made.storage.in_c_order = a.ndim == 1 or (a.storage.in_c_order and a.locate is None)
    return made


for _name, _value in (("zeros", ZERO), ("ones", ONE), ("empty", None)):
    rule(f"np.{_name}")(functools.partial(_new, value=_value))
    rule(f"np.{_name}_like")(functools.partial(_like, value=_value))


@rule("np.ndarray")
def _uninitialised(b: Walker, shape: Any, dtype: Any = None, *, order: Any = "C") -> Array:
    return _new(b, shape, dtype, order, value=None)


@rule("np.full")
def _full(b: Walker, shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    value = numeric(b, fill_value)
    return _filled(b, given_shape(b, shape), dtype_of(dtype, value.kind.dtype), value)


@rule("np.full_like")
def _full_like(b: Walker, a: Any, fill_value: Any, dtype: Any = None) -> Array:
    return _like(b, a, dtype, value=numeric(b, fill_value))


@rule(".fill()")
def _fill(b: Walker, array: Array, value: Any) -> None:
    assign(b, array, value)


@rule("np.copyto")
def _copy_to(b: Walker, dst: Any, src: Any) -> None:
    assign(b, array_of(b, dst), src)


@rule("np.copy .copy()")
def _copy(b: Walker, a: Any) -> Numeric:
    return _array(b, a)


@rule("np.array")
def _array(b: Walker, value: Any, dtype: Any = None, *, copy: Any = TRUE) -> Numeric:
    if copy is None or not b.static(copy, "`copy`"):
        # With False, NumPy 2 raises where it would have to copy.
        same = _as_array(b, value, dtype)
        if copy is not None and same is not value:
            raise NoRule
        return same
    if isinstance(value, (tuple, Items)) and len(value) > _LONGEST_LITERAL:
        raise NoRule
    if isinstance(value, Series) and value.counts:
        return _arange(b, value.start, value.stop, const(value.step), dtype)
    if dtype is not None and b.numba is None:
        _insist_that_all_fit(b, value, Kind(dtype_of(dtype)))
    value = numeric(b, value) if dtype is None else as_listed(b, value)
    if isinstance(value, Expr):
        raise NoRule
    return as_type(b, value, dtype_of(dtype, value.dtype))


def _insist_that_all_fit(b: Walker, value: Any, kind: Kind) -> None:
    if isinstance(value, (tuple, Items)):
        for member in value:
            _insist_that_all_fit(b, member, kind)
    elif isinstance(value, Expr):
        insist_that_it_fits(b, value, kind)
    elif isinstance(value, Array) and value.is_list and not np.can_cast(value.dtype, kind.dtype):
        insist_on(b, mapped(b, [value], lambda each: as_element(each, kind)))


@rule("np.asarray np.asanyarray")
def _as_array(b: Walker, a: Any, dtype: Any = None) -> Numeric:
    is_same = isinstance(a, Array) and not a.is_list and dtype_of(dtype, a.dtype) == a.dtype
    return a if is_same else _array(b, a, dtype)


@rule(".view()")
def _plain_view(b: Walker, array: Any, kind: Any) -> Any:
    if kind is not np.ndarray:
        raise NoRule
    return array


@rule("np.ascontiguousarray np.asfortranarray")
def _contiguous(b: Walker, a: Any, dtype: Any = None) -> Numeric:
    same = _as_array(b, a, dtype)
    if same is not a:
        return same
    made = copy(b, a)
    made.storage.follow(a.storage, "an array that is a copy only for some memory layouts")
    return made


@rule(".astype()")
def _as_type(b: Walker, value: Any, dtype: Any, *, copy: Any = TRUE) -> Numeric:
    if not b.static(copy, "`copy`") and value.kind.dtype == dtype_of(dtype):
        return value
    return as_type(b, value, dtype_of(dtype))


def scalar_type(b: Walker, value: Any, *, dtype: Any) -> Numeric:
    if isinstance(value, Expr) and value.kind == INT and b.numba is None:
        return convert(value, Kind(dtype_of(dtype)))
    return _as_array(b, value, dtype) if isinstance(value, Array) else as_type(b, value, dtype)


@rule(".item()")
def _item(b: Walker, value: Any) -> Expr:
    if isinstance(value, Array):
        for size in dense(b, value).sizes:
            b.require_equal(size, ONE, "an array and a number")
        value = dense(b, value).at((ZERO,) * value.ndim)
    return cast(value, value.kind.in_python)


@rule("np.arange")
def _arange(b: Walker, start: Any, stop: Any = None, step: Any = ONE, dtype: Any = None) -> Array:
    start, stop = (ZERO, start) if stop is None else (start, stop)
    ends = [start, stop, step]
    if not all(isinstance(each, Expr) and each.kind.family in "if" for each in ends):
        raise NoRule
    start, stop, step = ends = ends if b.in_kernel else [b.to_host(each) for each in ends]
    if all(each.kind.is_whole for each in ends):
        stride, first = b.static(step, "a step"), b.small(start)
        length = signed_turn_count(counter("i", b.small(stop), first, stride))
        length = length if b.is_natural(length) else make("maximum", length, ZERO)
        kind = Kind(dtype_of(dtype, np.result_type(*(each.kind.dtype for each in ends))))
        return formula(b, (length,), lambda index: cast(plus(first, times(index[0], stride)), kind))
    if dtype_of(dtype) != FLOAT.dtype or any(each.kind.dtype == np.float32 for each in ends):
        raise NoRule
    start, stop, step = (b.pin(cast(each, FLOAT), "end") for each in ends)
    turns = apply(b, "divide", [apply(b, "subtract", [stop, start], "{} - {}"), step], "{} / {}")
    length = make("maximum", b.small(to_whole(b, turns, name="ceil")), ZERO)
    stride = make("subtract", make("add", start, step), start)
    return formula(
        b, (length,), lambda i: make("add", start, make("multiply", cast(i[0], FLOAT), stride))
    )


@rule("np.linspace")
def _linspace(
    b: Walker, start: Any, stop: Any, num: Any = None, endpoint: Any = TRUE, *, dtype: Any = None
) -> Array:
    if not all(
        isinstance(e, Expr) and e.kind.dtype in (INT.dtype, FLOAT.dtype) for e in (start, stop)
    ):
        raise NoRule
    kind, closed = Kind(dtype_of(dtype)), b.static(endpoint, "`endpoint`")
    if kind.family != "f":
        raise NoRule
    length = b.size(const(50) if num is None else num)
    start, stop = (b.pin(cast(each, FLOAT), "end") for each in (start, stop))
    steps = minus(length, int(closed))
    b.require(make("greater", steps, ZERO))
    width = apply(b, "subtract", [stop, start], "{} - {}")
    step = b.pin(apply(b, "divide", [width, steps], "{} / {}"), f"{b.hint}_step", named=True)

    def element(index: Index) -> Expr:
        value = make("add", make("multiply", cast(index[0], FLOAT), step), start)
        return cast(select(make("equal", index[0], steps), stop, value) if closed else value, kind)

    return formula(b, (length,), element)


@rule("np.eye np.identity")
def _eye(b: Walker, N: Any, M: Any = None, k: Any = ZERO, dtype: Any = None) -> Array:
    kind = Kind(dtype_of(dtype))
    shape, offset = given_shape(b, (N, N if M is None else M)), b.small(k)
    return formula(b, shape, lambda i: cast(make("equal", plus(i[0], offset), i[1]), kind))


def _in_triangle(index: Index, offset: Expr, upper: bool) -> Expr:
    return make("greater_equal" if upper else "less_equal", index[-1], plus(index[-2], offset))


def _triangle(b: Walker, m: Any, k: Any = ZERO, *, upper: bool) -> Array:
    m, offset = dense(b, array_of(b, m)), b.small(k)
    if m.ndim < 2:
        raise NoRule
    zero = const(0, m.kind)
    return formula(b, m.shape, lambda i: select(_in_triangle(i, offset, upper), m.at(i), zero), [m])


def _triangle_places(b: Walker, n: Any, k: Any = ZERO, m: Any = None, *, upper: bool) -> Any:
    shape, offset = given_shape(b, (n, n if m is None else m)), b.small(k)
    return places_where(b, formula(b, shape, lambda index: _in_triangle(index, offset, upper)))


for _name, _upper in (("triu", True), ("tril", False)):
    rule(f"np.{_name}")(functools.partial(_triangle, upper=_upper))
    rule(f"np.{_name}_indices")(functools.partial(_triangle_places, upper=_upper))


@rule("np.fill_diagonal")
def _fill_diagonal(b: Walker, a: Any, val: Any) -> None:
    a = dense(b, array_of(b, a))
    if a.ndim != 2 or not isinstance(val, Expr):
        raise NoRule
    if a.is_formula:
        value = convert(b.pin(val, b.hint), a.kind)
        assign(b, a, formula(b, a.shape, lambda i: select(make("equal", *i), value, a.at(i)), [a]))
    else:
        assign(b, a.view((make("minimum", *a.sizes),), lambda index: index * 2, None), val)


@rule("np.meshgrid")
def _meshgrid(b: Walker, *axes: Any, indexing: Any = "xy", sparse: Any = None) -> tuple[Array, ...]:
    lines = [as_one_axis(b, array_of(b, each)) for each in axes]
    order = list(range(len(lines)))
    if option(b, indexing, ("xy", "ij")) == "xy" and len(lines) > 1:
        order[:2] = 1, 0
    is_sparse = sparse is not None and b.static(sparse, "`sparse`")

    def grid(line: Array, place: int) -> Array:
        shape = [
            lines[k].sizes[0] if j == place or not is_sparse else ONE for j, k in enumerate(order)
        ]
        return formula(b, shape, lambda index: line.at((index[place],)), [line])

    return tuple(grid(line, order[k]) for k, line in enumerate(lines))


def _lines(b: Walker, key: Any) -> list[Array]:
    cuts = key if isinstance(key, tuple) else (key,)
    if not all(isinstance(cut, slice) and isinstance(cut.stop, Expr) for cut in cuts):
        raise Unsupported("a grid is not given by slices")
    ends = [(cut.start or ZERO, cut.stop, cut.step or ONE) for cut in cuts]
    if all(end.kind.is_whole for three in ends for end in three):
        return [_arange(b, *three) for three in ends]
    if not isinstance(key, tuple) or not all(step.kind.family == "c" for *_, step in ends):
        raise Unsupported("a grid has ends or steps that are not whole")
    return [_counted_line(b, *three) for three in ends]


def _counted_line(b: Walker, start: Expr, stop: Expr, step: Expr) -> Array:
    """An imaginary step is the number of points. Unlike `linspace`, the last is not made exact."""
    count = b.size(convert(apply(b, "absolute", [step], "abs({})"), INT))
    b.require(make("greater", count, ONE))
    length = apply(b, "subtract", [stop, start], "{} - {}")
    gap = apply(b, "divide", [length, cast(minus(count, 1), FLOAT)], "{} / {}")
    line: Array = apply(b, "add", [apply(b, "multiply", [_arange(b, count), gap]), start])
    return line


def _stacked_grid(b: Walker, lines: Sequence[Array]) -> Array:
    def element(index: Index) -> Expr:
        return pick(index[0], [line.at((index[1 + k],)) for k, line in enumerate(lines)])

    grid = formula(b, (const(len(lines)), *(line.sizes[0] for line in lines)), element, lines)
    grid.storage.in_c_order = True
    return grid


@rule("np.mgrid[]")
def _mgrid(b: Walker, key: Any) -> Array:
    lines = _lines(b, key)
    return _stacked_grid(b, lines) if isinstance(key, tuple) else lines[0]


@rule("np.ogrid[]")
def _ogrid(b: Walker, key: Any) -> Any:
    lines = _lines(b, key)
    return _meshgrid(b, *lines, indexing="ij", sparse=TRUE) if isinstance(key, tuple) else lines[0]


@rule("np.indices")
def _indices(b: Walker, dimensions: Any) -> Array:
    return _stacked_grid(b, [_arange(b, size) for size in given_shape(b, dimensions)])


@rule("np.ndindex")
def _nd_index(b: Walker, *shape: Any) -> Series:
    sizes = given_shape(b, shape[0] if len(shape) == 1 else shape)
    return Series(ZERO, b.small(product(sizes)), 1, lambda k: unravelled(k, sizes))
