"""Rules for the algebra of matrices of two or three rows."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import Numeric, apply, array_of, as_type
from warp_eval.lower.front.data.indexing import subscript
from warp_eval.lower.front.rules import FUNCTIONS, NoRule, rule
from warp_eval.lower.front.rules.products import matmul
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    ONE,
    const,
    make,
)
from warp_eval.lower.ir.expr import FLOAT, Expr

LEAST_DETERMINANT = 1e-5
"""Of the product of its rows' lengths, which no determinant exceeds."""


@rule("np.linalg.det")
def _determinant(b: Walker, a: Any) -> Numeric:
    a = as_type(b, array_of(b, a), np.result_type(array_of(b, a).dtype, np.float32))
    if a.ndim < 2 or a.shape[-1] is not a.shape[-2] or a.shape[-1] not in (const(2), const(3)):
        raise NoRule
    result: Numeric = const(0, a.kind)
    each = (slice(None),) * (a.ndim - 2)
    for order in itertools.permutations(range(a.shape[-1].data)):
        factors = [subscript(b, a, (*each, *map(const, place))) for place in enumerate(order)]
        term = functools.reduce(lambda x, y: apply(b, "multiply", [x, y]), factors)
        is_odd = sum(x > y for x, y in itertools.combinations(order, 2)) % 2
        result = apply(b, "subtract" if is_odd else "add", [result, term])
    return result


@rule("np.linalg.inv")
def _inverse(b: Walker, a: Any) -> Array:
    """By cofactors. A matrix that is nearly singular is left to the library's pivoting."""
    matrix = array_of(b, a)
    if not b.in_kernel or matrix.ndim != 2 or matrix.dtype != FLOAT.dtype:
        raise NoRule
    determinant = b.pin(_determinant(b, matrix), "determinant", named=True)
    size = matrix.sizes[0].data
    lengths = apply(b, "sqrt", [total(b, apply(b, "square", [matrix]), ONE)])
    bound = apply(b, "multiply", [FUNCTIONS[id(np.prod)](b, lengths), const(LEAST_DETERMINANT)])
    b.require(apply(b, "greater", [apply(b, "absolute", [determinant]), bound]))

    def at(row: int, column: int) -> Expr:
        return matrix.at((const(row % size), const(column % size)))

    def cofactor(i: int, j: int) -> Expr:
        if size == 2:
            return at(i + 1, j + 1) if i == j else make("negative", at(i + 1, j + 1))
        products = (make("multiply", at(i + 1, j + k), at(i + 2, j - k)) for k in (1, 2))
        return make("subtract", *products)

    rows = [tuple(cofactor(j, i) for j in range(size)) for i in range(size)]
    inverse: Array = apply(b, "divide", [tuple(rows), determinant])
    return inverse


@rule("np.linalg.solve")
def _solve(b: Walker, a: Any, known: Any) -> Numeric:
    return matmul(b, _inverse(b, a), known)
