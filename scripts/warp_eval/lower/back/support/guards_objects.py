"""Checks that a library's object and the kernels do not each work on their own copy of an input."""

import gc
import pickle
import sys
from types import ModuleType
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import overlap
from warp_eval.lower.back.support.guards_tensors import addresses


def held_by(*holders: Any) -> list[Any]:
    """The arrays, tensors and lists that these lead to, however deep, but not through a module."""
    tensor = getattr(sys.modules.get("torch"), "Tensor", ())
    seen: dict[int, Any] = {}
    found, level = [], list(holders)
    while level:
        new = {id(e): e for e in level if type(e) not in (int, float, str) and id(e) not in seen}
        seen.update(new)
        level = []
        for each in new.values():
            kind = type(each)
            if issubclass(kind, (type, ModuleType)) or (kind is dict and "__spec__" in each):
                continue
            if issubclass(kind, np.ndarray) and each.dtype == object:
                level += list(each.flat)
            elif issubclass(kind, tensor) and "sparse" in str(each.layout):
                level.append(each._values() if each.is_sparse else each.values())
            elif issubclass(kind, (np.ndarray, tensor, list)):
                found.append(each)
            level += gc.get_referents(each)
    return found


def shared_with(held: list[Any], *inputs: Any) -> list[Any]:
    """Those inputs of which `held` has a row, or some of the memory."""

    def places(values: list[Any]) -> list[Any]:
        arrays = [each for each in values if not isinstance(each, list)]
        return [each if isinstance(each, np.ndarray) else addresses(each) for each in arrays]

    def is_shared(parts: list[Any]) -> bool:
        return not identities.isdisjoint(map(id, parts)) or any(
            overlap(one, other) for one in places(parts) for other in memory
        )

    identities, memory = set(map(id, held)), places(held)
    return [each for each in inputs if held and is_shared(held_by(each))]


def contents_of(values: list[Any]) -> list[bytes]:
    return [pickle.dumps(each) for each in values]
