"""Puts made-up inputs to today's code, to settle what the captures leave open."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.binding.limits import TooCostly, bounded
from warp_eval.binding.readable import Readable, planted, readable
from warp_eval.binding.recipe import Access, Case, Inputs, UnreadableResult
from warp_eval.binding.small_values import has_private_parts, masked
from warp_eval.binding.trial import Trial
from warp_eval.binding.unread import Tripped, text_tripwire, tripwire
from warp_eval.values.fingerprint import fingerprint


def _tripwires(found: Readable) -> dict[Access, Any]:
    texts = {
        access: masked(value, functools.partial(text_tripwire, access))
        for access, value in found.settings.items()
        if has_private_parts(value)
    }
    return {**texts, **{access: tripwire(access) for access in found.data}}


class Questions:
    """Trials that differ only in their options share the seam's answers."""

    def __init__(self) -> None:
        self._answers: dict[str, tuple[Inputs, Any] | BaseException] = {}
        self._verdicts: dict[tuple[Trial, str, int | None], bool] = {}
        # Only one trial's, since cases can be as large as the captures.
        self._cases = functools.lru_cache(maxsize=1)(Trial.cases)

    def reads_other_data(self, trial: Trial) -> str | None:
        """In words, the data that the seam reads, and that neither a role nor a guard covers."""
        answers = (self._answer(trial, case, call) for case, call in self._ordinary(trial))
        return next((str(answer) for answer in answers if isinstance(answer, Tripped)), None)

    def misses_ordinary_case(self, trial: Trial) -> bool:
        return any(self._misses(trial, case, call) for case, call in self._ordinary(trial))

    def misses(self, trial: Trial, only_decisive: bool) -> int:
        """How many of the adversarial cases."""
        cases = [c for c in self._adversarial(trial) if c.decisive or not only_decisive]
        return sum(self._misses(trial, case, None) for case in cases)

    def too_costly(self, trial: Trial) -> list[str]:
        cases = self._adversarial(trial)
        return [c.name for c in cases if isinstance(self._answer(trial, c, None), TooCostly)]

    def _adversarial(self, trial: Trial) -> list[Case]:
        return [case for case in self._cases(trial) if not case.ordinary]

    def _ordinary(self, trial: Trial) -> list[tuple[Case, int]]:
        """Under the settings of the first and the last captured call."""
        calls = dict.fromkeys((trial.samples.calls[-1], trial.samples.calls[0]))
        return [(case, call) for case in self._cases(trial) if case.ordinary for call in calls]

    def _misses(self, trial: Trial, case: Case, call: int | None) -> bool:
        key = trial, case.name, call
        if key not in self._verdicts:
            answer = self._answer(trial, case, call)
            try:
                missed = isinstance(answer, BaseException) or bool(trial.score(*answer).wrong)
            except UnreadableResult:
                missed = True
            self._verdicts[key] = missed
        return self._verdicts[key]

    def _answer(
        self, trial: Trial, case: Case, call: int | None
    ) -> tuple[Inputs, Any] | BaseException:
        key = fingerprint([dict(trial.roles), case.inputs, call])
        if key not in self._answers:
            try:
                self._answers[key] = _asked(trial, case, call)
            except (Exception, Tripped, TooCostly) as error:
                # The traceback would keep the seam's arrays alive.
                error.__cause__ = error.__context__ = None
                self._answers[key] = error.with_traceback(None)
        return self._answers[key]


def _asked(trial: Trial, case: Case, call: int | None) -> tuple[Inputs, Any]:
    """Under a captured call's settings, with tripwires; or else within bounds."""
    if call is None:
        arguments = trial.arguments_for(case)
        inputs = trial.inputs(arguments)
        with bounded():
            return inputs, trial.call(arguments)
    # Loading a call puts the module's constants back, so it must come first.
    captured = readable(trial.samples, trial.samples.arguments(call), trial.roles)
    arguments = trial.arguments_for(case, call)
    inputs = trial.inputs(arguments)
    with planted({**captured.roots, **arguments}, _tripwires(captured)) as wired:
        return inputs, trial.call(wired)
