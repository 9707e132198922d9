"""Scores every way in which a recipe could fit on a sample of one call. The seam is not run."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from warp_eval.binding.access import reachable_values, read
from warp_eval.binding.layouts import layouts_of
from warp_eval.binding.recipe import (
    Found,
    Inputs,
    Options,
    Recipe,
    Score,
    Tolerance,
    UnreadableResult,
)
from warp_eval.binding.trial import Trial
from warp_eval.capture.samples import Samples
from warp_eval.values.arrays import OTHER_ARRAY, container_of
from warp_eval.values.fingerprint import fingerprint
from warp_eval.values.subclasses import is_subclassed, public_attributes

BUDGET = 200_000
"""Pair tests for each way of fitting."""

SECONDS_PER_RECIPE = 30
"""Of CPU time, since an object with many arrays has a great many ways of fitting."""

NEAR = 0.5
"""The share of wrong outputs up to which a fit is a near miss."""
SMALL_ERROR = 100
"""In units of the recipe's own tolerance."""


class NoFit(Exception):
    """The message says how far the recipe got."""


@dataclass(frozen=True)
class Look:
    name: str
    trial: Trial
    share_wrong: float
    values: str
    """Equal for looks whose roles reach equal values."""


class FirstLook:
    def __init__(self, samples: Samples, stated: Tolerance | None) -> None:
        self._samples, self._stated = samples, stated
        self.cut_short: list[str] = []
        """The recipes whose time ran out before every way of fitting had been tried."""
        last = samples.arguments(samples.calls[-1])
        self._values = reachable_values(samples, last)
        self._unfit = [at for at in self._values if _means_more(read(last, at))]
        for access in self._unfit:
            del self._values[access]
        self._digests = {access: fingerprint(value) for access, value in self._values.items()}
        self._result = samples.result(samples.calls[-1])

    def at(self, name: str, recipe: Recipe) -> list[Look]:
        """The fits that are exact or near."""
        looks: list[Look] = []
        scored: dict[str, list[tuple[Options, Tolerance, float]]] = {}
        deadline = time.process_time() + SECONDS_PER_RECIPE
        for roles in recipe.assignments(self._values):
            if time.process_time() > deadline:
                self.cut_short.append(name)
                break
            # One array is often reachable by several ways, and need be scored only once.
            key = repr([(role, self._digests[access]) for role, access in roles.items()])
            if key not in scored:
                inputs = {role: self._values[access] for role, access in roles.items()}
                scored[key] = list(self._scores(recipe, inputs))
            looks += [
                Look(name, Trial(self._samples, recipe, roles, options, tolerance), wrong, key)
                for options, tolerance, wrong in scored[key]
                if wrong <= NEAR
            ]
        if not looks and name in self.cut_short:
            raise NoFit(f"the search was cut short after {SECONDS_PER_RECIPE} s of CPU time")
        if not scored and self._unfit:
            raise NoFit("its patch takes only plain arrays of NumPy, PyTorch, JAX and CuPy")
        if not scored:
            raise NoFit("the arguments do not hold its inputs")
        if not looks:
            raise NoFit("the result is not one that it gives for any of the arguments")
        return looks

    def _scores(self, recipe: Recipe, inputs: Inputs) -> Iterator[tuple[Options, Tolerance, float]]:
        module = sys.modules[self._samples.origin.module]
        outputs = recipe.outputs(inputs)
        for layout, found in layouts_of(self._result, outputs, inputs, module):
            own = recipe.tolerance(inputs)
            if not outputs.parts and all(part.dtype.kind != "f" for part in found.values()):
                own = Tolerance(0.0, 0.0)
            # Discrete results are exact, whatever the user allows for floats.
            tolerance = own if own.exact() else self._stated or own
            with contextlib.suppress(UnreadableResult, IndexError, ValueError):
                for reading in recipe.readings(inputs, found):
                    options = {**reading, "layout": layout}
                    score = recipe.score(inputs, options, found, tolerance, BUDGET)
                    share = len(score.wrong) / max(score.outputs, 1)
                    if 0 < share <= NEAR and _is_luck(
                        recipe, inputs, options, found, tolerance, score
                    ):
                        share = 1.0
                    # Many small errors are as near a miss as a few large ones.
                    small = 0 < score.max_error <= SMALL_ERROR * own.atol
                    yield options, tolerance, min(share, NEAR) if small else share
                    if options.get("order") == "by index" and not share:
                        # One call may come out sorted by chance.
                        yield {**options, "order": "not kept"}, tolerance, share


def _is_luck(
    recipe: Recipe, inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, own: Score
) -> bool:
    """Whether a result of one value would be about as near, as for a sparse mask."""
    try:
        blank = {name: np.full_like(part, np.median(part)) for name, part in found.items()}
        missed = recipe.score(inputs, options, blank, tolerance, BUDGET).wrong
        return len(own.wrong) > NEAR * len(missed)
    except (UnreadableResult, IndexError, ValueError):
        return False


def _means_more(value: Any) -> bool:
    """A recipe reads the numbers alone, and would not notice another unit or mask."""
    has_attributes = is_subclassed(value) and bool(public_attributes(value))
    return has_attributes or container_of(value) == OTHER_ARRAY
