"""What a library makes of a number whose type depends on the path taken. The library is asked."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.path_types import choices, settle_dtype
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.tensors.values import example, is_of_torch, is_tensor, numpy_dtype
from warp_eval.lower.front.values import Bound, Host, Items
from warp_eval.lower.ir.expr import INT, Expr, Kind, kind_of
from warp_eval.lower.ir.spelling import samples_of


def follow_types(
    b: Builder, callee: Any, args: Sequence[Any], kwargs: dict[str, Any], result: Any
) -> None:
    """For the result of a rule, which has seen each number only in the type that holds it."""
    owner = [callee.owner] if isinstance(callee, Bound) else []
    given = leaves_of([owner, list(args), kwargs], tuple, list, Items, dict)
    numbers = [*dict.fromkeys(each for each in given if isinstance(each, Expr) and each in b.mixed)]
    if not numbers:
        return
    parts = list(leaves_of(result, tuple))

    def kinds_for(kinds: Sequence[Kind]) -> list[Kind | None] | None:
        found = _asked(callee, args, kwargs, dict(zip(numbers, kinds)))
        return found if found and len(found) == len(parts) else None

    def dtypes_for(kinds: Sequence[Kind]) -> tuple[np.dtype, ...] | None:
        found = kinds_for(kinds)
        pairs = zip(found or (), parts)
        dtypes = tuple(kind.dtype for kind, part in pairs if kind and isinstance(part, Array))
        return dtypes if found else None

    if any(isinstance(part, Array) and part.dtype.kind != "b" for part in parts):
        settle_dtype(b, numbers, dtypes_for)
    scalars = [(k, part) for k, part in enumerate(parts) if isinstance(part, Expr)]
    for kinds in choices([b.kinds_of(each) for each in numbers]) if scalars else ():
        found = kinds_for(kinds)
        for k, part in scalars:
            unknown = INT if part.kind.family in "fc" else part.kind
            b.mix(part, [(found and found[k]) or unknown])


def _asked(
    callee: Any, args: Sequence[Any], kwargs: dict[str, Any], kinds: dict[Expr, Kind]
) -> list[Kind | None] | None:
    """The types of the parts of what it gives for examples. None if it takes no such examples."""

    def like(value: Any) -> Any:
        if isinstance(value, Expr):
            own = 1 if value in kinds else next(iter(samples_of(value)), 1)
            return kinds.get(value, value.kind).of(own)
        if isinstance(value, Array):
            return example(value) if is_tensor(value) else np.ones((1,) * value.ndim, value.dtype)
        if isinstance(value, (tuple, Items)):
            members = [*map(like, value)]
            return tuple(members) if isinstance(value, tuple) else members
        if _is_setting(real := value.sample if isinstance(value, Host) else value):
            return real
        raise TypeError("a call might change any other object")

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if isinstance(callee, Bound):
                callee = getattr(like(callee.owner), callee.function)
            got = callee(*map(like, args), **{name: like(each) for name, each in kwargs.items()})
        return [*map(_kind, leaves_of(got, tuple))]
    except Exception:
        return None


def _is_setting(value: Any) -> bool:
    is_torchs = is_of_torch(value, "dtype") or is_of_torch(value, "device")
    return is_torchs or value is None or isinstance(value, (str, int, float, type, np.dtype))


def _kind(value: Any) -> Kind | None:
    if is_of_torch(value, "Tensor"):
        return Kind(numpy_dtype(value.dtype))
    return Kind(value.dtype) if isinstance(value, np.ndarray) else kind_of(value)
