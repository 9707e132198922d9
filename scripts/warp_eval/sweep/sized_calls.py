"""A seam's call at another size: its arguments, and whether a route's result is right."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

from warp_eval.audit.oracle import in_place_of
from warp_eval.audit.reference import Answer, Reference
from warp_eval.audit.traits import stored_objects
from warp_eval.binding.access import read_inputs
from warp_eval.binding.layouts import read_result
from warp_eval.binding.limits import TooCostly, bounded
from warp_eval.binding.recipe import (
    NotResizable,
    Tolerance,
    UnreadableResult,
    load_recipe,
    roles_in,
)
from warp_eval.binding.resizing import resized_arguments
from warp_eval.capture import chance
from warp_eval.capture.doubts import doubts_of
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.samples import Samples
from warp_eval.messages import NamedFunction
from warp_eval.sweep.assembling import resize
from warp_eval.sweep.axes import Series, series_of
from warp_eval.target import Arguments, describe_error, prepare_call

PAIR_TESTS = 5_000_000
"""What a recipe's reference spends on each size. Past it, a seeded sample is scored."""
TOO_COSTLY = {"unchecked": "the check ran out of time or memory"}
_CASE = "assembled inputs"


class RecipeCall:
    """The recipe makes the inputs, and its reference scores the result in this process."""

    def __init__(self, samples: Samples, seam: dict[str, Any], recipes: Path, axis: str, size: int):
        self._samples, self._seam, self._binding = samples, seam, seam["binding"]
        self._folder, self._axis, self._size = recipes / self._binding["recipe"], axis, size

    def arguments(self) -> Arguments:
        return resized_arguments(
            self._samples, self._folder, self._binding, self._axis, self._size, seed=0
        )

    def check(self, seconds: float) -> dict[str, Any]:
        arguments, options = self.arguments(), self._binding["options"]
        inputs = read_inputs(arguments, roles_in(self._binding))
        result = prepare_call(self._samples.function, arguments)()
        tolerance = Tolerance(self._seam["tolerance"]["rtol"], self._seam["tolerance"]["atol"])
        try:
            with bounded(seconds):
                found = read_result(options["layout"], result, inputs)
                score = load_recipe(self._folder).score(
                    inputs, options, found, tolerance, PAIR_TESTS
                )
        except TooCostly:
            return TOO_COSTLY
        except UnreadableResult:
            return {"outputs": 1, "wrong": 1}
        except Exception as error:
            return {"unchecked": f"its result could not be scored ({describe_error(error)})"}
        return {"outputs": score.outputs, "wrong": len(score.wrong), "max_error": score.max_error}


class StretchedCall:
    """One process records the reference's outcome in a file, and each route's is held to it."""

    def __init__(self, samples: Samples, seam: dict[str, Any], file: Path, axis: str, size: int):
        self._samples, self._seam, self._file, self._size = samples, seam, file, size
        self._series = next(each for each in all_series(samples, seam) if each.name == axis)

    def arguments(self) -> Arguments:
        chance.take_over()
        arguments = self._samples.arguments(self._samples.calls[-1])
        resize(self._samples.function, arguments, self._series, self._size)
        return arguments

    def record_reference(self, root: Path) -> None:
        """Raises NotResizable unless the reference takes these inputs as it took the captured."""
        samples = self._samples
        arguments = self.arguments()
        stored = stored_objects(samples.function, arguments)
        try:
            samples.function = in_place_of(samples.function, root, self._oracle())
            answer = Answer(self._observe(arguments), {})
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise NotResizable(
                f"{self._who()} rejects the inputs ({describe_error(error)})"
            ) from error
        if not answer.is_finite() and Answer(samples.outcome(samples.calls[-1]), {}).is_finite():
            raise NotResizable(f"{self._who()} gives infinities or NaN on the inputs")
        still = stored_objects(samples.function, arguments)
        kept = {path for path in stored if still.get(path) is stored[path]}
        doubts = doubts_of(self._observe, self.arguments, samples.reach)
        reference = Reference({_CASE: answer._replace(doubts=doubts)}, kept=kept)
        reference.save(self._file, [_CASE])

    def check(self, seconds: float) -> dict[str, Any]:
        answer = Answer(self._observe(self.arguments()), {})
        try:
            with bounded(seconds):
                reference = Reference.load(self._file)
                score, _ = reference.score(_CASE, answer, self._seam["tolerance"], doubting=True)
        except TooCostly:
            return TOO_COSTLY
        if not score["outputs"]:
            return {"unchecked": "the call has no outputs to compare"}
        return {
            "outputs": score["outputs"],
            "wrong": len(score["wrong"]),
            "max_error": score["max_error"],
            "against_today": self._seam["oracle"] is None,
        }

    def _observe(self, arguments: Arguments) -> Outcome:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return self._samples.observe(arguments, self._seam["loop_state"])

    def _oracle(self) -> NamedFunction | None:
        path, _, symbol = (self._seam["oracle"] or "").partition("::")
        return {"path": path, "symbol": symbol} if symbol else None

    def _who(self) -> str:
        return "the oracle" if self._seam["oracle"] else "today's code"


def all_series(samples: Samples, seam: dict[str, Any]) -> list[Series]:
    return series_of(samples.function, samples.arguments(samples.calls[-1]), seam["axes"])
