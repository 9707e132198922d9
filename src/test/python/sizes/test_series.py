"""A driver's size series for a seam without a recipe, on real captures and patched copies."""

import json
import re
import shutil

import pytest

from capture.project import Project
from harness.children import SCRIPTS, run_python
from patching.patches import module_source, write_patch

pytestmark = pytest.mark.without_warp

PROGRAM = """
import numpy as np
WEIGHTS = np.linspace(1, 2, 100)

def step(u, same, n):
    assert u is same and len(u) == n and u.max() < 10
    {more}
    u += 9 * WEIGHTS

if __name__ == "__main__":
    u = np.random.default_rng(0).random(100)
    step(u, u, 100)
"""
ROUTE = """
def serve(call, module):
    call["u"][:500] += 9 * module.WEIGHTS[:500]
"""
QUICK = """
from warp_eval.sweep import size_series
size_series.DECADES, size_series.SAMPLING_S = {decades}, 0.001
SEAM = {seam!r}
"""


def sweep(folder, decades, more="", oracle=None, options=()):
    """The records of the series, by case. The route is wrong past 500 values."""
    files = {"main.py": PROGRAM.format(more=more), "exact.py": "def step(u, *_):\n  u += 1"}
    project = Project(folder, files, "main.py::step")
    project.run("capture")
    for name in ("baseline", "fast"):
        shutil.copytree(project.root, folder / "copies" / name)
    patched = folder / "copies/fast"
    reply, _ = write_patch(patched, "main.py::step", module_source(patched, ROUTE))
    seam = {"copy_method": "pickle", "calls_per_run": 1, "binding": None, "axes": []}
    seam |= {
        "oracle": oracle,
        "loop_state": [],
        "tolerance": {"rtol": 1e-7, "atol": 0, "scaled": 1},
    }
    seam["patches"] = {"fast": {"enable": "MAIN_STEP_ROUTE=fast", "entry": "serve", **reply}}
    filled = QUICK.format(decades=decades, seam=seam)
    template = (SCRIPTS / "driver-template.py").read_text()
    (folder / "driver.py").write_text(re.sub("(?s)# --- Fill.*End ---", filled, template))
    out = folder / "records.jsonl"
    # A case that has a record is not run again.
    earlier = (f"{name}{regime}" for name in ("baseline", "fast") for regime in ("", "_cold"))
    out.write_text("".join(json.dumps({"case": case, "error": ""}) + "\n" for case in earlier))
    places = ["--captures", project.sites[0]["store"], "--copies", folder / "copies", "--out", out]
    run_python(folder / "driver.py", *places, *options, "baseline", "fast")
    return {each["case"]: each for each in map(json.loads, out.read_text().splitlines()[4:])}


def test_each_size_is_checked_and_one_that_todays_code_rejects_ends_the_series(tmp_path):
    records = sweep(tmp_path, (-1, 1, 2, 3), "assert n < 5000")
    wrong = {case: each["check"]["wrong"] for case, each in records.items() if "timing" in each}
    assert wrong == {"baseline_N-10": 0, "fast_N-10": 0, "baseline_N-1000": 0, "fast_N-1000": 500}
    assert records["fast_N-10"]["follows"] == [
        "u.shape[0]",
        "same.shape[0]",
        "WEIGHTS.shape[0]",
        "n",
    ]
    assert records["fast_N-10000"]["error"].startswith("today's code rejects the inputs")
    assert "fast_N-100000" not in records


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("import os; u += os.getpid()", "today's code does not give the same results twice"),
        (
            "import os; os.getenv('NUMBA_BOUNDSCHECK') and bytes(1 << 60)",
            "the reference ran out of memory",
        ),
    ],
)
def test_a_size_that_cannot_be_checked_is_timed_and_says_why(tmp_path, more, reason):
    record = sweep(tmp_path, (1,), more)["fast_N-1000"]
    assert (record["check"], record["timing"]["seconds"] > 0) == ({"unchecked": reason}, True)


def test_a_named_oracle_judges_todays_code_too(tmp_path):
    record = sweep(tmp_path, (-1,), oracle="exact.py::step")["baseline_N-10"]
    assert record["check"]["wrong"] == 10


@pytest.mark.parametrize(("decades", "size"), [((-1, 1), 10), ((-2, 1), 50)])
def test_with_no_time_left_one_smaller_size_can_still_be_checked(tmp_path, decades, size):
    records = sweep(tmp_path, decades, options=["--seconds", "0", "--check-a-size"])
    assert records[f"fast_N-{size}"]["check"]["outputs"] == size
    assert records["fast_N-1000"]["error"] == "the time budget was spent"
