"""Every route of every recipe against its reference. Warp's kernels run on its CPU device here."""

import functools
import json
from pathlib import Path

import numpy as np
import pytest
import warp as wp

from warp_eval import cuda_compile
from warp_eval.binding.recipe import FULL_BUDGET, Tolerance, load_recipe
from warp_eval.target import import_file

RECIPES = Path(__file__).resolve().parents[4] / "templates" / "recipes"


def routes_of(recipe):
    return json.loads((RECIPES / recipe / "recipe.json").read_text(encoding="utf-8"))["routes"]


def variants(recipe):
    for route in routes_of(recipe):
        if route["name"] == "warp":
            yield pytest.param(route, ("cpu",), id="warp-cpu")
            yield pytest.param(route, ("cuda:0",), id="warp-cuda", marks=pytest.mark.cuda)
        else:
            yield pytest.param(route, (), id=route["name"])


@functools.cache
def load(file):
    return import_file(file)


def sound(recipe, route, device):
    if device == ("cuda:0",) and not wp.is_cuda_available():
        pytest.skip("no CUDA device")
    return load(RECIPES / recipe / route["file"])


def mutant(recipe, route, folder):
    source = (RECIPES / recipe / route["file"]).read_text(encoding="utf-8")
    assert source.count(route["mutant"]["find"]) == 1
    file = folder / route["file"]
    file.write_text(source.replace(route["mutant"]["find"], route["mutant"]["replace"]))
    return import_file(file)


class TestRadiusNeighbours:
    name = "radius-neighbours"
    recipe = load_recipe(RECIPES / name)
    each_variant = pytest.mark.parametrize(("route", "device"), list(variants(name)))

    def wrong(self, module, device, inputs, keep):
        """The wrong outputs, or None if the route declined."""
        points, radius = inputs["points"], inputs["radius"]
        limit = points.dtype.type(radius * radius)
        found = module.neighbours(inputs.get("queries", points), points, limit, keep, *device)
        if found is None:
            return None
        keys = found[0] * len(points) + found[1]
        assert (np.diff(keys) > 0).all()
        options = {"layout": "index arrays", "keep": keep, "reach": 1}
        options |= {"closed": True, "squared": True, "order": "by index"}
        options["precision"] = points.dtype.name
        return self.recipe.score(inputs, options, found, Tolerance(0, 0), FULL_BUDGET).wrong

    def cases(self, dimensions, dtype):
        points = np.random.default_rng(1).uniform(size=(300, dimensions)).astype(dtype)
        cases = self.recipe.cases({"points": points, "radius": 0.1}, {"reach": 1})
        return [case for case in cases if len(case.inputs["points"])]

    @each_variant
    @pytest.mark.parametrize("seed", range(24))
    def test_random_clouds(self, route, device, seed):
        random = np.random.default_rng(seed)
        dimensions, dtype = random.choice([2, 3]), random.choice([np.float32, np.float64])
        scale, keep = 10 ** random.uniform(-4, 4), str(random.choice(["all", "others", "later"]))

        def cloud():
            spread = random.normal(size=(random.integers(1, 400), dimensions))
            return ((spread + random.uniform(-1, 1)) * scale).astype(dtype)

        inputs = {"points": cloud(), "radius": scale * random.uniform(0.05, 1)}
        if keep == "all":
            inputs["queries"] = cloud()
        assert self.wrong(sound(self.name, route, device), device, inputs, keep) == []

    @each_variant
    @pytest.mark.parametrize(("dimensions", "dtype"), [(2, np.float32), (3, np.float64)])
    def test_adversarial_cases(self, route, device, dimensions, dtype):
        module = sound(self.name, route, device)
        for case in self.cases(dimensions, dtype):
            declines = route["name"] == "warp" and case.name == "one distant point"
            assert self.wrong(module, device, case.inputs, "later") == (None if declines else [])

    @each_variant
    def test_declines_points_that_are_not_finite(self, route, device):
        inputs = {"points": np.array([[0.0, 0.0], [np.nan, 1.0]]), "radius": 1.0}
        assert self.wrong(sound(self.name, route, device), device, inputs, "all") is None

    @pytest.mark.parametrize("route", routes_of(name), ids=lambda route: route["name"])
    def test_mutant_is_caught(self, route, tmp_path):
        device = ("cpu",) if route["name"] == "warp" else ()
        case = self.cases(3, np.float64)[0]
        assert self.wrong(mutant(self.name, route, tmp_path), device, case.inputs, "later")


class TestClosestPoint:
    name = "closest-point"
    recipe = load_recipe(RECIPES / name)
    each_variant = pytest.mark.parametrize(("route", "device"), list(variants(name)))

    def score(self, inputs, result, tolerance=None):
        options = {"parts": ["point", "distance", "face"]}
        # The routes are held to a hundredth of what a contract allows.
        tolerance = tolerance or Tolerance(1e-7, self.recipe.tolerance(inputs).atol / 100)
        return self.recipe.score(inputs, options, result, tolerance, FULL_BUDGET)

    def run(self, module, device, inputs):
        return module.closest_points(
            inputs["vertices"], inputs["faces"], inputs["queries"], *device
        )

    def soup(self, seed):
        random = np.random.default_rng(seed)
        scale, count = 10 ** random.uniform(-3, 3), random.integers(3, 80)
        offset = random.choice([0, 1e5]) * scale
        return {
            "vertices": random.normal(size=(count, 3)) * scale + offset,
            "faces": np.vstack([[0, 1, 2], random.integers(count, size=(random.integers(150), 3))]),
            "queries": random.normal(size=(150, 3)) * 2 * scale + offset,
        }

    def test_reference_gives_distances_known_by_hand(self):
        inputs = {
            "vertices": np.array([[0.0, 0, 0], [4, 0, 0], [0, 4, 0]]),
            "faces": np.array([[0, 1, 2]]),
            "queries": np.array([[1.0, 1, 2], [2, -3, 4], [-3, -4, 0], [3, 3, 0]]),
        }
        points = np.array([[1.0, 1, 0], [2, 0, 0], [0, 0, 0], [2, 2, 0]])
        distances, faces = np.array([2, 5, 5, 2**0.5]), np.zeros(4, dtype=int)
        exact = Tolerance(0, 1e-12)
        assert self.score(inputs, (points, distances, faces), exact).wrong == []
        assert self.score(
            inputs, (points, distances + np.eye(4)[1] * 1e-9, faces), exact
        ).wrong == [1]

    def test_a_tie_may_go_to_either_face_but_the_point_must_be_on_it(self):
        floor = np.array([[0.0, 0, 0], [4, 0, 0], [0, 4, 0]])
        inputs = {
            "vertices": np.vstack([floor, floor + np.array([0, 0, 2])]),
            "faces": np.array([[0, 1, 2], [3, 4, 5]]),
            "queries": np.ones((3, 3)),
        }
        result = np.array([[1.0, 1, 0], [1, 1, 2], [1, 1, 2]]), np.ones(3), np.array([0, 1, 0])
        assert self.score(inputs, result).wrong == [2]

    @each_variant
    @pytest.mark.parametrize("seed", range(16))
    def test_random_triangle_soups(self, route, device, seed):
        inputs = self.soup(seed)
        result = self.run(sound(self.name, route, device), device, inputs)
        assert self.score(inputs, result).wrong == []

    @each_variant
    def test_adversarial_cases(self, route, device):
        module, real = sound(self.name, route, device), self.soup(0)
        for case in self.recipe.cases(real, {}):
            if len(case.inputs["queries"]):
                result = self.run(module, device, case.inputs)
                score = self.score(case.inputs, result, self.recipe.tolerance(real))
                assert score.wrong == [], case.name

    @each_variant
    def test_a_mesh_changed_in_place_is_rebuilt(self, route, device):
        module, inputs = sound(self.name, route, device), self.soup(1)
        self.run(module, device, inputs)
        inputs["vertices"][:] = inputs["vertices"][::-1].copy()
        assert self.score(inputs, self.run(module, device, inputs)).wrong == []

    @pytest.mark.parametrize("route", routes_of(name), ids=lambda route: route["name"])
    def test_mutant_is_caught(self, route, tmp_path):
        device, inputs = ("cpu",) if route["name"] == "warp" else (), self.soup(2)
        result = self.run(mutant(self.name, route, tmp_path), device, inputs)
        assert self.score(inputs, result).wrong


@pytest.mark.parametrize("recipe", [file.parent.name for file in RECIPES.glob("*/recipe.json")])
def test_kernels_compile_to_ptx_without_a_driver(recipe, tmp_path):
    file = next(route["file"] for route in routes_of(recipe) if route["name"] == "warp")
    (tmp_path / file).write_bytes((RECIPES / recipe / file).read_bytes())
    request = {"file": tmp_path / file, "folder": tmp_path / "ptx", "architecture": 75}
    reply = cuda_compile.answer(request)
    assert reply["problem"] is None
    assert reply["kernels"] >= 1
    assert ".target sm_75" in next((tmp_path / "ptx").glob("*.ptx")).read_text()


def test_a_kernel_that_does_not_compile_gives_no_ptx(tmp_path):
    file = tmp_path / "broken.py"
    file.write_text(
        "import warp as wp\n@wp.kernel\ndef k(a: wp.array[float]):\n    a[0] = nothing\n"
    )
    reply = cuda_compile.answer({"file": file, "folder": tmp_path / "ptx", "architecture": 75})
    assert reply["kernels"] == 0
    assert "nothing" in reply["problem"]
