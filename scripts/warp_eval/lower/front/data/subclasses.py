"""Subclasses of NumPy's array that compute as it does."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.host.residents import (
    Samples,
    given_array,
    guarded,
    last_sample,
    symbol_for,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import DTYPES
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.values.walk import Place, members, walk

_ONLY_WRITES = re.compile(
    r"__(i(?!nt|ndex|nvert|ter)\w+|setitem|hash|doc|module|new|array_(finalize|wrap)|reduce\w*|setstate|repr)__"
    r"|fill|put|sort|partition|itemset|byteswap|setflags"
)


def computes_as_an_array(value: Any) -> bool:
    """A subclass that only watches for writes, or adds attributes."""
    kind = type(value)
    if not issubclass(kind, np.ndarray) or not value.ndim or value.dtype not in DTYPES:
        return False
    own = {name for each in kind.__mro__ if each not in np.ndarray.__mro__ for name in vars(each)}
    return all(_ONLY_WRITES.fullmatch(name) for name in own.intersection(dir(np.ndarray)))


def gives_back(b: Walker, kind: type) -> bool:
    """Kernels give plain arrays. The locals that a part leaves are not known to be such."""
    if not b.is_whole:
        return True
    return any(isinstance(place.value, kind) for place in walk({"": b.observer.result}, _inside))


def _inside(place: Place) -> dict[str, Any]:
    return {} if isinstance(place.value, np.ndarray) else members(place.value)


def as_plain_array(b: Walker, source: str, path: str, samples: Samples, hint: str) -> Array:
    kind, own = type(last_sample(samples)), symbol_for(b, source, f"{path} as given", samples, hint)
    guarded(b, own, f"type({own.var.data}).__qualname__ == {kind.__qualname__!r}", None)
    plain = tuple(np.asarray(each) if type(each) is kind else MISSING for each in samples)
    array = given_array(b, f"np.asarray({own.var.data})", path, plain, hint)
    array.storage.read_only = f"it writes to an array of the class `{kind.__name__}`"
    return array
