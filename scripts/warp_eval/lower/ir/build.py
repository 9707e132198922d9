"""Builds expressions, folding what is known. Whole numbers are kept as linear forms."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np

from warp_eval.lower.ir.expr import (
    BOOL,
    INT,
    Buffer,
    Expr,
    Kind,
    Var,
    is_relabelled,
    is_stable,
    kind_of,
    node,
)
from warp_eval.lower.ir.magnitudes import SMALL, magnitude

LONGEST_CHAIN = 9
"""More choices are halved first, since each link nests the next one level deeper."""
COMPARISONS = ("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")
Terms = dict[Expr, int]

_FOLDS: dict[str, Callable[..., Any]] = {
    "wrap": operator.mod,
    "quotient": operator.floordiv,
    "narrow": int,
    "whole_power": np.power,
    "erf": math.erf,
    "erfc": math.erfc,
    "select": lambda condition, chosen, other: chosen if condition else other,
}
_OPPOSITES = {
    "less": "greater_equal",
    "less_equal": "greater",
    "greater": "less_equal",
    "greater_equal": "less",
    "equal": "not_equal",
    "not_equal": "equal",
}


def const(value: Any, kind: Kind | None = None) -> Expr:
    kind = kind or kind_of(value) or INT
    with np.errstate(all="ignore"):
        return node("const", (), kind, kind.of(value))


ZERO, ONE, TWO, TRUE, FALSE = const(0), const(1), const(2), const(True), const(False)
LAST = const(-1)


def fold(op: str, values: Sequence[Any], kind: Kind) -> Any:
    """An operation's value, from the values of its arguments."""
    with np.errstate(all="ignore"):
        if op in ("cast", "named"):
            return kind.of(values[0])
        if op == "complex":
            return kind.of(complex(*values))
        return kind.of((_FOLDS.get(op) or getattr(np, op))(*values))


def terms_of(expr: Expr) -> tuple[Terms, int]:
    if expr.is_const:
        return {}, int(expr.data)
    if expr.op == "linear":
        return dict(zip(expr.args, expr.data[0])), expr.data[1]
    return {expr: 1}, 0


def linear(terms: Terms, constant: int = 0) -> Expr:
    def inner_first(atom: Expr) -> tuple[bool, int, int]:
        return atom.on_host, -max((var.serial for var in atom.free), default=0), atom.serial

    atoms = sorted((atom for atom in terms if terms[atom]), key=inner_first)
    if not atoms:
        return const(constant)
    if len(atoms) == 1 and terms[atoms[0]] == 1 and not constant:
        return atoms[0]
    return node("linear", atoms, INT, (tuple(terms[atom] for atom in atoms), constant))


def combine(*scaled: tuple[int, Expr], constant: int = 0) -> Expr:
    total: Terms = {}
    for factor, expr in scaled:
        terms, offset = terms_of(expr)
        constant += factor * offset
        for atom, weight in terms.items():
            total[atom] = total.get(atom, 0) + factor * weight
    return linear(total, constant)


def plus(a: Expr, b: Expr | int) -> Expr:
    return combine((1, a), constant=b) if isinstance(b, int) else combine((1, a), (1, b))


def minus(a: Expr, b: Expr | int) -> Expr:
    return combine((1, a), constant=-b) if isinstance(b, int) else combine((1, a), (-1, b))


def times(a: Expr, b: Expr | int) -> Expr:
    if isinstance(b, int):
        return combine((b, a))
    if a.is_const or b.is_const:
        return times(b, int(a.data)) if a.is_const else times(a, int(b.data))
    return node("multiply", (a, b), INT)


def product(sizes: Sequence[Expr]) -> Expr:
    total = ONE
    for size in sizes:
        total = times(total, size)
    return total


def make(op: str, *args: Expr, kind: Kind | None = None) -> Expr:
    """An operation on arguments that already have the type in which it is carried out."""
    kind = kind or (BOOL if op in COMPARISONS else args[0].kind)
    if all(each.is_const for each in args):
        return const(fold(op, [each.data for each in args], kind), kind)
    simpler = (
        _simpler_whole(op, args) if args[0].kind.dtype == INT.dtype else _simpler_flag(op, args)
    )
    return node(op, args, kind) if simpler is None else cast(simpler, kind)


def _simpler_whole(op: str, args: tuple[Expr, ...]) -> Expr | None:
    wholes = [cast(each, INT) for each in args]
    if op in COMPARISONS:
        gap = minus(*wholes)
        if gap.is_const:
            return const(fold(op, [gap.data, 0], BOOL))
        return _by_range(op, gap) or node(op, wholes, BOOL)
    if op in ("add", "subtract", "multiply"):
        form = (plus if op == "add" else minus if op == "subtract" else times)(*wholes)
        # A hash means to wrap round, which a linear form does not.
        terms, constant = terms_of(form)
        wraps = not form.on_host and max(map(abs, [*terms.values(), constant])) > 2**32
        return None if wraps else form
    if op == "negative":
        return times(wholes[0], -1)
    if op in ("minimum", "maximum"):
        gap = minus(*wholes)
        if gap.is_const:
            return wholes[1] if (gap.data > 0) == (op == "minimum") else wholes[0]
        return node(op, wholes, INT)
    if op in ("wrap", "quotient") and args[1] is ONE:
        return ZERO if op == "wrap" else args[0]
    if op in ("wrap", "quotient") and (split := _divided(*wholes)):
        return split[op == "wrap"]
    return args[0] if op == "narrow" and magnitude(args[0]) <= 4 * SMALL else None


def _counts_up_to(atom: Expr) -> Expr | None:
    """The end of a counter that starts from zero."""
    span = atom.range if isinstance(atom, Var) else None
    return (
        span.stop
        if span and span.start is ZERO and span.step > 0 and is_stable(span.stop)
        else None
    )


def _by_range(op: str, gap: Expr) -> Expr | None:
    """`i >= 0` and `i - 1 < n` hold for a counter up to `n`."""
    for atom, factor in terms_of(gap)[0].items():
        if factor == 1 and (stop := _counts_up_to(atom)):
            least, most = minus(gap, atom), plus(minus(gap, atom), minus(stop, 1))
            if op == "greater_equal" and least.is_const and least.data >= 0:
                return TRUE
            if op == "less" and most.is_const and most.data < 0:
                return TRUE
    return None


def _divided(position: Expr, size: Expr) -> tuple[Expr, Expr] | None:
    """The `i` and `j` of `i * n + j`, for a counter `j` up to `n`."""
    for atom, factor in terms_of(position)[0].items():
        if factor == 1 and _counts_up_to(atom) is size:
            rows = minus(position, atom)
            terms, constant = terms_of(rows)
            if rows is ZERO or (rows.op == "multiply" and rows.args[1] is size):
                return ZERO if rows is ZERO else rows.args[0], atom
            if (
                size.is_const
                and size.data > 0
                and not any(e % size.data for e in [*terms.values(), constant])
            ):
                return linear(
                    {a: f // size.data for a, f in terms.items()}, constant // size.data
                ), atom
    return None


def factors_of(size: Expr) -> list[Expr]:
    """Of a product of sizes, with the number among them last."""
    terms, constant = terms_of(size)
    if size.op == "narrow":
        return factors_of(size.args[0])
    if size.op == "multiply":
        parts = [each for arg in size.args for each in factors_of(arg)]
    elif size.op == "linear" and len(terms) == 1 and not constant:
        parts = [*factors_of(size.args[0]), const(size.data[0][0])]
    else:
        parts = [size]
    numbers = [each.data for each in parts if each.is_const]
    return [
        *sorted((e for e in parts if not e.is_const), key=lambda e: e.serial),
        const(math.prod(numbers)),
    ]


def _simpler_flag(op: str, args: tuple[Expr, ...]) -> Expr | None:
    if op == "logical_not":
        [inner] = args
        if inner.op == "logical_not":
            return inner.args[0]
        # A NaN is neither less nor at least, but it is either equal or not.
        is_equality = inner.op in ("equal", "not_equal")
        if inner.op in _OPPOSITES and (is_equality or inner.args[0].kind.family != "f"):
            return make(_OPPOSITES[inner.op], *inner.args)
    if op in ("logical_and", "logical_or"):
        neutral = op == "logical_and"
        for known, other in (args, args[::-1]):
            if known.is_const:
                return other if bool(known.data) == neutral else known
    return None


def negation(condition: Expr) -> Expr:
    return make("logical_not", condition)


def both(*conditions: Expr) -> Expr:
    total = TRUE
    for condition in conditions:
        total = make("logical_and", total, cast(condition, BOOL))
    return total


def is_nan(value: Expr) -> Expr:
    return make("isnan", value, kind=BOOL) if value.kind.family == "f" else FALSE


def cast(expr: Expr, kind: Kind) -> Expr:
    if expr.kind == kind:
        return expr
    if expr.is_const and (kind.family == "c" or expr.kind.family != "c"):
        return const(expr.data, kind)
    if kind.family == "c":
        return complex_from(*(cast(part, kind.real) for part in complex_parts(expr)))
    if is_relabelled(expr):
        return cast(expr.args[0], kind)
    if kind.family == "b" and expr.kind.family == "c":
        return cast(make("logical_or", *(cast(part, BOOL) for part in complex_parts(expr))), kind)
    if kind.family == "b" and expr.kind.family != "b":
        return cast(make("not_equal", expr, const(0, expr.kind)), kind)
    return node("cast", (expr,), kind)


def complex_from(real: Expr, imaginary: Expr) -> Expr:
    kind = Kind(np.result_type(real.kind.dtype, np.complex64), real.kind.weak)
    return node("complex", (real, cast(imaginary, real.kind)), kind)


def complex_parts(expr: Expr) -> tuple[Expr, Expr]:
    """Real and imaginary part. Only the host has complex variables."""
    if expr.kind.family != "c":
        return expr, const(0, expr.kind)
    if expr.op == "complex":
        return expr.args[0], expr.args[1]
    real = expr.kind.real
    if expr.is_const:
        return const(expr.data.real, real), const(expr.data.imag, real)
    return python("{}.real", [expr], real), python("{}.imag", [expr], real)


def python(template: str, args: Sequence[Expr], kind: Kind) -> Expr:
    return node("python", args, kind, template)


def select(condition: Expr, chosen: Expr, other: Expr) -> Expr:
    if condition.is_const or chosen is other:
        return other if condition.is_const and not condition.data else chosen
    if chosen.kind.family == "b" and (chosen.is_const or other.is_const):
        return cast(
            _flag_of(cast(condition, BOOL), cast(chosen, BOOL), cast(other, BOOL)), chosen.kind
        )
    if chosen.kind.family == "c":
        return complex_from(
            *(select(condition, a, b) for a, b in zip(complex_parts(chosen), complex_parts(other)))
        )
    return node("select", (cast(condition, BOOL), chosen, other), chosen.kind)


def _flag_of(condition: Expr, chosen: Expr, other: Expr) -> Expr:
    if not other.is_const:
        return _flag_of(negation(condition), other, chosen)
    if other.data:
        return make("logical_or", negation(condition), chosen)
    return make("logical_and", condition, chosen)


def pick(index: Expr, choices: Sequence[Expr], first: int = 0) -> Expr:
    if half := len(choices) > LONGEST_CHAIN and len(choices) // 2:
        halves = pick(index, choices[:half], first), pick(index, choices[half:], first + half)
        return select(make("less", index, const(first + half)), *halves)
    chosen = choices[-1]
    for place in reversed(range(len(choices) - 1)):
        chosen = select(make("equal", index, const(first + place)), choices[place], chosen)
    return chosen


def check(value: Expr, condition: Expr) -> Expr:
    if condition.is_const and condition.data:
        return value
    return node("check", (value, condition), value.kind)


def stored_shape(buffer: Buffer) -> list[Expr]:
    """With the last axis of a complex one."""
    return [*buffer.shape, const(2)][: buffer.rank]


def load(buffer: Buffer, index: Sequence[Expr]) -> Expr:
    if buffer.dtype.kind == "c":
        return complex_from(
            *(node("load", (*index, k), buffer.element, buffer) for k in (ZERO, ONE))
        )
    return node("load", index, buffer.element, buffer)
