"""Functions of PyTorch in terms of others. A docstring starts with what it defines."""

from __future__ import annotations

import math
from typing import Any

import torch
import torch.nn.functional as F


def _real(input: Any) -> Any:
    assert input.is_floating_point()
    return input


def asinh(input: Any) -> Any:
    """asinh arcsinh"""
    size = _real(input).abs()
    near = (size + size * size / (1 + (1 + size * size).sqrt())).log1p()
    return torch.where(size > 1e8, size.log() + math.log(2), near).copysign(input)


def acosh(input: Any) -> Any:
    """acosh arccosh"""
    over = _real(input) - 1
    near = (over + over.sqrt() * (input + 1).sqrt()).log1p()
    return torch.where(input > 1e8, input.log() + math.log(2), near)


def atanh(input: Any) -> Any:
    """atanh arctanh"""
    return (_real(input).log1p() - (-input).log1p()) / 2


def exp2(input: Any) -> Any:
    """exp2"""
    return 2 ** _real(input)


def sinc(input: Any) -> Any:
    """sinc"""
    angle = math.pi * _real(input)
    return torch.where(input == 0, 1.0, angle.sin() / angle)


def logaddexp(input: Any, other: Any) -> Any:
    """logaddexp"""
    gap = torch.where(input == other, 0.0, _real(input) - _real(other))
    return torch.maximum(input, other) + (-gap.abs()).exp().log1p()


def logit(input: Any, eps: Any = None) -> Any:
    """logit"""
    assert eps is None or 0 <= eps <= 0.5
    share = _real(input) if eps is None else _real(input).clamp(eps, 1 - eps)
    return (share / (1 - share)).log()


def xlogy(input: Any, other: Any) -> Any:
    """xlogy"""
    assert _real(other).dtype == input.dtype
    return torch.where((input == 0) & ~other.isnan(), 0.0, input * other.log())


def hardtanh(input: Any, min_val: float = -1.0, max_val: float = 1.0) -> Any:
    """F.hardtanh"""
    assert min_val <= max_val
    return _real(input).clamp(min_val, max_val)


def relu6(input: Any) -> Any:
    """F.relu6"""
    return _real(input).clamp(0, 6)


def logsigmoid(input: Any) -> Any:
    """F.logsigmoid"""
    return _real(input).clamp(max=0) - (-input.abs()).exp().log1p()


def softsign(input: Any) -> Any:
    """F.softsign"""
    return input / (input.abs() + 1)


def mish(input: Any) -> Any:
    """F.mish"""
    return input * _real(input).exp().log1p().tanh()


def layer_norm(
    input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5
) -> Any:
    """F.layer_norm"""
    assert len(normalized_shape) == 1 and normalized_shape[0] == input.shape[-1]
    gaps = input - input.mean(-1, keepdim=True)
    result = gaps * ((gaps * gaps).mean(-1, keepdim=True) + eps).rsqrt()
    for each in (weight, bias):
        assert each is None or (each.shape == input.shape[-1:] and each.dtype == input.dtype)
    result = result if weight is None else result * weight
    return result if bias is None else result + bias


def embedding(input: Any, weight: Any) -> Any:
    """F.embedding"""
    assert weight.dim() == 2 and input.dim() > 0
    assert input.dtype == torch.int64 and (input >= 0).all()
    return weight[input]


def _reduced(errors: Any, reduction: str) -> Any:
    if reduction == "none":
        return errors
    assert reduction in ("mean", "sum")
    return errors.mean() if reduction == "mean" else errors.sum()


def _paired(input: Any, target: Any) -> None:
    assert input.shape == target.shape and _real(input).dtype == target.dtype


def huber_loss(input: Any, target: Any, reduction: str = "mean", delta: float = 1.0) -> Any:
    """F.huber_loss"""
    _paired(input, target)
    assert delta > 0
    gap = (input - target).abs()
    errors = torch.where(gap < delta, 0.5 * gap * gap, delta * (gap - 0.5 * delta))
    return _reduced(errors, reduction)


def smooth_l1_loss(input: Any, target: Any, *, reduction: str = "mean", beta: float = 1.0) -> Any:
    """F.smooth_l1_loss"""
    _paired(input, target)
    assert beta > 0
    gap = (input - target).abs()
    return _reduced(torch.where(gap < beta, 0.5 * gap * gap / beta, gap - 0.5 * beta), reduction)


def binary_cross_entropy(input: Any, target: Any, *, reduction: str = "mean") -> Any:
    """F.binary_cross_entropy"""
    _paired(input, target)
    assert ((input >= 0) & (input <= 1) & (target >= 0) & (target <= 1)).all()
    missed = (target - 1) * (-input).log1p().clamp(min=-100)
    return _reduced(missed - target * input.log().clamp(min=-100), reduction)


def with_logits(input: Any, target: Any, *, reduction: str = "mean") -> Any:
    """F.binary_cross_entropy_with_logits"""
    _paired(input, target)
    return _reduced((1 - target) * input - logsigmoid(input), reduction)


def kl_div(input: Any, target: Any, *, reduction: str = "mean", log_target: bool = False) -> Any:
    """F.kl_div"""
    _paired(input, target)
    if log_target:
        errors = target.exp() * (target - input)
    else:
        errors = xlogy(target, target) - target * input
    return errors.sum() / len(input) if reduction == "batchmean" else _reduced(errors, reduction)


def nll_loss(input: Any, target: Any, *, ignore_index: int = -100, reduction: str = "mean") -> Any:
    """F.nll_loss"""
    assert target.dtype == torch.int64 and target.shape == input.shape[:1] + input.shape[2:]
    counts = target != ignore_index
    picked = _real(input).gather(1, torch.where(counts, target, 0).unsqueeze(1))[:, 0]
    errors = torch.where(counts, -picked, 0.0)
    return errors.sum() / counts.sum() if reduction == "mean" else _reduced(errors, reduction)


def cross_entropy(
    input: Any, target: Any, *, ignore_index: int = -100, reduction: str = "mean"
) -> Any:
    """F.cross_entropy"""
    return nll_loss(input.log_softmax(1), target, ignore_index=ignore_index, reduction=reduction)


def dist(input: Any, other: Any, p: float = 2) -> Any:
    """dist"""
    return (input - other).norm(p)


def inner(input: Any, other: Any) -> Any:
    """inner"""
    assert input.dim() > 0 and other.dim() in (1, 2)
    return input @ other.t()


def kron(input: Any, other: Any) -> Any:
    """kron"""
    assert input.dim() == 2 and other.dim() == 2
    return (input[:, None, :, None] * other[:, None]).flatten(2).flatten(0, 1).clone()


def diag_embed(input: Any) -> Any:
    """diag_embed"""
    places = torch.arange(input.shape[-1], device=input.device)
    return torch.where(places[:, None] == places, input[..., None], input.new_zeros(()))


def cov(input: Any, *, correction: int = 1) -> Any:
    """cov"""
    assert input.dim() == 2 and input.shape[0] > 1 and input.shape[1] > correction >= 0
    gaps = input - input.mean(1, keepdim=True)
    return gaps @ gaps.t() / (input.shape[1] - correction)


def var_mean(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False) -> Any:
    """torch.var_mean"""
    assert not isinstance(dim, bool) and input.isfinite().all()
    return input.var(dim, unbiased=unbiased, keepdim=keepdim), input.mean(dim, keepdim)


def std_mean(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False) -> Any:
    """torch.std_mean"""
    spread, mean = var_mean(input, dim, unbiased, keepdim)
    return spread.sqrt(), mean


def trapezoid(y: Any, x: Any = None, *, dx: float = 1.0, dim: int = -1) -> Any:
    """torch.trapezoid torch.trapz"""
    assert x is None or (x.dim() == 1 and len(x) == y.shape[dim])
    rows = _real(y).movedim(dim, -1)
    if x is None:
        return (rows.sum(-1) - (rows[..., 0] + rows[..., -1]) * 0.5) * dx
    return ((rows[..., 1:] + rows[..., :-1]) * x.diff()).sum(-1) / 2


def take(input: Any, index: Any) -> Any:
    """take"""
    assert index.dtype == torch.int64 and index.dim() > 0
    return input.flatten()[index]


def index_fill(input: Any, dim: int, index: Any, value: Any) -> Any:
    """index_fill"""
    assert index.dtype == torch.int64 and index.dim() == 1
    result = input.clone()
    result.movedim(dim, 0)[index] = value
    return result


def isin(elements: Any, test_elements: Any) -> Any:
    """torch.isin"""
    assert elements.dtype == test_elements.dtype
    return (elements[..., None] == test_elements.flatten()).any(-1)


def atleast_1d(input: Any) -> Any:
    """torch.atleast_1d"""
    return input if input.dim() else input[None]


def atleast_2d(input: Any) -> Any:
    """torch.atleast_2d"""
    return input if input.dim() > 1 else atleast_1d(input)[None]


def cartesian_prod(first: Any, second: Any) -> Any:
    """torch.cartesian_prod"""
    return torch.stack(torch.meshgrid(first, second, indexing="ij"), -1).flatten(0, 1).clone()


def rot90(input: Any, k: int = 1, dims: Any = (0, 1)) -> Any:
    """rot90"""
    first, second = dims
    assert input.dim() > 1 and first % input.dim() != second % input.dim() and k % 4
    if k % 4 == 2:
        return input.flip((first, second))
    return input.flip(second if k % 4 == 1 else first).transpose(first, second)


def unique_consecutive(
    input: Any, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    """unique_consecutive"""
    assert input.dim() == 1 and len(input) > 0
    starts = F.pad(input[1:] != input[:-1], (1, 0), value=True)
    runs = starts.cumsum(0) - 1
    results = [input[starts]]
    if return_inverse:
        results.append(runs)
    if return_counts:
        results.append(runs.bincount())
    return tuple(results) if len(results) > 1 else results[0]
