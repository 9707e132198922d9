"""Puts the calls that a patched run made to the oracle, and compares what the two made of them.

The inputs are the same, so it holds even where whole runs drift apart.
"""

from __future__ import annotations

import contextlib
import filecmp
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
from warp_eval.capture.agreement import compare_outcomes
from warp_eval.capture.doubts import doubts_of
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.samples import Samples
from warp_eval.capture.store import Store
from warp_eval.messages import RunsRequest
from warp_eval.values.comparison import Allowance
from warp_eval.whole_run.witness import SPREAD

SECONDS = 30.0
"""Of CPU time, after which no further call is begun."""
_CASE = "a call of the run"


def check_spread(folder: Path, request: RunsRequest) -> tuple[int, list[str]]:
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
    today = _PlainRun(request, Store(folder / SPREAD))
    deadline, compared = time.process_time() + SECONDS, 0
    for call in samples.calls[::-1]:
        # A call that the oracle cannot load or take shows nothing.
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            fault = None if today.bears_out(samples, call) else fault_in(samples, call, request)
            compared += 1
            if fault:
                return compared, [f"call {call + 1} {fault}"]
        if time.process_time() > deadline:
            break
    return compared, []


class _PlainRun:
    """Today's own run has answered every call whose inputs the patch did not change."""

    def __init__(self, request: RunsRequest, patched: Store) -> None:
        self._request, self._patched = request, patched
        is_right = request["today"] and not (request["oracle"] or request["trusts_recipe"])
        self._store = Store(Path(request["today"][0], SPREAD)) if is_right else None

    def bears_out(self, samples: Samples, call: int) -> bool:
        request, store = self._request, self._store
        inputs = (f"{call}.{end}" for end in (request["method"], "globals"))
        if not (store and store.has(f"{call}.result")):
            return False
        if not all(filecmp.cmp(store.folder / f, self._patched.folder / f, False) for f in inputs):
            return False
        # A patch may import a library with a generator that today's code cannot have drawn from.
        ours, theirs = (each.read(f"{call}.chance") for each in (store, self._patched))
        if any(theirs.get(name) != state for name, state in ours.items()):
            return False
        exact, found = store.read(f"{call}.result")[1], samples.outcome(call)
        if request["binding"]:
            return not compare_outcomes(exact, found, Allowance(0.0, 0.0)).wrong
        score = _score(Answer(exact, {}), found, request)
        return not (score["wrong"] or score["mutated"])


def _score(exact: Answer, found: Outcome, request: RunsRequest) -> dict[str, Any]:
    reference, tolerance = _terms(request["reference"]), request["tolerance"]
    paths = exact.outcome.leaves()
    reference.written |= {path.shown() for path in paths if not reference.is_kept(path)}
    reference.answers[_CASE] = exact
    return reference.score(_CASE, Answer(found, {}), tolerance, tolerance["scaled"])[0]


def _by_reference(samples: Samples, call: int, request: RunsRequest) -> str | None:
    observe = functools.partial(samples.observe, loop_state=request["loop_state"])
    arguments_of = functools.partial(samples.arguments, call)
    exact, found = Answer(observe(arguments_of()), {}), samples.outcome(call)
    score = _score(exact, found, request)
    if score["wrong"]:
        doubts = doubts_of(observe, arguments_of, samples.reach)
        score = _score(exact._replace(doubts=doubts), found, request)
    if score["wrong"]:
        return f"disagrees with the oracle on the same inputs, in {', '.join(score['where'])}"
    return "changes its inputs" if score["mutated"] else None


@functools.cache
def _terms(file: str) -> Reference:
    return Reference.load(Path(file))


def _by_recipe(samples: Samples, call: int, request: RunsRequest) -> str | None:
    assert request["binding"]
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
