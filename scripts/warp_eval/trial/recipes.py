"""A recipe's Warp route against its reference, on the problems that its folder makes up."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.binding.recipe import (
    FULL_BUDGET,
    Case,
    Found,
    Inputs,
    NotResizable,
    Options,
    Recipe,
    load_recipe,
)
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.patch.standalone import read_module, standalone
from warp_eval.target import import_file
from warp_eval.trial.findings import Findings

SEEDS, SEEDS_IN_DEPTH = 12, 2
LARGE = 20_000
"""Enough items for many blocks of threads to run at once."""
BUDGET = FULL_BUDGET // 50


def check(folder: Path, route_file: Path, device: str) -> Findings:
    """Writes the route to `route_file` in one piece, with every option left open."""
    described = json.loads((folder / "recipe.json").read_text(encoding="utf-8"))
    route = next(each for each in described["routes"] if each["name"] == "warp")
    source = standalone([read_module(folder / route["file"])], [folder, folder.with_name("shared")])
    route_file.write_text(source, encoding="utf-8")
    entry, recipe = getattr(import_file(route_file), described["entry"]), load_recipe(folder)
    problem = import_file(folder / "problems.py").problem
    findings, answered, declined = Findings(), 0, 0
    with watch_launches() as seen:
        for seed in range(SEEDS):
            inputs, options = problem(seed)
            if not serves(route, options):
                continue
            further = _variations(recipe, inputs, options) if seed < SEEDS_IN_DEPTH else ()
            for case, like in [(Case("as drawn", inputs), inputs), *further]:
                name = f"problem {seed}, {case.name}"
                found = found_by(entry, recipe, case.inputs, options, device=device)
                if found is None:
                    declined += 1
                    findings.expect(case.inputs is not inputs, f"{name}: it was declined")
                    continue
                answered += 1
                score = recipe.score(case.inputs, options, found, recipe.tolerance(like), BUDGET)
                fault = f"{name}: {len(score.wrong)} of {score.outputs} outputs are wrong"
                findings.expect(not score.wrong, fault)
    findings.expect(declined <= answered // 4, f"it declined {declined} problems")
    findings.expect_launches(seen, device)
    findings.figures |= {"answered": answered, "declined": declined}
    findings.summary = f"{answered} problems agree with the reference"
    return findings


def serves(route: dict[str, Any], options: Options) -> bool:
    return all(options[name] in values for name, values in route.get("when", {}).items())


def found_by(
    entry: Callable[..., Any], recipe: Recipe, inputs: Inputs, options: Options, **more: Any
) -> Found | None:
    """The parts as NumPy arrays, or None if the route declines.

    `options["parts"]` picks them; by default they are all that the recipe can give.
    """
    outputs = recipe.outputs(inputs)
    pairs = ["row", "column", *outputs.per_pair] if outputs.pairs else []
    call = {**inputs, "parts": (*outputs.parts, *pairs), **options, **more}
    call.pop("order", None)
    found = entry(**call)
    if found is None:
        return None
    return {
        name: np.asarray(part.numpy() if hasattr(part, "numpy") else part)
        for name, part in found.items()
    }


def reaches_a_route(case: Case) -> bool:
    """A patch leaves the others to the present code."""
    return all(np.size(value) for value in case.inputs.values()) and case.name != "another dtype"


def _variations(recipe: Recipe, inputs: Inputs, options: Options) -> Iterator[tuple[Case, Inputs]]:
    """Each with the inputs that set its tolerance."""
    moved = {**inputs, **recipe.moved(inputs, options)}
    yield Case("moved", moved), moved
    yield from ((case, inputs) for case in recipe.cases(inputs, options) if reaches_a_route(case))
    for axis in recipe.size(inputs):
        try:
            large = recipe.resized(inputs, options, axis, LARGE, seed=1)
        except NotResizable:
            continue
        yield Case(f"{LARGE} {axis}", large), large
