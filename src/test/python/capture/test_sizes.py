"""The samples are of the size at which a seam spends its time."""

from types import SimpleNamespace

import pytest

from capture.project import Project
from harness.children import child_env
from warp_eval.capture import overhead

pytestmark = pytest.mark.without_warp

MAIN = """
    import time
    import numpy as np

    clock = [0.0]

    def work(points, seconds):
        clock[0] += seconds
        return len(points)

    if __name__ == "__main__":
        time.perf_counter = lambda: clock[0]
        for count, seconds in {calls}:
            work(np.ones((count, 3)), seconds)
"""
TIMED_SIZES = """
import sys
from pathlib import Path
from warp_eval.capture.samples import Samples
samples = Samples(Path.cwd(), Path(sys.argv[1]), "pickle")
print(*{call() for call in samples.run().calls}, *(samples.result(c) for c in samples.calls))
"""
SMALL, LARGE = (30, 1), (2500, 500)


@pytest.mark.parametrize(
    ("calls", "timed", "checked"),
    [
        ([*[SMALL] * 18, LARGE] * 3 + [SMALL], 2500, [30, 2500, 2500, 2500]),
        ([SMALL, (2500, 2), *[SMALL] * 20], 30, [30, 30, 30]),
        ([(30, 9000), (2500, 1), (2500, 1)], 2500, [30, 2500, 2500]),
        ([LARGE, SMALL, SMALL], 2500, [2500]),
    ],
    ids=["rare large calls", "one cheap large call", "a warm-up that compiles", "large first"],
)
def test_the_calls_that_take_the_time_are_timed(tmp_path, calls, timed, checked):
    project = Project(tmp_path, {"main.py": MAIN.format(calls=calls)}, "main.py::work")
    project.run("capture")
    printed = project.python(["-c", TIMED_SIZES, project.sites[0]["store"]], child_env())
    assert list(map(int, printed.split())) == [timed, *checked]


def weights(tmp_path, calls):
    project = Project(tmp_path, {"main.py": MAIN.format(calls=calls)}, "main.py::work")
    project.run("capture")
    return [(each["arguments"], each["time_share"]) for each in project.ask("replay")["sizes"]]


def test_sizes_that_each_hold_a_part_of_the_time_are_timed_apart(tmp_path):
    found = weights(tmp_path, [(2500, 6), *[(30, 0.1)] * 40, (400, 0.01)] * 3)
    assert found == [
        ("points: float64[2500, 3], seconds: int", pytest.approx(0.6, abs=0.03)),
        ("points: float64[30, 3], seconds: float", pytest.approx(0.4, abs=0.03)),
    ]


@pytest.mark.heavy
def test_large_calls_lead_however_many_tiny_ones_came_before(tmp_path):
    found = weights(tmp_path, "[(30, 1e-6)] * 210_000 + [(2500, 5)] * 2")
    assert [arguments for arguments, _ in found] == ["points: float64[2500, 3], seconds: int"]


def test_the_costlier_recorder_gives_way_once_recording_outlasts_the_run(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = clock.perf_counter = clock.thread_time = lambda: clock.now
    monkeypatch.setattr(overhead, "time", clock)
    meter = overhead.Overhead()
    for recorder, seconds in (("cheap", 0.1), ("costly", 10)):
        with meter.charged_to(recorder):
            clock.now += seconds
    assert meter.clock() == pytest.approx(0)
    assert meter.is_too_much_for("costly") and not meter.is_too_much_for("cheap")
    clock.now += 10
    assert not meter.is_too_much_for("costly")
