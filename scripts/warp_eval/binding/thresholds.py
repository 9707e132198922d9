"""Inputs just past the whole numbers that a seam knows, any of which may be a cap."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator

from warp_eval.binding.literals import written_numbers
from warp_eval.binding.readable import readable
from warp_eval.binding.recipe import Case, NotResizable
from warp_eval.binding.trial import Trial

LEAST = 100
"""A recipe's own cases pass any smaller cap."""
MOST_IN_ONE_PLACE, MOST_RESIZED = 1200, 20_000


def past_thresholds(trial: Trial) -> Iterator[Case]:
    samples, recipe = trial.samples, trial.recipe
    arguments = samples.arguments(samples.calls[-1])
    settings = readable(samples, arguments, trial.roles).settings.values()
    known = [*written_numbers(samples.function), *settings]
    numbers = [each for each in known if type(each) is int and each > LEAST]
    inputs = trial.inputs(arguments)
    # It may cap one item's neighbours, or all pairs.
    counts = [count + 2 for each in numbers for count in (each, math.isqrt(2 * each))]
    count = max((each for each in counts if LEAST < each <= MOST_IN_ONE_PLACE), default=0)
    if count and hasattr(recipe, "crowded"):
        yield Case(f"{count} that all meet", recipe.crowded(inputs, trial.options, count))
    axis, captured = next(iter(recipe.size(inputs).items()))
    size = max((each + 1 for each in numbers if captured <= each <= MOST_RESIZED), default=0)
    with contextlib.suppress(NotResizable):
        if size:
            yield Case(f"{size} {axis}", recipe.resized(inputs, trial.options, axis, size, 0))
