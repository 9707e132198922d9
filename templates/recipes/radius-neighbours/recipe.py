"""Neighbours within one radius, in 2D or 3D: roles, exact reference and adversarial inputs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.recipe import (
    Access,
    Array,
    Case,
    Inputs,
    Options,
    Score,
    Tolerance,
    UnreadableResult,
    scored_rows,
    strided,
)

BLOCK_PAIRS = 1_000_000


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    clouds = [
        access
        for access, value in values.items()
        if np.shape(value)[1:] in ((2,), (3,))
        and value.dtype.name in ("float32", "float64")
        and len(value)
    ]
    for radius in (access for access, value in values.items() if np.ndim(value) == 0 and value > 0):
        for points in clouds:
            yield {"points": points, "radius": radius}
        for queries, points in itertools.permutations(clouds, 2):
            first, second = values[queries], values[points]
            if first.shape[1] == second.shape[1] and first.dtype == second.dtype:
                yield {"queries": queries, "points": points, "radius": radius}


def readings(inputs: Inputs, result: Any) -> Iterator[Options]:
    keeps = ["all"] if "queries" in inputs else ["later", "others", "all"]
    # A reach of 2 is for spheres that touch, where the stored number is one sphere's radius.
    # Libraries such as SciPy compute in float64, whatever they are given.
    precisions = dict.fromkeys((inputs["points"].dtype.name, "float64"))
    for layout, dtype in _layouts(result):
        order = _order(inputs, result, layout)
        if order == "by distance":
            continue
        for keep, reach, closed, squared, precision in itertools.product(
            keeps, (1, 2), (False, True), (False, True), precisions
        ):
            shape = {"layout": layout, "dtype": dtype, "keep": keep, "order": order}
            yield {
                **shape,
                "reach": reach,
                "closed": closed,
                "squared": squared,
                "precision": precision,
            }


def _order(inputs: Inputs, result: Any, layout: str) -> str:
    """The routes sort by index, so a result in order of distance is another operation."""
    if layout in ("counts", "pair set"):
        return "none"
    points: Array = inputs["points"]
    queries: Array = inputs.get("queries", points)
    try:
        rows, columns = _pairs(result, layout, len(queries)).T
        steps = np.diff(np.linalg.norm(queries[rows] - points[columns].astype(float), axis=1))
    except (UnreadableResult, IndexError, TypeError, ValueError):
        return "none"
    if (np.diff(rows * len(points) + columns) > 0).all():
        return "by index"
    slack = 1e-5 * np.abs(steps).max()
    within_rows = steps[np.diff(rows) == 0] if (np.diff(rows) >= 0).all() else steps
    monotonic = (within_rows >= -slack).all() or (within_rows <= slack).all()
    return "by distance" if monotonic else "not kept"


def _layouts(result: Any) -> Iterator[tuple[str, str]]:
    def indexes(value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.dtype.kind in "iu"

    if indexes(result):
        yield ("pair array" if result.ndim == 2 else "counts"), result.dtype.name
    elif type(result) is tuple and len(result) == 2 and all(map(indexes, result)):
        yield "index arrays", result[0].dtype.name
    elif type(result) is set:
        yield "pair set", "int64"
    elif type(result) is list:
        if all(type(member) is tuple for member in result):
            yield "pair list", "int64"
        elif all(type(member) is list for member in result):
            yield "lists", "int64"
        elif all(map(indexes, result)):
            yield "arrays", result[0].dtype.name


def tolerance(inputs: Inputs) -> Tolerance:
    return Tolerance(0.0, 0.0)


def size(inputs: Inputs) -> dict[str, int]:
    return {role: len(inputs[role]) for role in ("queries", "points") if role in inputs}


def score(
    inputs: Inputs, options: Options, result: Any, tolerance: Tolerance, budget: int
) -> Score:
    points: Array = inputs["points"]
    queries: Array = inputs.get("queries", points)
    rows = scored_rows(len(queries), len(points), budget)
    expected = _reference(queries, points, rows, options["reach"] * inputs["radius"], options)
    if options["layout"] == "counts":
        if np.shape(result) != (len(queries),):
            raise UnreadableResult("there is not one count per point")
        counts = np.bincount(expected // max(len(points), 1), minlength=len(queries))
        return Score(len(rows), rows[counts[rows] != result[rows]].tolist())
    pairs = _pairs(result, options["layout"], len(queries))
    if len(pairs) and (pairs.min() < 0 or (pairs.max(axis=0) >= (len(queries), len(points))).any()):
        raise UnreadableResult("an index is out of range")
    pairs = pairs[np.isin(pairs[:, 0], rows)]
    keys = pairs[:, 0] * len(points) + pairs[:, 1]
    found, repeats = np.unique(keys, return_counts=True)
    misplaced = keys[1:][np.diff(keys) < 0] if options["order"] == "by index" else keys[:0]
    disputed = np.concatenate([np.setxor1d(found, expected), found[repeats > 1], misplaced])
    return Score(len(rows), np.unique(disputed // max(len(points), 1)).tolist())


def _reference(queries: Array, points: Array, rows: Array, reach: float, options: Options) -> Array:
    """Each pair that is in reach, as ``row * len(points) + column``."""
    if options["precision"] == "float64":
        queries, points = queries.astype(np.float64), points.astype(np.float64)
    keys = [np.empty(0, dtype=np.int64)]
    step = max(1, BLOCK_PAIRS // max(len(points), 1))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        squares: Any = sum(
            (queries[block, None, axis] - points[:, axis]) ** 2 for axis in range(points.shape[1])
        )
        gaps, bound = (squares, reach * reach) if options["squared"] else (np.sqrt(squares), reach)
        at, columns = np.nonzero(gaps <= bound if options["closed"] else gaps < bound)
        owners = block[at]
        kept = {"later": columns > owners, "others": columns != owners, "all": columns >= 0}
        keys.append((owners * len(points) + columns)[kept[options["keep"]]])
    return np.concatenate(keys)


def _pairs(result: Any, layout: str, count: int) -> Array:
    if layout in ("lists", "arrays"):
        if len(result) != count:
            raise UnreadableResult("there is not one list per point")
        result = [(row, column) for row, columns in enumerate(result) for column in columns]
    elif layout == "index arrays":
        result = np.column_stack(result)
    pairs = np.asarray(list(result) if layout == "pair set" else result)
    if pairs.size and (pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu"):
        raise UnreadableResult("these are not pairs of indexes")
    return pairs.astype(np.int64).reshape(-1, 2)


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random = np.random.default_rng(0)
    real, dimensions = inputs["points"], inputs["points"].shape[1]

    def case(
        name: str, points: Array, reach: float, dtype: Any = real.dtype, ordinary: bool = False
    ) -> Case:
        made = {"points": points.astype(dtype), "radius": reach / options["reach"]}
        if "queries" in inputs:
            made["queries"] = points[::-1][: len(points) // 2 + 1].astype(dtype)
        return Case(name, made, ordinary)

    # Points on opposite walls expose a periodic cell; close copies expose another metric.
    reach, low, high = options["reach"] * inputs["radius"], real.min(axis=0), real.max(axis=0)
    seeds = np.vstack(
        [real[random.integers(len(real), size=60)], *itertools.product(*zip(low, high))]
    )
    copies = np.tile(seeds, (4, 1)) + random.uniform(-reach, reach, (4 * len(seeds), dimensions))
    yield case("fresh points", np.clip(copies, low, high), reach, ordinary=True)

    cloud = random.uniform(0, 4, (200, dimensions))
    lattice = np.array(list(itertools.product(range(5), repeat=dimensions)), dtype=float)
    half = real.dtype.type(0.5)
    steps = np.array([0, np.nextafter(half, -half), half, np.nextafter(half, 2 * half)])
    directions = random.normal(size=(150, dimensions))
    shell = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    yield case("no points", cloud[:0], 0.5)
    yield case("one point", cloud[:1], 0.5)
    yield case("no neighbours", lattice, 0.25)
    yield case("repeated points", np.tile(cloud[:20], (3, 1)), 0.5)
    yield Case("exact ties", case("", lattice / 2, 0.5).inputs, decisive=True)
    yield case("one step either side of the radius", np.outer(steps, np.eye(dimensions)[0]), 0.5)
    for radius in (0.3, 0.7):
        yield case(
            f"within rounding of the radius {radius}",
            np.vstack([0 * shell[0], shell * radius, 0 * shell[0]]),
            radius,
        )
    yield case("every pair is in reach", cloud / 100, 0.5)
    yield case("points on a line", cloud * np.eye(dimensions)[0], 0.1)
    yield case("negative coordinates", cloud - 3, 0.5)
    yield case("far from the origin", cloud + 1e6, 0.5)
    yield case("one distant point", np.vstack([cloud, cloud[0] + 1e9]), 0.5)
    yield case("a tiny scale", cloud * 1e-9, 0.5e-9)
    yield case("a huge scale", cloud * 1e9, 0.5e9)
    yield case("another dtype", cloud, 0.5, np.float32 if real.dtype == np.float64 else np.float64)
    plain = case("", cloud, 0.5).inputs
    yield Case(
        "non-contiguous arrays",
        {role: strided(v) if np.ndim(v) else v for role, v in plain.items()},
    )
