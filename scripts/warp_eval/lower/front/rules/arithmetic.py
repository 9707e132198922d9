"""Rules for ufuncs and other functions of single elements."""

from __future__ import annotations

import functools
import math
import re
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import (
    Numeric,
    apply,
    array_of,
    as_type,
    host_arithmetic,
    mapped,
    numeric,
    operand,
)
from warp_eval.lower.front.data.indexing import places_where, selection
from warp_eval.lower.front.data.placing import copy, dense
from warp_eval.lower.front.data.promotion import common_kind
from warp_eval.lower.front.data.reducing import reduce
from warp_eval.lower.front.data.scalars import checked_finite, convert, operate
from warp_eval.lower.front.data.storing import assign, require_apart, require_castable
from warp_eval.lower.front.rules import NoRule, Rule, rule
from warp_eval.lower.front.rules.shapes import with_new_axes
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    TRUE,
    ZERO,
    cast,
    complex_from,
    complex_parts,
    const,
    make,
    select,
)
from warp_eval.lower.ir.expr import BOOL, FLOAT, INT, NUMPY_BOOL, Expr, Kind
from warp_eval.lower.notes import Unsupported

UFUNCS = frozenset(
    """add subtract multiply divide true_divide floor_divide remainder fmod power negative
    positive absolute fabs sign square sqrt cbrt reciprocal exp expm1 log log1p log2 log10 sin cos
    tan arcsin arccos arctan arctan2 sinh cosh tanh hypot copysign floor ceil trunc rint deg2rad
    radians rad2deg degrees minimum maximum fmin fmax conjugate isnan isinf isfinite less
    less_equal greater greater_equal equal not_equal logical_and logical_or logical_xor logical_not
    invert bitwise_and bitwise_or bitwise_xor left_shift right_shift""".split()
)
_IN_MATH = {
    name: {"pow": "power"}.get(name) or re.sub("^a", "arc", name)
    for name in """sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh hypot
    copysign fabs fmod erf erfc radians degrees asin acos atan atan2 pow""".split()
}
_NEVER_RAISE = ("cbrt", "arctan", "arctan2", "tanh", "hypot", "copysign", "fabs", "erf", "erfc")


def _name(function: np.ufunc) -> str:
    if function.__name__ not in UFUNCS:
        raise NoRule
    return function.__name__.removeprefix("true_")


def ufunc(b: Walker, *args: Any, function: np.ufunc, out: Any = None, where: Any = None) -> Any:
    out = args[function.nin] if len(args) > function.nin else out
    out = out[0] if isinstance(out, tuple) else out
    result = apply(b, _name(function), args[: function.nin])
    if out is None and where is None:
        return result
    if not isinstance(out, Array):
        raise NoRule
    require_castable(result, out.dtype)
    require_apart(b, out, args[: function.nin])
    assign(
        b, out, result if where is None else _where(b, where, as_type(b, result, out.dtype), out)
    )
    return out


def _at(b: Walker, function: np.ufunc, array: Any, key: Any, value: Any) -> None:
    target = selection(b, array_of(b, array), key)[0]
    require_castable(numeric(b, value), target.dtype)
    assign(b, target, value, join=_name(function))


def _outer(b: Walker, function: np.ufunc, first: Any, second: Any) -> Numeric:
    first, second = array_of(b, first), array_of(b, second)
    return apply(
        b,
        _name(function),
        [with_new_axes(first, range(first.ndim, first.ndim + second.ndim)), second],
    )


def _reduce(b: Walker, function: np.ufunc, array: Any, axis: Any = ZERO) -> Numeric:
    array, how = array_of(b, array), _name(function)
    if how not in ("add", "multiply", "minimum", "maximum", "logical_and", "logical_or"):
        raise NoRule
    kind = Kind(function.reduce(np.ones(1, array.dtype)).dtype)
    return reduce(b, array, how, axis, kind=kind)


UFUNC_METHODS: dict[str, Rule] = {"at": _at, "outer": _outer, "reduce": _reduce}


@rule("np.where")
def _where(b: Walker, condition: Any, *choices: Any) -> Any:
    if not choices:
        return nonzero(b, condition)
    values = [numeric(b, each) for each in choices]
    kind = Kind(common_kind([operand(each) for each in values], b.numba is not None).dtype)

    def element(holds: Expr, chosen: Expr, other: Expr) -> Expr:
        return select(cast(holds, BOOL), convert(chosen, kind), convert(other, kind))

    return mapped(b, [numeric(b, condition), *values], element)


@rule("np.nonzero .nonzero()")
def nonzero(b: Walker, array: Any) -> tuple[Array, ...]:
    array = dense(b, array_of(b, array))
    return places_where(b, array if array.dtype.kind == "b" else as_type(b, array, bool))


@rule(".clip()")
def _clipped(b: Walker, a: Any, min: Any = None, max: Any = None, out: Any = None) -> Numeric:
    return _clip(b, a, min, max, out)


@rule("np.clip")
def _clip(b: Walker, a: Any, a_min: Any = None, a_max: Any = None, out: Any = None) -> Numeric:
    bounds = [("maximum", a_min), ("minimum", a_max)]
    given = [(name, numeric(b, bound)) for name, bound in bounds if bound is not None]
    values = [numeric(b, a), *(bound for _, bound in given)]
    kind = Kind(common_kind([operand(each) for each in values], b.numba is not None).dtype)

    def element(value: Expr, *limits: Expr) -> Expr:
        value = convert(value, kind)
        for (name, _), limit in zip(given, limits):
            value = operate(b, name, [value, convert(limit, kind)], kind)
        return value

    result = mapped(b, values, element)
    if b.numba is not None and isinstance(a, Array):
        result = as_type(b, result, a.dtype)
    if out is not None:
        require_castable(result, out.dtype)
        require_apart(b, out, values)
        assign(b, out, result)
    return result if out is None else out


@rule("np.round np.around .round()")
def _round(b: Walker, a: Any, decimals: Any = ZERO) -> Numeric:
    a, places = numeric(b, a), b.static(decimals, "the number of decimals")
    if places < 0 or a.kind.family not in "iuf":
        raise NoRule
    if a.kind.is_whole:
        return copy(b, a) if isinstance(a, Array) else a
    if not places:
        return apply(b, "rint", [a])
    scale = const(10.0**places)
    return apply(b, "divide", [apply(b, "rint", [apply(b, "multiply", [a, scale])]), scale])


def _part(b: Walker, value: Any, place: int) -> Numeric:
    value = numeric(b, value)
    if value.kind.family != "c" and not place:
        return value
    result = mapped(b, [value], lambda each: complex_parts(each)[place])
    if isinstance(result, Array):
        result.storage.follow(value.storage, "the real or imaginary part of an array")
    return result


rule("np.real .real")(functools.partial(_part, place=0))
rule("np.imag .imag")(functools.partial(_part, place=1))


@rule(".conj() .conjugate()")
def _conjugate(b: Walker, value: Any) -> Numeric:
    if value.kind.family != "c":
        return value
    result = apply(b, "conjugate", [value])
    return cast(result, value.kind) if isinstance(value, Expr) else result


@rule("np.angle")
def _angle(b: Walker, z: Any) -> Numeric:
    return apply(b, "arctan2", [_part(b, z, 1), _part(b, z, 0)])


@rule("np.nan_to_num")
def _nan_to_num(
    b: Walker, x: Any, copy: Any = TRUE, nan: Any = ZERO, posinf: Any = None, neginf: Any = None
) -> Numeric:
    x = numeric(b, x)
    if x.kind.family not in "fc":
        raise NoRule
    kind = Kind(x.kind.dtype).real
    largest = np.finfo(kind.dtype).max
    fillers = [nan, posinf or const(largest), neginf or const(-largest)]
    if not all(isinstance(each, Expr) and each.kind.family != "c" for each in fillers):
        raise NoRule
    for_nan, above, below = (cast(each, kind) for each in fillers)

    def mended(value: Expr) -> Expr:
        if value.kind.family == "c":
            return complex_from(*map(mended, complex_parts(value)))
        value = cast(value, kind)
        infinite = select(make("greater", value, const(0, kind)), above, below)
        number = select(make("isinf", value, kind=BOOL), infinite, value)
        return select(make("isnan", value, kind=BOOL), for_nan, number)

    result = mapped(b, [x], mended)
    if isinstance(x, Array) and not b.static(copy, "`copy`"):
        assign(b, x, result)
        return x
    return result


@rule("np.isclose")
def _is_close(b: Walker, x: Any, y: Any, rtol: Any = None, atol: Any = None) -> Numeric:
    def each(name: str, *values: Any) -> Numeric:
        return apply(b, name, values)

    y = each("multiply", y, const(1.0))
    allowed = each("multiply", const(1e-5) if rtol is None else rtol, each("absolute", y))
    allowed = each("add", const(1e-8) if atol is None else atol, allowed)
    near = each("less_equal", each("absolute", each("subtract", x, y)), allowed)
    return each("logical_or", each("logical_and", near, each("isfinite", y)), each("equal", x, y))


@rule("np.allclose")
def _all_close(b: Walker, x: Any, y: Any, rtol: Any = None, atol: Any = None) -> Expr:
    close = _is_close(b, x, y, rtol, atol)
    return cast(
        reduce(b, close, "logical_and", None, kind=NUMPY_BOOL)
        if isinstance(close, Array)
        else close,
        BOOL,
    )


def _real_scalars(args: tuple[Any, ...]) -> None:
    if not all(isinstance(each, Expr) and each.kind.family != "c" for each in args):
        raise Unsupported("a function of `math` is given something other than a real number")


def _math(b: Walker, *args: Any, name: str) -> Expr:
    _real_scalars(args)
    op = _IN_MATH[name]
    if name == "log" and len(args) == 2:
        ratio: Expr = apply(b, "divide", [_math(b, each, name=name) for each in args], "{} / {}")
        return ratio
    if len(args) != (2 if op in ("hypot", "copysign", "fmod", "arctan2", "power") else 1):
        raise NoRule
    is_single = b.numba is not None and all(each.kind.dtype == np.float32 for each in args)
    kind = args[0].kind if is_single else FLOAT
    typed = [cast(each, kind) for each in args]
    if all(each.on_host for each in args) and not all(each.is_const for each in args):
        home = "math" if b.numba is None or not hasattr(np, op) else "np"
        template = f"{home}.{name if home == 'math' else op}({', '.join(['{}'] * len(args))})"
        if found := host_arithmetic(b, template, typed, kind):
            return found
    value = operate(b, op, typed, kind)
    return value if b.numba is not None or op in _NEVER_RAISE else checked_finite(value, typed)


def _math_test(b: Walker, x: Any, *, name: str) -> Expr:
    _real_scalars((x,))
    return operate(b, name, [x], BOOL)


def to_whole(b: Walker, x: Any, *, name: str) -> Expr:
    """Rounds in some way, and gives Python's `int`."""
    _real_scalars((x,))
    if x.kind.family != "f":
        return cast(x, INT)
    if x.on_host and not x.is_const:
        spelled = {"trunc": "int", "rint": "round"}.get(name, f"math.{name}")
        if found := host_arithmetic(b, spelled + "({})", [x], INT):
            return found
    return convert(x if name == "trunc" else make(name, x), INT)


for _each in _IN_MATH:
    if hasattr(math, _each):
        rule(f"math.{_each}")(functools.partial(_math, name=_each))
for _each in ("isnan", "isinf", "isfinite"):
    rule(f"math.{_each}")(functools.partial(_math_test, name=_each))
for _each in ("floor", "ceil", "trunc"):
    rule(f"math.{_each}")(functools.partial(to_whole, name=_each))
