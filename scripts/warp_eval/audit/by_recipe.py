"""The cases of a bound seam, scored by its recipe's exact reference."""

from __future__ import annotations

import copy
import functools
import pickle
from pathlib import Path
from typing import Any, Callable

import numpy as np

from warp_eval.audit import footprint
from warp_eval.audit.variations import jittered
from warp_eval.binding.authority import Ruling, ruling_on
from warp_eval.binding.recipe import Case, Inputs, Score, UnreadableResult
from warp_eval.binding.trial import Trial
from warp_eval.messages import AuditRequest
from warp_eval.target import Arguments
from warp_eval.values.fingerprint import describe, fingerprint
from warp_eval.values.spoiling import spoil


class RecipeCases:
    """A recording also keeps the answers, whose order and ties later routes must repeat."""

    def __init__(self, trial: Trial, log: footprint.CaseLog, request: AuditRequest) -> None:
        self._trial, self._log, self._with_mutant = trial, log, log.of_outside_patch
        self._file, self._recording = Path(request["reference"]), request["task"] == "record"
        is_recorded = self._file.exists() and not self._recording
        self._rulings: dict[str, Ruling] = (
            pickle.loads(self._file.read_bytes()) if is_recorded else {}
        )

    def finish(self) -> None:
        if self._recording:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_bytes(pickle.dumps(self._rulings))

    def real(self) -> None:
        samples = self._trial.samples
        for call in samples.calls:
            name = f"captured call {call + 1}"
            self._run(name, footprint.REAL, functools.partial(samples.arguments, call))

    def fresh(self, seed: int) -> None:
        """At production scale, where the recipe's own cases are small."""
        trial = self._trial
        inputs = trial.inputs(trial.samples.arguments(trial.samples.calls[-1]))
        role = next(role for role, value in inputs.items() if np.ndim(value))
        case = Case(footprint.FRESH_INPUTS, {**inputs, role: jittered(inputs[role], seed)})
        self._run(case.name, footprint.FRESH, functools.partial(trial.arguments_for, case))

    def repeated(self) -> None:
        samples = self._trial.samples
        last = functools.partial(samples.arguments, samples.calls[-1])
        self._run(footprint.SAME_AGAIN, footprint.REPEATED, last)

    def adversarial(self) -> None:
        cases = self._trial.cases()
        # Arguments share their arrays with a case, and two of the runs change them in place.
        untouched = copy.deepcopy(next(case for case in cases if case.ordinary))

        def ordinary() -> Arguments:
            return self._trial.arguments_for(copy.deepcopy(untouched))

        for case in cases:
            self._run(
                case.name, footprint.MADE_UP, functools.partial(self._trial.arguments_for, case)
            )
        self._run(footprint.IN_PLACE, footprint.MADE_UP, lambda: self._used(ordinary()))
        self._run(
            footprint.TWO_OUTPUTS,
            footprint.MADE_UP,
            ordinary,
            lambda: self._trial.call(self._used(ordinary())),
        )

    def _used(self, arguments: Arguments) -> Arguments:
        """Makes a call, then moves the inputs in place."""
        self._trial.call(arguments)
        self._trial.move(arguments)
        return arguments

    def _run(
        self,
        name: str,
        kind: str,
        arguments_of: Callable[[], Arguments],
        before_scoring: Callable[[], object] = lambda: None,
    ) -> None:
        if self._log.recalls(name):
            return
        with self._log.case(name, kind) as seen:
            arguments = arguments_of()
            inputs = self._trial.inputs(arguments)
            with self._log.watching(seen):
                result = self._trial.call(arguments)
            before_scoring()
            score = self._trial.score(inputs, result)
            seen.update(
                outputs=score.outputs,
                wrong=score.wrong,
                max_error=score.max_error,
                layout=[describe(result, sizes=False)],
                mutated=fingerprint(self._trial.inputs(arguments)) != fingerprint(inputs),
            )
            if self._recording:
                self._rulings[name] = ruling_on(self._trial, arguments_of, result)
            elif name in self._rulings:
                seen["departs"] = self._rulings[name].is_broken_by(result, self._trial.tolerance)
            # Scoring is costly, and one case that catches the mutant is proof enough.
            if self._with_mutant and self._catches(inputs, spoil(result), score):
                seen["mutant_caught"], self._with_mutant = True, False

    def _catches(self, inputs: Inputs, mutant: Any, unspoiled: Score) -> bool:
        try:
            return len(self._trial.score(inputs, mutant).wrong) > len(unspoiled.wrong)
        except UnreadableResult:
            return True
