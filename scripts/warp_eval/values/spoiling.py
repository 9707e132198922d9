"""Puts a fault into outputs, to show that a comparison can fail."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.values.arrays import content, holds_numbers
from warp_eval.values.columns import Array, Column
from warp_eval.values.comparison import Allowance, compare, is_sensitive, largest
from warp_eval.values.containers import like

FAULT = 0.1
"""The mutant moves the largest value of each output by this share."""


def catches_a_fault(column: Column, allowance: Allowance) -> bool:
    """In its largest value, or in all of them where a few may differ anyway."""
    if column.found is None:
        return False
    found = column.found if column.unset is None else column.exact
    faulty = spoiled(found, everywhere=is_sensitive(column, allowance))
    return bool(compare([column._replace(found=faulty)], allowance).wrong)


def spoiled(values: Array, everywhere: bool = False) -> Array:
    changed = values.copy()
    if changed.size and changed.dtype.kind in "fc":
        at = np.abs(np.nan_to_num(changed, posinf=0, neginf=0)).argmax()
        changed.flat[slice(None) if everywhere else at] += FAULT * (largest(changed) or 1.0)
    elif changed.size and changed.dtype.kind in "iub":
        changed.flat[slice(None) if everywhere else 0] ^= True
    elif changed.size:
        return np.char.add(changed.astype(str), "?")
    return changed


def spoil(result: Any) -> Any:
    """The result with one wrong value in each of its parts, in whatever layout it has."""
    if isinstance(result, set):
        return set(list(result)[1:])
    if holds_numbers(result):
        return like(result, spoiled(content(result)))
    if isinstance(result, dict):
        return {key: spoil(value) for key, value in result.items()}
    if isinstance(result, (list, tuple)):
        return getattr(result, "_make", type(result))([spoil(member) for member in result])
    return result
