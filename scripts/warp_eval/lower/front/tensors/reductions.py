"""Rules for PyTorch's sums, extremes, norms and products."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import Numeric, apply, array_of
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.rules.products import matmul
from warp_eval.lower.front.rules.shapes import move_axis, permuted, unpacked, with_new_axes
from warp_eval.lower.front.tensors.elementwise import torch_ufunc, where
from warp_eval.lower.front.tensors.operators import computed, in_kind, promoted
from warp_eval.lower.front.tensors.results import with_indexes
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import is_tensor, kind_given, numpy_dtype, torch
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, LAST, ONE, TRUE, TWO, ZERO, cast, const
from warp_eval.lower.ir.expr import BOOL, Expr, Kind
from warp_eval.lower.ir.spelling import samples_of


def reduced_by_numpy(
    b: Walker, name: str, input: Any, dim: Any, keepdim: Any, **options: Any
) -> Numeric:
    """By NumPy's function of that name."""
    if not array_of(b, input).ndim:
        input, dim, keepdim = with_new_axes(input, [0]), None, FALSE
    dim = tuple(dim) or None if isinstance(dim, (tuple, Items)) else dim
    return as_numpy(b, name, input, dim, keepdims=keepdim, **options)


def _typed(
    b: Walker, input: Any, dim: Any = None, keepdim: Any = FALSE, *, dtype: Any = None, name: str
) -> Numeric:
    kind = Kind(numpy_dtype(dtype)) if dtype else kind_given(getattr(torch(), name), input)
    source = in_kind(b, input, kind) if dtype or input.dtype.kind == "u" else input
    return in_kind(b, _strong(reduced_by_numpy(b, name, source, dim, keepdim)), kind)


def _strong(value: Numeric) -> Numeric:
    return cast(value, Kind(value.kind.dtype)) if isinstance(value, Expr) else value


for _name in "sum prod mean amax amin any all argmax argmin nansum nanmean".split():
    spelled(_name)(functools.partial(_typed, name=_name))


@spelled("count_nonzero")
def _count_nonzero(b: Walker, input: Any, dim: Any = None) -> Numeric:
    return _typed(b, torch_ufunc(b, "ne", input, ZERO), dim, name="sum")


def _extreme(
    b: Walker, input: Any, dim: Any = None, keepdim: Any = FALSE, *, other: Any = None, name: str
) -> Any:
    if is_tensor(other or dim):
        return torch_ufunc(b, f"{name}imum", input, other or dim)
    if dim is None:
        return reduced_by_numpy(b, name, input, None, FALSE)
    values, places = (
        functools.partial(reduced_by_numpy, b, each, input, dim, keepdim)
        for each in (name, f"arg{name}")
    )
    return with_indexes(b, name, input, values, places)


def _spread(
    b: Walker,
    input: Any,
    dim: Any = None,
    unbiased: Any = TRUE,
    keepdim: Any = FALSE,
    *,
    correction: Any = None,
    name: str,
) -> Numeric:
    if isinstance(dim, Expr) and dim.kind == BOOL:
        dim, unbiased = None, dim
    lost = correction or const(int(b.static(unbiased, "`unbiased`")))
    return reduced_by_numpy(b, name, input, dim, keepdim, ddof=lost)


for _name in ("max", "min"):
    spelled(_name)(functools.partial(_extreme, name=_name))
for _name in ("var", "std"):
    spelled(_name)(functools.partial(_spread, name=_name))


def setting(b: Walker, value: Any) -> Any:
    """A number that picks a formula, as the captured calls all have it."""
    if not isinstance(value, Expr):
        return value
    seen = set(samples_of(value))
    if len(seen) != 1:
        raise NoRule
    b.require(apply(b, "equal", [value, const(known := seen.pop())], "{} == {}"))
    return known


@spelled("norm")
def norm(b: Walker, input: Any, p: Any = "fro", dim: Any = None, keepdim: Any = FALSE) -> Numeric:
    order, sizes = setting(b, p), torch_ufunc(b, "abs", input)
    if order in ("fro", 2, None):
        return apply(
            b, "sqrt", [reduced_by_numpy(b, "sum", torch_ufunc(b, "square", input), dim, keepdim)]
        )
    if isinstance(order, str) or not order > 0:
        raise NoRule
    if order in (1, float("inf")):
        return reduced_by_numpy(b, "sum" if order == 1 else "max", sizes, dim, keepdim)
    powers = reduced_by_numpy(b, "sum", torch_ufunc(b, "pow", sizes, const(order)), dim, keepdim)
    return apply(b, "power", [powers, const(1 / order)])


@spelled("torch.linalg.vector_norm")
def _vector_norm(
    b: Walker, x: Any, ord: Any = TWO, dim: Any = None, keepdim: Any = FALSE
) -> Numeric:
    return norm(b, x, ord, dim, keepdim)


@spelled("torch.linalg.norm")
def _any_norm(b: Walker, A: Any, ord: Any = None, dim: Any = None, keepdim: Any = FALSE) -> Numeric:
    if ord is not None and ord != "fro" and len(axes_of(b, dim, A.ndim)) > 1:
        raise NoRule
    return norm(b, A, ord, dim, keepdim)


@spelled("F.normalize")
def _normalize(b: Walker, input: Any, p: Any = TWO, dim: Any = ONE, eps: Any = None) -> Numeric:
    lengths = as_numpy(b, "clip", norm(b, input, p, dim, TRUE), eps or const(1e-12))
    return apply(b, "divide", [input, lengths])


@spelled("torch.cdist")
def _distances(b: Walker, x1: Any, x2: Any, p: Any = TWO, compute_mode: Any = None) -> Numeric:
    rows, columns = with_new_axes(x1, [x1.ndim - 1]), with_new_axes(x2, [x2.ndim - 2])
    return norm(b, computed(b, "subtract", [rows, columns]), p, LAST)


def _from_top(b: Walker, input: Any, dim: Any) -> Numeric:
    return apply(b, "subtract", [input, reduced_by_numpy(b, "max", input, dim, TRUE)])


@spelled("softmax")
def _softmax(b: Walker, input: Any, dim: Any) -> Numeric:
    weights = torch_ufunc(b, "exp", _from_top(b, input, dim))
    return apply(b, "divide", [weights, reduced_by_numpy(b, "sum", weights, dim, TRUE)])


@spelled("log_softmax")
def _log_softmax(b: Walker, input: Any, dim: Any) -> Numeric:
    shifted = _from_top(b, input, dim)
    total = reduced_by_numpy(b, "sum", torch_ufunc(b, "exp", shifted), dim, TRUE)
    return apply(b, "subtract", [shifted, apply(b, "log", [total])])


@spelled("logsumexp")
def _log_sum_exp(b: Walker, input: Any, dim: Any, keepdim: Any = FALSE) -> Numeric:
    input = in_kind(b, input, kind_given(torch().exp, input))
    top = reduced_by_numpy(b, "max", input, dim, TRUE)
    top = where(b, apply(b, "isinf", [top]), ZERO, top)
    total = reduced_by_numpy(
        b, "sum", apply(b, "exp", [apply(b, "subtract", [input, top])]), dim, TRUE
    )
    result = apply(b, "add", [apply(b, "log", [total]), top])
    return (
        result if b.static(keepdim, "`keepdim`") else reduced_by_numpy(b, "max", result, dim, FALSE)
    )


@spelled("torch.equal .equal()", gives_tensors=False)
def _equal(b: Walker, input: Any, other: Any) -> Any:
    return as_numpy(b, "array_equal", *promoted(b, input, other))


@spelled("torch.allclose .allclose()", gives_tensors=False)
def _all_close(b: Walker, input: Any, other: Any, rtol: Any = None, atol: Any = None) -> Any:
    return as_numpy(b, "allclose", input, other, rtol, atol)


@spelled("matmul mm bmm mv dot")
def product_of(b: Walker, input: Any, other: Any) -> Numeric:
    if not is_tensor(input) or not is_tensor(other) or input.dtype != other.dtype:
        raise NoRule
    return matmul(b, input, other)


@spelled("F.linear")
def _linear(b: Walker, input: Any, weight: Any, bias: Any = None) -> Numeric:
    product = matmul(b, input, permuted(weight, range(weight.ndim)[::-1]))
    return product if bias is None else apply(b, "add", [product, bias])


@spelled("torch.einsum")
def _einsum(b: Walker, equation: Any, *operands: Any) -> Numeric:
    return as_numpy(b, "einsum", equation, *unpacked(operands))


spelled("outer ger")(lambda b, input, vec2: as_numpy(b, "outer", *promoted(b, input, vec2)))
spelled("trace")(lambda b, input: _typed(b, as_numpy(b, "diagonal", input), name="sum"))
spelled("det torch.linalg.det")(lambda b, input: as_numpy(b, "linalg.det", input))


@spelled("torch.linalg.cross")
def _cross(b: Walker, input: Any, other: Any, dim: Any = LAST) -> Array:
    vectors = [move_axis(b, each, dim, LAST) for each in (input, other)]
    return move_axis(b, as_numpy(b, "cross", *vectors), LAST, dim)


@spelled("cross")
def _first_cross(b: Walker, input: Any, other: Any, dim: Any = None) -> Array:
    """Without `dim`, along the first axis of three."""
    for place, size in enumerate(as_numpy(b, "shape", input) if dim is None else ()):
        if size is const(3):
            return _cross(b, input, other, const(place))
        b.require(apply(b, "not_equal", [size, const(3)], "{} != {}"))
    return _cross(b, input, other, dim)
