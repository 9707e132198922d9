"""Checks that a library's object and the kernels do not each work on their own copy of an input."""

import gc
import pickle
import sys
from types import ModuleType
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import overlap
from warp_eval.lower.back.support.guards_tensors import addresses


def held_by(*holders: Any) -> dict[int, Any]:
    """All that these lead to, however deep, by identity. A module's names are a dead end."""
    tensor = getattr(sys.modules.get("torch"), "Tensor", ())
    held: dict[int, Any] = {}
    level = list(holders)
    while level:
        new = {id(e): e for e in level if type(e) not in (int, float, str) and id(e) not in held}
        held.update(new)
        level = []
        for each in new.values():
            kind = type(each)
            if issubclass(kind, (type, ModuleType)) or (kind is dict and "__spec__" in each):
                continue
            if issubclass(kind, np.ndarray) and each.dtype == object:
                level += list(each.flat)
            elif issubclass(kind, tensor) and "sparse" in str(each.layout):
                level.append(each._values() if each.is_sparse else each.values())
            level += gc.get_referents(each)
    return held


def arrays_among(held: dict[int, Any]) -> list[Any]:
    tensor = getattr(sys.modules.get("torch"), "Tensor", ())
    return [
        each
        for each in held.values()
        if (issubclass(type(each), np.ndarray) and not each.dtype.hasobject)
        or (issubclass(type(each), tensor) and str(each.layout) == "torch.strided")
    ]


def shared_with(held: dict[int, Any], *inputs: Any) -> list[Any]:
    """Those arrays and tables of which some memory, or a row, is held."""

    def places(values: dict[int, Any]) -> list[Any]:
        return [e if isinstance(e, np.ndarray) else addresses(e) for e in arrays_among(values)]

    def is_shared(parts: dict[int, Any]) -> bool:
        return any(type(parts[key]) is list for key in parts.keys() & held.keys()) or any(
            overlap(one, other) for one in places(parts) for other in memory
        )

    memory = places(held)
    return [each for each in inputs if is_shared(held_by(each))]


def is_held(held: dict[int, Any], owner: Any) -> bool:
    """A function holds its module's names."""
    return id(owner) in held or id(getattr(owner, "__dict__", owner)) in held


def contents_of(values: list[Any]) -> list[bytes]:
    return [pickle.dumps(each) for each in values]
