"""The k nearest points in 2D or 3D: roles, exact reference and adversarial inputs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.clouds import point_sets, queries_of, regrown, resampled
from warp_eval.binding.literals import LITERAL
from warp_eval.binding.pairs import blocks
from warp_eval.binding.recipe import (
    FAR,
    FEW,
    NEGATIVE,
    TINY,
    Access,
    Array,
    Case,
    Found,
    Inputs,
    NotResizable,
    Options,
    Outputs,
    Part,
    Score,
    Tolerance,
    UnreadableResult,
    awkward_cases,
    largest,
    scored_rows,
    straining,
)


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    for sets in point_sets(values, (2, 3)):
        most = len(values[sets["points"]])
        counts = [at for at, value in values.items() if type(value) is int and 0 < value <= most]
        # A literal is the last resort, since a 1 or a 2 is written in almost any code.
        yield from ({**sets, "k": k} for k in counts if k[0] != LITERAL)
        yield sets
        yield from ({**sets, "k": k} for k in counts if k[0] == LITERAL)


def outputs(inputs: Inputs) -> Outputs:
    rows = "queries" if "queries" in inputs else "points"
    count, width = inputs[rows].shape
    lengths = {"distance": Part("f", ()), "square": Part("f", ())}
    kinds = {"index": Part("iu", ()), **lengths, "point": Part("f", (width,))}
    parts = {name: Part(part.kinds, (count, None, *part.shape)) for name, part in kinds.items()}
    single = {name: Part(part.kinds, (count, *part.shape)) for name, part in kinds.items()}
    return Outputs(parts, (rows, "points"), lengths, also=single)


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    if not found.keys() <= {"index", "row", "column", "distance", "square", "point"}:
        return
    name, part = next(iter(found.items()))
    queries = len(queries_of(inputs))
    shape = (
        "pairs" if "row" in found else "rows" if part.ndim == 2 + (name == "point") else "single"
    )
    count = part.shape[1] if shape == "rows" else len(part) // queries
    extra = count - inputs.get("k", 1)
    if abs(extra) > ("k" in inputs) or not count or ("row" in found) != ("column" in found):
        return
    for others in (False,) if "queries" in inputs else (False, True):
        options = {"extra": extra, "others": others, "shape": shape}
        options["keeps_axis"] = shape == "rows" and count == 1
        # A point alone is its own nearest, which no caller would search for.
        if others or count > 1 or "queries" in inputs:
            sorted_rows = {**options, "order": "by distance"}
            ordered = not score(inputs, sorted_rows, found, tolerance(inputs), 0).wrong
            yield sorted_rows if ordered else {**options, "order": "not kept"}


def tolerance(inputs: Inputs) -> Tolerance:
    """Distances often come from a product of matrices, which loses half the digits."""
    single = inputs["points"].dtype == np.float32
    extent = float(np.ptp(inputs["points"], axis=0).max())
    return Tolerance(1e-5 if single else 1e-9, float(f"{(1e-3 if single else 1e-7) * extent:.1e}"))


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    points = inputs["points"].astype(np.float64)
    queries = queries_of(inputs).astype(np.float64)
    count = inputs.get("k", 1) + options["extra"]
    if count > len(points) - options["others"]:
        raise UnreadableResult("there are fewer than k points")
    rows = scored_rows(len(queries), len(points), budget)
    if not len(rows):
        return Score(0, [])
    parts = {
        name: part.reshape(len(queries), count, *points.shape[1:][: name == "point"])[rows]
        for name, part in found.items()
    }
    index = parts.get("index", parts.get("column"))
    wrong = np.zeros(len(rows), dtype=bool)
    lengths = [np.sqrt(parts["square"].clip(0))] if "square" in parts else []
    lengths += [parts["distance"]] if "distance" in parts else []
    errors = []
    if index is not None:
        lengths.append(np.linalg.norm(points[index] - queries[rows, None], axis=2))
        wrong |= (np.diff(np.sort(index), axis=1) == 0).any(axis=1) | (index < 0).any(axis=1)
        wrong |= options["others"] & (index == rows[:, None]).any(axis=1)
        wrong |= (parts.get("row", rows[:, None]) != rows[:, None]).any(axis=1)
    if "point" in parts:
        lengths.append(np.linalg.norm(parts["point"] - queries[rows, None], axis=2))
        errors.append(
            _least(parts["point"].reshape(-1, points.shape[1]), points, 1).reshape(-1, count)
            if index is None
            else np.linalg.norm(parts["point"] - points[index], axis=2)
        )
    exact = _least(queries[rows], points, count, rows if options["others"] else None)
    errors += [each - lengths[0] for each in lengths[1:]]
    errors.append(
        (lengths[0] if options["order"] == "by distance" else np.sort(lengths[0])) - exact
    )
    error = np.abs(errors).max(axis=0)
    wrong |= ~(error <= tolerance.atol + tolerance.rtol * exact[:, -1:]).all(axis=1)
    return Score(len(rows), rows[wrong].tolist(), largest(error))


def _least(queries: Array, points: Array, count: int, own: Array | None = None) -> Array:
    """The least distances from each query, in order, leaving out the points that `own` names."""
    least = []
    for block in blocks(np.arange(len(queries)), len(points)):
        squares: Any = sum(
            (queries[block, axis, None] - points[:, axis]) ** 2 for axis in range(points.shape[1])
        )
        if own is not None:
            squares[np.arange(len(block)), own[block]] = np.inf
        least.append(np.sort(np.partition(squares, count - 1)[:, :count]))
    distances: Array = np.sqrt(np.concatenate(least))
    return distances


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random, real = np.random.default_rng(0), inputs["points"]
    dimensions, needed = real.shape[1], inputs.get("k", 1) + options["extra"] + options["others"]
    low, high, count = real.min(axis=0), real.max(axis=0), max(200, 2 * needed)
    # The cases are as large as the captures, so that the contract's tolerance means the same.
    unit = 2.0 ** np.round(np.log2(float((high - low).max()) or 1.0))

    def made(points: Array, queries: Array | None = None) -> Inputs:
        sets = {"points": points, "queries": points[::-2] * 0.9 if queries is None else queries}
        return {**inputs, **{r: sets[r].astype(real.dtype) for r in sets.keys() & inputs.keys()}}

    # Scattered points expose another metric, and those near opposite walls a periodic cell.
    fresh = random.uniform(low, high, (2, count, dimensions))
    yield Case("fresh points", made(*fresh), ordinary=True)
    if "k" in inputs:
        other = {**made(*fresh), "k": inputs["k"] + 1 if needed < count else inputs["k"]}
        yield Case("another k", other, ordinary=options["shape"] != "single")
    cloud = random.uniform(0, unit, (count, dimensions))
    side = int(np.ceil(count ** (1 / dimensions)))
    lattice = np.array(list(itertools.product(range(side), repeat=dimensions))) * unit / 16
    yield Case("no queries", made(cloud, cloud[:0]))
    yield straining(FEW, Case("just k points", made(cloud[:needed])))
    yield Case("repeated points", made(np.tile(cloud[: count // 4], (4, 1))))
    yield Case("all points equal", made(cloud[[0] * count]))
    yield Case("exact ties", made(lattice, lattice + unit / 32))
    yield Case("points on a line", made(cloud * np.eye(dimensions)[0]))
    yield Case("a tight cluster among scattered points", made(np.vstack([cloud / 50, cloud[:20]])))
    yield straining(NEGATIVE, Case("negative coordinates", made(cloud - 0.75 * unit)))
    yield straining(
        FAR, Case("far from the origin", made(cloud + 1e6 * unit, cloud[::-2] * 0.9 + 1e6 * unit))
    )
    yield straining(FAR, Case("distant queries", made(cloud, cloud * 1e3)))
    yield straining(FAR, Case("one distant point", made(np.vstack([cloud, cloud[0] + 1e5 * unit]))))
    yield straining(TINY, Case("a tiny scale", made(cloud * 1e-6)))
    yield straining(FAR, Case("a huge scale", made(cloud * 1e6)))
    yield from awkward_cases(made(cloud))


def size(inputs: Inputs) -> dict[str, int]:
    return {role: len(inputs[role]) for role in ("queries", "points") if role in inputs}


def moved(inputs: Inputs, options: Options) -> Inputs:
    return {**inputs, "points": np.roll(inputs["points"], 1, axis=0) * 0.75}


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    """Two sets keep their region, so that they overlap as before. One set keeps its density."""
    if axis == "points" and size < inputs.get("k", 1) + options["extra"] + options["others"]:
        raise NotResizable("that is fewer points than the neighbours that are asked for")
    if "queries" in inputs:
        return {**inputs, axis: resampled(inputs[axis], size, seed)}
    return {**inputs, "points": regrown(inputs["points"], size, seed)[0]}
