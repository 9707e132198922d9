"""Weighted gather-scatter over edges: its roles, exact reference and hard inputs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding import graphs
from warp_eval.binding.recipe import (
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

RELATIVE_TOLERANCE = {"float32": 1e-4, "float64": 1e-11}
"""Of the sum of the terms' magnitudes, which is what the order of adding acts on."""
EMPTY = {"sum": ["0"], "mean": ["0", "nan"], "max": ["0", "-inf"], "min": ["0", "inf"]}
TERM_COST = 5
"""A term costs about this many of the budget's pair tests."""
CASE_NODES = 120


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    arrays = {access: value for access, value in values.items() if 1 <= np.ndim(value) <= 4}
    floats = [access for access, array in arrays.items() if array.dtype.name in RELATIVE_TOLERANCE]
    scatters = ({"targets": targets} for targets in graphs.index_arrays(values, 1))
    for edges, table in itertools.product([*graphs.edge_roles(values), *scatters], floats):
        indices = values[edges.get("edges") or edges["targets"]]
        count = indices.size // indices.ndim
        if not values[table].size or (
            len(edges) == indices.ndim == 1 and len(values[table]) != count
        ):
            continue
        per_edge = [each for each in floats if len(values[each]) == values[each].size == count]
        for weights in [*({"weights": each} for each in per_edge if each != table), {}]:
            roles = {"values": table, **edges, **weights}
            least = 1 + int(indices.max() if indices.ndim == 1 else indices.min())
            yield from ({**roles, **rows} for rows in graphs.count_roles(values, roles, least))


def outputs(inputs: Inputs) -> Outputs:
    return Outputs(parts={"result": Part("f", (None, *inputs["values"].shape[1:]))})


def _gathers(inputs: Inputs) -> bool:
    return "edges" in inputs or "sources" in inputs


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    ways = graphs.ways_to_read(inputs)
    ways += [f"{way} reversed" for way in ways if "edges" in inputs]
    counts = ["as values"] * _gathers(inputs) + ["as needed"]
    stated = graphs.stated_count(inputs) is not None
    for ends, rows in itertools.product(ways, ["stated"] if stated else counts):
        options, (sources, targets) = {"ends": ends, "rows": rows}, graphs.ends_of(inputs, ends)
        fits = sources.max() < len(inputs["values"]) and targets.max() < len(found["result"])
        if fits and _rows(inputs, options) == len(found["result"]):
            for reduce, fills in EMPTY.items():
                yield from ({**options, "reduce": reduce, "empty": empty} for empty in fills)


def _rows(inputs: Inputs, options: Options) -> int:
    if options["rows"] == "as needed":
        return int(graphs.ends_of(inputs, options["ends"])[1].max(initial=-1)) + 1
    stated = graphs.stated_count(inputs)
    return len(inputs["values"]) if stated is None else stated


def tolerance(inputs: Inputs) -> Tolerance:
    precisions = (inputs[role].dtype.name for role in ("values", "weights") if role in inputs)
    return Tolerance(max(RELATIVE_TOLERANCE[name] for name in precisions), 0)


def size(inputs: Inputs) -> dict[str, int]:
    return {"edges": graphs.edge_count(inputs), "channels": math.prod(inputs["values"].shape[1:])}


def moved(inputs: Inputs, options: Options) -> Inputs:
    sources, targets = graphs.ends_of(inputs, options["ends"])
    ends = sources, np.roll(targets, 1)
    rewired = graphs.with_edges(inputs, options["ends"], *ends, _rows(inputs, options))
    return {**rewired, "values": -inputs["values"]}


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    values = inputs["values"]
    if axis == "channels":
        if values.ndim != 2:
            raise NotResizable("the values do not have one axis of channels")
        return {**inputs, "values": values.take(np.arange(size), axis=1, mode="wrap")}
    ends, rows = graphs.ends_of(inputs, options["ends"]), _rows(inputs, options)
    if not _gathers(inputs):
        ends = ends[1], ends[1]
    grown, copied, counts = graphs.regrown(
        ends, (len(values) if _gathers(inputs) else rows, rows), size
    )
    made = graphs.with_edges(inputs, options["ends"], *grown, counts[1])
    made["values"] = values[np.arange(counts[0]) % len(values) if _gathers(inputs) else copied]
    return {**made, "weights": inputs["weights"][copied]} if "weights" in inputs else made


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    values, count = inputs["values"], _rows(inputs, options)
    if found["result"].shape != (count, *values.shape[1:]):
        raise UnreadableResult("there is not one row per target")
    (sources, targets), channels = graphs.ends_of(inputs, options["ends"]), size(inputs)["channels"]
    rows = scored_rows(count, TERM_COST * channels * (1 + len(targets) // max(count, 1)), budget)
    edges = np.flatnonzero(np.isin(targets, rows))
    slots = np.searchsorted(rows, targets[edges])
    terms = values[sources[edges]].reshape(len(edges), channels).astype(np.float64)
    if "weights" in inputs:
        terms *= inputs["weights"][edges].reshape(-1, 1)
    extremes = {"max": (np.maximum, -np.inf), "min": (np.minimum, np.inf)}
    combine, start = extremes.get(options["reduce"], (np.add, 0.0))
    exact, scale = np.full((len(rows), channels), start), np.zeros((len(rows), channels))
    degrees = np.bincount(slots, minlength=len(rows))[:, None]
    given = found["result"][rows].reshape(exact.shape)
    with np.errstate(invalid="ignore"):
        combine.at(exact, slots, terms)
        np.add.at(scale, slots, np.abs(terms))
        if options["reduce"] == "mean":
            exact, scale = exact / degrees, scale / degrees
        exact = np.where(degrees > 0, exact, float(options["empty"]))
        scale = np.abs(exact) if options["reduce"] in extremes else scale
        error = np.abs(given - exact)
        right = np.isfinite(exact) & (error <= tolerance.atol + tolerance.rtol * scale)
    right |= (given == exact) | (np.isnan(given) & np.isnan(exact))
    wrong = rows[~right.all(axis=1)].tolist()
    return Score(len(rows), wrong, largest(error))


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random, held, count = np.random.default_rng(0), inputs["values"], _rows(inputs, options)
    real = graphs.ends_of(inputs, options["ends"])
    used = min(CASE_NODES, *(int(end.max()) + 1 for end in real))
    table = random.standard_normal(held.shape, dtype=held.dtype) if _gathers(inputs) else held

    def graph(sources: Array, targets: Array, scale: Any = 1, rows: int = count) -> Inputs:
        made = graphs.with_edges(inputs, options["ends"], sources, targets, rows)
        fresh = table if _gathers(inputs) else random.normal(size=(len(targets), *held.shape[1:]))
        made["values"] = (fresh * scale).astype(held.dtype)
        if "weights" in inputs:
            weights = random.normal(size=(len(targets), *inputs["weights"].shape[1:])) * 2
            made["weights"] = weights.astype(inputs["weights"].dtype)
        return made

    # With self-loops, repeated edges, targets with no edge, and values and weights of both signs.
    sources, targets = random.integers(used, size=(2, 3 * used))
    targets = np.where(targets % 5 == 1, 0, targets) % max(1, used - 1)
    sources[:2], sources[-1], targets[-1] = targets[:2], sources[-2], targets[-2]
    plain = graph(sources, targets)
    yield Case("fresh edges and values", plain, ordinary=True)
    yield Case("large values and more rows", graph(sources, targets, 1e6, count + 3), ordinary=True)
    for name, ends in graphs.awkward_graphs(used, random).items():
        yield Case(name, graph(*ends))
    yield straining(TINY, Case("tiny values", graph(sources, targets, 1e-20)))
    yield Case("zeros", graph(sources, targets, 0))
    spoilt = plain["values"].copy()
    spoilt[1::7], spoilt[2::7] = np.inf, np.nan
    yield Case("infinities and NaN", {**plain, "values": spoilt})
    # Rounding to float32 would exceed a tolerance that was set for float64.
    narrows = any(
        np.asarray(plain.get(role, held)).dtype == float for role in ("values", "weights")
    )
    yield from (c for c in awkward_cases(plain) if not (narrows and c.name == "another dtype"))
