"""A route is held to today's code: a sound one passes, and each wrong assumption is caught."""

import textwrap

import pytest

from capture.project import Project
from harness.children import child_env

SWITCH = """

import functools, inspect, os
today = {seam}

def _serve(call):
    import route
    return getattr(route, os.environ["ROUTE"])(**call)

if os.environ.get("ROUTE"):
    @functools.wraps(today)
    def {seam}(*args, **kwargs):
        result = _serve(inspect.signature(today).bind(*args, **kwargs).arguments)
        return today(*args, **kwargs) if result is NotImplemented else result
"""


class Audited:
    """A seam in `lib.py`, with its reference recorded. A route is a function of `route.py`."""

    def __init__(self, folder, seam, library, main, routes="", **request):
        library, routes = (
            f"import numpy as np\n{textwrap.dedent(each)}" for each in (library, routes)
        )
        files = {"lib.py": library, "main.py": f"import numpy as np, lib\n{main}"}
        self.project = Project(folder, {**files, "route.py": routes}, f"lib.py::{seam}")
        self.project.run("capture")
        assert self.project.ask("replay")["problem"] is None
        self.request = {
            "cases": ["real", "made up", "edge"],
            "seed": 7,
            "binding": None,
            "reference": str(folder / "audit" / "reference"),
            "oracle": None,
            "tolerance": {"rtol": 1e-7, "atol": 0, "scaled": True},
            "route": None,
            "traced": [],
            "without_warp": False,
            **request,
        }
        self.recorded = self.project.ask("audit", task="record", **self.request)
        (self.project.root / "lib.py").write_text(library + SWITCH.format(seam=seam))

    def score(self, route=None, **request):
        watched = {"route": {"path": "lib.py", "entry": "_serve"}} if route else {}
        request = {**self.request, **watched, **request}
        self.reply = self.project.ask(
            "audit", env=child_env(ROUTE=route or ""), task="score", **request
        )
        self.cases = {case["name"]: case for case in self.reply["cases"]}
        return self.cases

    def failed(self, route=None, **request):
        cases = self.score(route, **request).items()
        errors = {case["name"] for case in self.recorded["cases"] if case["error"]}
        return {name for name, c in cases if c["wrong"] or (c["error"] and name not in errors)}


def test_each_assumption_about_a_seam_that_writes_in_place_has_a_case(tmp_path):
    library = """
        def scatter(out, values, index, scale, count):
            for i in range(count):
                out[index[i]] += scale * max(values[i], 0.25)
    """
    main = """
rng = np.random.default_rng(0)
lib.scatter(rng.random(40), rng.random(40), rng.permutation(40), 0.3, 40)
    """
    routes = """
        def sound(out, values, index, scale, count):
            if np.shares_memory(out, values) or count > len(index):
                return NotImplemented
            np.add.at(out, index[:count], scale * np.maximum(values[:count], 0.25))

        def careless(out, values, index, scale, count):
            out[abs(index)] += 0.3 * np.fmax(values, 0.25)
    """
    audited = Audited(tmp_path, "scatter", library, main, routes)
    assert not audited.failed("sound")
    declined = {name for name, case in audited.cases.items() if not case["served"]}
    aliased = {"values and out are one array", "values and out overlap"}
    assert declined == {*aliased, "empty", "one element"}
    assert audited.cases["captured call 1"]["mutant_caught"]
    assert audited.failed("careless") == {
        *aliased,
        "negative indexes in index",
        "repeated indexes in index",
        "a NaN in values",
        "other floats",
        "small whole numbers",
        "count less by one",
    }
    assert not audited.failed("careless", cases=["real", "made up"])


@pytest.mark.heavy
def test_an_input_that_ends_todays_code_or_never_does_is_left_out(tmp_path):
    library = """
        import os
        def settle(values, index):
            if index.min(initial=0) < 0:
                os.abort()
            values = values[index]
            while not (values < 1e-3).all():
                values = values / 2
            return values
    """
    audited = Audited(tmp_path, "settle", library, "lib.settle(np.arange(9.0) / 7, np.arange(9))")
    assert not audited.failed()
    assert "repeated indexes in index" in audited.cases
    assert not {"negative indexes in index", "a NaN in values"} & audited.cases.keys()


def test_memory_that_todays_code_never_wrote_is_not_compared(tmp_path):
    library = """
        def slope(u):
            np.full_like(u, 1e200 * __import__("os").getpid())
            out = np.empty_like(u)
            out[1:-1] = u[2:] - u[:-2]
            return out
    """
    routes = """
        def sound(u):
            out = np.full_like(u, -5)
            out[1:-1] = u[2:] - u[:-2]
            return out

        def faulty(u):
            return sound(u) * 1.001
    """
    main = "for n in (20, 3000): lib.slope(np.exp(1j * np.arange(n)))"
    audited = Audited(tmp_path, "slope", library, main, routes)
    assert not audited.failed("sound")
    assert audited.reply["traits"]["sensitive"] == ["result"]
    assert audited.cases["captured call 1"]["mutant_caught"]
    assert audited.failed("faulty") >= {"captured call 1", "captured call 2", "strided arrays"}


def test_a_duration_among_the_results_is_not_compared(tmp_path):
    library = """
        import time
        from timeit import default_timer as now

        def smooth(u):
            started, also = time.time(), now()
            u = (u[1:] + u[:-1]) / 2
            return u, float(u.sum()), time.time() - started, now() - also
    """
    routes = """
        import lib

        def sound(u):
            return *lib.today(u)[:2], 5.0, 6.0

        def faulty(u):
            return lib.today(u)[0], 1.0, 5.0, 6.0
    """
    audited = Audited(tmp_path, "smooth", library, "lib.smooth(np.arange(50) / 7)", routes)
    assert "captured call 1" not in audited.failed("sound")
    assert "captured call 1" in audited.failed("faulty")


def test_a_chaotic_seam_is_held_as_tightly_as_it_holds_itself(tmp_path):
    library = """
        def grow(x, steps):
            for _ in range(steps):
                x = 3.9 * x * (1 - x)
            return x
    """
    routes = """
        def reordered(x, steps):
            for _ in range(steps):
                x = 3.9 * (x - x * x)
            return x

        def short(x, steps):
            return reordered(x, steps - 1)
    """
    main = "lib.grow(0.9 * np.random.default_rng(0).random(500), 42)"
    audited = Audited(tmp_path, "grow", library, main, routes)
    assert not audited.failed("reordered")
    real = audited.cases["captured call 1"]
    assert real["max_error"] > 1e-7 and real["mutant_caught"]
    assert audited.reply["traits"]["sensitive"] == ["result"]
    assert "captured call 1" in audited.failed("short")
    stated = {"rtol": 0, "atol": 1e-9, "scaled": False}
    assert "captured call 1" in audited.failed("reordered", tolerance=stated)


def test_rounding_may_grow_over_both_calls_on_the_same_state(tmp_path):
    library = """
        def grow(x, steps):
            for _ in range(steps):
                x[:] = 3.9 * x * (1 - x)
    """
    routes = """
        def reordered(x, steps):
            for _ in range(steps):
                x[:] = 3.9 * (x - x * x)
    """
    main = "lib.grow(0.2 + 0.6 * np.random.default_rng(0).random(500), 22)"
    audited = Audited(tmp_path, "grow", library, main, routes)
    assert not audited.failed("reordered")
    assert audited.cases["changed in place, then queried again"]["max_error"] > 1e-7


MAIN = """
        import argparse, random

        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--steps", type=int, default=42)
            steps = parser.parse_args().steps
            random.seed()
            x = (np.random.default_rng().random(300) + np.random.rand(300)) / 3
            x += (random.random() + random.Random().random()) / 9
            for step in range({steps}):
                x = {formula}
                print("step", step, x.mean())
            return 0
"""


def test_an_unseeded_main_is_judged_by_the_state_of_its_loop(tmp_path):
    def copy(name, steps):
        source = MAIN.format(steps=steps, formula="3.9 * (x - x * x)")
        return f"{source}\n        {name} = main\n"

    library = MAIN.format(steps="steps", formula="3.9 * x * (1 - x)")
    library = library.replace("random.seed()", "random.seed(); Other().main()")
    library += "\n        class Other:\n            def main(self, x=0): pass"
    routes = "\n        import tempfile\n        tempfile.mktemp()"
    routes += copy("sound", "steps") + copy("skipping", "1, steps")
    audited = Audited(tmp_path, "main", library, "lib.main()", routes, loop_state=["x"])
    assert audited.recorded["traits"]["written"] == ["<locals>.x"]
    assert not audited.failed()
    assert not audited.failed("sound")
    assert all(case["served"] and case["outputs"] > 300 for case in audited.cases.values())
    assert audited.cases["captured call 1"]["max_error"] > 0
    assert audited.failed("skipping") == audited.cases.keys()


@pytest.mark.heavy
def test_numba_draws_the_same_numbers_and_never_writes_past_an_array(tmp_path):
    library = """
        import numba

        @numba.njit
        def kick(u):
            u[2] += np.random.random()
    """
    audited = Audited(tmp_path, "kick", library, "lib.kick(np.arange(5) / 7)")
    assert not audited.failed()
    assert "strided arrays" in audited.cases and "one element" not in audited.cases


def test_a_lazy_module_that_the_workload_never_uses_stays_asleep(tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "root" / "charts.py").write_text("import os; os._exit(9)")
    library = """
        import importlib.util, sys

        spec = importlib.util.find_spec("charts")
        spec.loader = importlib.util.LazyLoader(spec.loader)
        charts = sys.modules["charts"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(charts)

        def double(u):
            return charts.draw(u) if u is None else 2 * u
    """
    routes = "def sound(u): return u + u"
    audited = Audited(tmp_path, "double", library, "lib.double(np.arange(5) / 7)", routes)
    assert not audited.failed("sound") and audited.cases["captured call 1"]["served"]


def test_huge_inputs_get_few_cases_and_are_saved_once(tmp_path):
    lowered = "from warp_eval.audit import by_reference; by_reference.SAMPLE_BYTES = 1000"
    main = "u = np.arange(50_000) / 7\nfor _ in range(3): lib.total(u)"
    audited = Audited(tmp_path, "total", f"{lowered}\ndef total(u): return u.sum()", main)
    assert not audited.failed()
    assert [case["kind"] for case in audited.cases.values()][:5] == [
        *["real"] * 3,
        "fresh",
        "repeated",
    ]
    assert "strided arrays" not in audited.cases
    assert (tmp_path / "audit" / "reference").stat().st_size < 1.5 * 8 * 50_000
