"""Scores one route of a seam against the oracle, on the captures and on made-up inputs."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path
from typing import Any

from warp_eval.audit.by_recipe import RecipeCases
from warp_eval.audit.by_reference import ReferenceCases, Replays
from warp_eval.audit.footprint import CaseLog
from warp_eval.audit.guard import Guard, guarded
from warp_eval.audit.oracle import in_place_of
from warp_eval.audit.passing_on import passed_on
from warp_eval.audit.remembering import remembering
from warp_eval.audit.spoilt_context import SpoiltContext
from warp_eval.audit.traits import traits_of
from warp_eval.binding.trial import Trial
from warp_eval.capture import chance
from warp_eval.capture.samples import Samples
from warp_eval.messages import AuditReply, AuditRequest


def answer(request: AuditRequest) -> AuditReply:
    # What the seam prints, case after case, would crowd an error out of the log.
    with open(os.devnull, "w", errors="ignore") as nowhere, contextlib.redirect_stdout(nowhere):
        if request["task"] == "record" and not request["binding"]:
            return guarded(functools.partial(_audit, request), Path(request["reference"]))
        return _audit(request, None)


def _audit(request: AuditRequest, guard: Guard | None) -> AuditReply:
    log = CaseLog(request)
    try:
        return _run_cases(log, request, guard)
    except SpoiltContext:
        return log.reply_when_spoilt()


def _run_cases(log: CaseLog, request: AuditRequest, guard: Guard | None) -> AuditReply:
    chance.take_over()
    chance.seed(request["seed"])
    samples = Samples.of(request)
    if request["task"] == "repeat":
        return {**log.reply(traits_of({})), "shortcut": remembering(samples, log, request["seed"])}
    samples.function = in_place_of(samples.function, Path(request["root"]), request["oracle"])
    log.watch_route()
    traits = traits_of(samples.arguments(samples.calls[-1]))
    if binding := request["binding"]:
        _by_recipe(Trial.of(samples, binding, request["tolerance"]), log, request)
    else:
        traits.update(_by_reference(samples, log, request, guard))
    shortcut = passed_on(samples, log) if log.skips_kernels else None
    return {**log.reply(traits), "shortcut": shortcut}


def _by_recipe(trial: Trial, log: CaseLog, request: AuditRequest) -> None:
    cases = RecipeCases(trial, log, request)
    if "real" in request["cases"]:
        cases.real()
        if "made up" in request["cases"]:
            cases.fresh(request["seed"])
            if log.of_outside_patch:
                cases.repeated()
    if "made up" in request["cases"]:
        cases.adversarial()
    cases.finish()


def _by_reference(
    samples: Samples, log: CaseLog, request: AuditRequest, guard: Guard | None
) -> dict[str, Any]:
    observe = functools.partial(samples.observe, loop_state=request.get("loop_state", ()))
    replays = Replays(guard, samples.reach) if guard else None
    cases = ReferenceCases(samples.function, observe, log, request, replays)
    for call in samples.calls:
        cases.real(call, functools.partial(samples.arguments, call))
    last = functools.partial(samples.arguments, samples.calls[-1])
    if "made up" in request["cases"]:
        cases.made_up(last, request["seed"])
    # What is right on these is for today's code to say, and an oracle may well say otherwise.
    if {"edge", "settings"} & {*request["cases"]} and not request["oracle"]:
        cases.edges(last, only_settings="edge" not in request["cases"])
    return cases.finish()
