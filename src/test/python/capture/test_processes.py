"""Workloads of several processes, the window, and the proof of which copy ran."""

import os
import sys

import pytest

from capture.project import Project
from harness.children import MIB, linux_only

pytestmark = pytest.mark.without_warp

PYTHON = sys.executable
POOL = """
    import multiprocessing, sys

    def square(x):
        print("computed", flush=True)
        return x * x

    if __name__ == "__main__":
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
            print(sum(pool.map(square, range(int(sys.argv[2])), chunksize=1)))
"""


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_pool_that_is_terminated_is_counted_captured_and_stubbed(tmp_path, start):
    project = Project(tmp_path, {"main.py": POOL}, "main.py::square")
    project.run("capture", "main.py", start, "20")
    assert project.total("square") == 20
    assert project.ask("replay")["problem"] is None
    project.run("floor", "main.py", start, "20")
    assert (project.total("square"), project.output) == (20, "2470\n")
    assert not project.notes("square", "stand_in_problem")


def test_a_shell_script_with_pytest_and_a_killed_process_is_followed(tmp_path):
    files = {
        "lib.py": "def f(x):\n    return x",
        "test_lib.py": "from lib import f\ndef test_f():\n    assert f(1) + f(2) == 3",
        "killed.py": "import os, lib\nlib.f(0)\nos.kill(os.getpid(), 9)",
        "all.sh": f"{PYTHON} killed.py\n{PYTHON} -m pytest -q -p no:cacheprovider",
    }
    project = Project(tmp_path, files, "lib.py::f")
    project.run("time", command="PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 sh all.sh")
    assert project.total("f") == 3


@linux_only
def test_the_peak_counts_workers_once_and_is_credited_to_the_seam_that_waits(tmp_path):
    main = """
        import os, time
        def spread():
            ready, signal = os.pipe()
            for _ in range(2):
                if os.fork() == 0:
                    own = b"x" * 100 * 2**20
                    os.write(signal, b".")
                    time.sleep(60)
            os.read(ready, 1), os.read(ready, 1)
            time.sleep(0.5)
        shared = b"x" * 100 * 2**20
        spread()
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::spread")
    project.run("sample", seams=[])
    seen = max(stack["peak_bytes"] for stack in project.reply["stacks"])
    assert 300 * MIB < seen <= project.reply["peak_bytes"] < 360 * MIB


@linux_only
def test_the_window_ends_the_whole_tree_and_is_a_success(tmp_path):
    command = f"sleep 600 & echo $! >pid; {PYTHON} main.py fork 100000; touch went-on"
    project = Project(tmp_path, {"main.py": POOL}, "main.py::square")
    project.run("time", command=command, window=7)
    assert (project.total("square"), project.reply["window_closed"]) == (7, True)
    assert not (project.root / "went-on").exists()
    assert not os.path.exists(f"/proc/{(project.root / 'pid').read_text().strip()}")


NESTED = """
    import itertools
    def query(x):
        return x
    def step(number):
        return [query(x) for x in range(3)]
    def simulate():
        for number in itertools.count():
            print(number)
            try:
                step(number)
            except BaseException:
                pass
    simulate()
"""


def test_the_window_closes_at_the_same_point_in_every_pass(tmp_path):
    seams = [f"main.py::{name}" for name in ("query", "step", "simulate")]
    project = Project(tmp_path, {"main.py": NESTED}, *seams)
    for mode, watched in [
        ("capture", None),
        ("census", ["query"]),
        ("time", []),
        ("floor", ["step"]),
    ]:
        seen = project.run(mode, seams=watched, window=5)
        assert project.output.split() == list("01234"), mode
        assert (seen["step"]["calls"], seen["step"]["stand_in_problem"]) == (5, None)
        assert seen["query"]["calls"] == (0 if mode == "floor" else 15)


def test_a_workload_that_ends_before_the_window_is_not_cut(tmp_path):
    project = Project(tmp_path, {"main.py": "def f(): pass\nf()\nprint('end')"}, "main.py::f")
    project.run("time", window=2)
    assert (project.output, project.reply["window_closed"]) == ("end\n", False)


INSTALLS = {
    "on the path": "sys.path.insert(0, site)",
    "editable, with a finder of its own": """
        class Finder:
            def find_spec(name, path=None, target=None):
                return PathFinder.find_spec(name, [site]) if name == "pack" else None
        sys.meta_path.insert(1, Finder)
    """,
}


@pytest.mark.parametrize("install", INSTALLS)
def test_the_copy_runs_although_its_package_is_installed(tmp_path, install):
    files = {
        "python/pack/__init__.py": "",
        "python/pack/core.py": "def f(): return 'copy'",
        "../site/pack/__init__.py": "",
        "../site/pack/core.py": "def f(): return 'installed'",
        "install.py": INSTALLS[install],
        "main.py": """
            import os, sys
            from importlib.machinery import PathFinder
            site = os.path.abspath("../site")
            exec(open("install.py").read())
            from pack.core import f
            print(f())
        """,
    }
    project = Project(tmp_path, files, "python/pack/core.py::f")
    seen = project.run("capture")["f"]
    assert (project.output, seen["file"]) == ("copy\n", "python/pack/core.py")
    assert project.ask("replay")["problem"] is None


@linux_only
def test_a_heartbeat_and_a_polling_parent_take_no_time_from_the_work(tmp_path):
    main = """
        import os, threading, time
        def heartbeat():
            while True:
                time.sleep(0.05)
        def work():
            while time.process_time() < 0.5:
                sum(range(1000))
        def poll(pid):
            while not os.waitpid(pid, os.WNOHANG)[0]:
                time.sleep(0.05)
        if pid := os.fork():
            poll(pid)
        else:
            threading.Thread(target=heartbeat, daemon=True).start()
            work()
    """
    project = Project(tmp_path, {"main.py": main})
    project.run("sample")
    seconds = dict.fromkeys(["heartbeat", "work", "poll"], 0.0)
    for stack in project.reply["stacks"]:
        for name in seconds.keys() & {frame["symbol"] for frame in stack["frames"]}:
            seconds[name] += stack["seconds"]
    assert seconds["work"] > seconds["heartbeat"] + seconds["poll"]
