import numpy as np
import pytest

from recipes import seams
from recipes.bench import Bench
from warp_eval.binding import meshes
from warp_eval.binding.recipe import Tolerance
from warp_eval.binding.shapes import lumpy_torus

BENCH = Bench("closest-point")
PLAIN = {"measure": "plain", "sided": False, "parts": ["distance", "face", "point"]}
SIGNED = {"measure": "negative inside", "sided": True, "parts": ["distance"]}
TIPS = np.vstack([np.eye(3), -np.eye(3)])
each_sided_route = pytest.mark.parametrize(
    "route", [each for each in BENCH.routes if BENCH.serves(each.values[0], SIGNED)]
)


def test_the_reference_gives_distances_known_by_hand():
    inputs = {
        "triangles": np.array([[[0.0, 0, 0], [4, 0, 0], [0, 4, 0]]]),
        "queries": np.array([[1.0, 1, 2], [2, -3, 4], [-3, -4, 0], [3, 3, 0]]),
    }
    points = np.array([[1.0, 1, 0], [2, 0, 0], [0, 0, 0], [2, 2, 0]])
    found = {"point": points, "distance": np.array([2, 5 + 1e-9, 5, 2**0.5])}
    assert BENCH.score(inputs, PLAIN, found, Tolerance(0, 1e-12)).wrong == [1]


def test_a_tie_may_go_to_either_face_but_the_point_must_be_on_it():
    floor = np.array([[0.0, 0, 0], [4, 0, 0], [0, 4, 0]])
    inputs = {"triangles": np.stack([floor, floor + np.eye(3)[2] * 2]), "queries": np.ones((4, 3))}
    points = np.array([[1.0, 1, 0], [1, 1, 2], [1, 1, 2], [1, 1, 2]])
    found = {"point": points, "face": np.array([0, 1, 0, -1])}
    assert BENCH.score(inputs, PLAIN, found).wrong == [2, 3]


def test_the_reference_knows_the_sides_of_a_closed_mesh_and_none_of_an_open_one():
    queries = np.array([[0.0, 0, 0], [0, 0, 0], [3, 0, 0], [3, 0, 0]])
    inputs = {"vertices": TIPS, "faces": meshes.OCTAHEDRON, "queries": queries}
    found = {"distance": np.array([-(3**-0.5), 3**-0.5, 2, -2])}
    assert BENCH.score(inputs, SIGNED, found).wrong == [1, 3]
    assert BENCH.score({**inputs, "faces": meshes.OCTAHEDRON[1:]}, SIGNED, found).wrong == [
        0,
        1,
        2,
        3,
    ]


@each_sided_route
def test_the_side_is_right_a_billionth_off_the_surface_and_far_from_the_origin(route):
    random = np.random.default_rng(0)
    vertices, faces = lumpy_torus(random)
    corners = vertices[faces] + 1000
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    sides = random.choice([-1, 1], len(faces))
    queries = corners.mean(axis=1) + normals * sides[:, None] * 1e-8
    found = BENCH.run(route, {"triangles": corners, "queries": queries}, SIGNED)
    assert np.array_equal(np.sign(found["distance"]), sides)


@each_sided_route
@pytest.mark.parametrize(
    "triangles",
    [
        TIPS[meshes.OCTAHEDRON[1:]],
        TIPS[meshes.OCTAHEDRON[:, ::-1]],
        np.vstack([TIPS[meshes.OCTAHEDRON], 2 * TIPS[meshes.OCTAHEDRON]]),
    ],
    ids=["open", "inside out", "overlapping"],
)
def test_a_mesh_with_no_clear_inside_is_declined(route, triangles):
    inputs = {"triangles": triangles, "queries": np.full((1, 3), 0.1)}
    assert BENCH.run(route, inputs, SIGNED) is None
    assert BENCH.run(route, inputs, PLAIN) is not None


@pytest.mark.parametrize("route", BENCH.routes)
def test_malformed_input_is_declined(route):
    sound = {"vertices": TIPS, "faces": meshes.OCTAHEDRON, "queries": np.ones((2, 3))}
    for spoilt in (
        {"queries": np.array([[0, 0, 0], [np.nan, 0, 0]])},
        {"queries": np.ones((2, 2))},
        {"vertices": TIPS + np.inf},
        {"faces": meshes.OCTAHEDRON + 1},
        {"faces": meshes.OCTAHEDRON - 1},
    ):
        assert BENCH.run(route, sound | spoilt, PLAIN) is None, spoilt


def test_warp_declines_more_slivers_than_it_has_room_for():
    for count, served in ((1024, True), (1025, False)):
        faces = np.vstack([meshes.OCTAHEDRON, np.tile([0, 0, 1], (count, 1))])
        inputs = {"vertices": TIPS, "faces": faces, "queries": np.ones((1, 3))}
        assert (BENCH.run(BENCH.route("warp"), inputs, PLAIN) is not None) == served


def test_warp_keeps_its_tree_refits_it_when_vertices_move_and_rebuilds_for_new_faces(monkeypatch):
    import warp as wp

    steps, build, refit = [], wp.Mesh.__init__, wp.Mesh.refit
    monkeypatch.setattr(wp.Mesh, "__init__", lambda *args: steps.append("build") or build(*args))
    monkeypatch.setattr(wp.Mesh, "refit", lambda mesh: steps.append("refit") or refit(mesh))
    vertices, faces = lumpy_torus(np.random.default_rng(1), around=9)
    inputs = {"vertices": vertices, "faces": faces, "queries": vertices[:20] * 1.1}
    for change in (None, None, "vertices", "faces"):
        if change:
            inputs[change][:] = inputs[change][::-1].copy()
        found = BENCH.run(BENCH.route("warp"), inputs, PLAIN)
        assert BENCH.score(inputs, PLAIN, found).wrong == []
    assert steps == ["build", "refit", "build"]


@pytest.mark.parametrize("count", [200, 700, 2701])
def test_a_finer_mesh_is_the_same_closed_surface(count):
    vertices, faces = lumpy_torus(np.random.default_rng(2))
    inputs = {"vertices": vertices, "faces": faces, "queries": vertices[::3] * 0.9}
    finer = BENCH.recipe.resized(inputs, SIGNED, "faces", count, seed=0)
    assert len(finer["faces"]) in (count, count + 1)
    before, after = (BENCH.run(BENCH.route("box-tree"), each, SIGNED) for each in (inputs, finer))
    np.testing.assert_allclose(after["distance"], before["distance"], atol=1e-12)


LIBRARY = """
import numpy as np
import trimesh

def solid(vertices, faces):
    return trimesh.Trimesh(vertices, faces, process=False)
def nearest(vertices, faces, points):
    return trimesh.proximity.closest_point_naive(solid(vertices, faces), points)
class Part:
    def __init__(self, mesh):
        self.cells, self.nodes = mesh.faces.tolist(), mesh.vertices.tolist()

def by_name(at, part):
    point, gap, face = nearest(part.nodes, part.cells, at)
    return {"squares": gap**2, "cell": face.tolist(), "foot": point.astype("float32")}
def signed(faces, points, vertices):
    return -trimesh.proximity.signed_distance(solid(vertices, faces), points)
def truncated(vertices, faces, points):
    return np.minimum(nearest(vertices, faces, points)[1], 5.0)
def to_vertices(vertices, faces, points):
    return np.linalg.norm(points[:, None] - vertices[faces.ravel()], axis=2).min(axis=1)
def in_blocks(vertices, faces, points):
    return np.abs(nearest(vertices, faces, points)[0] - points).sum(axis=1)
def visible_only(vertices, faces, shown, points):
    return nearest(vertices, faces[shown], points)[1]

def main():
    mesh = trimesh.creation.torus(2.0, 0.8, major_sections=8, minor_sections=5)
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    points = np.random.default_rng(0).normal(size=(40, 3))
    by_name(points, Part(mesh))
    signed(faces, vertices * 1.6, vertices)
    truncated(vertices, faces, points)
    to_vertices(vertices, faces, points)
    in_blocks(vertices, faces, points)
    visible_only(vertices, faces, np.ones(len(faces), dtype=bool), points)
"""


@pytest.mark.heavy
def test_seams_bind_by_example_and_their_look_alikes_do_not(tmp_path):
    fits = seams.fits(tmp_path, BENCH.name, LIBRARY)
    assert [name for name, fit in fits.items() if fit] == ["by_name", "signed"]
    roles = {"queries": "at", "vertices": "part.nodes", "faces": "part.cells"}
    assert seams.roles(fits["by_name"]) == roles
    assert seams.options(fits["by_name"], "measure") == ("squared",)
    assert seams.options(fits["signed"], "measure") == ("negative inside",)
