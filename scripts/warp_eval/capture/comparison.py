"""Stands in for a patched seam, and compares what each call does with what today's code did."""

from __future__ import annotations

import pickle
from pathlib import Path
from types import GeneratorType
from typing import Any

from warp_eval.capture import ledger as fields
from warp_eval.capture.agreement import compare
from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import outcome_of
from warp_eval.capture.recorder import NAMES_FILE
from warp_eval.capture.replay import without_keys
from warp_eval.capture.spool import SpoolReader, key_of
from warp_eval.capture.state import Snapshot
from warp_eval.capture.store import Store
from warp_eval.capture.values import fingerprint
from warp_eval.target import Binder, Function


class Comparison:
    def __init__(
        self,
        function: Function,
        folder: Path,
        tolerance: dict[str, float],
        ledger: fields.Ledger,
        seam: int,
    ) -> None:
        self._function, self._folder, self._tolerance = function, folder, tolerance
        self._ledger, self._seam, self._row = ledger, seam, ledger.row(seam)
        self._bind = Binder(function)
        self._recorded: tuple[SpoolReader, Reach] | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._recorded is None:
            names = Store(self._folder).read(NAMES_FILE)
            self._recorded = SpoolReader(self._folder), Reach(self._function, names)
        spool, reach = self._recorded
        try:
            arguments = self._bind(args, kwargs)
            entry = spool.outcome(key_of(fingerprint(arguments))) if spool.calls else None
        except Exception:
            entry = None  # Nor could it have been recorded.
        thorough, expected = pickle.loads(entry) if entry else (False, None)
        if expected is None:
            self._ledger.numbers[self._row + fields.UNMATCHED] += 1
            return self._function(*args, **kwargs)
        snapshot = Snapshot(arguments, reach, thorough)
        result = self._function(*args, **kwargs)
        is_lazy = type(result) is GeneratorType
        result = list(result) if is_lazy else result
        actual = outcome_of(result, snapshot, snapshot.changes())
        found = compare(expected, actual, self._tolerance["atol"], self._tolerance["rtol"])
        numbers, error = self._ledger.numbers, self._row + fields.MAX_ERROR
        numbers[self._row + fields.COMPARED] += 1
        numbers[error] = max(numbers[error], found.max_error)
        if found.differing:
            numbers[self._row + fields.DIFFERING] += 1
            self._ledger.note(self._seam, "first_difference", without_keys(found.paths[0]))
        return (item for item in result) if is_lazy else result
