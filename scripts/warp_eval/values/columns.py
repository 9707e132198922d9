"""Lines a reference's outputs up with another's, as arrays that can be compared value by value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warp_eval.values.path import ValuePath
from warp_eval.values.writes import MISSING

Array = NDArray[Any]
_NONE: Mapping[ValuePath, Any] = {}


class Column(NamedTuple):
    """One array, or all the scalars at one kind of place. `found` is None if it cannot be right."""

    name: str
    """Without the keys that may be the user's data."""
    exact: Array
    found: Array | None
    nudged: Array | None = None
    """What the reference gives when its inputs change in the last bits."""
    unset: Array | None = None
    """Which values come from a clock, or from memory that the reference never wrote."""

    def gap_to(self, other: Array) -> Array:
        gap = gap_between(self.exact, other)
        return gap if self.unset is None else np.where(self.unset, 0.0, gap)


def columns(
    pairs: Iterable[tuple[ValuePath, Any, Any]],
    nudged: Mapping[ValuePath, Any] = _NONE,
    refilled: Mapping[ValuePath, Any] = _NONE,
) -> list[Column]:
    """`refilled` is what the reference gives with other bytes in new memory, and other clocks."""
    arrays: list[Column] = []
    scalars: dict[tuple[str, str], list[list[Any]]] = {}
    for path, exact, found in pairs:
        others = [each.get(path, exact) for each in (nudged, refilled)]
        others = [each if each is exact or _fits(exact, each) else exact for each in others]
        if np.ndim(exact):
            arrays += _fields(path, exact, found if _fits(exact, found) else None, others)
        else:
            kind = _kind(exact) if _fits(exact, found) else ""
            scalars.setdefault((path.shown(), kind), []).append([exact, found, *others])
    for (name, kind), values in scalars.items():
        if not kind:
            arrays.append(Column(name, np.zeros(len(values), dtype=bool), None))
        else:
            sides = (
                [repr(each) if kind == "text" else each for each in side] for side in zip(*values)
            )
            arrays.append(_column(name, *map(np.array, sides)))
    return arrays


def _fits(exact: Any, other: Any) -> bool:
    if not np.ndim(exact):
        return _kind(exact) == _kind(other)
    if np.shape(other) != exact.shape:
        return False
    return other.dtype == exact.dtype or not (other.dtype.names or exact.dtype.names)


def _fields(
    path: ValuePath, exact: Array, found: Array | None, others: list[Array]
) -> Iterator[Column]:
    """A structured array is compared field by field."""
    if not exact.dtype.names:
        yield _column(path.shown(), exact, found, *others)
    for name in exact.dtype.names or ():
        inner = None if found is None else found[name]
        yield from _fields(
            path.child(f"[{name!r}]"), exact[name], inner, [each[name] for each in others]
        )


def _column(name: str, exact: Array, found: Array | None, nudged: Array, refilled: Array) -> Column:
    column = Column(name, exact, found, None if nudged is exact else nudged)
    if refilled is exact or not (unset := gap_between(exact, refilled) > 0).any():
        return column
    # Whatever lay in that memory must not set the scale of the tolerance.
    return column._replace(exact=np.where(unset, np.zeros_like(exact), exact), unset=unset)


def _kind(value: Any) -> str:
    if value is MISSING or np.ndim(value):
        return "none"
    kind = np.asarray(value).dtype.kind
    return "float" if kind in "fc" else "whole" if kind in "iub" else "text"


def gap_between(exact: Array, found: Array) -> Array:
    """How far apart each two values are: infinitely, where no tolerance can bridge it."""
    with np.errstate(all="ignore"):
        equal = np.broadcast_to(found == exact, exact.shape) | ((found != found) & (exact != exact))
        if exact.dtype.kind not in "fc" or found.dtype.kind not in "fciu":
            return np.where(equal, 0.0, np.inf)
        if exact.dtype.kind == "c":
            # Libraries differ in which part of an overflowed complex number is infinite or NaN.
            equal |= ~np.isfinite(exact) & ~np.isfinite(found)
        gap = np.abs(found - exact)
        return np.where(equal, 0.0, np.where(np.isnan(gap), np.inf, gap))
