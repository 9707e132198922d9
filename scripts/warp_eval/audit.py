"""Scores one variant of a seam against the oracle, on the captures and on adversarial inputs."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, Callable

import numpy as np

from warp_eval.binding.access import read
from warp_eval.binding.recipe import Tolerance, load_recipe
from warp_eval.binding.trial import Trial
from warp_eval.capture.samples import Arguments, Samples
from warp_eval.capture.values import describe, fingerprint
from warp_eval.harness.launches import watch_launches
from warp_eval.target import RouteWatch, describe_error


def answer(request: dict[str, Any]) -> dict[str, Any]:
    with watch_launches() as launches:
        samples = Samples.of(request)
        roles = {role: tuple(bound["access"]) for role, bound in request["roles"].items()}
        recipe, tolerance = load_recipe(request["recipe"]), Tolerance(**request["tolerance"])
        trial = Trial(samples, recipe, roles, request["options"], tolerance)
        route = request["route"]
        watch = RouteWatch(Path(request["root"], route["path"]), route["entry"]) if route else None
        cases = _Audit(trial, watch).run(request["captures"])
    return {"cases": cases, "launches": launches.count, "devices": sorted(launches.devices)}


class _Audit:
    def __init__(self, trial: Trial, watch: RouteWatch | None) -> None:
        self._trial, self._watch = trial, watch

    def run(self, with_captures: bool) -> list[dict[str, Any]]:
        trial, cases = self._trial, self._trial.cases()
        observed = [
            self._observe(
                f"captured call {call + 1}", True, functools.partial(trial.samples.arguments, call)
            )
            for call in trial.samples.calls
            if with_captures
        ]
        for case in cases:
            observed.append(
                self._observe(case.name, False, functools.partial(trial.arguments_for, case))
            )
        ordinary = functools.partial(
            trial.arguments_for, next(case for case in cases if case.ordinary)
        )
        return [
            *observed,
            self._observe(
                "changed in place, then queried again", False, lambda: self._used(ordinary())
            ),
            self._observe(
                "two live outputs", False, ordinary, lambda: self._used(ordinary(), again=True)
            ),
        ]

    def _used(self, arguments: Arguments, again: bool = False) -> Arguments:
        """Makes a call, then moves the coordinates in place."""
        self._trial.call(arguments)
        for access in self._trial.roles.values():
            value = read(arguments, access)
            if isinstance(value, np.ndarray) and value.dtype.kind == "f":
                value[:, 0] *= 0.75
        if again:
            self._trial.call(arguments)
        return arguments

    def _observe(
        self,
        name: str,
        captured: bool,
        arguments_of: Callable[[], Arguments],
        before_scoring: Callable[[], object] = lambda: None,
    ) -> dict[str, Any]:
        seen: dict[str, Any] = {"name": name, "captured": captured, "served": False, "error": None}
        try:
            arguments = arguments_of()
            inputs, served = self._trial.inputs(arguments), self._served()
            result = self._trial.call(arguments)
            seen["served"] = self._served() > served
            before_scoring()
            score = self._trial.score(inputs, result)
        except Exception as error:
            nothing = {"outputs": 0, "wrong": [], "max_error": 0.0, "layout": "", "mutated": False}
            return {**seen, **nothing, "error": describe_error(error)}
        return {
            **seen,
            "outputs": score.outputs,
            "wrong": score.wrong,
            "max_error": score.max_error,
            "layout": describe(result, sizes=False),
            "mutated": fingerprint(self._trial.inputs(arguments)) != fingerprint(inputs),
        }

    def _served(self) -> int:
        return self._watch.served if self._watch else 0
