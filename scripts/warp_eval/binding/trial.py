"""Runs a seam on captured or made-up inputs, and scores what it returns."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from warp_eval.binding.access import read_inputs, write_inputs
from warp_eval.binding.layouts import read_result
from warp_eval.binding.recipe import (
    FULL_BUDGET,
    Access,
    Case,
    Inputs,
    Options,
    Recipe,
    Score,
    Tolerance,
    UnreadableResult,
    load_recipe,
    roles_in,
)
from warp_eval.capture.samples import Samples
from warp_eval.target import Arguments, prepare_call


@dataclass(frozen=True, eq=False)
class Trial:
    samples: Samples
    recipe: Recipe
    roles: Mapping[str, Access]
    options: Options
    tolerance: Tolerance

    @staticmethod
    def of(samples: Samples, binding: Mapping[str, Any], tolerance: Mapping[str, Any]) -> Trial:
        """From a binding and a tolerance as JSON holds them."""
        allowed = Tolerance(tolerance["rtol"], tolerance["atol"])
        recipe = load_recipe(binding["recipe"])
        return Trial(samples, recipe, roles_in(binding), binding["options"], allowed)

    def cases(self) -> list[Case]:
        """Without those on which today's code ran out of time or memory."""
        inputs = self.inputs(self.samples.arguments(self.samples.calls[-1]))
        costly = self.options.get("too_costly", ())
        return [case for case in self.recipe.cases(inputs, self.options) if case.name not in costly]

    def arguments_for(self, case: Case, call: int | None = None) -> Arguments:
        """The arguments of a captured call, by default the last, with the case's inputs."""
        arguments = self.samples.arguments(self.samples.calls[-1] if call is None else call)
        write_inputs(arguments, self.roles, case.inputs)
        return arguments

    def move(self, arguments: Arguments) -> None:
        """Changes the inputs in place, so that they have another answer."""
        moved = self.recipe.moved(self.inputs(arguments), self.options)
        write_inputs(arguments, self.roles, moved, in_place=True)

    def inputs(self, arguments: Arguments) -> Inputs:
        return read_inputs(arguments, self.roles)

    def call(self, arguments: Arguments) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return prepare_call(self.samples.function, arguments)()

    def score(self, inputs: Inputs, result: Any) -> Score:
        try:
            found = read_result(self.options["layout"], result, inputs)
            return self.recipe.score(inputs, self.options, found, self.tolerance, FULL_BUDGET)
        except (UnreadableResult, TypeError, ValueError, IndexError) as error:
            raise UnreadableResult(f"the result has another layout: {error}") from error
