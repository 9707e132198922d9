"""Closest point on a triangle mesh: its roles, exact reference and adversarial inputs."""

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
RELATIVE_TOLERANCE = 1e-5
DIAGONAL_TOLERANCE = 1e-4
"""Mesh libraries treat nearly equal distances as ties, which costs them more than rounding."""


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    triples = {access: v for access, v in values.items() if np.shape(v)[1:] == (3,) and len(v)}
    floats = [access for access, value in triples.items() if value.dtype.kind == "f"]
    for faces in (access for access in triples if access not in floats):
        for queries, vertices in itertools.permutations(floats, 2):
            if triples[faces].min() >= 0 and triples[faces].max() < len(triples[vertices]):
                yield {"queries": queries, "vertices": vertices, "faces": faces}


def readings(inputs: Inputs, result: Any) -> Iterator[Options]:
    arrays = result if type(result) is tuple and len(result) > 1 else (result,)
    if all(isinstance(array, np.ndarray) for array in arrays):
        count = len(inputs["queries"])
        kinds = {
            ((count, 3), True): "point",
            ((count,), True): "distance",
            ((count,), False): "face",
        }
        parts = [kinds.get((array.shape, array.dtype.kind == "f")) for array in arrays]
        if None not in parts and len(set(parts)) == len(parts):
            yield {"parts": parts, "dtypes": [array.dtype.name for array in arrays]}


def tolerance(inputs: Inputs) -> Tolerance:
    diagonal = np.linalg.norm(np.ptp(inputs["vertices"], axis=0))
    return Tolerance(RELATIVE_TOLERANCE, float(f"{DIAGONAL_TOLERANCE * diagonal:.1e}"))


def size(inputs: Inputs) -> dict[str, int]:
    return {"query points": len(inputs["queries"]), "faces": len(inputs["faces"])}


def score(
    inputs: Inputs, options: Options, result: Any, tolerance: Tolerance, budget: int
) -> Score:
    parts = dict(zip(options["parts"], result if len(options["parts"]) > 1 else (result,)))
    if any(len(part) != len(inputs["queries"]) for part in parts.values()):
        raise UnreadableResult("there is not one result per query")
    rows = scored_rows(len(inputs["queries"]), len(inputs["faces"]), budget)
    if not len(rows):
        return Score(0, [])
    centre = inputs["vertices"].mean(axis=0, dtype=np.float64)
    queries, corners = (
        inputs["queries"][rows] - centre,
        (inputs["vertices"] - centre)[inputs["faces"]],
    )
    exact = _least_distances(queries, corners)
    errors = []
    if "distance" in parts:
        errors.append(parts["distance"][rows] - exact)
    if "face" in parts:
        chosen = corners[parts["face"][rows]]
        errors.append(_distances(queries, chosen) - exact)
    if "point" in parts:
        points = np.nan_to_num(parts["point"][rows] - centre, nan=1e100)
        errors.append(np.linalg.norm(points - queries, axis=1) - exact)
        errors.append(
            _distances(points, chosen) if "face" in parts else _least_distances(points, corners)
        )
    error = np.abs(errors).max(axis=0)
    wrong = rows[~(error <= tolerance.atol + tolerance.rtol * exact)]
    return Score(len(rows), wrong.tolist(), float(error[np.isfinite(error)].max(initial=0.0)))


def _least_distances(points: Array, corners: Array) -> Array:
    """Considers every face, and skips only those that a bounding sphere rules out."""
    centres = corners.mean(axis=1)
    radii = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    least = np.full(len(points), np.inf)
    step = max(1, BLOCK_PAIRS // len(corners))
    for start in range(0, len(points), step):
        block = points[start : start + step]
        gaps = np.sqrt(sum((block[:, None, axis] - centres[:, axis]) ** 2 for axis in range(3)))
        rows, faces = np.nonzero(gaps - radii <= gaps.min(axis=1, keepdims=True) * (1 + 1e-9))
        np.minimum.at(least, start + rows, _distances(block[rows], corners[faces]))
    return least


def _distances(points: Array, corners: Array) -> Array:
    """From each point to its own triangle: to an edge, or to the plane if it is above the face."""
    starts, edges = corners - points[:, None], np.roll(corners, -1, axis=1) - corners
    lengths = (edges**2).sum(axis=2)
    along = np.clip(-(starts * edges).sum(axis=2) / np.where(lengths > 0, lengths, 1), 0, 1)
    to_edges = np.linalg.norm(starts + along[..., None] * edges, axis=2).min(axis=1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    areas = np.linalg.norm(normals, axis=1)
    above = ((np.cross(starts, edges) * normals[:, None]).sum(axis=2) > 0).all(axis=1)
    above &= areas > 1e-12 * lengths.sum(axis=1)
    to_plane = np.abs((starts[:, 0] * normals).sum(axis=1)) / np.where(above, areas, 1)
    distances: Array = np.where(above, to_plane, to_edges)
    return distances


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random = np.random.default_rng(0)
    low, high = inputs["vertices"].min(axis=0), inputs["vertices"].max(axis=0)
    fresh = random.uniform(low, high, (64, 3)) + 0.01 * np.linalg.norm(high - low)
    yield Case("fresh points", {**inputs, "queries": fresh.astype(inputs["queries"].dtype)}, True)

    # An octahedron as large as the real mesh, so that the contract's tolerance means the same.
    scale = float(np.linalg.norm(high - low)) / 2
    tips = np.vstack([np.eye(3), -np.eye(3)]) * scale
    faces = np.array(list(itertools.product((0, 3), (1, 4), (2, 5))))
    around = random.normal(size=(200, 3)) * scale

    def case(name: str, queries: Array, vertices: Array = tips, triangles: Array = faces) -> Case:
        made = {"queries": queries, "vertices": vertices, "faces": triangles}
        return Case(name, {role: array.astype(inputs[role].dtype) for role, array in made.items()})

    on_surface = np.vstack([tips, tips[faces].mean(axis=1), tips[faces[:, :2]].mean(axis=1)])
    needle = np.vstack([tips, np.outer([2.0, 3.0, 4.0], [scale, 0, 0])])
    slivers = np.vstack([faces, [[6, 7, 8], [0, 0, 1], [2, 2, 2]]])
    yield case("no queries", around[:0])
    yield case("one query, one face", around[:1], tips, faces[:1])
    yield case(
        "repeated queries and faces", np.tile(around[:8], (4, 1)), tips, np.tile(faces, (2, 1))
    )
    yield case("exact ties", np.vstack([np.zeros(3), tips * 2, tips / 4]))
    yield case("on the surface", on_surface)
    yield case(
        "one step off the surface",
        np.nextafter(on_surface, np.array([0, np.inf])[:, None, None]).reshape(-1, 3),
    )
    yield case("zero-area faces", around * 3, needle, slivers)
    yield case("negative coordinates", around - 10 * scale, tips - 10 * scale)
    yield case("far from the origin", around + 1e6 * scale, tips + 1e6 * scale)
    yield case("distant queries", around * 1e4)
    yield case("a tiny mesh", around * 1e-3, tips * 1e-3)
    yield case("a huge mesh", around * 1e3, tips * 1e3)
    plain = case("", around).inputs
    yield Case("non-contiguous arrays", {role: strided(array) for role, array in plain.items()})
    other = np.float32 if plain["queries"].dtype == np.float64 else np.float64
    yield Case("another dtype", {**plain, "queries": plain["queries"].astype(other)})
