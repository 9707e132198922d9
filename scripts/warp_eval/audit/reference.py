"""The right outcome of each case of an unbound seam, as its oracle or today's code gave it."""

from __future__ import annotations

import itertools
import mmap
import pickle
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from warp_eval.audit.variations import ANOTHER_DTYPE
from warp_eval.capture.agreement import doubted_columns
from warp_eval.capture.doubts import NO_DOUBTS, Doubts
from warp_eval.capture.outcome import Outcome, pairs
from warp_eval.messages import Closeness
from warp_eval.values.columns import Array, Column
from warp_eval.values.comparison import Allowance, are_whole, compare, is_sensitive, largest, same
from warp_eval.values.path import RESULT, TYPE, ValuePath
from warp_eval.values.spoiling import catches_a_fault
from warp_eval.values.writes import MISSING

SINGLE_PRECISION_RTOL = 1e-4
MAPPED_BYTES = 32 << 20
"""An array this large gets a file of its own, which no process then has to read in full."""


class Answer(NamedTuple):
    outcome: Outcome
    gradients: dict[ValuePath, Array]
    doubts: Doubts = NO_DOUBTS

    def is_finite(self) -> bool:
        values = self.outcome.leaves().values()
        floats = (each for each in values if np.asarray(each).dtype.kind in "fc")
        return all(np.isfinite(each).all() for each in floats)


@dataclass
class Reference:
    answers: dict[str, Answer] = field(default_factory=dict)
    """By case. A made-up case that the reference rejects, or has no finite answer to, has none."""
    left_out: set[str] = field(default_factory=set)
    """The made-up cases that it does not survive, or that it is too slow to come to."""
    inputs: list[dict[ValuePath, Array]] = field(default_factory=list)
    """The arrays and numbers that each real call was given."""
    free: list[ValuePath] = field(default_factory=list)
    """The inputs that made-up cases change."""
    kept: set[ValuePath] = field(default_factory=set)
    """Objects that the seam keeps for itself between calls. A patch may keep others."""
    written: set[str] = field(default_factory=set)
    lasting: list[ValuePath] = field(default_factory=list)
    """The outputs that a later call leaves alone."""
    scales: dict[str, float] = field(default_factory=dict)
    whole: set[str] = field(default_factory=set)
    """The outputs whose floats held whole numbers in every ordinary case, and not just one."""

    @staticmethod
    def load(file: Path) -> Reference:
        parts = (_mapped(_part(file, number)) for number in itertools.count())
        with file.open("rb") as stream:
            reference: Reference = pickle.load(stream, buffers=parts)
        return reference

    def save(self, file: Path, ordinary: list[str]) -> None:
        paths = {path for answer in self.answers.values() for path in answer.outcome.leaves()}
        # An object that is all that the seam gives its caller is no private matter.
        if not any(self._is_data(path) for path in paths if not self.is_kept(path)):
            self.kept.clear()
        self.written = {path.shown() for path in paths if not self.is_kept(path)}
        floats: dict[str, list[Array]] = {}
        for case in ordinary:
            for name, exact, *_ in self.outputs(case):
                if exact.dtype.kind in "fc" and exact.size:
                    floats.setdefault(name, []).append(exact)
        self.scales = {name: max(map(largest, seen)) for name, seen in floats.items()}
        self.whole = {name for name, seen in floats.items() if _are_counts(seen)}
        file.parent.mkdir(parents=True, exist_ok=True)
        numbers = itertools.count()

        def is_kept_within(buffer: pickle.PickleBuffer) -> bool:
            is_small = buffer.raw().nbytes < MAPPED_BYTES
            if not is_small:
                _part(file, next(numbers)).write_bytes(buffer.raw())
            return is_small

        with file.open("wb") as stream:
            pickle.dump(self, stream, pickle.HIGHEST_PROTOCOL, buffer_callback=is_kept_within)

    def _is_data(self, path: ValuePath) -> bool:
        returns = any(answer.outcome.result is not None for answer in self.answers.values())
        return returns or path[0] != RESULT

    def note_inputs(self, contents: dict[ValuePath, Array]) -> None:
        """An array that is as it was in the last call is held, and saved, only once."""
        earlier = self.inputs[-1] if self.inputs else {}
        self.inputs.append(
            {
                path: earlier[path]
                if path in earlier and same(earlier[path], now)
                else np.array(now)
                for path, now in contents.items()
            }
        )

    def is_kept(self, path: ValuePath) -> bool:
        return path.is_within(self.kept)

    def outputs(self, case: str) -> list[Column]:
        answer = self.answers.get(case)
        return self._columns(answer, answer) if answer else []

    def score(
        self, case: str, answer: Answer, tolerance: Closeness, doubting: bool
    ) -> tuple[dict[str, Any], list[str]]:
        """The case's record, and the outputs that are held less tightly than the tolerance says."""
        exact = self.answers.get(case)
        if exact is None:
            return {}, []
        if not doubting:
            exact = exact._replace(doubts=exact.doubts._replace(nudged=None))
        allowance = self._allowance(case, tolerance)
        outputs = self._columns(exact, answer)
        score = compare(outputs, allowance)
        # A wrong whole number is always caught, which says nothing of the tolerance for floats.
        floats = [each for each in outputs if each.exact.dtype.kind in "fc" and each.exact.size]
        loose = [
            each.name for each in outputs if each.unset is not None or is_sensitive(each, allowance)
        ]
        both = list(pairs(exact.outcome, answer.outcome))
        layout = {
            _layout(path, found)
            for path, _, found in both
            if self._counts(path) and found is not MISSING
        }
        return {
            **score._asdict(),
            "mutant_caught": any(catches_a_fault(each, allowance) for each in floats or outputs),
            "layout": sorted(layout),
            "mutated": any(self._is_overwritten_input(*each) for each in both),
        }, loose

    def _allowance(self, case: str, tolerance: Closeness) -> Allowance:
        rtol, atol = tolerance["rtol"], tolerance["atol"]
        if case == ANOTHER_DTYPE:
            rtol = max(rtol, SINGLE_PRECISION_RTOL)
            return Allowance(rtol, atol, noise=rtol, scales=self.scales)
        if tolerance["scaled"]:
            return Allowance.by_default(rtol, atol, self.scales, self.whole)
        return Allowance(rtol, atol)

    def _counts(self, path: ValuePath) -> bool:
        return path[0] == RESULT or path.shown() in self.written

    def _is_overwritten_input(self, path: ValuePath, before: Any, after: Any) -> bool:
        """A patch may add attributes of its own, and fill those that held nothing."""
        is_input = not (
            self._counts(path) or self.is_kept(path) or before is MISSING or before is None
        )
        return is_input and not np.array_equal(before, after)

    def _columns(self, exact: Answer, answer: Answer) -> list[Column]:
        values = [
            (path, right, found)
            for path, right, found in pairs(exact.outcome, answer.outcome)
            if self._counts(path) and path[-1] != TYPE and not (right is found is None)
        ]
        slopes = [
            (path, right, answer.gradients.get(path, MISSING))
            for path, right in exact.gradients.items()
        ]
        return doubted_columns([*values, *slopes], exact.outcome, exact.doubts)


def _part(file: Path, number: int) -> Path:
    return file.with_name(f"{file.name}.{number}")


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)


def _are_counts(seen: list[Array]) -> bool:
    """A constant may be whole by luck, as the sum of shares is."""
    is_whole = all(each.dtype.kind == "f" and are_whole(each).all() for each in seen)
    return is_whole and any((each != seen[0].flat[0]).any() for each in seen)


def _layout(path: ValuePath, value: Any) -> str:
    if path[-1] == TYPE:
        return f"{path.parent().shown()}: {re.sub(' of [0-9]+$', '', str(value))}"
    array = np.asarray(value)
    kind = array.dtype.name if array.dtype.kind in "fciub" else type(value).__name__
    return f"{path.shown()}: {kind}" + (f" in {array.ndim}D" if array.ndim else "")
