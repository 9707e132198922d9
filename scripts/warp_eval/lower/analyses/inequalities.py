"""Decides whether linear constraints on whole numbers can hold, by Fourier-Motzkin elimination.

It may fail to refute what is impossible, and never refutes what is possible.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from typing import Callable

LinearRow = tuple[dict[Hashable, int], int]
"""Factors by unknown, and a constant. Their sum is zero in an equality, else at least zero."""
MOST_ROWS = 300


def scaled_sum(a: LinearRow, times_a: int, b: LinearRow, times_b: int) -> LinearRow:
    factors = {
        unknown: a[0].get(unknown, 0) * times_a + b[0].get(unknown, 0) * times_b
        for unknown in {**a[0], **b[0]}
    }
    return {k: v for k, v in factors.items() if v}, a[1] * times_a + b[1] * times_b


def bearing_on(
    claim: LinearRow, rows: Iterable[LinearRow], equalities: Iterable[LinearRow]
) -> list[LinearRow]:
    """The claim, and the rows that share an unknown with it, an equality, or another such row."""
    unknowns = {unknown for factors, _ in (claim, *equalities) for unknown in factors}
    found, rest = [claim], list(rows)
    while near := [row for row in rest if not row[0] or not unknowns.isdisjoint(row[0])]:
        rest = [row for row in rest if row[0] and unknowns.isdisjoint(row[0])]
        unknowns.update(*(factors for factors, _ in near))
        found += near
    return found


def project(
    rows: Iterable[LinearRow], equalities: Iterable[LinearRow], kept: Callable[[Hashable], bool]
) -> list[LinearRow] | None:
    """What the constraints demand of the kept unknowns, or None if they contradict each other."""
    remaining = _without_equalities(list(rows), list(equalities), kept)
    while remaining is not None:
        remaining = _tightened(remaining)
        if remaining is None:
            break
        unknowns = {k: None for factors, _ in remaining for k in factors if not kept(k)}
        if not unknowns:
            break
        remaining = _without(remaining, unknowns)
    return remaining


def impossible(rows: Iterable[LinearRow], equalities: Iterable[LinearRow] = ()) -> bool:
    return project(rows, equalities, lambda _: False) is None


def _without_equalities(
    rows: list[LinearRow], equalities: list[LinearRow], kept: Callable[[Hashable], bool]
) -> list[LinearRow] | None:
    while equalities:
        factors, constant = equalities.pop()
        divisor = math.gcd(*factors.values())
        if constant % divisor if divisor else constant:
            return None
        if not divisor:
            continue
        row = {k: v // divisor for k, v in factors.items()}, constant // divisor
        unit = next((k for k, v in row[0].items() if abs(v) == 1 and not kept(k)), None)
        if unit is None:
            rows += [row, scaled_sum(row, -1, row, 0)]
            continue
        for group in (rows, equalities):
            group[:] = [
                scaled_sum(each, 1, row, -each[0][unit] * row[0][unit]) if unit in each[0] else each
                for each in group
            ]
    return rows


def _tightened(rows: list[LinearRow]) -> list[LinearRow] | None:
    strongest: dict[frozenset[tuple[Hashable, int]], LinearRow] = {}
    for factors, constant in rows:
        divisor = math.gcd(*factors.values())
        if not divisor:
            if constant < 0:
                return None
            continue
        row = {k: v // divisor for k, v in factors.items()}, constant // divisor
        key = frozenset(row[0].items())
        if key not in strongest or row[1] < strongest[key][1]:
            strongest[key] = row
    return list(strongest.values())[:MOST_ROWS]


def _without(rows: list[LinearRow], unknowns: Iterable[Hashable]) -> list[LinearRow]:
    """Eliminates the unknown that adds the fewest rows."""

    def sides(unknown: Hashable) -> tuple[list[LinearRow], list[LinearRow]]:
        having = [row for row in rows if unknown in row[0]]
        return [r for r in having if r[0][unknown] > 0], [r for r in having if r[0][unknown] < 0]

    unknown = min(unknowns, key=lambda each: math.prod(map(len, sides(each))))
    lower, upper = sides(unknown)
    joined = [scaled_sum(a, -b[0][unknown], b, a[0][unknown]) for a in lower for b in upper]
    return [row for row in rows if unknown not in row[0]] + joined
