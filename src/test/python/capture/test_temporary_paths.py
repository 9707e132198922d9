"""A path that has another name in each run costs no floor."""

import pytest

from capture.project import Project

pytestmark = pytest.mark.without_warp

LIBRARY = """
    import os
    import numpy as np

    class Job:
        def __init__(self, folder):
            self.folder, self.log = folder, []

    def smooth(values, folder, job):
        print("computed")
        file = os.path.join(folder, "frames", f"{len(job.log)}.npy")
        os.makedirs(os.path.dirname(file), exist_ok=True)
        np.save(file, values * 2)
        job.log.append(f"wrote {file}")
        return type(folder)(file)
"""
USE = """
import os, pathlib, tempfile
import numpy as np
import lib

def use(folder):
    job = lib.Job(folder)
    for step in range(3):
        file = lib.smooth(np.arange(4.0) + step, folder, job)
        assert type(file) is type(folder) and str(file).startswith(str(folder))
        assert job.log[-1] == f"wrote {file}"
        print("read", np.load(file).sum())
"""


def assert_floor(project, *arguments):
    project.run("capture", *arguments)
    assert project.output.count("computed") == 3
    read = [line for line in project.output.splitlines() if line.startswith("read")]
    project.run("floor", *arguments)
    assert not project.notes(project.sites[0]["id"], "stand_in_problem")
    assert "computed" not in project.output
    assert read and all(line in project.output for line in read)


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))


@pytest.mark.parametrize(
    "folder",
    [
        "tempfile.mkdtemp()",
        "pathlib.Path(tempfile.mkdtemp(prefix='frames-')) / 'out'",
        "os.path.relpath(tempfile.mkdtemp(dir='.')) + '/out'",
    ],
)
def test_the_stub_answers_with_this_runs_paths_and_files(tmp_path, folder):
    files = {"lib.py": LIBRARY, "main.py": f"{USE}\nuse({folder})"}
    assert_floor(Project(tmp_path, files, "lib.py::smooth"))


def test_a_folder_of_pytest(tmp_path):
    files = {"lib.py": LIBRARY, "test_it.py": f"{USE}\ndef test_it(tmp_path): use(tmp_path)"}
    assert_floor(Project(tmp_path, files, "lib.py::smooth"), "-m", "pytest", "-qs", "test_it.py")


SIZES = {
    "lib.py": """
        def size(file, scale):
            print("computed")
            return scale * len(file.read_text())
    """,
    "main.py": """
        import pathlib, sys, tempfile, lib
        folder = pathlib.Path(tempfile.mkdtemp())
        for name in sys.argv[1].split(","):
            (folder / name).write_text(name)
            assert lib.size(folder / name, int(sys.argv[2])) == len(name) * int(sys.argv[2])
    """,
}


def test_calls_that_differ_only_in_their_file_may_come_in_any_order(tmp_path):
    project = Project(tmp_path, SIZES, "lib.py::size")
    project.run("capture", "main.py", "a,bb,ccc", "1")
    project.run("floor", "main.py", "ccc,a,bb", "1")
    assert "computed" not in project.output


def test_any_other_difference_still_costs_the_floor(tmp_path):
    project = Project(tmp_path, SIZES, "lib.py::size")
    project.run("capture", "main.py", "a", "1")
    project.run("floor", "main.py", "a", "2")
    assert project.notes("size", "stand_in_problem") == {
        "call 1 had other arguments than any recorded one"
    }
