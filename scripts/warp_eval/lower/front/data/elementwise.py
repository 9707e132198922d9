"""Operations on scalars and arrays alike, with broadcasting."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from typing import Any, Callable

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array, Axis, Filter, Index, Nest
from warp_eval.lower.front.data.checks import insist_on, insist_on_host
from warp_eval.lower.front.data.path_types import choices, joined_dtype, settle_dtype
from warp_eval.lower.front.data.placing import dense, formula
from warp_eval.lower.front.data.promotion import Operand, common_kind, kinds_for, supported
from warp_eval.lower.front.data.scalars import MOST_FACTORS, as_python_does, convert, operate
from warp_eval.lower.front.values import Items, describe
from warp_eval.lower.ir.build import FALSE, ONE, TRUE, ZERO, cast, const, make, pick, python
from warp_eval.lower.ir.expr import FLOAT, INT, Expr, Kind
from warp_eval.lower.ir.loops import reduction
from warp_eval.lower.ir.spelling import MISSING, aligned_samples, samples_of
from warp_eval.lower.notes import Unsupported

Numeric = Any
"""An `Expr` or an `Array`."""
_MAY_RAISE = re.compile(r"/|%|\*\*|<<|>>|math\.|^int|^round")


def numeric(b: Builder, value: Any) -> Numeric:
    """What NumPy makes of an operand. Of an empty list it makes floats, so that call declines."""
    if isinstance(value, Array) and value.is_list and value.dtype != FLOAT.dtype:
        b.require(_has_items(b, value))
    return as_listed(b, value)


def _has_items(b: Builder, items: Array) -> Expr:
    if items.storage.listed and items.locate is None:
        return TRUE
    if not (items.is_filtered and b.in_kernel):
        return make("greater", dense(b, items).sizes[0], ZERO)
    nest = Nest(items.shape[:1], first=1)
    return reduction("logical_or", nest.variables, FALSE, TRUE, nest.where())


def as_listed(b: Builder, value: Any) -> Numeric:
    """A list or tuple becomes an array, where the type of an empty one is set by its use."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, Array):
        return Array(value.storage, value.shape, value.locate, None) if value.is_list else value
    if isinstance(value, (tuple, Items)) and len(value):
        return joined_rows(b, [numeric(b, member) for member in value])
    raise Unsupported(f"{describe(value)} is used as a number or an array")


def array_of(b: Builder, value: Any) -> Array:
    found = numeric(b, value)
    if not isinstance(found, Array):
        raise Unsupported("a scalar is used as an array")
    return found


def joined_rows(b: Builder, rows: Sequence[Numeric]) -> Array:
    kind = common_kind([Operand(Kind(row.kind.dtype), True) for row in rows], numba=False)
    numbers = [row for row in rows if isinstance(row, Expr)]
    settle_dtype(b, numbers, joined_dtype)
    if len({isinstance(row, Array) and row.ndim for row in rows}) > 1:
        raise Unsupported("the rows of an array differ in shape")
    shape, readers, sources = aligned(b, rows, stretch=False)
    return formula(
        b,
        (const(len(rows)), *shape),
        lambda index: pick(index[0], [cast(read(index[1:]), kind) for read in readers]),
        sources,
    )


def operand(value: Numeric) -> Operand:
    if isinstance(value, Array):
        return Operand(value.kind, is_array=True)
    return Operand(value.kind, value=next(iter(samples_of(value)), 1) if value.kind.is_whole else 1)


def aligned(
    b: Builder, values: Sequence[Numeric], *, stretch: bool = True
) -> tuple[tuple[Axis, ...], list[Callable[[Index], Expr]], list[Array]]:
    """The shape that they broadcast to, a reader for each, and the arrays among them."""
    arrays = [value for value in values if isinstance(value, Array)]
    rank = max((array.ndim for array in arrays), default=0)
    columns = [[a.shape[k] for a in arrays if a.ndim >= -k] for k in range(-rank, 0)]
    columns = [[a for a in axes if a is not ONE or not stretch] or [ONE] for axes in columns]
    if any(len(set(axes)) > 1 and any(isinstance(a, Filter) for a in axes) for axes in columns):
        compact = [dense(b, value) if isinstance(value, Array) else value for value in values]
        return aligned(b, compact, stretch=stretch)
    shape = tuple(_agreed(b, axes) for axes in columns)
    return shape, [reader(value, shape) for value in values], arrays


def _agreed(b: Builder, axes: list[Axis]) -> Axis:
    first = min(axes, key=lambda axis: axis.size if isinstance(axis, Expr) else 0)
    for other in axes:
        if isinstance(first, Expr) and isinstance(other, Expr):
            b.require_equal(first, other, "two arrays")
    return first


def reader(value: Numeric, shape: Sequence[Axis]) -> Callable[[Index], Expr]:
    if not isinstance(value, Array):
        return lambda _: value
    skipped = len(shape) - value.ndim
    return lambda index: value.at(
        tuple(ZERO if axis is ONE else i for axis, i in zip(value.shape, index[skipped:]))
    )


def mapped(b: Builder, values: Sequence[Numeric], function: Callable[..., Expr]) -> Numeric:
    shape, readers, arrays = aligned(b, values)
    if not arrays:
        return function(*values)
    return formula(b, shape, lambda index: function(*(read(index) for read in readers)), arrays)


def apply(b: Builder, name: str, values: Sequence[Any], infix: str | None = None) -> Numeric:
    """A ufunc, or with `infix` the operator that is spelled so."""
    values = [numeric(b, value) for value in values]
    if name == "power" and values[0].kind.family == "c":
        values[1] = _as_constant(b, values[1])
    in_numba = b.numba is not None
    operands = tuple(operand(value) for value in values)
    is_scalar = not any(each.is_array for each in operands)
    inner, result = kinds_for(name, operands, in_numba, infix is not None)
    if name == "power" and result.is_whole and is_scalar and (result.weak or in_numba):
        if values[1].is_const and values[1].data < 0 and not in_numba:
            inner = result = FLOAT
    if in_numba and is_scalar and result.dtype == INT.dtype:
        inner = result = INT
    is_numba_ufunc = in_numba and infix is None
    floors_a_quotient = is_numba_ufunc and name == "floor_divide" and result.family == "f"
    raises = is_scalar and infix is not None and (_numba_raises(b) if in_numba else result.weak)

    def element(*args: Expr) -> Expr:
        typed_args = [cast(arg, inner) if in_numba else convert(arg, inner) for arg in args]
        if floors_a_quotient:
            return operate(b, "floor", [operate(b, "divide", typed_args, result)], result)
        value = operate(b, name, typed_args, result)
        return as_python_does(name, typed_args, value, in_numba) if raises else value

    kinds = _possible_kinds(b, name, values, infix is not None, result)
    if is_scalar and all(value.on_host for value in values):
        return b.mix(_of_host_numbers(b, name, values, infix, (inner, result), element), kinds)
    computed = mapped(b, values, element)
    if name == "power" and result.is_whole and not values[1].kind.weak:
        insist_on(b, computed)
    return b.mix(computed, kinds) if is_scalar else computed


def _as_constant(b: Builder, exponent: Numeric) -> Numeric:
    """A small whole power is a few products, where any other takes a logarithm."""
    if not isinstance(exponent, Expr) or exponent.kind.family not in "iuf":
        return exponent
    if not exponent.on_host and b.in_helper:
        raise Unsupported("only its caller knows whether the exponent is a setting")
    seen = set(samples_of(exponent))
    if len(seen) != 1 or (value := seen.pop()) not in range(MOST_FACTORS + 1):
        return exponent
    known = const(value, exponent.kind)
    b.require(make("equal", exponent, known))
    return known


def _possible_kinds(
    b: Builder, name: str, values: Sequence[Numeric], is_infix: bool, result: Kind
) -> set[Kind]:
    """The result's types in today's code, where an operand's type depends on the path taken.

    A wider scalar has the same value. An array's dtype shows, and so does a narrow type's range.
    """
    numbers = [value for value in values if value in b.mixed]
    if not numbers:
        return set()

    def kind_for(kinds: Sequence[Kind]) -> Kind:
        left = iter(kinds)
        operands = [Operand(next(left)) if v in b.mixed else operand(v) for v in values]
        with contextlib.suppress(Unsupported, TypeError):
            return kinds_for(name, tuple(operands), False, is_infix)[1]
        return result

    found = set(map(kind_for, choices([b.kinds_of(each) for each in numbers])))
    is_narrow = any(kind.dtype.itemsize < 4 for kind in (*found, result))
    if is_narrow or any(isinstance(value, Array) for value in values):
        settle_dtype(b, numbers, lambda kinds: (kind_for(kinds).dtype,))
    return found


def _numba_raises(b: Builder) -> bool:
    options = b.numba or {}
    return options.get("error_model") != "numpy" and not options.get("parallel")


def _of_host_numbers(
    b: Builder,
    name: str,
    values: Sequence[Expr],
    infix: str | None,
    kinds: tuple[Kind, Kind],
    element: Callable[..., Expr],
) -> Expr:
    """Arithmetic on the host is written as the author wrote it. That on indexes stays legible to
    the analyses, and constants are folded."""
    inner, result = kinds
    if inner.dtype == INT.dtype or all(value.is_const for value in values):
        value = element(*values)
        legible = inner.dtype == INT.dtype and value.on_host and name != "power"
        exact = value.is_const and (not value.kind.is_whole or abs(value.data) < 2**53)
        if value.op == "complex" or legible or exact:
            return value
    args = [cast(v, inner) for v in values] if b.numba is not None and not inner.weak else values
    template = infix or f"np.{name}({', '.join(['{}'] * len(values))})"
    if result == INT and not all(each.kind.weak for each in args):
        template = f"int({template})"
    return host_arithmetic(b, template, args, result) or element(*values)


def host_arithmetic(b: Builder, template: str, args: Sequence[Expr], kind: Kind) -> Expr | None:
    """Nothing if it would raise ahead of a kernel, in which no thread may come to it."""
    if b.numba is not None and kind.family == "f" and not _numba_raises(b) and "/" in template:
        args = [cast(each, Kind(kind.dtype)) for each in args]
    value = python(template, args, kind)
    if b.in_kernel and MISSING in (aligned_samples(value) or ()):
        return None
    if kind.weak and _MAY_RAISE.search(template):
        insist_on_host(b, value)
    return value


def as_type(b: Builder, value: Any, dtype: Any) -> Numeric:
    """`astype`: whole numbers wrap round."""
    kind = Kind(supported(dtype))

    def element(each: Expr) -> Expr:
        return convert(cast(each, Kind(each.kind.dtype)), kind)

    return mapped(b, [numeric(b, value)], element)
