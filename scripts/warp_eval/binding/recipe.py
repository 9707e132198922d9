"""What a recipe's ``recipe.py`` provides, and the values that it exchanges with the binder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from warp_eval.target import import_file

Array = NDArray[Any]
Access = tuple[str, ...]
"""A parameter's name, then the attributes that lead from it to a value."""
Inputs = dict[str, Any]
"""Arrays and numbers by role."""
Options = dict[str, Any]

FULL_BUDGET = 50_000_000
"""Pair tests that the reference may spend on one call. Past it, a seeded sample is scored."""


@dataclass(frozen=True)
class Tolerance:
    rtol: float
    atol: float


@dataclass(frozen=True)
class Case:
    """A made-up input.

    An ordinary one is so like the captures that the seam must get it right. A decisive one leaves
    no room for rounding, so the seam's answer to it outweighs what the captures suggest.
    """

    name: str
    inputs: Inputs
    ordinary: bool = False
    decisive: bool = False


@dataclass(frozen=True)
class Score:
    outputs: int
    wrong: list[int]
    max_error: float = 0.0


class UnreadableResult(Exception):
    """The result does not have the layout that the options describe."""


class Recipe(Protocol):
    def assignments(self, values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
        """Every plausible way to give the roles to these values."""

    def readings(self, inputs: Inputs, result: Any) -> Iterator[Options]:
        """Every set of options, the result's layout included, that could explain a result."""

    def tolerance(self, inputs: Inputs) -> Tolerance:
        """The default tolerance for data like this."""

    def score(
        self, inputs: Inputs, options: Options, result: Any, tolerance: Tolerance, budget: int
    ) -> Score:
        """Compares a result with the exact reference, by the operation's notion of equal."""

    def cases(self, inputs: Inputs, options: Options) -> Iterator[Case]:
        """Adversarial inputs, and those that tell the options apart."""

    def size(self, inputs: Inputs) -> dict[str, int]:
        """The quantities that drive the cost, the main one first."""


def load_recipe(folder: str) -> Recipe:
    return cast(Recipe, import_file(Path(folder, "recipe.py")))


def scored_rows(rows: int, columns: int, budget: int) -> Array:
    wanted = max(32, budget // max(columns, 1))
    if rows <= wanted:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, wanted, replace=False))


def strided(array: Array) -> Array:
    """The same values in memory that is not contiguous."""
    return np.repeat(array, 2, axis=0)[::2]
