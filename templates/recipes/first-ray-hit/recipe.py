"""The first hit of a ray on a triangle mesh: its roles, exact reference and hard inputs.

A ray that passes an edge within the tolerance may hit either face, and may miss at an outline. It
may not slip between two faces: a hit must come no later than the last first hit of a thin bundle
of rays around it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding import meshes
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
RELATIVE_TOLERANCE = 1e-6
DIAGONAL_TOLERANCE = 1e-5
TOUCHING = 1e-12
"""In mesh diagonals."""
BUNDLE = [(0.0, 0.0), (0.43, 0.25), (-0.25, 0.43), (-0.43, -0.25), (0.25, -0.43)]
"""Sideways shifts, in tolerances."""
NO_DISTANCE, NO_POINT = ("inf", "nan", "-1", "0"), ("nan", "0", "inf")


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    many = meshes.with_shape(values, "f", 3)
    single = [access for access in meshes.with_shape(values, "f") if len(values[access]) == 3]
    for mesh in meshes.mesh_roles(values):
        free = [access for access in (*many, *single) if access not in mesh.values()]
        for rays in itertools.permutations(free, 2):
            if len({len(values[access]) for access in rays if access in many}) == 1:
                yield {"origins": rays[0], "directions": rays[1], **mesh}


def outputs(inputs: Inputs) -> Outputs:
    kinds = {"face": "iu", "ray": "iu", "distance": "f", "hit": "b"}
    parts = {name: Part(kind, (None,)) for name, kind in kinds.items()}
    return Outputs(parts={**parts, "point": Part("f", (None, 3))})


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    """A result with the part "ray" lists the hits alone."""

    def choices(part: str, possible: tuple[str, ...]) -> tuple[str, ...]:
        return possible if part in found and "ray" not in found else possible[:1]

    if _rows_of_rays(inputs, found) is not None:
        for unit, touching, no_distance, no_point in itertools.product(
            ("directions", "length") if "distance" in found else ("length",),
            (True, False),
            choices("distance", NO_DISTANCE),
            choices("point", NO_POINT),
        ):
            misses = {"no_distance": no_distance, "no_point": no_point}
            yield {"unit": unit, "touching": touching, **misses}


def tolerance(inputs: Inputs) -> Tolerance:
    return meshes.tolerance_for(inputs, RELATIVE_TOLERANCE, DIAGONAL_TOLERANCE)


def size(inputs: Inputs) -> dict[str, int]:
    return {"rays": len(_rays(inputs)[0]), "faces": meshes.face_count(inputs)}


def moved(inputs: Inputs, options: Options) -> Inputs:
    return meshes.squeezed(inputs)


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    if axis == "faces":
        return meshes.refined(inputs, size, seed)
    # Sorted rows keep neighbouring rays together, as a camera's are.
    random, (origins, directions) = np.random.default_rng(seed), _rays(inputs)
    rows = np.sort(random.integers(len(origins), size=size))
    origins, directions = origins[rows], directions[rows]
    noise = random.normal(size=(size, 3)) * 1e-3
    if inputs["directions"].ndim == 1:
        return _with_rays(inputs, origins + noise * meshes.box_of(inputs)[1], directions)
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    return _with_rays(inputs, origins, _unit(directions + noise * lengths) * lengths)


def _rays(inputs: Inputs) -> list[Array]:
    both = np.broadcast_arrays(inputs["origins"], inputs["directions"])
    return [each.astype(np.float64) for each in both]


def _with_rays(inputs: Inputs, origins: Array, directions: Array) -> Inputs:
    """Where all rays share an origin or a direction, they take the first."""
    made = dict(zip(("origins", "directions"), np.broadcast_arrays(origins, directions)))
    for role, rows in made.items():
        shared = rows[0] if len(rows) else inputs[role]
        made[role] = (rows if inputs[role].ndim == 2 else shared).astype(inputs[role].dtype)
    return {**inputs, **made}


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    units: Array = vectors / np.where(lengths > 0, lengths, np.nan)
    return units


def _rows_of_rays(inputs: Inputs, found: Found) -> Array | None:
    """Each ray's row in the result, or -1. None if the rows do not follow the rays."""
    count = len(_rays(inputs)[0])
    listed = found["ray"].astype(np.int64) if "ray" in found else np.arange(count)
    if any(len(part) != len(listed) for part in found.values()):
        return None
    if (np.diff(listed, prepend=-1, append=count) <= 0).any():
        return None
    rows = np.full(count, -1)
    rows[listed] = np.arange(len(listed))
    return rows


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    rows = _rows_of_rays(inputs, found)
    if rows is None:
        raise UnreadableResult("the rows do not follow the rays")
    rays = scored_rows(len(rows), meshes.face_count(inputs), budget)
    step, wrong, error = max(1, BLOCK_PAIRS // meshes.face_count(inputs)), [], 0.0
    reference = _Reference(inputs, options, tolerance)
    for start in range(0, len(rays), step):
        block = rays[start : start + step]
        # The added row stands for a ray that is not listed.
        given = {
            name: np.concatenate([part, np.zeros((1, *part.shape[1:]), part.dtype)])[rows[block]]
            for name, part in found.items()
        }
        with np.errstate(divide="ignore", invalid="ignore"):
            right, errors = reference.judge(block, given, rows[block] < 0)
        wrong += block[~right].tolist()
        error = max(error, largest(errors))
    return Score(len(rays), wrong, error)


class _Reference:
    def __init__(self, inputs: Inputs, options: Options, tolerance: Tolerance) -> None:
        self.options, (self.centre, self.diagonal) = options, meshes.box_of(inputs)
        self.corners = meshes.corners_of(inputs) - self.centre
        self.spheres = meshes.bounding_spheres(self.corners)
        origins, directions = _rays(inputs)
        self.origins, self.headings = origins - self.centre, _unit(directions)
        self.lengths = np.linalg.norm(directions, axis=1)
        self.margins = tolerance.atol + tolerance.rtol * np.linalg.norm(self.origins, axis=1)

    def judge(self, rays: Array, given: Found, unlisted: Array) -> tuple[Array, Array]:
        """Which rays have a right answer, and how far each hit is from its face's plane."""
        owners, faces, enter, exact, leave, latest = self._possible_hits(rays)
        fits, says_miss = np.ones(len(owners), dtype=bool), np.ones(len(rays), dtype=bool)
        gaps, depths = np.zeros(len(owners)), []
        if "hit" in given:
            fits &= given["hit"][owners]
            says_miss &= ~given["hit"]
        if "face" in given:
            fits &= given["face"][owners] == faces
            says_miss &= given["face"] == -1
        if "distance" in given:
            scale = self.lengths[rays] if self.options["unit"] == "directions" else 1
            depths.append(given["distance"] * scale)
            says_miss &= _is(given["distance"], self.options["no_distance"])
        if "point" in given:
            offsets = given["point"] - self.centre - self.origins[rays]
            depths.append(dot(offsets, self.headings[rays]))
            aside = np.linalg.norm(np.cross(offsets, self.headings[rays]), axis=1)
            fits &= (aside <= self.margins[rays])[owners]
            says_miss &= _is(given["point"], self.options["no_point"]).all(axis=1)
        for depth in depths:
            fits &= (enter <= depth[owners]) & (depth[owners] <= leave)
            gaps = np.maximum(gaps, np.abs(depth[owners] - exact))
        if "ray" in given:
            fits, says_miss = fits & ~unlisted[owners], unlisted
        right, errors = says_miss & np.isinf(latest), np.full(len(rays), np.inf)
        errors[says_miss] = np.nan
        np.minimum.at(errors, owners, gaps)
        right[owners[fits]] = True
        return right, errors

    def _possible_hits(self, rays: Array) -> tuple[Array, ...]:
        """The faces that may be hit first, with the depths at which the ray is close to each."""
        origins, headings, margins = self.origins[rays], self.headings[rays], self.margins[rays]
        across = _unit(
            np.cross(headings, np.eye(3)[np.abs(np.nan_to_num(headings)).argmin(axis=1)])
        )
        sideways = np.stack([across, np.cross(headings, across)])
        seen = sideways @ self.spheres[0].T - dot(sideways, origins)[..., None]
        owners, faces = np.nonzero(np.hypot(*seen) <= self.spheres[1] + margins[:, None])
        corners, margin = self.corners[faces] - origins[owners, None], margins[owners]
        edges = np.roll(corners, -1, axis=1) - corners
        normals = np.cross(edges[:, 0], edges[:, 1])
        normals[np.linalg.norm(normals, axis=1) <= 1e-14 * dot(edges, edges).sum(axis=1)] = 0
        normal = _unit(normals)[:, None]
        # The first plane is the face's own. The others stand on its edges, facing inwards.
        planes = np.concatenate([normal, _unit(np.cross(normal, edges))], axis=1)
        heights = -dot(planes, corners[:, [0, 0, 1, 2]])
        rates = dot(planes, headings[owners, None])
        exact, steep = -heights[:, 0] / rates[:, 0], np.abs(rates[:, 0]) > 1e-9
        touched = (np.abs(heights[:, 0]) <= TOUCHING * self.diagonal) & steep
        latest = np.zeros(len(rays))
        for shift in BUNDLE:
            offsets = np.tensordot(shift, sideways[:, owners], 1) * margin[:, None]
            shifted = heights + dot(planes, offsets[:, None])
            depths = -shifted[:, 0] / rates[:, 0]
            within = (shifted + depths[:, None] * rates)[:, 1:] >= -TOUCHING * self.diagonal
            sure = np.where(touched, self.options["touching"], depths > margin)
            sure &= steep & within.all(axis=1)
            firsts = np.full(len(rays), np.inf)
            np.minimum.at(firsts, owners[sure], np.maximum(depths[sure], 0))
            latest = np.maximum(latest, firsts)
        heights = np.column_stack([heights, -heights[:, 0]]) + margin[:, None]
        rates = np.column_stack([rates, -rates[:, 0]])
        enter = np.maximum(np.where(rates > 0, -heights / rates, -np.inf).max(axis=1), -margin)
        leave = np.where(rates < 0, -heights / rates, np.inf).min(axis=1)
        possible = (enter <= np.minimum(leave, latest[owners] + margin)) & (
            (rates != 0) | (heights >= 0)
        ).all(axis=1)
        possible &= np.isfinite(heights).all(axis=1) & (self.options["touching"] | ~touched)
        return (*(each[possible] for each in (owners, faces, enter, exact, leave)), latest)


def _is(values: Array, marker: str) -> Any:
    return np.isnan(values) if marker == "nan" else values == float(marker)


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random = np.random.default_rng(0)
    corners, diagonal = meshes.corners_of(inputs), meshes.box_of(inputs)[1]
    lengths = np.linalg.norm(_rays(inputs)[1], axis=1)
    headings = _unit(random.normal(size=(96, 3)))
    aims = random.choice(corners, 96).mean(axis=1) + random.normal(size=(96, 3)) * diagonal / 50

    def aimed(backs: Array, aims: Array, headings: Array) -> tuple[Array, Array]:
        """Rays through the aims, from that far back. They share what the seam's rays share."""
        if inputs["directions"].ndim == 1:
            headings = np.broadcast_to(headings[0], headings.shape)
        origins = aims - backs * headings
        if inputs["origins"].ndim == 1:
            headings = _unit(aims - origins[0]) * np.sign(backs)
        return origins, headings * lengths[0]

    # Rays from close by meet faces from behind, and far ones show a cut-off distance.
    for name, back in (("fresh rays", 0.003), ("fresh rays from afar", 30)):
        backs = np.where(np.arange(96) % 8 == 7, -1, 1)[:, None] * back * diagonal
        for sense in (1, -1) if back < 1 and inputs["origins"].ndim == 1 else (1,):
            rays = aimed(backs, aims, sense * headings)
            yield Case(name + " back" * (sense < 0), _with_rays(inputs, *rays), ordinary=True)

    (tips, scale), faces = meshes.octahedron_like(inputs), meshes.OCTAHEDRON
    starts, ways = aimed(np.full((96, 1), 3 * scale), headings[::-1] * scale / 2, headings)

    def case(
        name: str, origins: Array, directions: Array, at: Array = tips, triangles: Array = faces
    ) -> Case:
        return Case(name, _with_rays(meshes.with_mesh(inputs, at, triangles), origins, directions))

    seams = _unit(np.vstack([tips, tips[faces[:, :2]].mean(axis=1)]))
    lattice = (np.indices((5, 5, 1)).T.reshape(-1, 3) - (2, 2, 4)) * scale / 2
    on_faces = np.array([0.5, 0.25, 0.25]) @ tips[faces]
    needle = np.vstack([tips, np.outer([2.0, 3.0, 4.0], [scale, 0, 0])])
    slivers = np.vstack([faces, [[6, 7, 8], [0, 0, 1], [2, 2, 2]]])
    yield case("no rays", starts[:0], ways[:0])
    yield straining(FEW, case("one ray", starts[:1], ways[:1]))
    yield straining(FEW, case("one face", starts, ways, tips, faces[:1]))
    yield case(
        "repeated rays and faces",
        starts[[0, 1] * 4],
        ways[[0, 1] * 4],
        tips,
        np.tile(faces, (2, 1)),
    )
    yield case("every ray misses", starts, -ways)
    yield case("from inside, through edges and vertices", seams * 0, seams)
    yield case("along an axis", lattice, np.array([0.0, 0, 1]))
    yield case(
        "in the plane of a face", tips[:3] * 2 - tips[[1, 2, 0]], _unit(tips[[1, 2, 0]] - tips[:3])
    )
    yield case("origins on the surface", on_faces, -_unit(on_faces + scale / 16))
    yield case(
        "origins a step either side of the surface",
        np.vstack([on_faces * 0.999, on_faces * 1.001]),
        np.tile(_unit(on_faces), (2, 1)),
    )
    yield case("directions of other lengths", starts, ways * 2.0 ** random.integers(1, 4, (96, 1)))
    yield case("zero-area faces", starts, ways, needle, slivers)
    yield straining(
        NEGATIVE, case("negative coordinates", starts - 10 * scale, ways, tips - 10 * scale)
    )
    yield straining(
        FAR, case("far from the origin", starts + 1e6 * scale, ways, tips + 1e6 * scale)
    )
    yield straining(
        FAR, case("distant origins", *aimed(np.full((96, 1), 1e4 * scale), starts / 6, headings))
    )
    yield straining(TINY, case("a tiny mesh", starts * 1e-3, ways, tips * 1e-3))
    yield straining(FAR, case("a huge mesh", starts * 1e3, ways, tips * 1e3))
    yield from awkward_cases(case("", starts, ways).inputs)
