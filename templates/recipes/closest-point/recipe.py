"""Closest point and signed distance on a triangle mesh: roles, exact reference and hard inputs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding import meshes
from warp_eval.binding.clouds import resampled
from warp_eval.binding.meshes import dot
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

BLOCK_PAIRS = 500_000
RELATIVE_TOLERANCE = 1e-5
DIAGONAL_TOLERANCE = 1e-4
"""Mesh libraries treat nearly equal distances as ties, which costs them more than rounding."""
WINDING_COST = 10
"""A solid angle costs about this many of the budget's pair tests."""
SIGN_INSIDE = {"negative inside": -1, "positive inside": 1}


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    for mesh in meshes.mesh_roles(values):
        for queries in meshes.with_shape(values, "f", 3):
            if queries not in mesh.values():
                yield {"queries": queries, **mesh}


def outputs(inputs: Inputs) -> Outputs:
    count = len(inputs["queries"])
    kinds = {"distance": "f", "face": "iu", "inside": "b"}
    parts = {name: Part(kind, (count,)) for name, kind in kinds.items()}
    return Outputs(parts={"point": Part("f", (count, 3)), **parts})


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    measures = ["plain", "squared", *SIGN_INSIDE] if "distance" in found else ["plain"]
    for measure in measures:
        yield {"measure": measure, "sided": measure in SIGN_INSIDE or "inside" in found}


def tolerance(inputs: Inputs) -> Tolerance:
    return meshes.tolerance_for(inputs, RELATIVE_TOLERANCE, DIAGONAL_TOLERANCE)


def size(inputs: Inputs) -> dict[str, int]:
    return {"query points": len(inputs["queries"]), "faces": meshes.face_count(inputs)}


def moved(inputs: Inputs, options: Options) -> Inputs:
    return meshes.squeezed(inputs)


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    if axis == "faces":
        return meshes.refined(inputs, size, seed)
    return {**inputs, "queries": resampled(inputs["queries"], size, seed)}


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    if any(len(part) != len(inputs["queries"]) for part in found.values()):
        raise UnreadableResult("there is not one result per query")
    cost = meshes.face_count(inputs) * (WINDING_COST if options["sided"] else 1)
    rows = scored_rows(len(inputs["queries"]), cost, budget)
    if not len(rows):
        return Score(0, [])
    centre = meshes.box_of(inputs)[0]
    queries, corners = inputs["queries"][rows] - centre, meshes.corners_of(inputs) - centre
    exact = _least_distances(queries, corners)
    inside = _inside(queries, corners) if options["sided"] else np.zeros(len(rows))
    errors = []
    if "distance" in found:
        given, measure = found["distance"][rows], options["measure"]
        if measure == "squared":
            given = np.sign(given) * np.sqrt(np.abs(given))
        errors.append(given - exact * SIGN_INSIDE.get(measure, 1) * _side(inside, measure))
    if "inside" in found:
        errors.append(exact * np.abs(found["inside"][rows] - inside))
    if "face" in found:
        faces = found["face"][rows].astype(np.int64)
        chosen, exists = (
            corners.take(faces, axis=0, mode="clip"),
            (faces >= 0) & (faces < len(corners)),
        )
        errors.append(np.where(exists, _distances(queries, chosen) - exact, np.inf))
    if "point" in found:
        points = np.nan_to_num(found["point"][rows] - centre, nan=1e60, posinf=1e60, neginf=1e60)
        errors.append(np.linalg.norm(points - queries, axis=1) - exact)
        errors.append(
            _distances(points, chosen) if "face" in found else _least_distances(points, corners)
        )
    allowed = tolerance.atol + tolerance.rtol * exact
    error = np.abs(errors).max(axis=0)
    wrong = rows[~(error <= allowed)]
    return Score(len(rows), wrong.tolist(), largest(error))


def _side(inside: Array, measure: str) -> Any:
    return 2 * inside - 1 if measure in SIGN_INSIDE else 1


def _blocks(points: Array, faces: int) -> Iterator[slice]:
    step = max(1, BLOCK_PAIRS // faces)
    return (slice(start, start + step) for start in range(0, len(points), step))


def _inside(points: Array, corners: Array) -> Array:
    """1 or 0, by the solid angle of all faces. NaN for an open mesh, or where shells overlap."""
    windings = np.empty(len(points))
    for block in _blocks(points, WINDING_COST * len(corners)):
        a, b, c = (corners[:, which] - points[block, None] for which in range(3))
        la, lb, lc = (np.sqrt(dot(each, each)) for each in (a, b, c))
        below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
        windings[block] = np.arctan2(dot(a, np.cross(b, c)), below).sum(axis=1) / (2 * np.pi)
    nearest = np.clip(np.round(windings), 0, 1)
    on_surface = _least_distances(points, corners) <= 1e-9 * np.abs(corners).max()
    return np.where(on_surface | (np.abs(windings - nearest) < 1e-4), nearest, np.nan)


def _least_distances(points: Array, corners: Array) -> Array:
    """Considers every face, and skips only those that a bounding sphere rules out."""
    centres, radii = meshes.bounding_spheres(corners)
    least = np.full(len(points), np.inf)
    for block in _blocks(points, len(corners)):
        gaps = np.sqrt(sum((points[block, None, i] - centres[:, i]) ** 2 for i in range(3)))
        rows, faces = np.nonzero(gaps - radii <= gaps.min(axis=1, keepdims=True) * (1 + 1e-9))
        np.minimum.at(least[block], rows, _distances(points[block][rows], corners[faces]))
    return least


def _distances(points: Array, corners: Array) -> Array:
    """From each point to its own triangle: to an edge, or to the plane if it is above the face."""
    starts, edges = corners - points[:, None], np.roll(corners, -1, axis=1) - corners
    lengths = dot(edges, edges)
    along = np.clip(-dot(starts, edges) / np.where(lengths > 0, lengths, 1), 0, 1)
    to_edges = np.linalg.norm(starts + along[..., None] * edges, axis=2).min(axis=1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    areas = np.linalg.norm(normals, axis=1)
    above = (dot(np.cross(starts, edges), normals[:, None]) > 0).all(axis=1)
    above &= areas > 1e-12 * lengths.sum(axis=1)
    to_plane = np.abs(dot(starts[:, 0], normals)) / np.where(above, areas, 1)
    distances: Array = np.where(above, to_plane, to_edges)
    return distances


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random = np.random.default_rng(0)
    corners, (centre, diagonal) = meshes.corners_of(inputs), meshes.box_of(inputs)
    beside = random.choice(corners, 64).mean(axis=1) + random.normal(size=(64, 3)) * diagonal / 20
    afar = centre + random.normal(size=(16, 3)) * diagonal * np.logspace(-1, 1, 16)[:, None]
    # Near points show the sides, and far ones show a cut-off distance.
    fresh = np.vstack([beside, afar]).astype(inputs["queries"].dtype)
    yield Case("fresh points", {**inputs, "queries": fresh}, ordinary=True)

    (tips, scale), faces = meshes.octahedron_like(inputs), meshes.OCTAHEDRON
    around = random.normal(size=(200, 3)) * scale / 2

    def case(name: str, queries: Array, vertices: Array = tips, triangles: Array = faces) -> Case:
        return Case(name, meshes.with_mesh(inputs, vertices, triangles, queries=queries))

    on_surface = np.vstack([tips, tips[faces].mean(axis=1), tips[faces[:, :2]].mean(axis=1)])
    either_way = np.array([0, np.inf])[:, None, None]
    needle = np.vstack([tips, np.outer([2.0, 3.0, 4.0], [scale, 0, 0])])
    slivers = np.vstack([faces, [[6, 7, 8], [8, 7, 6], [0, 0, 1], [2, 2, 2]]])
    dented = np.vstack([tips[:5], tips[2] / 2])
    yield case("no queries", around[:0])
    yield straining(FEW, case("one query", around[:1]))
    yield case("repeated queries", np.tile(around[:8], (4, 1)))
    if not options["sided"]:
        yield straining(FEW, case("one face", around, tips, faces[:1]))
        yield case("repeated faces", around, tips, np.tile(faces, (2, 1)))
    yield case("exact ties", np.vstack([np.zeros(3), tips * 2, tips / 4]))
    yield case(
        "in line with edges and vertices", (np.indices((7, 7, 7)).T.reshape(-1, 3) - 3) * scale / 2
    )
    yield case("on the surface", on_surface)
    yield case("one step off the surface", np.nextafter(on_surface, either_way).reshape(-1, 3))
    yield case("a mesh with a hollow", around, dented)
    yield case("zero-area faces", around * 6, needle, slivers)
    yield straining(NEGATIVE, case("negative coordinates", around - 10 * scale, tips - 10 * scale))
    yield straining(FAR, case("far from the origin", around + 1e6 * scale, tips + 1e6 * scale))
    yield straining(FAR, case("distant queries", around * 1e4))
    yield straining(TINY, case("a tiny mesh", around * 1e-3, tips * 1e-3))
    yield straining(FAR, case("a huge mesh", around * 1e3, tips * 1e3))
    yield from awkward_cases(case("", around).inputs)
