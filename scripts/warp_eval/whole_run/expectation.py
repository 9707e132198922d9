"""What today's runs lead one to expect of a patched run, and where one departs from that."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from warp_eval.messages import RunsRequest
from warp_eval.profile.keeping import STREAMS
from warp_eval.target.privacy import foreign
from warp_eval.values.columns import Array, Column, gap_between
from warp_eval.values.comparison import AMPLIFIED, Allowance, compare, largest
from warp_eval.whole_run.results import Key, Part, Results
from warp_eval.whole_run.variation import TRAIL_FILE

RTOL_BY_BYTES = {8: 1e-7, 4: 1e-4, 2: 1e-2}
"""What a program makes of the seam's results may be less precise than they are."""
DRIFT = 1e-3
"""Runs whose calls come to differ by this share of their largest value have drifted apart."""
FINE = 1e-2
"""A last digit that is a smaller share of its number may have been rounded the other way."""
SCATTERED = 0.01
MOST_NAMED = 3
MOST_CHARACTERS = 100


class Expected(NamedTuple):
    part: Part
    columns: list[Column]
    """The same values twice: where they vary widely, and elsewhere. Neither excuses the other."""
    steady: int
    """How many of its numbers a patch is really held to."""


class Expectation:
    """`folders` hold today's run, and then those that were varied."""

    def __init__(self, folders: list[Path], request: RunsRequest) -> None:
        self._ordered, tolerance = request["ordered"], request["tolerance"]
        self._rtol = max(tolerance["rtol"], RTOL_BY_BYTES[8])
        # A recipe's is in the units of the seam's own results.
        self._atol = 0.0 if request["binding"] else tolerance["atol"]
        self._today, *varied = map(Results, folders)
        self.drifts = request["sensitive"] or any(_drift(folders[0], each) for each in folders[1:])
        """Then a count or a message may be the same in today's runs by mere chance."""
        self._expected: dict[Key, Expected] = {}
        self._varying: list[Part] = []
        for key, part in self._today.parts.items():
            others = [each.parts.get(key) for each in varied]
            alike = [each for each in others if each and each.values.shape == part.values.shape]
            if len(alike) == len(others):
                self._expected[key] = self._expect(part, alike)
            else:
                self._varying.append(part)

    def coverage(self) -> dict[str, Any]:
        steady: dict[str, int] = {}
        total: dict[str, int] = {}
        for part, _, count in [*self._expected.values(), *((p, [], 0) for p in self._varying)]:
            steady[part.source] = steady.get(part.source, 0) + count
            total[part.source] = total.get(part.source, 0) + part.values.size
        files = [name for name in total if name not in STREAMS and total[name]]
        printed = sum(steady.get(name, 0) for name in STREAMS)
        return {
            "numbers": printed,
            "varying_numbers": sum(total.get(name, 0) for name in STREAMS) - printed,
            "files": sum(steady[name] > 0 for name in files),
            "varying_files": sum(steady[name] < total[name] for name in files),
            "too_large": len(self._today.too_large),
            "drifts": self.drifts,
        }

    def departures(self, folder: Path) -> list[str]:
        """A line or a file that only the patch has, such as Warp's greeting, is none."""
        found = Results(folder).parts
        faults = (self._fault(each, found.get(key)) for key, each in self._expected.items())
        return list(dict.fromkeys(filter(None, faults)))[:MOST_NAMED]

    def _expect(self, part: Part, others: list[Part]) -> Expected:
        if not part.values.size:
            return Expected(part, [], 0)
        exact, *varied = (self._values(each, part) for each in (part, *others))
        gaps = np.array([gap_between(exact, each) for each in varied])
        farthest = np.take_along_axis(np.array(varied), gaps.argmax(axis=0)[None], axis=0)[0]
        unset = self._coarse(part, exact) & self.drifts
        loose = gaps.max(axis=0) > 0
        if exact.dtype.kind in "fc":
            # A rate falls as a duration grows, so its change says little of how far it can rise.
            unset |= abs(farthest) < abs(exact) / 2
            scale = np.nan_to_num(abs(exact), posinf=0).max(axis=0)
            loose &= ~(AMPLIFIED * gaps.max(axis=0) < scale / 10)
        steady = int(np.count_nonzero(~(unset | loose)))
        # A few scattered jumps are what rounding does at a threshold, and may come anywhere.
        is_dense = (loose.mean() >= SCATTERED) | ((loose.mean(axis=0) > 0.5) & (len(loose) > 3))
        sides = (unset | (loose & is_dense), unset | ~(loose & is_dense))
        columns = [Column(part.source, exact, None, farthest, each) for each in sides]
        return Expected(part, [each for each in columns if not np.all(each.unset)], steady)

    def _coarse(self, part: Part, exact: Array) -> Array:
        """The values with so few digits that two runs which drift apart may well share them."""
        if part.units is not None:
            coarse: Array = ~((part.units > 0) & (part.units < FINE * FINE * abs(exact)))
            return coarse
        is_bytes = exact.size == 1 and exact.dtype == np.int64
        return np.full(exact.shape, exact.dtype.kind not in "fc" and not is_bytes)

    def _values(self, part: Part, today: Part) -> Array:
        """Workers print in any order, and a line's first number may be the time."""
        values = part.values
        if today.lines is not None and not self._ordered:
            return np.sort(values, axis=0)
        return values

    def _fault(self, expected: Expected, found: Part | None) -> str | None:
        part, columns, steady = expected
        if found is None or found.values.shape != part.values.shape:
            # Libraries warn there, and today's code may give warnings that a patch does not.
            is_excused = part.source == "stderr" or (self.drifts and part.lines is not None)
            # A line of timings alone may choose its unit by their size.
            is_timing = part.lines is not None and part.values.size > 0 and not steady
            return None if is_excused or is_timing else _other_shape(part, found)
        ours = (each._replace(found=self._values(found, part)) for each in columns)
        wrong = sorted({row for each in ours for row in self._wrong_rows(part, each)})
        if not wrong:
            return None
        if part.lines is None or found.lines is None:
            return f"{_named(part)} differs in {len(wrong)} of {len(part.values)} rows"
        row = wrong[0]
        return f"{_named(part)} has {_quoted(found.lines[row])} for {_quoted(part.lines[row])}"

    def _wrong_rows(self, part: Part, column: Column) -> list[int]:
        is_float = part.values.dtype.kind in "fc"
        own = RTOL_BY_BYTES.get(part.values.real.itemsize, 0.0) if is_float else 0.0
        allowance = Allowance.by_default(max(self._rtol, own), self._atol, {}, ())
        if part.units is None:
            return compare([column], allowance).wrong
        rows = (compare([each], allowance).wrong for each in _by_place(column, part.units))
        return sorted({row for each in rows for row in each})


def _by_place(column: Column, units: Array) -> Iterator[Column]:
    """Each place in a line is a quantity of its own, unless the line is a whole array."""
    exact, found, nudged, unset = (np.asarray(each) for each in column[1:])
    with np.errstate(invalid="ignore"):
        is_rounded = (abs(found - exact) <= 1.01 * units) & (units < FINE * abs(exact))
    found = np.where(is_rounded, exact, found)
    sides = exact, found, nudged, unset
    if exact.shape[1] > 16 and units.any():
        yield Column(column.name, *sides)
        return
    for place in np.flatnonzero((found != exact).any(axis=0)):
        right, ours, moved, varying = (each[:, place] for each in sides)
        if not units[:, place].any():
            right, ours, moved = (each.astype(object) for each in (right, ours, moved))
        yield Column(column.name, right, ours, moved, varying)


def _other_shape(part: Part, found: Part | None) -> str:
    if part.lines is None:
        return f"{_named(part)} is missing, or has another shape or dtype"
    count = len(found.values) if found else 0
    return f"{_named(part)} has {count} lines like {_quoted(part.lines[0])}, not {len(part.lines)}"


def _named(part: Part) -> str:
    return "what it prints" if part.source in STREAMS else f"the file {_quoted(part.source)}"


def _quoted(text: str) -> str:
    return f"`{foreign(' '.join(text.split())[:MOST_CHARACTERS])}`"


def _drift(first: Path, second: Path) -> bool:
    one, other = _trail(first), _trail(second)
    for call in one:
        if list(map(len, one[call])) != list(map(len, other.get(call, []))):
            return True
        pairs = [(np.array(a), np.array(b)) for a, b in zip(one[call], other[call])]
        # A lone number may be a duration, or what is left when a sum cancels.
        if any(a.size > 1 and largest(a - b) > DRIFT * largest(a) for a, b in pairs):
            return True
    return False


def _trail(folder: Path) -> dict[int, list[list[float]]]:
    file = folder / TRAIL_FILE
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return dict(map(json.loads, lines))
