import pytest

from capture.project import Project


def radius_fit(folder, body, parameters="points, cutoff", arguments="points, 0.12"):
    library = f"""
        import numpy as np
        from scipy.spatial import cKDTree
        from scipy.spatial.distance import cdist
        CUTOFF, METRIC = 0.12, "euclidean"
        class World:
            def __init__(self, points):
                self.width, self.at, self.speed = 1.0, points, points[::-1] * 2
                self.size, self.decoy, self.wraps = 0.06, 0.06, False
        def seam({parameters}):
            {"; ".join(body)}
        def gaps(a, b):
            return np.linalg.norm(np.asarray(a)[:, None] - np.asarray(b), axis=-1)
    """
    main = f"""
        from lib import *
        for seed in range(2):
            points = np.random.default_rng(seed).uniform(size=(250, 3))
            seam({arguments})
    """
    project = Project(folder, {"lib.py": library, "main.py": main}, "lib.py::seam")
    return project.fit("radius-neighbours")


@pytest.mark.parametrize(
    ("result", "options"),
    [
        ("np.argwhere(np.triu(d < cutoff, 1))", ("pair array", "later", False)),
        ("np.nonzero(d <= cutoff)", ("index arrays", "all", True)),
        ("(d < cutoff).sum(axis=1) - 1", ("counts", "others", False)),
        ("[np.flatnonzero(row <= cutoff).tolist() for row in d]", ("lists", "all", True)),
    ],
)
def test_layout_and_options_are_found_by_example(tmp_path, result, options):
    fit = radius_fit(tmp_path, ["d = gaps(points, points)", f"return {result}"])
    assert fit["wrong"] == 0
    assert tuple(fit["options"][name] for name in ("layout", "keep", "closed")) == options
    assert not fit["options"]["squared"]


def test_roles_are_found_among_attributes_and_told_from_equal_decoys(tmp_path):
    body = [
        "at = world.at % 0.5 if world.wraps else world.at",
        "return np.argwhere(np.triu(gaps(at, at) < 2 * world.size, 1))",
    ]
    fit = radius_fit(tmp_path, body, "verbose, world", "False, World(points)")
    assert fit["roles"]["points"]["access"] == ["world", "at"]
    assert fit["roles"]["radius"]["access"] == ["world", "size"]
    assert fit["options"]["reach"] == 2
    assert fit["settings"] == {"verbose": ["False"], "world.wraps": ["False"]}


def test_a_constant_of_the_module_can_be_the_radius_and_others_are_guarded(tmp_path):
    body = ["return (cdist(points, points, METRIC) < CUTOFF).sum(axis=1)"]
    fit = radius_fit(tmp_path, body, "points", "points.astype('float32')")
    assert (fit["wrong"], fit["roles"]["radius"]["access"]) == (0, ["<module>", "CUTOFF"])
    assert fit["settings"] == {"<module>.METRIC": ["'euclidean'"]}
    assert (fit["options"]["precision"], fit["options"]["closed"]) == ("float64", False)


def test_an_order_by_distance_does_not_bind_and_another_order_is_noted(tmp_path):
    nearest_first = "[[j for j in np.argsort(row).tolist() if row[j] < cutoff] for row in d]"
    assert (
        radius_fit(tmp_path / "a", ["d = gaps(points, points)", f"return {nearest_first}"]) is None
    )
    body = ["return cKDTree(points).query_pairs(cutoff, output_type='ndarray')"]
    assert radius_fit(tmp_path / "b", body)["options"]["order"] == "not kept"


def test_two_sets_bind_in_either_order(tmp_path):
    body = ["return np.argwhere(gaps(probes, points) < cutoff)"]
    fit = radius_fit(
        tmp_path, body, "cutoff, points, probes", "0.2, points, (points[:40] / 2).tolist()"
    )
    assert fit["roles"]["queries"] == {
        "access": ["probes"],
        "container": "sequence",
        "dtype": "float64",
    }


@pytest.mark.parametrize(
    "distances",
    [
        "np.abs(points[:, None] - points).sum(axis=-1)",
        "np.linalg.norm((points[:, None] - points + 0.5) % 1 - 0.5, axis=-1)",
        "gaps(points, points) + (np.arange(len(points)) % 7 == 0)",
    ],
    ids=["another metric", "a periodic cell", "a filter"],
)
def test_look_alikes_do_not_bind(tmp_path, distances):
    fit = radius_fit(tmp_path, [f"return np.argwhere(np.triu({distances} < cutoff, 1))"])
    assert fit is None or fit["wrong"] > 0


def test_data_without_a_role_prevents_a_binding(tmp_path):
    body = ["return np.argwhere((gaps(points, points) < cutoff) & alive.all())"]
    assert (
        radius_fit(tmp_path, body, "points, cutoff, alive", "points, 0.12, np.ones(9, bool)")
        is None
    )


def test_a_slightly_wrong_incumbent_is_a_near_miss_until_the_tolerance_allows_it(tmp_path):
    main = """
        import numpy as np
        def height(points, vertices, faces):
            return np.abs(points[:, 2] - vertices[0, 2]) * 1.01
        if __name__ == "__main__":
            square = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
            points = np.random.default_rng(0).uniform(-0.9, 0.9, (100, 3))
            height(points, square, np.array([[0, 1, 2], [0, 2, 3]]))
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::height")
    fit = project.fit("closest-point")
    assert fit["wrong"] > 80
    assert fit["max_error"] == pytest.approx(9e-3, rel=0.05)
    assert project.fit("closest-point", {"rtol": 0.02, "atol": 0.05})["wrong"] == 0
