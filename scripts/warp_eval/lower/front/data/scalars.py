"""One operation on numbers, with the results and the errors of NumPy, Python or Numba."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Callable

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.complexes import on_complex
from warp_eval.lower.front.data.promotion import joined_kind
from warp_eval.lower.ir.build import (
    COMPARISONS,
    FALSE,
    TRUE,
    both,
    cast,
    check,
    complex_from,
    complex_parts,
    const,
    is_nan,
    make,
    minus,
    python,
    select,
)
from warp_eval.lower.ir.expr import BOOL, FLOAT, INT, Expr, Kind
from warp_eval.lower.ir.magnitudes import magnitude
from warp_eval.lower.ir.spelling import type_text
from warp_eval.lower.notes import Unsupported

_ON_FLAGS = {
    "add": "logical_or",
    "maximum": "logical_or",
    "bitwise_or": "logical_or",
    "multiply": "logical_and",
    "minimum": "logical_and",
    "bitwise_and": "logical_and",
    "bitwise_xor": "not_equal",
    "invert": "logical_not",
}
_ROUNDINGS = ("floor", "ceil", "trunc", "rint")
MOST_FACTORS = 16


def convert(value: Expr, kind: Kind) -> Expr:
    """A cast that fails where today's raises, or gives what only one processor would."""
    source = value.kind
    if source.family == "c" and kind.family != "c":
        raise Unsupported("it drops the imaginary part of a number")
    if source.family == "f" and kind.is_whole and value.on_host:
        if not value.is_const:
            return convert(python("int({})", [value], INT), kind)
        if not abs(value.data) < 2**62:
            raise Unsupported(f"a number does not fit {kind.dtype.name}")
        return convert(cast(value, INT), kind)
    if source.family == "f" and kind.is_whole:
        limit = const(2.0 ** (31 if kind.dtype.itemsize < 8 else 62), source)
        fits = make("less", make("absolute", value), limit)
        if kind.dtype == np.uint64:
            fits = both(fits, make("greater", value, const(-1, source)))
        return cast(cast(check(value, fits), INT), kind)
    if source == INT and kind.is_whole and kind.dtype != INT.dtype:
        limits = np.iinfo(kind.dtype)
        if value.is_const and not limits.min <= value.data <= limits.max:
            raise Unsupported(f"a Python number does not fit {kind.dtype.name}")
        if not value.is_const and (limits.min == 0 or magnitude(value) > limits.max):
            if value.on_host:
                return python(f"{type_text(kind)}({{}})", [value], kind)
            low = make("greater_equal", value, const(int(limits.min)))
            high = make("less_equal", value, const(min(int(limits.max), 2**62)))
            value = check(value, both(low, high))
    return cast(value, kind)


def as_element(number: Expr, kind: Kind) -> Expr:
    """NumPy puts a single number into an array by way of Python's `int`, and raises if that does
    not fit. Only its own scalars wrap round, and only in an unsigned type."""
    is_strict = kind.family == "i" or (kind.family == "u" and number.kind.weak)
    if is_strict and kind.dtype.itemsize < 8 and not np.can_cast(number.kind.dtype, kind.dtype):
        number = convert(number, INT)
    return convert(number, kind)


def either(b: Builder, values: Sequence[Expr], choose: Callable[..., Expr]) -> Expr:
    """One of the values. `choose` is given them in a type that holds them all."""
    kind = functools.reduce(joined_kind, (each.kind for each in values))
    chosen = choose(*(convert(each, kind) for each in values))
    return b.mix(chosen, (own for each in values for own in b.kinds_of(each)))


def operate(b: Builder, name: str, args: Sequence[Expr], result: Kind) -> Expr:
    """The arguments already have the type in which the operation is carried out."""
    family = args[0].kind.family
    if name.startswith("logical_"):
        flags = [cast(each, BOOL) for each in args]
        value = make("not_equal" if name == "logical_xor" else name, *flags)
    elif family == "c":
        value = power(b, *args) if name == "power" else on_complex(name, args)
    elif family == "b":
        value = _on_flags(name, args)
    else:
        value = _on_reals(b, name, args)
    return cast(value, result)


def _on_flags(name: str, args: Sequence[Expr]) -> Expr:
    if name in ("isnan", "isinf", "isfinite"):
        return TRUE if name == "isfinite" else FALSE
    if name in COMPARISONS and name not in ("equal", "not_equal"):
        return make(name, *(cast(each, INT) for each in args))
    if name in _ON_FLAGS or name in COMPARISONS:
        return make(_ON_FLAGS.get(name, name), *(cast(each, BOOL) for each in args))
    if name in ("absolute", *_ROUNDINGS):
        return args[0]
    raise Unsupported(f"`{name}` of flags has no rule")


def _on_reals(b: Builder, name: str, args: Sequence[Expr]) -> Expr:
    x, kind = args[0], args[0].kind
    if name in ("positive", "conjugate") or (kind.is_whole and name in _ROUNDINGS):
        return x
    if name in ("isnan", "isinf", "isfinite"):
        return _on_flags(name, args) if kind.is_whole else make(name, x, kind=BOOL)
    if name == "power":
        return power(b, x, args[1])
    if name in ("deg2rad", "radians", "rad2deg", "degrees"):
        factor = np.pi / 180 if name in ("deg2rad", "radians") else 180 / np.pi
        return make("multiply", x, const(factor, kind))
    if name == "reciprocal" and not kind.is_whole:
        return make("divide", const(1, kind), x)
    if name in ("fmin", "fmax"):
        extreme = make("minimum" if name == "fmin" else "maximum", *args)
        return select(is_nan(x), args[1], select(is_nan(args[1]), x, extreme))
    if name == "fmod" and kind.is_whole:
        if b.numba is not None:
            raise Unsupported("Numba's `fmod` takes whole numbers for unsigned")
        rest, zero = make("remainder", *args), const(0, kind)
        differs = make("not_equal", make("less", x, zero), make("less", args[1], zero))
        return select(both(rest, differs), make("subtract", rest, args[1]), rest)
    if name in ("remainder", "floor_divide") and kind.family == "i":
        wide = [cast(each, INT) for each in args]
        if args[1].on_host and b.is_natural(minus(wide[1], 1)):
            return make("wrap" if name == "remainder" else "quotient", *wide)
    if name in ("left_shift", "right_shift"):
        bits = cast(args[1], INT)
        within = make("less", bits, const(8 * kind.dtype.itemsize))
        return make(name, x, check(args[1], both(make("greater_equal", bits, const(0)), within)))
    if name == "reciprocal":
        raise Unsupported("the reciprocal of a whole number has no rule")
    if name == "square" and kind.dtype == INT.dtype:
        return make("multiply", x, x)
    return make("absolute" if name == "fabs" else name, *args)


def power(b: Builder, base: Expr, exponent: Expr) -> Expr:
    kind = base.kind
    known = complex(exponent.data) if exponent.is_const else None
    if known is None and exponent.op == "complex" and all(e.is_const for e in exponent.args):
        known = complex(*(each.data for each in exponent.args))
    if known is not None and known == 0.5 and kind.family == "f":
        return make("sqrt", base)
    if known is not None and known.imag == 0 and abs(known.real) <= MOST_FACTORS:
        count = int(known.real)
        if count == known.real and (count >= 0 or not kind.is_whole):
            repeated = _repeated(b, base, abs(count))
            return (
                repeated if count >= 0 else operate(b, "divide", [const(1, kind), repeated], kind)
            )
    if kind.family == "c":
        return on_complex("power", [base, exponent])
    if kind.is_whole:
        exponent = check(exponent, make("greater_equal", exponent, const(0, kind)))
        return make("whole_power", base, exponent)
    return make("power", base, exponent)


def _repeated(b: Builder, base: Expr, count: int) -> Expr:
    if count <= 1:
        return base if count else const(1, base.kind)
    even = operate(b, "square", [_repeated(b, base, count // 2)], base.kind)
    return operate(b, "multiply", [even, base], base.kind) if count % 2 else even


def as_python_does(name: str, args: Sequence[Expr], value: Expr, numba: bool) -> Expr:
    """Fails where Python raises, and where its whole numbers outgrow 64 bits."""
    if value.kind.family == "c":
        if name != "divide":
            return value
        nonzero = make("logical_or", *(cast(part, BOOL) for part in complex_parts(args[1])))
        return complex_from(*(check(part, nonzero) for part in complex_parts(value)))
    if name in ("divide", "floor_divide", "remainder"):
        is_proven = value.op in ("wrap", "quotient")
        return value if is_proven else check(value, cast(args[1], BOOL))
    if numba or value.on_host:
        return value
    if name == "power" and value.kind == FLOAT and value.op not in ("square", "multiply"):
        return checked_finite(value, args)
    if value.kind == INT and name in ("add", "subtract", "multiply", "power", "left_shift"):
        if magnitude(value) < 2**62 + 2**40 and name not in ("power", "left_shift"):
            return value
        x, y = (cast(each, FLOAT) for each in args)
        if name == "left_shift":
            name, y = "multiply", make("power", const(2.0), y)
        rough = make("absolute", make(name, x, y))
        return check(value, make("less", rough, const(2.0**62)))
    return value


def checked_finite(value: Expr, args: Sequence[Expr]) -> Expr:
    """`math` raises where NumPy gives NaN or infinity for an ordinary number."""
    allowed = make("isfinite", value, kind=BOOL)
    for each in args:
        allowed = make("logical_or", allowed, is_nan(each))
    return check(value, allowed)
