"""Whether an answer is that of the code which says what is right, down to its order and ties.

A recipe's reference lets a tie go either way, and sorts what today's code may not.
"""

from __future__ import annotations

import contextlib
from typing import Any, Callable, NamedTuple

from warp_eval.binding.recipe import Tolerance
from warp_eval.binding.trial import Trial
from warp_eval.capture.agreement import compare_outcomes
from warp_eval.capture.doubts import nudge
from warp_eval.capture.outcome import Outcome, observe
from warp_eval.target import Arguments
from warp_eval.values.comparison import Allowance

GROSS = 1e-3
"""Of an output's largest value. Finer errors are for the recipe's reference to find."""


class Ruling(NamedTuple):
    """What that code makes of one input."""

    outcome: Outcome
    is_steady: bool = True
    """False if the last bits of the input change it, so that it does not define one answer."""

    def is_broken_by(self, result: Any, tolerance: Tolerance) -> bool:
        return self.is_steady and differs(self.outcome, frozen(result), tolerance)


def ruling_on(trial: Trial, arguments_of: Callable[[], Arguments], result: Any) -> Ruling:
    """`result` is what the trial's function gave for those arguments."""
    outcome = frozen(result)
    with contextlib.suppress(Exception):
        if nudge(arguments := arguments_of()):
            nudged = frozen(trial.call(arguments))
            return Ruling(outcome, not differs(outcome, nudged, trial.tolerance))
    return Ruling(outcome)


def frozen(result: Any) -> Outcome:
    return observe(lambda: result, {})


def differs(one: Outcome, other: Outcome, tolerance: Tolerance) -> bool:
    allowance = Allowance(2 * tolerance.rtol, 2 * tolerance.atol, noise=GROSS)
    return bool(compare_outcomes(one, other, allowance).wrong)
