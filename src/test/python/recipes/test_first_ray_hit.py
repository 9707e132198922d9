import numpy as np
import pytest

from recipes import seams
from recipes.bench import Bench
from warp_eval.binding.shapes import lumpy_torus

BENCH = Bench("first-ray-hit")
OPTIONS = {"unit": "directions", "touching": True, "no_distance": "inf", "no_point": "nan"}
OPTIONS["parts"] = ["distance", "face"]
SQUARE = np.array([[[0.0, 0, 0], [4, 0, 0], [4, 4, 0]], [[0, 0, 0], [4, 4, 0], [0, 4, 0]]])
TWO_FLOORS = np.vstack([SQUARE, SQUARE - np.eye(3)[2]])
each_route = pytest.mark.parametrize("route", BENCH.routes)


@pytest.mark.parametrize(
    ("origin", "right"),
    [
        ((3, 1, 2), [0]),
        ((1, 3, -0.5), [3]),
        ((2, 2, 2), [0, 1]),
        ((4, 1, 2), [-1, 0, 2]),
        ((4.001, 1, 2), [-1]),
        ((3, 1, -2), [-1]),
        ((3, 1, 0), [0]),
    ],
    ids=["plain", "between", "shared edge", "outline", "outside", "behind", "touching"],
)
def test_the_faces_that_the_reference_accepts(origin, right):
    inputs = {"triangles": TWO_FLOORS, "origins": np.tile(origin, (5, 1)) * 1.0}
    inputs["directions"] = np.array([0.0, 0, -2])
    wrong = BENCH.score(inputs, OPTIONS, {"face": np.arange(-1, 4)}).wrong
    assert [row - 1 for row in range(5) if row not in wrong] == right


def test_the_reference_checks_distances_in_their_unit_and_points_on_the_ray():
    inputs = {"triangles": TWO_FLOORS, "origins": np.array([3.0, 1, 2])}
    inputs["directions"] = np.tile([0.0, 0, -2], (4, 1))
    found = {"distance": np.array([1, 2, 1.5, np.inf])}
    assert BENCH.score(inputs, OPTIONS, found).wrong == [1, 2, 3]
    assert BENCH.score(inputs, {**OPTIONS, "unit": "length"}, found).wrong == [0, 2, 3]
    points = np.array([[3, 1, 0], [3, 1, -1], [3.001, 1, 0], [np.nan] * 3])
    assert BENCH.score(inputs, OPTIONS, {"point": points}).wrong == [1, 2, 3]


@each_route
def test_no_ray_slips_through_an_edge_or_a_vertex(route):
    random = np.random.default_rng(0)
    vertices, faces = lumpy_torus(random)
    along = np.vstack([np.zeros((len(faces), 1)), random.uniform(size=(9 * len(faces), 1))])
    starts, ends = (np.tile(vertices[faces[:, which]], (10, 1)) for which in (0, 1))
    aims = starts + along * (ends - starts)
    in_the_tube = aims * (1, 1, 0) / np.hypot(*aims.T[:2])[:, None]
    inputs = {"vertices": vertices, "faces": faces, "origins": in_the_tube}
    found = BENCH.run(route, {**inputs, "directions": aims - in_the_tube}, OPTIONS)
    np.testing.assert_allclose(found["distance"], 1, rtol=1e-12)


@each_route
def test_an_outline_is_as_sharp_as_float64_makes_it(route):
    origins = np.array([[4 - 1e-10, 1, 2], [4 + 1e-10, 1, 2]]) + 1000
    inputs = {"triangles": SQUARE + 1000, "origins": origins, "directions": -np.eye(3)[2]}
    assert BENCH.run(route, inputs, OPTIONS)["face"].tolist() == [0, -1]


@each_route
@pytest.mark.parametrize(("touching", "face"), [(True, 0), (False, 2)])
def test_a_face_at_the_origin_is_hit_or_passed_as_the_seam_does(route, touching, face):
    inputs = {"triangles": TWO_FLOORS, "origins": np.array([[3.0, 1, 0]])}
    found = BENCH.run(
        route, {**inputs, "directions": -np.eye(3)[2]}, OPTIONS | {"touching": touching}
    )
    assert found["face"].tolist() == [face]


@each_route
def test_malformed_rays_are_declined(route):
    sound = {"triangles": SQUARE, "origins": np.ones((2, 3)), "directions": np.ones((2, 3))}
    for spoilt in (
        {"directions": np.eye(3)[:2] * [[1], [0]]},
        {"directions": np.ones((3, 3))},
        {"directions": np.full((2, 3), np.inf)},
        {"origins": np.full((2, 3), np.nan)},
        {"origins": np.full((2, 3), 1e8)},
    ):
        assert BENCH.run(route, sound | spoilt, OPTIONS) is None, spoilt


LIBRARY = """
import numpy as np

def depths(corners, origins, directions, back_faces=True):
    a, u, v = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    offsets, ways = origins[..., None, :] - a, directions[..., None, :]
    p, q = np.cross(ways, v), np.cross(offsets, u)
    det = (u * p).sum(-1)
    s, t, depth = (offsets * p).sum(-1) / det, (ways * q).sum(-1) / det, (v * q).sum(-1) / det
    hit = (s >= 0) & (t >= 0) & (s + t <= 1) & (depth > 1e-9) & (back_faces | (det > 0))
    return np.where(hit, depth, np.inf)

def ranges(beams, sensor, scene):
    nearest = depths(scene["points"][scene["cells"]], sensor, beams).min(axis=1)
    return np.where(np.isinf(nearest), -1, nearest)
def hits_only(corners, ways, starts):
    found = depths(corners, starts, ways)
    rays = np.flatnonzero(np.isfinite(found).any(axis=1))
    return starts[rays] + found[rays].min(axis=1)[:, None] * ways[rays], rays
def shadowed(corners, starts, sun):
    return np.isfinite(depths(corners, starts, sun)).any(axis=1)
def culled(corners, starts, ways):
    return depths(corners, starts, ways, back_faces=False).min(axis=1)
def short_sighted(corners, starts, ways):
    nearest = depths(corners, starts, ways).min(axis=1)
    return np.where(nearest < 40, nearest, np.inf)
def last_hit(corners, starts, ways):
    return np.nan_to_num(depths(corners, starts, ways), posinf=-1).max(axis=1)

def main():
    from warp_eval.binding.shapes import lumpy_torus
    random = np.random.default_rng(0)
    vertices, faces = lumpy_torus(random, 8, 5)
    starts = random.normal(size=(60, 3)) + (0, 0, 6)
    ways = random.normal(size=(60, 3)) - starts
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    ranges(ways, starts[0], {"points": vertices, "cells": faces})
    hits_only(vertices[faces], ways, starts)
    shadowed(vertices[faces], starts, np.array([0.1, 0, -1]))
    culled(vertices[faces], starts, ways)
    short_sighted(vertices[faces], starts, ways)
    last_hit(vertices[faces], starts, ways)
"""


def test_seams_bind_by_example_and_their_look_alikes_do_not(tmp_path):
    fits = seams.fits(tmp_path, BENCH.name, LIBRARY)
    assert [name for name, fit in fits.items() if fit] == ["ranges", "hits_only", "shadowed"]
    assert seams.roles(fits["ranges"])["origins"] == "sensor"
    found = seams.options(fits["ranges"], "unit", "no_distance", "touching")
    assert found == ("directions", "-1", False)
    assert fits["hits_only"]["options"]["layout"]["parts"] == ["point", "ray"]
    assert seams.roles(fits["shadowed"])["directions"] == "sun"
