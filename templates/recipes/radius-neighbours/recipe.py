"""Neighbours within a radius, in 2D or 3D, in the open or in a periodic cell."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from all_pairs import cell_of, cells_in_reach, furthest_reach, image_counts, reference
from neighbour_cases import cases as cases
from neighbour_cases import crowded as crowded

from warp_eval.binding.clouds import point_sets, queries_of, regrown, resampled_rows, tiled
from warp_eval.binding.pairs import KEEPS, check_pairs, order_of, possible_keeps, score_pairs
from warp_eval.binding.recipe import (
    Access,
    Found,
    Inputs,
    NotResizable,
    Options,
    Outputs,
    Part,
    Score,
    Tolerance,
    scored_rows,
)

MAX_IMAGES = 4096


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    for sets in point_sets(values, (2, 3)):
        counts = [len(values[access]) for access in sets.values()]
        for radius, value in values.items():
            per_point = np.ndim(value) == 1 and len(value) in counts and value.dtype.kind == "f"
            if (per_point or not np.ndim(value)) and np.min(value) >= 0 and np.max(value) > 0:
                for cell in _cells(values, values[sets["points"]], {radius, *sets.values()}):
                    yield {**sets, "radius": radius, **cell}


def _cells(values: Mapping[Access, Any], points: Any, taken: set[Access]) -> Iterator[Any]:
    """Cells with flags first, since they explain the most; a cell without, after no cell."""
    dimensions, extent = points.shape[1], float(np.ptp(points, axis=0).max())
    shapes = {access: np.shape(value) for access, value in values.items() if access not in taken}
    flags = [
        access
        for access, shape in shapes.items()
        if shape == (dimensions,) and np.isin(values[access], (0, 1)).all()
    ]
    cells = [
        access
        for access, shape in shapes.items()
        if shape == (dimensions,) * 2
        or (shape in ((), (dimensions,)) and extent / 4 < np.max(values[access]) < extent * 4)
    ]
    for cell, periodic in itertools.product(cells, flags):
        if cell != periodic:
            yield {"cell": cell, "periodic": periodic}
    yield {}
    yield from ({"cell": cell} for cell in cells)


def outputs(inputs: Inputs) -> Outputs:
    wide = inputs["points"].shape[1:]
    per_pair = {"distance": Part("f", ()), "square": Part("f", ()), "vector": Part("f", wide)}
    if "cell" in inputs:
        per_pair["shift"] = Part("if", wide)
    rows = "queries" if "queries" in inputs else "points"
    return Outputs(pairs=(rows, "points"), per_pair=per_pair)


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    points, cell = inputs["points"], cell_of(inputs)
    queries = queries_of(inputs)
    check_pairs(found, len(queries), len(points))
    axes = np.count_nonzero(inputs.get("periodic", [1] * len(cell))) if "cell" in inputs else 0
    if not np.isfinite(cell).all() or np.linalg.matrix_rank(cell) != axes:
        return
    lengths = found.get("distance", found.get("square"))
    if lengths is None and "row" in found:
        gaps = points[found["column"]].astype(float) - queries[found["row"]]
        lengths = np.linalg.norm(gaps - np.rint(gaps @ np.linalg.pinv(cell)) @ cell, axis=1)
    order = order_of(found, lengths)
    if order is None:
        return
    # Libraries such as SciPy compute in float64, whatever they are given.
    arithmetic = [(name, "exact") for name in dict.fromkeys((points.dtype.name, "float64"))]
    if points.dtype == np.float32:
        arithmetic.append(("float32", "as it falls"))
    for broad in _broad_readings(inputs, found):
        choices = [
            {**broad, "order": order, "closed": closed, "squared": squared}
            | {"precision": precision, "rounding": rounding}
            for (precision, rounding), squared, closed in itertools.product(
                arithmetic, (True,) if broad["reach"] == "root" else (False, True), (False, True)
            )
        ]
        glances = (score(inputs, each, found, tolerance(inputs), 0) for each in choices[:2])
        if any(2 * len(glance.wrong) <= glance.outputs for glance in glances):
            yield from choices


def _broad_readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    """The options that matter for more than the pairs on the very edge."""
    one_set, count = "queries" not in inputs, np.size(inputs["radius"])
    if not np.ndim(inputs["radius"]):
        reaches = ["radius", "diameter", "root"]
    elif one_set:
        reaches = ["sum", "query", "point", "larger"]
    else:
        roles = {"query": "queries", "point": "points"}
        reaches = [rule for rule, role in roles.items() if len(inputs[role]) == count]
    keeps = possible_keeps(found, one_set)
    if one_set and "cell" in inputs and keeps == ["all"]:
        keeps = list(KEEPS)
    keeps += ["apart"] if {"others", "all"} & {*keeps} else []
    directions = (1, -1) if {"vector", "shift"} & found.keys() else (1,)
    for reach, keep, direction in itertools.product(reaches, keeps, directions):
        options = {"reach": reach, "keep": keep, "direction": direction}
        if not _about_as_many(inputs, options, found):
            continue
        if "cell" not in inputs or cells_in_reach(inputs, options).max() < 0.5:
            yield {**options, "images": "nearest" if "cell" in inputs else "none"}
        if "cell" in inputs:
            yield {**options, "images": "all"}


def _about_as_many(inputs: Inputs, options: Options, found: Found) -> bool:
    """Rules out a reach for which even a glance would go through far more pairs than were found."""
    widths = 2 * cells_in_reach(inputs, options)
    if widths.max() <= 1:
        return True
    if np.prod(2 * np.ceil(widths / 2) + 1) > MAX_IMAGES or not {"row", "count"} & found.keys():
        return False
    points, cell = inputs["points"], cell_of(inputs)
    queries = queries_of(inputs)
    gaps = points - queries[scored_rows(len(queries), 1, 0), None]
    gaps = gaps - np.rint(gaps @ np.linalg.pinv(cell)) @ cell
    nearest = (np.linalg.norm(gaps, axis=2) < furthest_reach(inputs, options)).sum(axis=1).mean()
    total = len(found["row"]) if "row" in found else found["count"].sum()
    return bool((nearest * np.prod(widths.clip(1)) - 8) * len(queries) < 50 * total)


def tolerance(inputs: Inputs) -> Tolerance:
    """For distances and vectors. A float32 distance often comes from a product of matrices."""
    size = float(np.abs(inputs["points"]).max(initial=0.0))
    share = 1e-3 if inputs["points"].dtype == np.float32 else 1e-12
    return Tolerance(share / 100, float(f"{share * size:.1e}"))


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    points = inputs["points"]
    count = len(queries_of(inputs))
    check_pairs(found, count, len(points))
    if not count or not len(points):
        return Score(0, [])
    images = int(np.prod(2 * image_counts(inputs, options) + 1))
    rows = scored_rows(count, len(points) * images, budget)
    expected, doubtful = reference(inputs, options, rows)
    return score_pairs(found, expected, np.setdiff1d(rows, doubtful), options["order"], tolerance)


def size(inputs: Inputs) -> dict[str, int]:
    return {role: len(inputs[role]) for role in ("queries", "points") if role in inputs}


def moved(inputs: Inputs, options: Options) -> Inputs:
    return {**inputs, "points": np.roll(inputs["points"], 1, axis=0)}


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    """The points keep their density, and so each query keeps its number of neighbours."""
    made, points, cell = dict(inputs), inputs["points"], cell_of(inputs)
    owner = "queries" if options["reach"] == "query" and "queries" in inputs else "points"
    if axis == "queries":
        made["queries"], source = resampled_rows(inputs["queries"], size, seed)
    elif not cell.any():
        made["points"], source, growth = regrown(points, size, seed)
        low = points.min(axis=0)
        if "queries" in inputs:
            made["queries"] = (low + (inputs["queries"] - low) * growth).astype(points.dtype)
        if np.ndim(inputs.get("cell", 0)):
            made["cell"] = (inputs["cell"] * growth.max()).astype(inputs["cell"].dtype)
    elif cell.any(axis=1).all():
        fractions, source, growth = tiled(
            points @ np.linalg.inv(cell) % 1, size, seed, np.ones(len(cell))
        )
        made["points"] = (fractions @ cell).astype(points.dtype)
        for role in {"cell", "queries"} & inputs.keys():
            made[role] = inputs[role] * float(growth.max())
        if options["images"] == "nearest" and cells_in_reach(made, options).max() >= 0.5:
            raise NotResizable("at that density the cell is narrower than twice the radius")
    else:
        raise NotResizable("the cell is periodic along only some of its axes")
    if np.ndim(inputs["radius"]) and axis == owner:
        made["radius"] = inputs["radius"][source]
    return made
