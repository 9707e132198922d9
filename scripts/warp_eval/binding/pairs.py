"""What recipes whose result is a set of pairs have in common: its order, and its equality."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from warp_eval.binding.recipe import Array, Found, Score, Tolerance, UnreadableResult

BLOCK_PAIRS = 1_000_000
KEEPS = ("later", "earlier", "others", "all")
"""Within one set: the column's index is larger, smaller, different, or anything."""


def blocks(rows: Array, columns: int) -> Iterator[Array]:
    """The rows, so few at a time that a reference can hold all their pairs."""
    step = max(1, BLOCK_PAIRS // max(columns, 1))
    return (rows[start : start + step] for start in range(0, max(len(rows), 1), step))


def kept(row: Array, column: Array, keep: str) -> Array:
    rules = {"later": column > row, "earlier": column < row, "others": column != row}
    mask: Array = rules.get(keep, column >= 0)
    return mask


def possible_keeps(found: Found, one_set: bool) -> list[str]:
    """The narrowest rules that allow the pairs found."""
    if not one_set:
        return ["all"]
    if "column" not in found or not len(found["column"]):
        return list(KEEPS)
    return [next(keep for keep in KEEPS if kept(found["row"], found["column"], keep).all())]


def check_pairs(found: Found, rows: int, columns: int) -> None:
    """Raises unless the parts are a table of pairs, or one figure per row, or both."""
    per_row = [found[name] for name in ("count", "any") if name in found]
    per_pair = [part for name, part in found.items() if name not in ("count", "any")]
    if any(part.shape != (rows,) for part in per_row):
        raise UnreadableResult("there is not one count per row")
    if per_pair and "row" not in found and "count" in found and (found["count"] >= 0).all():
        found["row"] = np.repeat(np.arange(rows), found["count"])
    if per_pair and not ("row" in found and "column" in found):
        raise UnreadableResult("the pairs lack an index")
    if any(len(part) != len(found["row"]) for part in per_pair):
        raise UnreadableResult("the parts have different lengths")
    for name, count in (("row", rows), ("column", columns)):
        if per_pair and not ((found[name] >= 0) & (found[name] < count)).all():
            raise UnreadableResult("an index is out of range")


def order_of(found: Found, lengths: Array | None = None) -> str | None:
    """How the pairs are ordered; None if sorting them by index would lose what callers may use."""
    if "row" not in found:
        return "none"
    down, across = (np.diff(found[name].astype(np.int64)) for name in ("row", "column"))
    if ((down > 0) | ((down == 0) & (across >= 0))).all():
        return "by index"
    if (down < 0).any() and (across >= 0).all():
        return None
    if lengths is not None:
        steps = np.diff(lengths)[down == 0] if (down >= 0).all() else np.diff(lengths)
        slack = 1e-5 * lengths.max(initial=0.0)
        if (steps >= -slack).all() != (steps <= slack).all():
            return None
    return "not kept"


def score_pairs(
    found: Found, expected: Found, rows: Array, order: str, tolerance: Tolerance
) -> Score:
    """A row is right if it has the expected pairs, as often as expected, with their values.

    `expected` has every part for the pairs of `rows`, which are sorted.
    """
    expected = _of_rows(expected, rows)
    counts = np.bincount(np.searchsorted(rows, expected["row"]), minlength=len(rows))
    wrong = np.zeros(len(rows), dtype=bool)
    if "count" in found:
        wrong |= found["count"][rows] != counts
    if "any" in found:
        wrong |= found["any"][rows] != (counts > 0)
    if "row" not in found:
        return Score(len(rows), rows[wrong].tolist())
    names = [name for name in expected if name in found]
    ours = _of_rows({name: found[name] for name in names}, rows)
    if order == "by index":
        keys = ours["row"].astype(np.int64) * 2**31 + ours["column"].astype(np.int64)
        wrong[np.searchsorted(rows, ours["row"][1:][np.diff(keys) < 0])] = True
    wrong |= np.bincount(np.searchsorted(rows, ours["row"]), minlength=len(rows)) != counts
    ours, theirs = (_sorted(_of_rows(side, rows[~wrong]), names) for side in (ours, expected))
    agree, largest = np.ones(len(ours["row"]), dtype=bool), 0.0
    for name in names if len(agree) else ():
        exact = theirs[name].reshape(len(agree), -1)
        error = np.abs(ours[name].reshape(exact.shape).astype(float) - exact)
        if exact.dtype.kind == "f":
            largest = max(largest, error[agree[:, None] & np.isfinite(error)].max(initial=0.0))
            error -= tolerance.atol + tolerance.rtol * np.abs(exact).max(axis=1, keepdims=True)
        agree &= (error <= 0).all(axis=1)
    wrong[np.searchsorted(rows, ours["row"][~agree])] = True
    return Score(len(rows), rows[wrong].tolist(), float(largest))


def _of_rows(table: Found, rows: Array) -> Found:
    chosen = np.isin(table["row"], rows)
    return {name: part[chosen] for name, part in table.items()}


def _sorted(table: Found, names: list[str]) -> Found:
    """By the parts in the order of `names`, so the whole numbers should come first."""
    count = len(table["row"])
    keys = [key for name in names if count for key in table[name].reshape(count, -1).T]
    order = np.lexsort(keys[::-1]) if count else slice(None)
    return {name: table[name][order] for name in names}
