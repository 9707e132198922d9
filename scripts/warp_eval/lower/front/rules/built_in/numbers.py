"""Rules for Python's functions of numbers."""

from __future__ import annotations

import ast
import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import Numeric, apply, host_arithmetic, operand
from warp_eval.lower.front.data.promotion import common_kind
from warp_eval.lower.front.data.reducing import reduce
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.language.branches import truth
from warp_eval.lower.front.language.expressions import binary
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import to_whole
from warp_eval.lower.front.rules.built_in.words import worked_out
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.tensors.values import is_tensor
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    TRUE,
    ZERO,
    cast,
    check,
    complex_from,
    const,
    make,
    negation,
    python,
    select,
)
from warp_eval.lower.ir.expr import BOOL, COMPLEX, FLOAT, INT, NUMPY_BOOL, Expr, Kind


@rule("abs")
def _abs(b: Walker, x: Any) -> Numeric:
    if isinstance(x, Expr) and x.kind == COMPLEX:
        return cast(apply(b, "absolute", [x]), FLOAT)
    return apply(b, "absolute", [x], "abs({})")


@rule("pow")
def _pow(b: Walker, base: Any, exp: Any) -> Numeric:
    return apply(b, "power", [base, exp], "{} ** {}")


@rule("divmod")
def _divmod(b: Walker, x: Any, y: Any) -> tuple[Numeric, Numeric]:
    return apply(b, "floor_divide", [x, y], "{} // {}"), apply(b, "remainder", [x, y], "{} % {}")


def one_number(value: Any) -> Expr:
    if isinstance(value, Expr):
        return value
    raise NoRule


@rule("int")
def _int(b: Walker, x: Any) -> Expr:
    return worked_out(int)(b, x) if isinstance(x, str) else to_whole(b, one_number(x), name="trunc")


@rule("round")
def _round(b: Walker, number: Any) -> Expr:
    return to_whole(b, one_number(number), name="rint")


@rule("float")
def _float(b: Walker, x: Any) -> Expr:
    if isinstance(x, str):
        return const(float(x))
    if one_number(x) in b.mixed and x.on_host:
        # The host still has it in the type that its path gave.
        return python("float({})", [x], FLOAT)
    return convert(x, FLOAT)


@rule("complex")
def _complex(b: Walker, real: Any = ZERO, imag: Any = None) -> Expr:
    if imag is None:
        return cast(one_number(real), COMPLEX)
    return complex_from(_float(b, real), _float(b, imag))


rule("bool")(truth)


def _extreme(b: Walker, *values: Any, how: str) -> Expr:
    """Python's keeps the first unless a later one beats it, so it drops a later NaN."""
    if len(values) == 1 and isinstance(values[0], Array) and values[0].ndim == 1:
        found = reduce(b, values[0], how, None, kind=Kind(values[0].dtype))
        sound = negation(make("isnan", found, kind=BOOL)) if found.kind.family == "f" else TRUE
        return cast(check(found, sound), values[0].kind)
    members = [
        one_number(each) for each in (members_of(b, values[0]) if len(values) == 1 else values)
    ]
    if not members or any(each.kind.family == "c" for each in members):
        raise NoRule
    kind = common_kind([operand(each) for each in members], b.numba is not None)
    kind = INT if kind.is_whole and kind.dtype != np.uint64 and b.numba is not None else kind
    kinds = [own for each in members for own in b.kinds_of(each)]
    return b.mix(_first_extreme(b, members, kind, how), kinds)


def _first_extreme(b: Walker, members: list[Expr], kind: Kind, how: str) -> Expr:
    typed = [convert(each, kind) for each in members]
    if kind.is_whole:
        return functools.reduce(lambda x, y: make(how, x, y), typed)
    if all(each.on_host for each in members) and not all(each.is_const for each in members):
        if found := host_arithmetic(
            b, f"{how[:3]}({', '.join(['{}'] * len(members))})", members, kind
        ):
            return found
    beats = "less" if how == "minimum" else "greater"
    return functools.reduce(lambda x, y: select(make(beats, y, x), y, x), typed)


rule("min")(functools.partial(_extreme, how="minimum"))
rule("max")(functools.partial(_extreme, how="maximum"))


@rule("sum")
def _sum(b: Walker, iterable: Any, start: Any = ZERO) -> Numeric:
    if isinstance(start, Expr) and any(kind.family == "b" for kind in b.kinds_of(start)):
        raise NoRule
    if isinstance(iterable, Array) and not is_tensor(iterable):
        if iterable.dtype.kind in "iu" and iterable.dtype.itemsize < 8 and b.numba is None:
            return apply(b, "add", [start, total(b, iterable, ZERO, iterable.dtype)], "{} + {}")
        summed = total(b, iterable, ZERO)
        members = [
            cast(summed, iterable.kind) if iterable.is_list and iterable.ndim == 1 else summed
        ]
    else:
        members = members_of(b, iterable)
    return functools.reduce(lambda x, y: binary(b, ast.Add(), x, y), members, start)


def _quantifier(b: Walker, iterable: Any, *, how: str) -> Expr:
    if isinstance(iterable, Array) and iterable.ndim == 1:
        return cast(reduce(b, iterable, how, None, kind=NUMPY_BOOL), BOOL)
    flags = [truth(b, each) for each in members_of(b, iterable)]
    return functools.reduce(lambda x, y: make(how, x, y), flags, const(how == "logical_and"))


rule("any")(functools.partial(_quantifier, how="logical_or"))
rule("all")(functools.partial(_quantifier, how="logical_and"))
