"""Rules for functions of PyTorch's that its other operations add up to."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.data.elementwise import Numeric, aligned, apply
from warp_eval.lower.front.data.placing import copy, dense
from warp_eval.lower.front.host.inputs import known_word
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.elementwise import torch_ufunc, where
from warp_eval.lower.front.tensors.gathering import gather
from warp_eval.lower.front.tensors.operators import computed
from warp_eval.lower.front.tensors.reductions import norm, product_of, reduced_by_numpy
from warp_eval.lower.front.tensors.shapes import axis_of, expand, tensor_shape
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, LAST, ONE, TRUE, TWO, ZERO, const


@spelled("torch.broadcast_tensors")
def _stretched(b: Walker, *tensors: Any) -> Any:
    shape = aligned(b, [dense(b, one) for one in tensors])[0]
    return tuple(expand(b, one, shape) for one in tensors)


@spelled("torch.take_along_dim .take_along_dim()")
def _take_along(b: Walker, input: Any, indices: Any, dim: Any) -> Any:
    axis, pairs = axis_of(b, dim, input), zip(tensor_shape(b, input), tensor_shape(b, indices))
    shape = [theirs if ours is ONE else ours for ours, theirs in pairs]
    input, indices = (
        expand(b, one, (*shape[:axis], LAST, *shape[axis + 1 :])) for one in (input, indices)
    )
    return gather(b, input, dim, indices)


@spelled("addmm baddbmm")
def _plus_product(
    b: Walker, input: Any, first: Any, second: Any, *, beta: Any = ONE, alpha: Any = ONE
) -> Numeric:
    """With a `beta` of 0, PyTorch would not even look at the first tensor."""
    b.require(apply(b, "not_equal", [beta, ZERO], "{} != {}"))
    product = torch_ufunc(b, "mul", product_of(b, first, second), alpha)
    return computed(b, "add", [torch_ufunc(b, "mul", input, beta), product])


@spelled("torch.tensordot")
def _tensor_dot(b: Walker, first: Any, second: Any, dims: Any = TWO) -> Any:
    return as_numpy(b, "tensordot", first, second, dims)


@spelled("F.cosine_similarity")
def _cosine(b: Walker, x1: Any, x2: Any, dim: Any = ONE, eps: Any = None) -> Numeric:
    def unit(tensor: Any) -> Numeric:
        length = as_numpy(b, "clip", norm(b, tensor, TWO, dim, TRUE), eps or const(1e-8))
        return apply(b, "divide", [tensor, length])

    if tensor_shape(b, x1).count(ONE) + tensor_shape(b, x2).count(ONE):
        x1, x2 = _stretched(b, x1, x2)
    return reduced_by_numpy(b, "sum", torch_ufunc(b, "mul", unit(x1), unit(x2)), dim, FALSE)


@spelled("F.pairwise_distance")
def _row_distances(
    b: Walker, x1: Any, x2: Any, p: Any = TWO, eps: Any = None, keepdim: Any = FALSE
) -> Numeric:
    gaps = computed(b, "add", [computed(b, "subtract", [x1, x2]), eps or const(1e-6)])
    return norm(b, gaps, p, LAST, keepdim)


def _loss(b: Walker, input: Any, target: Any, *, reduction: Any = "mean", name: str) -> Numeric:
    errors = torch_ufunc(b, name, computed(b, "subtract", [input, target]))
    if errors.kind.family != "f":
        raise NoRule
    how = known_word(b, reduction, ("none", "sum", "mean"))
    return errors if how == "none" else reduced_by_numpy(b, how, errors, None, FALSE)


spelled("F.mse_loss")(functools.partial(_loss, name="square"))
spelled("F.l1_loss")(functools.partial(_loss, name="abs"))


@spelled("F.elu")
def _elu(b: Walker, input: Any, alpha: Any = ONE) -> Numeric:
    return where(
        b,
        torch_ufunc(b, "gt", input, ZERO),
        input,
        torch_ufunc(b, "mul", torch_ufunc(b, "expm1", input), alpha),
    )


def _mirrored(b: Walker, input: Any, *, name: str) -> Any:
    return copy(b, as_numpy(b, name, input))


for _name in ("flipud", "fliplr"):
    spelled(f"torch.{_name} .{_name}()")(functools.partial(_mirrored, name=_name))
