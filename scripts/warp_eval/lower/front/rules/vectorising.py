"""A function of scalars that is mapped over arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.lower.front.data.elementwise import Numeric, mapped, numeric
from warp_eval.lower.front.data.scalars import convert
from warp_eval.lower.front.language.comprehensions import values_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.values import Function, Vectorised
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import cast
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Unsupported


@rule("np.vectorize")
def _vectorise(b: Walker, pyfunc: Any) -> Vectorised:
    if not isinstance(pyfunc, Function):
        raise NoRule
    return Vectorised(pyfunc, None)


def elementwise_call(b: Walker, *args: Any, vectorised: Vectorised) -> Numeric:
    values, original = [numeric(b, each) for each in args], vectorised.original
    kinds, dtype = [each.kind.in_python for each in values], None
    if isinstance(original, np.vectorize):
        dtype = original.otypes and original.otypes[0]
    elif original is not None:
        loops = [each.split("->") for each in original.types]
        given = [each.kind.dtype for each in values]
        fitting = [loop for loop in loops if all(map(np.can_cast, given, loop[0]))]
        codes, dtype = fitting[0] if fitting else (given, None)
        kinds = [Kind(np.dtype(code)) for code in codes]

    def element(*scalars: Expr) -> Expr:
        with b.opened(kernel=True) as scope:
            value = b.call(vectorised.function, [*map(cast, scalars, kinds)], {})
        if not isinstance(value, Expr):
            raise NoRule
        if not dtype and len({kind.dtype for kind in b.kinds_of(value)}) > 1:
            raise Unsupported("`np.vectorize` takes its dtype from whichever result comes first")
        value = substitute(value, values_of(scope.body))
        return convert(value, Kind(np.dtype(dtype or value.kind.dtype)))

    return mapped(b, values, element)
