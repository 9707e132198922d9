"""Searches for the roles and options under which a recipe's reference gives the seam's results."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.audit.oracle import in_place_of
from warp_eval.binding.access import read
from warp_eval.binding.disputes import Disputes
from warp_eval.binding.first_look import FirstLook, Look, NoFit
from warp_eval.binding.literals import LITERAL
from warp_eval.binding.questions import Questions
from warp_eval.binding.recipe import Access, Score, Tolerance, UnreadableResult, load_recipe
from warp_eval.binding.settings import Unguardable, guarded_settings
from warp_eval.binding.trial import Trial
from warp_eval.capture.samples import Samples
from warp_eval.messages import BindReply, BindRequest
from warp_eval.target import Arguments, describe_error
from warp_eval.values.arrays import as_array, container_of
from warp_eval.values.subclasses import is_subclassed

NEAR_MISSES_TRIED = 8


def answer(request: BindRequest) -> BindReply:
    """Reports the closest fit with its disagreements. The engine decides whether that binds."""
    samples = Samples.of(request)
    stated = Tolerance(**request["tolerance"]) if request["tolerance"] else None
    try:
        first_look = FirstLook(samples, stated)
    except ValueError as unsaved:
        reasons = {Path(each).name: str(unsaved) for each in request["recipes"]}
        return {"fit": None, "reasons": reasons, "cut_short": []}
    looks, reasons, questions = [], {}, Questions()
    for folder in map(Path, request["recipes"]):
        try:
            found = first_look.at(folder.name, load_recipe(folder))
            looks += found
            # An object with many arrays gives the other recipes many costly ways to be wrong.
            if any(_holds(look, questions) for look in found):
                break
        except NoFit as reason:
            reasons[folder.name] = str(reason)
        except Exception as error:
            reasons[folder.name] = f"it failed on these arguments with {describe_error(error)}"
    best: tuple[Look, Score] | None = None
    for look in _worth_scoring(looks, questions, reasons):
        score = _score_captures(look.trial)
        # The first look may have scored other rows, and what it found wrong stays wrong.
        if score is None or (look.share_wrong and not score.wrong):
            reasons[look.name] = "it fits only some of the captured calls"
        elif best is None or len(score.wrong) < len(best[1].wrong):
            best = look, score
            if not score.wrong:
                break
    if best and (costly := questions.too_costly(best[0].trial)):
        best[0].trial.options["too_costly"] = costly
    fit = None
    try:
        fit = _settled(*best, request) if best else None
    except Unguardable as reason:
        reasons[best[0].name if best else ""] = str(reason)
    return {"fit": fit, "reasons": reasons, "cut_short": first_look.cut_short}


def _settled(look: Look, score: Score, request: BindRequest) -> dict[str, Any]:
    """With what its patches leave to today's code, and what they would still answer otherwise."""
    trial, root = look.trial, Path(request["root"])
    fit = _describe(look, score)
    if request["trusts_recipe"]:
        return fit
    trial.options["leaves_ties"] = True
    if request["oracle"] or not score.wrong:
        trial.samples.function = in_place_of(trial.samples.function, root, request["oracle"])
        folder = next(each for each in map(Path, request["recipes"]) if each.name == look.name)
        disputes = Disputes(trial, fit, folder)
        trial.options["envelope"], fit["disputes"] = disputes.envelope, disputes.cases
    return fit


def _holds(look: Look, questions: Questions) -> bool:
    trial = look.trial
    return not (
        look.share_wrong
        or questions.reads_other_data(trial)
        or questions.misses_ordinary_case(trial)
    )


def _worth_scoring(
    looks: list[Look], questions: Questions, reasons: dict[str, str]
) -> Iterator[Look]:
    """The captures leave options open; the seam's answers on made-up inputs settle them."""
    doubted: list[Look] = []

    def stands(look: Look) -> bool:
        data = questions.reads_other_data(look.trial)
        if data:
            reasons[look.name] = f"the seam also reads {data}"
        elif not look.share_wrong and questions.misses_ordinary_case(look.trial):
            reasons.setdefault(look.name, "it fits the captured result, but not fresh inputs")
            doubted.append(look)
        else:
            return True
        return False

    def missed(look: Look, only_decisive: bool) -> int:
        return questions.misses(look.trial, only_decisive)

    exact: list[Look] = []
    confirmed: list[Look] = []
    for look in looks:
        covered = look.share_wrong or any(_covers(each, look) for each in confirmed)
        if not covered and stands(look):
            exact.append(look)
            confirmed += [] if missed(look, True) else [look]
    # The first look scores few rows, and a rare defect may have been in none of them.
    rescored = [] if confirmed else [_fully_scored(look) for look in doubted[:NEAR_MISSES_TRIED]]
    near = [look for look in (*rescored, *looks) if look.share_wrong]
    near.sort(key=lambda look: look.share_wrong)
    yield from sorted(confirmed, key=lambda look: missed(look, False))
    near = list(filter(stands, near[:NEAR_MISSES_TRIED]))
    close = [look for look in near if not missed(look, True)]
    yield from close
    if not confirmed and not close:
        yield from sorted(exact, key=lambda look: missed(look, False))
        yield from near


def _fully_scored(look: Look) -> Look:
    score = _score_captures(look.trial)
    return replace(look, share_wrong=len(score.wrong) / max(1, score.outputs)) if score else look


def _covers(first: Look, later: Look) -> bool:
    """Whether the later one only takes another way to the same values, or to fewer of them."""
    ours, theirs = first.trial, later.trial
    if first.name != later.name or ours.roles == theirs.roles:
        return False
    return first.values == later.values or theirs.roles.keys() < ours.roles.keys()


def _score_captures(trial: Trial) -> Score | None:
    samples = trial.samples
    try:
        calls = [samples.arguments(call) for call in samples.calls]
        # A patch serves one container, dtype and rank for each role.
        if any(_roles(trial, arguments) != _roles(trial, calls[-1]) for arguments in calls):
            return None
        scores = [
            trial.score(trial.inputs(arguments), samples.result(call))
            for call, arguments in zip(samples.calls, calls)
        ]
    except (UnreadableResult, AttributeError, LookupError):
        return None
    return Score(
        sum(score.outputs for score in scores),
        [output for score in scores for output in score.wrong],
        max(score.max_error for score in scores),
    )


def _describe(look: Look, score: Score) -> dict[str, Any]:
    trial, samples = look.trial, look.trial.samples
    last = samples.arguments(samples.calls[-1])
    size = trial.recipe.size(trial.inputs(last))
    return {
        "recipe": look.name,
        "roles": _roles(trial, last),
        "options": trial.options,
        "settings": guarded_settings(trial),
        "tolerance": {"rtol": trial.tolerance.rtol, "atol": trial.tolerance.atol},
        "size": [{"name": name, "count": count} for name, count in size.items()],
        "outputs": score.outputs,
        "wrong": len(score.wrong),
        "disputes": [],
        "max_error": score.max_error,
    }


def _roles(trial: Trial, arguments: Arguments) -> dict[str, Any]:
    return {role: _role(arguments, access) for role, access in trial.roles.items()}


def _role(arguments: Arguments, access: Access) -> dict[str, Any]:
    value = read(arguments, access)
    container, array = container_of(value), np.asarray(as_array(value))
    return {
        "access": access,
        "container": "literal" if access[0] == LITERAL else container,
        "dtype": "float64" if container == "number" else array.dtype.name,
        "rank": array.ndim,
        "subclass": type(value).__name__ if is_subclassed(value) else None,
    }
