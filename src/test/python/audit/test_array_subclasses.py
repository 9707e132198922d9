"""A subclass of NumPy's array keeps its type and attributes, and a patch is held to them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from audit.test_routes_against_today import Audited
from capture.project import Project
from warp_eval.capture.saving import COPY_METHODS
from warp_eval.sweep.stretching import stretched
from warp_eval.values.containers import fill, like

pytestmark = pytest.mark.without_warp

PASSED_ON = """
    def __array_finalize__(self, source):
        self.unit = getattr(source, "unit", None)
"""
CLASSES = {
    "passed to views": PASSED_ON,
    "only in its dictionary": "    pass",
    "in a slot": f"    __slots__ = ('unit',)\n{PASSED_ON}",
    "behind a property": """
    def __array_finalize__(self, source):
        self._unit = getattr(source, "_unit", None)
    unit = property(lambda self: self._unit, lambda self, new: setattr(self, "_unit", new))
""",
    "saved by the class": PASSED_ON
    + """
    def __reduce__(self):
        return measured, (np.array(self), self.unit)
""",
    "forgotten by the class": PASSED_ON
    + """
    def __reduce__(self):
        return np.ndarray.view, (np.array(self), Measured)
""",
}
SEAM = """
def measured(values, unit):
    array = np.asarray(values).view(Measured)
    array.unit = unit
    return array

def in_metres(lengths):
    return measured(np.asarray(lengths) * {"km": 1000.0, "m": 1.0}[lengths.unit], "m")
"""
MAIN = """
for step in range(3):
    view = lib.measured(np.random.default_rng(step).random(24), "km")[::2]
    view.unit = "km"
    result = lib.in_metres(view)
    print(type(result).__name__, result.unit, float(result.sum()))
"""
ROUTES = """
import lib
def plain(lengths): return np.asarray(lengths) * 1000.0
def bare(lengths): return plain(lengths).view(lib.Measured)
def sound(lengths): return lib.measured(plain(lengths), "m") if lengths.unit == "km" else None
"""


def assert_floor(project):
    project.run("time")
    printed = project.output
    project.run("floor")
    assert project.output == printed
    assert not project.notes(project.sites[0]["id"], "stand_in_problem")


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.heavy
def test_a_unit_is_replayed_and_checked(tmp_path, kind):
    library = f"class Measured(np.ndarray):\n{CLASSES[kind]}\n{SEAM}"
    audited = Audited(tmp_path, "in_metres", library, MAIN, ROUTES)
    assert len(audited.recorded["cases"]) > 6
    assert not [case for case in audited.recorded["cases"] if case["error"]]
    assert not audited.failed("sound")
    assert "captured call 1" in audited.failed("plain") & audited.failed("bare")
    assert_floor(audited.project)


def test_a_mask_and_attributes_that_a_call_writes(tmp_path):
    library = """
        import threading

        class Tagged(np.ndarray):
            pass

        class Survey:
            def __init__(self):
                self.depth = np.ma.array(np.arange(12) / 7, mask=np.arange(12) == 2, hard_mask=True)
                self.notes = np.zeros(3).view(Tagged)
                self.notes.passes, self.notes._lock, self.notes._whole = 0, threading.Lock(), self

        def clip(survey, most):
            assert survey.depth.hardmask and survey.notes._whole is survey
            survey.depth[survey.depth.data > most] = np.ma.masked
            survey.notes.passes += 1
            return survey.depth * 2
    """
    main = """
survey = lib.Survey()
for most in (1.4, 1.1, 0.8):
    print(lib.clip(survey, most), survey.depth, survey.notes.passes)
    """
    routes = """
        def sound(survey, most, passes=1, marks=True):
            depth = survey.depth if marks else survey.depth.copy()
            depth[depth.data > most] = np.ma.masked
            survey.notes.passes += passes
            return np.ma.array(depth.filled(9) * 2, mask=depth.mask.copy(), hard_mask=True)
        def uncounted(survey, most): return sound(survey, most, passes=0)
        def unmarked(survey, most): return sound(survey, most, marks=False)
        def unmasked(survey, most): return np.ma.array(sound(survey, most).data, hard_mask=True)
    """
    audited = Audited(tmp_path, "clip", library, main, routes)
    assert not audited.failed("sound")
    for route in ("uncounted", "unmarked", "unmasked"):
        assert "captured call 1" in audited.failed(route)
    assert_floor(audited.project)


class Weighted(np.ndarray):
    def __array_finalize__(self, source):
        self._is_summed = False


@pytest.mark.parametrize("method", COPY_METHODS)
def test_each_way_of_saving_keeps_the_attributes(method):
    points = np.ones(3).view(Weighted)
    points.frame = "world"
    saved = pickle.loads(COPY_METHODS[method]({"clouds": [points, points]}))["clouds"]
    assert saved[0].frame == "world" and saved[0] is saved[1]


def test_other_lengths_keep_a_mask_and_what_belongs_to_each_row():
    points = np.arange(12.0).reshape(4, 3).view(Weighted)
    points.weights, points.frame, points._is_summed = np.arange(4), "world", True
    longer = like(points, stretched(np.asarray(points), {0: 7}, {4: 7}))
    assert (type(longer), longer.frame, longer._is_summed) == (Weighted, "world", False)
    assert longer.weights.shape == (7,)

    gaps = np.ma.array([1.0, 2.0, 3.0], mask=[True, False, False], fill_value=-1, hard_mask=True)
    longer = like(gaps, np.arange(6.0))
    assert longer.filled().tolist() == [-1, -1, 2, 3, 4, 5] and longer.hardmask
    fill(gaps, np.array([7.0, 8.0, 9.0]))
    assert gaps.data.tolist() == [7, 8, 9] and gaps.mask.tolist() == [True, False, False]


@pytest.mark.parametrize("view", ["np.ndarray", "Pairs"])
def test_no_recipe_takes_a_result_whose_type_it_would_drop(tmp_path, view):
    library = f"""
        import numpy as np
        class Pairs(np.ndarray): pass
        def near(points, reach):
            gaps = np.linalg.norm(points[:, None] - points[None], axis=-1)
            return np.argwhere(np.triu(gaps < reach, 1)).view({view})
    """
    main = "import numpy as np, lib\nlib.near(np.random.default_rng(0).random((80, 3)), 0.2)"
    project = Project(tmp_path, {"lib.py": library, "main.py": main}, "lib.py::near")
    assert bool(project.fit("radius-neighbours")) == (view == "np.ndarray")


@pytest.mark.parametrize("attribute", ["_note", "unit"])
def test_a_recipe_takes_a_subclass_only_if_it_is_no_more_than_its_numbers(tmp_path, attribute):
    library = """
        import numpy as np
        class Points(np.ndarray): pass
        def near(points, reach):
            points = np.asarray(points)
            gaps = np.linalg.norm(points[:, None] - points[None], axis=-1)
            return np.argwhere(np.triu(gaps < reach, 1))
    """
    main = f"""
        import numpy as np, lib
        points = np.random.default_rng(0).random((80, 3)).view(lib.Points)
        points.{attribute} = "m"
        lib.near(points, 0.2)
    """
    project = Project(tmp_path, {"lib.py": library, "main.py": main}, "lib.py::near")
    fit = project.fit("radius-neighbours")
    subclasses = fit and {role["subclass"] for role in fit["roles"].values()}
    assert subclasses == ({"Points", None} if attribute == "_note" else None)


def test_a_recipes_patch_leaves_any_other_subclass_to_todays_code(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[4] / "templates/recipes/shared")
    from guards import Unproven, host_array

    points = np.ones((2, 3))
    assert host_array(points, np.ndarray, "float64", 2, "Weighted") is points
    assert host_array(points.view(Weighted), np.ndarray, "float64", 2, "Weighted").shape == (2, 3)
    for other in (points.view(Weighted), np.ma.array(points)):
        with pytest.raises(Unproven):
            host_array(other, np.ndarray, "float64", 2)
