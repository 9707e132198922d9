"""Rules for PyTorch's functions of single elements."""

from __future__ import annotations

import functools
import math
from typing import Any

from warp_eval.lower.front.data.elementwise import Numeric, apply, mapped
from warp_eval.lower.front.data.placing import copy
from warp_eval.lower.front.data.scalars import operate
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.operators import computed, in_kind, promoted
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import kind_given, torch
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, TRUE, ZERO, const
from warp_eval.lower.ir.expr import Expr

_SAME_NAME = """remainder fmod floor_divide square sqrt reciprocal exp expm1 log log1p log2 log10
    sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh hypot copysign floor ceil trunc deg2rad
    rad2deg minimum maximum fmin fmax isnan isinf isfinite less less_equal greater greater_equal
    not_equal logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor
    multiply negative absolute""".split()
_OTHER_NAME = dict(
    each.split("=")
    for each in """mul=multiply true_divide=divide pow=power neg=negative abs=absolute asin=arcsin
    acos=arccos atan=arctan atan2=arctan2 lt=less le=less_equal gt=greater ge=greater_equal eq=equal
    ne=not_equal bitwise_not=invert""".split()
)


def _ufunc(b: Walker, *values: Any, name: str) -> Numeric:
    return computed(b, _OTHER_NAME.get(name, name), values, getattr(torch(), name))


for _name in (*_SAME_NAME, *_OTHER_NAME):
    spelled(_name)(functools.partial(_ufunc, name=_name))


def torch_ufunc(b: Walker, name: str, *values: Any) -> Numeric:
    """For operands of which one is a tensor."""
    return _ufunc(b, *values, name=name)


def _real(b: Walker, tensor: Any) -> Numeric:
    return in_kind(b, tensor, kind_given(torch().sqrt, tensor))


def _scaled(b: Walker, input: Any, other: Any, *, alpha: Any = ONE, name: str) -> Numeric:
    input, other = promoted(b, input, other)
    if alpha is not ONE:
        other = apply(b, "multiply", [other, in_kind(b, alpha, other.kind)])
    return apply(b, name, [input, other])


spelled("add")(functools.partial(_scaled, name="add"))
spelled("sub subtract")(functools.partial(_scaled, name="subtract"))


@spelled("div divide")
def _divide(b: Walker, input: Any, other: Any, *, rounding_mode: Any = None) -> Numeric:
    if rounding_mode == "floor":
        return torch_ufunc(b, "floor_divide", input, other)
    if rounding_mode is None:
        return torch_ufunc(b, "true_divide", input, other)
    if rounding_mode != "trunc":
        raise NoRule
    input, other = promoted(b, input, other)
    if input.kind.family == "f":
        return apply(b, "trunc", [apply(b, "divide", [input, other])])
    whole = apply(b, "subtract", [input, computed(b, "fmod", [input, other], torch().fmod)])
    return apply(b, "floor_divide", [whole, other])


@spelled("where")
def where(b: Walker, condition: Any, input: Any = None, other: Any = None) -> Any:
    if input is None:
        return as_numpy(b, "nonzero", condition)
    kind = kind_given(torch().where, condition, input, other)
    return as_numpy(b, "where", condition, in_kind(b, input, kind), in_kind(b, other, kind))


spelled(".where()")(lambda b, input, condition, other: where(b, condition, input, other))


@spelled("masked_fill")
def _masked_fill(b: Walker, input: Any, mask: Any, value: Any) -> Numeric:
    return as_numpy(b, "where", mask, in_kind(b, value, input.kind), input)


@spelled("clamp clip")
def _clamp(b: Walker, input: Any, min: Any = None, max: Any = None) -> Numeric:
    kind = kind_given(torch().clamp, input, min, max)
    bounds = [each and in_kind(b, each, kind) for each in (min, max)]
    return as_numpy(b, "clip", in_kind(b, input, kind), *bounds)


spelled("clamp_min")(lambda b, input, min: _clamp(b, input, min))
spelled("clamp_max")(lambda b, input, max: _clamp(b, input, None, max))
spelled("relu")(lambda b, input: _clamp(b, input, ZERO))
spelled("rsqrt")(lambda b, input: torch_ufunc(b, "reciprocal", torch_ufunc(b, "sqrt", input)))
spelled("frac")(lambda b, input: apply(b, "subtract", [input, torch_ufunc(b, "trunc", input)]))


@spelled("sign sgn")
def _sign(b: Walker, input: Any) -> Numeric:
    """A NaN gives 0."""
    flags = [in_kind(b, torch_ufunc(b, name, input, ZERO), input.kind) for name in ("gt", "lt")]
    return computed(b, "subtract", flags)


@spelled("round")
def _round(b: Walker, input: Any, *, decimals: Any = ZERO) -> Numeric:
    return as_numpy(b, "round", input, decimals)


@spelled("nan_to_num")
def _nan_to_num(
    b: Walker, input: Any, nan: Any = ZERO, posinf: Any = None, neginf: Any = None
) -> Numeric:
    if input.kind.family != "f":
        return copy(b, input)
    return as_numpy(b, "nan_to_num", input, TRUE, nan or ZERO, posinf, neginf)


def _error_function(b: Walker, input: Any, *, name: str) -> Numeric:
    return mapped(b, [_real(b, input)], lambda x: operate(b, name, [x], x.kind))


for _name in ("erf", "erfc"):
    spelled(_name)(functools.partial(_error_function, name=_name))


@spelled("sigmoid expit")
def _sigmoid(b: Walker, input: Any) -> Numeric:
    falling = apply(b, "exp", [apply(b, "negative", [_real(b, input)])])
    return apply(b, "reciprocal", [apply(b, "add", [falling, ONE])])


spelled("F.silu")(lambda b, input: torch_ufunc(b, "mul", input, _sigmoid(b, input)))


@spelled("F.gelu")
def _gelu(b: Walker, input: Any) -> Numeric:
    step = _error_function(b, torch_ufunc(b, "mul", input, const(math.sqrt(0.5))), name="erf")
    return torch_ufunc(
        b, "mul", torch_ufunc(b, "mul", input, const(0.5)), _scaled(b, step, ONE, name="add")
    )


@spelled("F.leaky_relu")
def _leaky_relu(b: Walker, input: Any, negative_slope: Any = None) -> Numeric:
    below = torch_ufunc(b, "mul", input, negative_slope or const(0.01))
    return where(b, torch_ufunc(b, "gt", input, ZERO), input, below)


@spelled("F.softplus")
def _softplus(b: Walker, input: Any, beta: Any = ONE, threshold: Any = None) -> Numeric:
    scaled = torch_ufunc(b, "mul", input, beta)
    smooth = torch_ufunc(
        b, "true_divide", torch_ufunc(b, "log1p", torch_ufunc(b, "exp", scaled)), beta
    )
    return where(b, torch_ufunc(b, "gt", scaled, threshold or const(20)), input, smooth)


@spelled("threshold")
def _threshold(b: Walker, input: Any, threshold: Any, value: Any) -> Numeric:
    return _masked_fill(b, input, torch_ufunc(b, "le", input, threshold), value)


@spelled("F.dropout")
def _dropout(b: Walker, input: Any, p: Any = None, training: Any = TRUE) -> Numeric:
    """Only where it drops nothing."""
    if not isinstance(training, Expr) or b.static(training, "`training`"):
        b.require(apply(b, "equal", [p or const(0.5), ZERO], "{} == {}"))
    return input


@spelled("lerp")
def _lerp(b: Walker, input: Any, end: Any, weight: Any) -> Numeric:
    step = torch_ufunc(b, "mul", computed(b, "subtract", [end, input]), weight)
    return computed(b, "add", [input, step])


def _add_result(
    b: Walker, input: Any, tensor1: Any, tensor2: Any, *, value: Any = ONE, name: str
) -> Numeric:
    return computed(
        b, "add", [input, torch_ufunc(b, name, torch_ufunc(b, "mul", tensor1, value), tensor2)]
    )


spelled("addcmul")(functools.partial(_add_result, name="mul"))
spelled("addcdiv")(functools.partial(_add_result, name="true_divide"))


@spelled("isclose")
def _is_close(b: Walker, input: Any, other: Any, rtol: Any = None, atol: Any = None) -> Numeric:
    return as_numpy(b, "isclose", _real(b, input), _real(b, other), rtol, atol)
