"""What a recipe's ``recipe.py`` provides, and the values that it exchanges with the binder."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np

from warp_eval.target import import_file
from warp_eval.values.comparison import Array as Array
from warp_eval.values.comparison import largest as largest

Access = tuple[str, ...]
"""The steps of a `ValuePath`, or a number in the seam's code."""
Inputs = dict[str, Any]
"""Arrays and numbers by role."""
Options = dict[str, Any]
Found = dict[str, Array]
"""The parts of a result by name, whatever its layout."""

FULL_BUDGET = 50_000_000
"""Pair tests that the reference may spend on one call. Past it, a seeded sample is scored."""


@dataclass(frozen=True)
class Tolerance:
    rtol: float
    atol: float

    def exact(self) -> bool:
        return self.rtol == self.atol == 0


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
    strains: str = ""
    """The one way in which it is out of the ordinary, if a guard can see that: see `straining`."""


FEW, FAR, TINY, NEGATIVE = "few", "far", "tiny", "negative"


def straining(how: str, case: Case) -> Case:
    """If today's code has its own answer here, a patch leaves it all inputs that are as extreme."""
    return replace(case, strains=how)


@dataclass(frozen=True)
class Score:
    outputs: int
    wrong: list[int]
    max_error: float = 0.0


@dataclass(frozen=True)
class Part:
    """An array that an operation can give: NumPy's dtype kinds, and a shape with None for any."""

    kinds: str
    shape: tuple[int | None, ...]


@dataclass(frozen=True)
class Outputs:
    """What an operation can give.

    `pairs` names the roles that the parts `row` and `column` index. The shapes in `per_pair` leave
    out the axis of the pairs. A result that only counts them is read as `count` or `any`. With
    `groups`, a list of any number of groups is read as `row`, the group, and `column`, the member.
    """

    parts: Mapping[str, Part] = field(default_factory=dict)
    pairs: tuple[str, str] | None = None
    per_pair: Mapping[str, Part] = field(default_factory=dict)
    groups: bool = False
    also: Mapping[str, Part] = field(default_factory=dict)
    """A second shape for some of `parts`."""


class UnreadableResult(Exception):
    """The result does not have the layout that the options describe."""


class NotResizable(Exception):
    """No input of the wanted size can be made from the captures. The message says why."""


class Recipe(Protocol):
    """One that finds pairs also has `crowded(inputs, options, count)`: items that all meet."""

    def assignments(self, values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
        """Every plausible way to give the roles to these values."""

    def outputs(self, inputs: Inputs) -> Outputs:
        """The parts that a result may be made of."""

    def readings(self, inputs: Inputs, found: Found) -> Iterator[Options]:
        """Every set of options that could explain these parts. This is the place to say no fast."""

    def tolerance(self, inputs: Inputs) -> Tolerance:
        """The default tolerance for data like this."""

    def score(
        self, inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
    ) -> Score:
        """Compares a result with the exact reference, by the operation's notion of equal."""

    def cases(self, inputs: Inputs, options: Options) -> Iterator[Case]:
        """Adversarial inputs, and those that tell the options apart."""

    def moved(self, inputs: Inputs, options: Options) -> Inputs:
        """Inputs of the same shapes that have another answer."""

    def resized(self, inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
        """Inputs like these, with `size` along one of the axes that `size` names."""

    def size(self, inputs: Inputs) -> dict[str, int]:
        """The quantities that drive the cost, the main one first."""


def load_recipe(folder: str | Path) -> Recipe:
    """A recipe may import the other files of its folder."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return cast(Recipe, import_file(Path(folder, "recipe.py")))


def roles_in(binding: Mapping[str, Any]) -> dict[str, Access]:
    """From a binding as JSON holds it."""
    return {role: tuple(bound["access"]) for role, bound in binding["roles"].items()}


def scored_rows(rows: int, columns: int, budget: int) -> Array:
    wanted = max(32, budget // max(columns, 1))
    if rows <= wanted:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, wanted, replace=False))


def strided(array: Array) -> Array:
    """The same values in memory that is not contiguous."""
    return np.repeat(array, 2, axis=0)[::2]


def awkward_cases(plain: Inputs) -> Iterator[Case]:
    """The same problem in strided memory, and in the other precision."""

    def other(value: Any) -> Any:
        if np.ndim(value) and value.dtype.kind == "f":
            return value.astype(np.float32 if value.dtype == np.float64 else np.float64)
        return value

    yield Case("another dtype", {role: other(value) for role, value in plain.items()})
    yield Case(
        "non-contiguous arrays",
        {role: strided(value) if np.ndim(value) else value for role, value in plain.items()},
    )
