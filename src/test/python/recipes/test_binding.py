"""What does not bind, and resizing. The tests in `patching` take the rest of the gallery."""

import numpy as np
import pytest

from capture.project import RECIPES, Project
from recipes import gallery
from warp_eval.binding import first_look, limits
from warp_eval.binding.resizing import NotResizable, resized_arguments
from warp_eval.capture.samples import Samples
from warp_eval.operations import bind

pytestmark = pytest.mark.without_warp


@pytest.fixture(scope="module")
def look_alikes(tmp_path_factory):
    return gallery.bound(tmp_path_factory.mktemp("gallery"), gallery.LOOK_ALIKES)


@pytest.mark.parametrize("name", gallery.LOOK_ALIKES)
def test_look_alikes_do_not_bind(look_alikes, name):
    fit = look_alikes[name]["fit"]
    assert fit is None or fit["wrong"] > 0


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("another_metric_that_agrees", "it fits the captured result, but not fresh inputs"),
        ("a_filter_that_agrees", "the seam also reads kinds, which has no role"),
        ("a_filter_in_an_attribute", "the seam also reads world.kinds, which has no role"),
    ],
)
def test_agreeing_with_the_captures_is_not_enough(look_alikes, name, reason):
    assert look_alikes[name]["reasons"]["radius-neighbours"] == reason


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    """A folder with some seams of the gallery, and their replies."""
    folder = tmp_path_factory.mktemp("bound")
    seams = {name: gallery.BINDING[name] for name in ("attributes", "periodic")}
    seams["view"] = "p", "p", "return {0: len(p)}.values()"
    return folder, gallery.bound(folder, seams)


@pytest.mark.parametrize(("name", "seam"), [("attributes", "world"), ("periodic", "p")])
def test_resized_arguments_keep_the_number_of_neighbours(bound, monkeypatch, name, seam):
    folder, binding = bound[0], bound[1][name]["fit"]
    monkeypatch.syspath_prepend(folder / "root")
    samples = Samples(folder / "root", folder / "captures" / name, "pickle")

    def pairs_per_point(size, axis="points"):
        arguments = resized_arguments(samples, RECIPES / binding["recipe"], binding, axis, size, 0)
        assert len(getattr(arguments[seam], "at", arguments[seam])) == size
        found = samples.observe(arguments).returned
        return len(found[0] if isinstance(found, tuple) else found) / size

    assert pairs_per_point(720) == pytest.approx(pairs_per_point(90), rel=0.35)
    with pytest.raises(NotResizable, match="no axis rays"):
        pairs_per_point(10, "rays")


def test_a_search_that_runs_out_of_time_says_so(bound, monkeypatch):
    folder, replies = bound
    assert replies["periodic"]["cut_short"] == []
    monkeypatch.syspath_prepend(folder / "root")
    monkeypatch.setattr(first_look, "SECONDS_PER_RECIPE", -1)
    request = {"root": folder / "root", "store": folder / "captures/periodic", "method": "pickle"}
    request["recipes"] = [RECIPES / "radius-neighbours", RECIPES / "closest-point"]
    reply = bind.answer({**request, "tolerance": None})
    assert (reply["fit"], reply["cut_short"]) == (None, ["radius-neighbours"])
    assert "cut short" in reply["reasons"]["radius-neighbours"]


def test_a_call_that_takes_too_much_time_or_memory_is_ended(monkeypatch):
    with pytest.raises(limits.TooCostly), limits.bounded():
        np.empty(2 * limits.MORE_BYTES, np.uint8)
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.05)
    with pytest.raises(limits.TooCostly), limits.bounded():
        sum(number for number in range(10**9))


def test_no_two_recipes_have_a_module_of_one_name():
    loaded_by_path = {"recipe.py", "problems.py"}
    names = [file.name for file in RECIPES.glob("*/*.py") if file.name not in loaded_by_path]
    assert sorted(names) == sorted(set(names))


def test_a_slightly_wrong_incumbent_is_a_near_miss_until_the_tolerance_allows_it(tmp_path):
    main = """
        import numpy as np
        def height(points, vertices, faces):
            foot = np.clip(points, vertices.min(0), vertices.max(0))
            return np.linalg.norm(points - foot, axis=1) * 1.01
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


def test_a_sparse_mask_is_no_near_miss_of_one_large_component(tmp_path):
    main = """
        import numpy as np
        def spikes(currents):
            return (currents > 1.5).astype(np.float32)
        if __name__ == "__main__":
            spikes(np.random.default_rng(0).normal(size=(20, 20, 20)))
    """
    assert (
        Project(tmp_path, {"main.py": main}, "main.py::spikes").fit("connected-components") is None
    )


def test_a_result_that_cannot_be_saved_fits_nothing(bound):
    reply = bound[1]["view"]
    assert reply["fit"] is None
    assert set(reply["reasons"].values()) == {"its result could not be saved"}
