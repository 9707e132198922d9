"""Functions of NumPy and SciPy in terms of others. A docstring starts with what it defines."""

from __future__ import annotations

import math
from typing import Any

import numpy as np


def _real(x: Any) -> Any:
    """For floats. Whole numbers give a float whose width depends on theirs."""
    assert not isinstance(x, (tuple, list)) and np.positive(x).dtype.kind == "f"
    return x


def arcsinh(x: Any) -> Any:
    """np.arcsinh"""
    size = np.abs(_real(x))
    near = np.log1p(size + size * size / (1 + np.sqrt(1 + size * size)))
    return np.copysign(np.where(size > 1e8, np.log(size) + math.log(2), near), x)


def arccosh(x: Any) -> Any:
    """np.arccosh"""
    over = _real(x) - 1
    near = np.log1p(over + np.sqrt(over) * np.sqrt(x + 1))
    return +np.where(x > 1e8, np.log(x) + math.log(2), near)


def arctanh(x: Any) -> Any:
    """np.arctanh"""
    return (np.log1p(_real(x)) - np.log1p(-x)) / 2


def exp2(x: Any) -> Any:
    """np.exp2"""
    return np.power(2, _real(x))


def logaddexp(x1: Any, x2: Any) -> Any:
    """np.logaddexp"""
    gap = _real(x1) - _real(x2)
    return np.maximum(x1, x2) + np.log1p(np.exp(-np.abs(np.where(x1 == x2, 0, gap))))


def isposinf(x: Any) -> Any:
    """np.isposinf"""
    return np.isinf(_real(x)) & (x > 0)


def isneginf(x: Any) -> Any:
    """np.isneginf"""
    return np.isinf(_real(x)) & (x < 0)


def isrealobj(x: Any) -> Any:
    """np.isrealobj"""
    return not np.iscomplexobj(x)


def nanmax(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """np.nanmax"""
    most = np.max(np.where(np.isnan(_real(a)), -np.inf, a), axis, keepdims=keepdims)
    return +np.where(np.all(np.isnan(a), axis, keepdims=keepdims), np.nan, most)


def nanmin(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """np.nanmin"""
    return -nanmax(-a, axis, keepdims=keepdims)


def nanvar(a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    """np.nanvar"""
    is_there = ~np.isnan(_real(a))
    gaps = np.where(is_there, a - np.nanmean(a, axis, keepdims=True), 0)
    free = np.sum(is_there, axis, keepdims=keepdims) - ddof
    squares = np.sum(gaps * gaps, axis, keepdims=keepdims)
    return +np.where(free > 0, squares / free.astype(a.dtype), np.nan)


def nanstd(a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    """np.nanstd"""
    return np.sqrt(nanvar(a, axis, ddof=ddof, keepdims=keepdims))


def cov(m: Any, *, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    """np.cov"""
    rows = (_real(m) if rowvar else _real(m).T).astype(float)
    assert m.ndim == 2 and rows.shape[0] > 1 and rows.shape[1] > 1
    free = rows.shape[1] - ((0 if bias else 1) if ddof is None else ddof)
    assert free > 0
    gaps = rows - rows.mean(1, keepdims=True)
    return gaps @ gaps.T * (1 / free)


def corrcoef(x: Any, *, rowvar: bool = True) -> Any:
    """np.corrcoef"""
    table = cov(x, rowvar=rowvar)
    spread = np.sqrt(np.diag(table))
    return np.clip(table / spread[:, None] / spread, -1, 1)


def kron(a: Any, b: Any) -> Any:
    """np.kron"""
    assert a.ndim == b.ndim and a.ndim in (1, 2)
    if a.ndim == 1:
        return (a[:, None] * b).flatten()
    products = a[:, None, :, None] * b[:, None]
    return products.reshape(a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]).copy()


def polyval(p: Any, x: Any) -> Any:
    """np.polyval"""
    factors, value = np.asarray(p), np.zeros_like(x)
    assert factors.ndim == 1 and np.ndim(x) > 0
    for each in factors:
        value = value * x + each
    return value


def unravel_index(indices: Any, shape: Any) -> Any:
    """np.unravel_index"""
    assert np.positive(indices).dtype.kind == "i"
    left = indices + np.int64(0)
    places: list[Any] = []
    for size in shape[::-1]:
        assert size > 0
        places.insert(0, left % size)
        left = left // size
    assert np.all(left == 0)
    return tuple(places)


def ravel_multi_index(multi_index: Any, dims: Any) -> Any:
    """np.ravel_multi_index"""
    assert len(multi_index) == len(dims)
    place = np.int64(0)
    for axis in range(len(dims)):
        index = multi_index[axis]
        assert np.positive(index).dtype.kind == "i" and np.all((index >= 0) & (index < dims[axis]))
        place = place * dims[axis] + index
    return place


def rollaxis(a: Any, axis: int, start: int = 0) -> Any:
    """np.rollaxis"""
    assert -a.ndim <= axis < a.ndim and 0 <= start <= a.ndim
    return np.moveaxis(a, axis, start - (axis % a.ndim < start))


def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
    """np.rot90"""
    first, second = axes
    assert m.ndim > 1 and first % m.ndim != second % m.ndim and k % 4
    if k % 4 == 2:
        return np.flip(m, (first, second))
    return np.swapaxes(np.flip(m, second if k % 4 == 1 else first), first, second)


def atleast_3d(array: Any) -> Any:
    """np.atleast_3d"""
    assert array.ndim > 0
    return array if array.ndim > 2 else np.atleast_2d(array)[..., None]


def ediff1d(ary: Any) -> Any:
    """np.ediff1d"""
    flat = ary.flatten()
    return flat[1:] - flat[:-1]


def tri(N: int, M: Any = None, k: int = 0, dtype: Any = float) -> Any:
    """np.tri"""
    return (np.arange(N)[:, None] + k >= np.arange(N if M is None else M)).astype(dtype)


def vecdot(x1: Any, x2: Any, *, axis: int = -1) -> Any:
    """np.vecdot np.linalg.vecdot"""
    assert axis == -1 and x1.shape[-1] == x2.shape[-1]
    return np.sum(_real(x1) * _real(x2), -1)


def vector_norm(x: Any, *, axis: int, keepdims: bool = False, ord: Any = None) -> Any:
    """np.linalg.vector_norm"""
    assert isinstance(axis, int)
    return np.linalg.norm(x, ord, axis, keepdims)


def norm(a: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """scipy.linalg.norm

    BLAS scales what it sums, for a result that has no axes.
    """
    assert axis is not None and np.all(np.isfinite(a))
    return np.linalg.norm(a, ord, axis, keepdims)


def expit(x: Any) -> Any:
    """scipy.special.expit"""
    return 1 / (1 + np.exp(-_real(x)))


def logit(x: Any) -> Any:
    """scipy.special.logit"""
    twice = 2 * (_real(x) - 0.5)
    return +np.where(np.abs(twice) < 0.4, np.log1p(twice) - np.log1p(-twice), np.log(x / (1 - x)))


def xlogy(x: Any, y: Any) -> Any:
    """scipy.special.xlogy"""
    assert np.positive(_real(x)).dtype == np.positive(_real(y)).dtype
    return +np.where((x == 0) & ~np.isnan(y), 0, x * np.log(y))


def entr(x: Any) -> Any:
    """scipy.special.entr"""
    return +np.where(x < 0, -np.inf, -xlogy(x, x))


def softmax(x: Any, axis: Any = None) -> Any:
    """scipy.special.softmax"""
    weights = np.exp(_real(x) - np.max(x, axis, keepdims=True))
    return weights / np.sum(weights, axis, keepdims=True)


def logsumexp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """scipy.special.logsumexp

    The largest terms are kept apart, so that a result near 0 keeps its digits.
    """
    most = np.max(_real(a), axis, keepdims=True)
    ties = np.sum(a == most, axis, keepdims=keepdims).astype(a.dtype)
    others = np.sum(np.where(a == most, 0, np.exp(a - most)), axis, keepdims=keepdims)
    return np.log1p(others / ties) + np.log(ties) + np.max(a, axis, keepdims=keepdims)


def ix(rows: Any, columns: Any) -> Any:
    """np.ix_"""
    first, second = np.asarray(rows), np.asarray(columns)
    assert first.ndim == second.ndim == 1 and first.dtype.kind == second.dtype.kind == "i"
    return first[:, None], second[None]


def nanargmax(a: Any, axis: Any = None) -> Any:
    """np.nanargmax"""
    assert not np.any(np.all(np.isnan(_real(a)), axis))
    return np.argmax(np.where(np.isnan(a), -np.inf, a), axis)


def nanargmin(a: Any, axis: Any = None) -> Any:
    """np.nanargmin"""
    return nanargmax(-a, axis)


def product(numbers: Any) -> Any:
    """math.prod"""
    result = 1
    for each in tuple(numbers):
        result = result * each
    return result
