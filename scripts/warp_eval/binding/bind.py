"""Searches for the roles and options under which a recipe's reference gives the seam's results."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.binding.access import reachable_values, read
from warp_eval.binding.patch_site import patch_site
from warp_eval.binding.recipe import (
    Case,
    Inputs,
    Score,
    Tolerance,
    UnreadableResult,
    load_recipe,
)
from warp_eval.binding.settings import guarded_settings, is_setting
from warp_eval.binding.trial import Trial
from warp_eval.capture.samples import MODULE, Samples

FIRST_LOOK_BUDGET = 200_000
WORTH_A_SECOND_LOOK = 0.5
NEAR_MISSES_TRIED = 8
SMALL_ERROR = 100
"""In units of the recipe's own tolerance."""


def answer(request: dict[str, Any]) -> dict[str, Any]:
    """Reports the closest fit with its disagreements. The engine decides whether that binds."""
    samples = Samples.of(request)
    looks = sorted(_first_looks(samples, request), key=lambda look: look[0])
    exact = [trial for wrong, trial in looks if wrong == 0 and not _misses_ordinary_case(trial)]
    near = [trial for wrong, trial in looks if 0 < wrong <= WORTH_A_SECOND_LOOK]
    best: tuple[Trial, Score] | None = None
    # The captures leave options open; the seam's answers on made-up inputs settle them.
    trials = [*sorted(exact, key=_cases_missed), *near[:NEAR_MISSES_TRIED]]
    contradicted = [_misses_decisive_case(trial) for trial in trials]
    for trial in [each for each, wrong in zip(trials, contradicted) if not wrong] or trials:
        score = _score_captures(trial)
        if score and (best is None or len(score.wrong) < len(best[1].wrong)):
            best = trial, score
            if not score.wrong:
                break
    return {"fit": _describe(*best, Path(request["root"])) if best else None}


def _first_looks(samples: Samples, request: dict[str, Any]) -> Iterator[tuple[float, Trial]]:
    recipe = load_recipe(request["recipe"])
    arguments, result = samples.arguments(samples.calls[-1]), samples.result(samples.calls[-1])
    values = reachable_values(arguments, samples.constants)
    for roles in recipe.assignments(values):
        used = {MODULE, *(access[0] for access in roles.values())}
        # Data with no role may matter on other inputs, and a patch could not guard against it.
        if any(name not in used and not is_setting(value) for name, value in arguments.items()):
            continue
        inputs = {role: values[access] for role, access in roles.items()}
        tolerance = recipe.tolerance(inputs)
        # Discrete results are exact, whatever the user allows for floats.
        if request["tolerance"] and tolerance != Tolerance(0, 0):
            tolerance = Tolerance(**request["tolerance"])
        for options in recipe.readings(inputs, result):
            trial = Trial(samples, recipe, roles, options, tolerance)
            with contextlib.suppress(UnreadableResult):
                yield _share_wrong(trial, inputs, result), trial


def _share_wrong(trial: Trial, inputs: Inputs, result: Any) -> float:
    score = trial.score(inputs, result, FIRST_LOOK_BUDGET)
    share = len(score.wrong) / max(score.outputs, 1)
    # Many small errors are as near a miss as a few large ones.
    small = 0 < score.max_error <= SMALL_ERROR * trial.recipe.tolerance(inputs).atol
    return min(share, WORTH_A_SECOND_LOOK) if small else share


def _score_captures(trial: Trial) -> Score | None:
    samples = trial.samples
    try:
        scores = [
            trial.score(trial.inputs(samples.arguments(call)), samples.result(call))
            for call in samples.calls
        ]
    except UnreadableResult:
        return None
    return Score(
        sum(score.outputs for score in scores),
        [output for score in scores for output in score.wrong],
        max(score.max_error for score in scores),
    )


def _misses(trial: Trial, case: Case) -> bool:
    try:
        arguments = trial.arguments_for(case)
        return bool(trial.score(trial.inputs(arguments), trial.call(arguments)).wrong)
    except Exception:
        return True


def _misses_ordinary_case(trial: Trial) -> bool:
    return any(_misses(trial, case) for case in trial.cases() if case.ordinary)


def _misses_decisive_case(trial: Trial) -> bool:
    return any(_misses(trial, case) for case in trial.cases() if case.decisive)


def _cases_missed(trial: Trial) -> int:
    return sum(_misses(trial, case) for case in trial.cases() if not case.ordinary)


def _describe(trial: Trial, score: Score, root: Path) -> dict[str, Any]:
    samples = trial.samples
    last = samples.arguments(samples.calls[-1])
    inputs = trial.inputs(last)
    return {
        "roles": {
            role: {
                "access": access,
                "container": _container(read(last, access)),
                "dtype": np.asarray(inputs[role]).dtype.name,
            }
            for role, access in trial.roles.items()
        },
        "options": trial.options,
        "settings": guarded_settings(samples, trial.roles),
        "tolerance": {"rtol": trial.tolerance.rtol, "atol": trial.tolerance.atol},
        "size": [
            {"name": name, "count": count} for name, count in trial.recipe.size(inputs).items()
        ],
        "outputs": score.outputs,
        "wrong": len(score.wrong),
        "max_error": score.max_error,
        "site": patch_site(root, samples.origin),
    }


def _container(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "array"
    return "sequence" if isinstance(value, (list, tuple)) else "number"
