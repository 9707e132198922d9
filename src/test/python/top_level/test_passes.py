"""Loops, cells and a notebook's functions are watched, replayed and lowered as functions are."""

import json
import sys

import pytest

from capture.project import Project
from harness.children import child_env
from top_level.notebooks import notebook

pytestmark = pytest.mark.without_warp

SCRIPT = """
import sys
import numpy as np
from scipy import sparse

def simulate(u):
    print("simulating", file=open("log", "a"))
    return u + 1

if __name__ == "__main__":
    weights = sparse.lil_array((300, 300))
    for k in range(300):
        weights[k, k] = 2
    u, t = simulate(np.linspace(0, 1, 300)), 0.0
    for frame in range(3):
        while t < frame + 1:
            d = u[:, None] - u[None, :]
            u = u + 1e-4 * np.sin(d).sum(axis=1) + weights[0, 0]
            t += 0.25
        np.save("u.npy", u)
    print(u.sum(), t, simulate(0))
"""
INNER = "while_loop_in_loop_over_frame"
IN_A_KERNEL = """
import json, sys
from warp_eval.target.places import Places
def here():
    frame = sys._getframe(1)
    print(json.dumps(Places(".").of(frame.f_code, frame.f_lineno)), file=open("places", "a"))
"""
needs_jupyter = pytest.mark.skipif(sys.version_info < (3, 11), reason="as its pinned packages do")


class TopLevel(Project):
    def site(self, seam):
        path, symbol, line = seam.split("::")
        store = str(self.folder / "captures" / symbol)
        return {"id": symbol, "path": path, "symbol": symbol, "line": int(line), "store": store}

    def lowered(self, seam):
        store = str(self.folder / "captures" / seam)
        return self.ask("lower", store=store, folder=str(self.folder))

    def executed(self, mode, name):
        self.run(mode, "-m", "nbconvert", "--to", "notebook", "--execute", name)


def test_a_loop_is_captured_stubbed_and_replayed_without_the_rest_of_its_script(tmp_path):
    project = TopLevel(tmp_path, {"main.py": SCRIPT}, f"main.py::{INNER}::16")
    today = project.python(["main.py"], child_env())
    assert project.run("capture")[INNER]["calls"] == 3
    assert (project.output, (project.root / "main.py").read_text()) == (today, SCRIPT)
    project.run("floor")
    assert (project.output, project.notes(INNER, "stand_in_problem")) == (today, set())
    (project.root / "log").unlink()
    (project.root / "u.npy").unlink()
    reply = project.lowered(INNER)
    assert reply["refusal"] is None
    assert "# main.py:18: u = u + " in (tmp_path / "warp.py").read_text()
    assert sorted(each.name for each in project.root.iterdir()) == ["main.py"]


def test_a_run_that_watches_nothing_sees_the_file_as_it_is(tmp_path):
    script = "for i in [1]:\n    print(len(open(__file__).readlines()))\n"
    project = TopLevel(tmp_path, {"main.py": script}, "main.py::loop_over_i::1")
    project.run("time", seams=[])
    assert project.output == "2\n"


def test_a_loop_that_cannot_be_watched_runs_as_it_did_and_says_why(tmp_path):
    files = {
        "main.py": "from table import x\nfor i in [1]:\n    print(x, 'i' in locals())\n"
        "for n in [1]:\n    for k in [1]:\n        pass\n",
        "table.py": "for j in [4]:\n    x = j\n    y = x\n",
    }
    reasons = {
        "main.py::loop_over_i::2": "calls `locals`",
        "table.py::loop_over_j::1": "as its file is imported",
        "main.py::loop_over_k_in_loop_over_n::5": "watched in its place",
    }
    project = TopLevel(tmp_path, files, *reasons, "main.py::loop_over_n::4")
    assert project.run("time")["loop_over_n"]["calls"] == 1
    assert project.output == "4 True\n"
    for seam, reason in reasons.items():
        [problem] = project.notes(seam.split("::")[1], "problem")
        assert reason in problem


@needs_jupyter
@pytest.mark.heavy
def test_a_notebooks_function_loop_and_cell_in_a_real_kernel(tmp_path):
    text = notebook(
        "%load_ext autoreload\nimport numpy as np\ndef soft(d): return np.hypot(d, 1)",
        "def field(x): return x\nx = field(np.linspace(0, 1, 300))",
        "def field(x):\n    return (scale / soft(x[:, None] - x)).sum(axis=1)",
        "scale = 2.0\nprint(field(x).sum(), field(x + 1).sum())",
        "%%time\nfor step in range(9):\n    x = x + np.sin(x[:, None] - x).sum(axis=1) / 900",
        "d = x[:, None] - x\ntotal = float(np.exp(d).sum())\ntotal",
        IN_A_KERNEL,
        "\n%pwd\nhere()  # one",
        "%%time\n1\nhere()  # two",
    )
    lines = text.split("\n")
    line = {x: n for n, each in enumerate(lines, 1) for x in ("(x):\\n", "one", "two") if x in each}
    seams = {"field": line["(x):\\n"], "loop_over_step": 0, "cell_6": 0}
    files = {"run.ipynb": text, "a_copy.ipynb": f"\n\n{text}"}
    project = TopLevel(tmp_path, files, *(f"run.ipynb::{x}::{n}" for x, n in seams.items()))
    project.executed("capture", "run.ipynb")
    assert [project.total(seam) for seam in seams] == [2, 1, 1]
    assert (project.root / "run.ipynb").read_text() == text
    for seam in seams:
        store = str(tmp_path / "captures" / seam)
        replayed = project.ask("replay", store=store)
        assert replayed["problem"] is None, replayed
        assert project.lowered(seam)["refusal"] is None

    (project.root / "places").unlink()
    project.sites = []
    project.executed("time", "run.ipynb")
    places = list(map(json.loads, (project.root / "places").read_text().splitlines()))
    assert places == [["run.ipynb", line["one"]], ["run.ipynb", line["two"]]]


@pytest.mark.parametrize("mode", ["census", "time"])
def test_a_loop_is_timed_at_the_top_level_where_the_user_runs_it(tmp_path, mode):
    script = """
        from __future__ import annotations
        import where

        def step():
            return where.script()

        for k in range(2):
            seen: Unimported = step()
            print(*seen, *where.script())
    """
    where = """
        import sys

        def script():
            caller = sys._getframe(1)
            return caller.f_locals is caller.f_globals, sys.gettrace()
    """
    seams = "main.py::loop_over_k::8", "main.py::step::5"
    project = TopLevel(tmp_path, {"main.py": script, "where.py": where}, *seams)
    tallies = project.run(mode)
    assert (tallies["loop_over_k"]["calls"], tallies["step"]["calls"]) == (1, 2)
    assert project.output.splitlines() == ["False None True None"] * 2
