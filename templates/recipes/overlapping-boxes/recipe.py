"""Overlapping boxes in 2D or 3D, and which of them survive a suppression by score."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from box_cases import cases as cases
from box_sets import ENDS, FORMATS, as_roles, corners, reference

from warp_eval.binding.clouds import regrown, resampled_rows
from warp_eval.binding.pairs import check_pairs, order_of, possible_keeps, score_pairs
from warp_eval.binding.recipe import (
    Access,
    Array,
    Found,
    Inputs,
    Options,
    Outputs,
    Part,
    Score,
    Tolerance,
    UnreadableResult,
    scored_rows,
)

JOINED_SHAPES = ((4,), (6,), (2, 2), (2, 3))


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    floats = {
        access: value
        for access, value in values.items()
        if np.ndim(value) and len(value) and value.dtype.name in ("float32", "float64")
    }
    sets: list[tuple[Access, ...]] = [
        (at,) for at in floats if floats[at].shape[1:] in JOINED_SHAPES
    ]
    sets += [
        (first, second)
        for first, second in itertools.permutations(floats, 2)
        if floats[first].shape[1:] in ((2,), (3,)) and floats[first].shape == floats[second].shape
        if (floats[second] >= floats[first]).all() or (floats[second] >= 0).all()
    ]
    ratios = [at for at, value in values.items() if type(value) is float and 0 <= value < 1]
    thresholds: list[dict[str, Access]] = [{}, *({"threshold": at} for at in ratios)]
    for boxes, threshold in itertools.product(sets, thresholds):
        roles, own = {**dict(zip(("boxes", "box_ends"), boxes)), **threshold}, floats[boxes[0]]
        yield roles
        yield from ({**roles, "scores": at} for at in floats if floats[at].shape == (len(own),))
        for asked in sets:
            if floats[asked[0]].shape[1:] == own.shape[1:] and not {*asked} & {*boxes}:
                yield {**roles, **dict(zip(("queries", "query_ends"), asked))}


def _asking(inputs: Inputs) -> str:
    return "queries" if "queries" in inputs else "boxes"


def outputs(inputs: Inputs) -> Outputs:
    if "scores" in inputs:
        return Outputs({"survivor": Part("iu", (None,))})
    measures = {"volume": Part("f", ()), "iou": Part("f", ())}
    return Outputs(pairs=(_asking(inputs), "boxes"), per_pair=measures)


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    if "scores" in inputs:
        keeps, order = ["others"], "by score"
    else:
        check_pairs(found, len(inputs[_asking(inputs)]), len(inputs["boxes"]))
        keeps, order = (
            possible_keeps(found, "queries" not in inputs),
            order_of(found, found.get("iou")) or "",
        )
    tests = ("iou above", "iou at least") if "threshold" in inputs else ("cross", "touch", "volume")
    for layout, keep in itertools.product(FORMATS if order else (), keeps):
        broad = {"format": layout, "keep": keep, "order": order}
        precisions = dict.fromkeys((inputs["boxes"].dtype.name, "float64"))
        choices = [
            {**broad, "test": test, "precision": each} for each in precisions for test in tests
        ]
        sets = (corners(inputs, role, choices[0]) for role in ENDS)
        if all((high >= low).all() for low, high in sets):
            glances = (score(inputs, each, found, tolerance(inputs), 0) for each in choices[:2])
            if any(2 * len(glance.wrong) <= glance.outputs for glance in glances):
                yield from choices


def tolerance(inputs: Inputs) -> Tolerance:
    """For volumes and their ratios."""
    if "scores" in inputs:
        return Tolerance(0.0, 0.0)
    return Tolerance(1e-4 if inputs["boxes"].dtype == np.float32 else 1e-9, 0.0)


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    count, boxes = len(inputs[_asking(inputs)]), len(inputs["boxes"])
    rows = scored_rows(count, boxes, budget)
    if "scores" in inputs:
        return _score_survivors(
            inputs["scores"], found["survivor"], reference(inputs, options, rows), rows
        )
    check_pairs(found, count, boxes)
    return score_pairs(found, reference(inputs, options, rows), rows, options["order"], tolerance)


def _score_survivors(scores: Array, survivors: Array, overlaps: Found, rows: Array) -> Score:
    """These conditions leave one answer, but for the order among equal scores."""
    if ((survivors < 0) | (survivors >= len(scores))).any():
        raise UnreadableResult("an index is out of range")
    listed = np.bincount(survivors.astype(np.int64), minlength=len(scores))
    row, column = overlaps["row"], overlaps["column"]
    covered = np.isin(rows, row[(listed[column] > 0) & (scores[column] >= scores[row])])
    misplaced = np.isin(rows, survivors[1:][np.diff(scores[survivors]) > 0])
    return Score(len(rows), rows[(listed[rows] != ~covered) | misplaced].tolist())


def crowded(inputs: Inputs, options: Options, count: int) -> Inputs:
    """With scores, many boxes survive only if none meet."""
    low, high = (each[:1].astype(float) for each in corners(inputs, "boxes", options))
    steps = np.arange(count)[:, None] * (high - low) * (2 if "scores" in inputs else 0.01 / count)
    made = dict(inputs)
    for role in ENDS.keys() & inputs.keys():
        made |= as_roles(inputs, role, options, low + steps, high + steps)
    if "scores" in inputs:
        made["scores"] = np.linspace(0.5, 1, count, dtype=inputs["scores"].dtype)
    return made


def size(inputs: Inputs) -> dict[str, int]:
    return {role: len(inputs[role]) for role in ("queries", "boxes") if role in inputs}


def moved(inputs: Inputs, options: Options) -> Inputs:
    own = {"boxes", "box_ends"} & inputs.keys()
    return {**inputs, **{role: np.roll(inputs[role], 1, axis=0) for role in own}}


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    """The boxes keep their sizes and their density, and so the overlaps of each."""
    low, high = corners(inputs, axis, options)
    if axis == "queries":
        placed, source = resampled_rows(low, size, seed)
        return {**inputs, **as_roles(inputs, axis, options, placed, placed + (high - low)[source])}
    placed, source, growth = regrown(low, size, seed)
    made = {**inputs, **as_roles(inputs, axis, options, placed, placed + (high - low)[source])}
    if "scores" in inputs:
        # Copies of a box get ranks of their own, since a patch may leave ties to today's code.
        ranks = inputs["scores"][source].argsort(kind="stable").argsort()
        made["scores"] = ((ranks + 1) / (size + 1)).astype(inputs["scores"].dtype)
    if "queries" in inputs:
        start, end = corners(inputs, "queries", options)
        spread = low.min(axis=0) + (start - low.min(axis=0)) * growth
        made |= as_roles(inputs, "queries", options, spread, spread + end - start)
    return made
