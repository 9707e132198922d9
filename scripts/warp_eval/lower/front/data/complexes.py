"""Operations on complex numbers, as operations on their two parts."""

from __future__ import annotations

from collections.abc import Sequence

from warp_eval.lower.ir.build import (
    both,
    check,
    complex_from,
    complex_parts,
    const,
    make,
    negation,
    select,
)
from warp_eval.lower.ir.expr import BOOL, Expr
from warp_eval.lower.notes import Unsupported


def on_complex(name: str, args: Sequence[Expr]) -> Expr:
    (re, im), (other_re, other_im) = complex_parts(args[0]), complex_parts(args[-1])
    if name in ("add", "subtract"):
        return complex_from(make(name, re, other_re), make(name, im, other_im))
    if name in ("multiply", "square"):
        real = make("subtract", _product(re, other_re), _product(im, other_im))
        return complex_from(real, make("add", _product(re, other_im), _product(im, other_re)))
    if name == "divide":
        return _quotient(re, im, other_re, other_im)
    if name in ("negative", "conjugate", "positive"):
        real = make("negative", re) if name == "negative" else re
        return complex_from(real, im if name == "positive" else make("negative", im))
    if name == "absolute":
        return make("hypot", re, im)
    if name == "exp":
        return _polar(make("exp", re), im)
    if name in ("equal", "not_equal"):
        same = both(make("equal", re, other_re), make("equal", im, other_im))
        return same if name == "equal" else negation(same)
    if name in ("isnan", "isinf", "isfinite"):
        either = "logical_and" if name == "isfinite" else "logical_or"
        return make(either, make(name, re, kind=BOOL), make(name, im, kind=BOOL))
    return _finite(_transcendental(name, re, im, args[-1]), re, im)


def _product(x: Expr, y: Expr) -> Expr:
    return x if y.is_const and y.data == 1 else make("multiply", x, y)


def _polar(length: Expr, angle: Expr) -> Expr:
    return complex_from(*(_product(length, make(part, angle)) for part in ("cos", "sin")))


def _transcendental(name: str, re: Expr, im: Expr, exponent: Expr) -> Expr:
    length, angle, zero = make("hypot", re, im), make("arctan2", im, re), const(0, re.kind)
    if name == "log":
        return complex_from(make("log", length), angle)
    if name == "sqrt":
        return _polar(make("sqrt", length), make("multiply", angle, const(0.5, re.kind)))
    if name in ("sin", "cos"):
        slope = make("cos", re) if name == "sin" else make("negative", make("sin", re))
        return complex_from(
            _product(make(name, re), make("cosh", im)), _product(slope, make("sinh", im))
        )
    if name != "power":
        raise Unsupported(f"`{name}` of complex numbers has no rule")
    real, imaginary = complex_parts(exponent)
    is_positive = both(make("greater", real, zero), make("equal", imaginary, zero))
    vanishes = both(make("equal", length, zero), is_positive)
    growth, turn = complex_parts(
        on_complex("multiply", [complex_from(make("log", length), angle), exponent])
    )
    return _polar(select(vanishes, zero, make("exp", growth)), select(vanishes, zero, turn))


def _finite(value: Expr, re: Expr, im: Expr) -> Expr:
    """Each library has its own answers at poles and infinities, so those are left to it."""
    sound = both(*(make("isfinite", each, kind=BOOL) for each in (re, im, *complex_parts(value))))
    return complex_from(*(check(each, sound) for each in complex_parts(value)))


def _quotient(a: Expr, b: Expr, c: Expr, d: Expr) -> Expr:
    """(a + bi) / (c + di), scaled by the larger part of the divisor so that nothing overflows."""
    wide = make("greater_equal", make("absolute", c), make("absolute", d))
    large, little = select(wide, c, d), select(wide, d, c)
    is_zero = make("equal", large, const(0, c.kind))
    ratio = make("divide", little, large)
    scale = make("add", large, make("multiply", little, ratio))
    a_scaled, b_scaled = make("multiply", a, ratio), make("multiply", b, ratio)
    real = select(wide, make("add", a, b_scaled), make("add", a_scaled, b))
    imaginary = select(wide, make("subtract", b, a_scaled), make("subtract", b_scaled, a))
    zero = const(0, c.kind)
    halves = [(a, real), (b, imaginary)]
    return complex_from(
        *(select(is_zero, make("divide", x, zero), make("divide", y, scale)) for x, y in halves)
    )
