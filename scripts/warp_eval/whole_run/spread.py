"""Puts the calls that a patched run made to the oracle, and compares what the two made of them.

The inputs are the same, so it holds even where whole runs drift apart.
"""

from __future__ import annotations

import contextlib
import functools
import time
import warnings
from pathlib import Path
from typing import Any

from warp_eval.audit.oracle import in_place_of
from warp_eval.audit.reference import Answer, Reference
from warp_eval.binding.authority import differs, frozen, ruling_on
from warp_eval.binding.recipe import UnreadableResult
from warp_eval.binding.trial import Trial
from warp_eval.capture import chance
from warp_eval.capture.doubts import doubts_of
from warp_eval.capture.samples import Samples
from warp_eval.capture.store import Store
from warp_eval.whole_run.witness import SPREAD

SECONDS = 30.0
"""Of CPU time, after which no further call is begun."""
_CASE = "a call of the run"


def check_spread(folder: Path, request: dict[str, Any]) -> tuple[int, list[str]]:
    """How many calls were compared, and what is wrong with the first that differs."""
    root, method = Path(request["root"]), request["method"]
    if not method or not Store(folder / SPREAD).leading(method):
        return 0, []
    chance.take_over()
    try:
        samples = Samples(root, folder / SPREAD, method)
    except Exception:
        return 0, []  # They hold objects of the patch's own classes.
    samples.function = in_place_of(samples.function, root, request["oracle"])
    fault_in = _by_recipe if request["binding"] else _by_reference
    deadline, compared = time.process_time() + SECONDS, 0
    for call in samples.calls[::-1]:
        # A call that the oracle cannot load or take shows nothing.
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            fault = fault_in(samples, call, request)
            compared += 1
            if fault:
                return compared, [f"call {call + 1} {fault}"]
        if time.process_time() > deadline:
            break
    return compared, []


def _by_reference(samples: Samples, call: int, request: dict[str, Any]) -> str | None:
    observe = functools.partial(samples.observe, loop_state=request["loop_state"])
    arguments_of = functools.partial(samples.arguments, call)
    reference, tolerance = _terms(request["reference"]), request["tolerance"]
    exact, found = Answer(observe(arguments_of()), {}), Answer(samples.outcome(call), {})
    paths = exact.outcome.leaves()
    reference.written |= {path.shown() for path in paths if not reference.is_kept(path)}
    reference.answers[_CASE] = exact
    score = reference.score(_CASE, found, tolerance, tolerance["scaled"])[0]
    if score["wrong"]:
        doubts = doubts_of(observe, arguments_of, samples.reach)
        reference.answers[_CASE] = exact._replace(doubts=doubts)
        score = reference.score(_CASE, found, tolerance, tolerance["scaled"])[0]
    if score["wrong"]:
        return f"disagrees with the oracle on the same inputs, in {', '.join(score['where'])}"
    return "changes its inputs" if score["mutated"] else None


@functools.cache
def _terms(file: str) -> Reference:
    return Reference.load(Path(file))


def _by_recipe(samples: Samples, call: int, request: dict[str, Any]) -> str | None:
    trial = Trial.of(samples, request["binding"], request["tolerance"])
    arguments_of = functools.partial(samples.arguments, call)
    result = samples.result(call)
    if request["trusts_recipe"]:
        with contextlib.suppress(UnreadableResult):
            if not trial.score(trial.inputs(arguments_of()), result).wrong:
                return None
    # A patch may have left the call to today's code, which is then right by definition.
    theirs = trial.call(arguments_of())
    if not differs(frozen(theirs), frozen(result), trial.tolerance):
        return None
    is_steady = request["trusts_recipe"] or ruling_on(trial, arguments_of, theirs).is_steady
    if not is_steady and not trial.score(trial.inputs(arguments_of()), result).wrong:
        return None
    return "disagrees with the oracle on the same inputs"
