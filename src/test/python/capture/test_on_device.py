"""Whole runs of a workload that keeps Warp arrays on the CUDA double."""

import os
import subprocess
import venv

import pytest

from harness.children import DOUBLE, MIB, SCRIPTS, linux_only

from .project import Project

pytestmark = linux_only

APP = f"""
    import os, sys, time
    sys.path.insert(0, {str(DOUBLE)!r})
    import warp as wp

    def block(mib):
        return wp.empty(mib << 20, dtype=wp.uint8, device="cuda:0")

    def hungry(data):
        scratch = block(64)
        time.sleep(0.3)

    def frugal(data):
        block(2)
"""
FILLING = """
    data = block(8)
    frugal(data), hungry(data), frugal(data)
"""
# The pool lists whoever is named by a locked file, and process 1 is nobody's descendant.
VISITING = """
    import fcntl, glob
    (own,) = glob.glob(os.environ["PRETEND_CUDA_POOL"] + "/**/*.held", recursive=True)
    with open(os.path.dirname(own) + "/1.held", "wb", buffering=0) as visitor:
        fcntl.lockf(visitor, fcntl.LOCK_EX)
        visitor.write(b"\\x01")
        time.sleep(1.5)
"""
CAPTURING = """
    data = block(1)
    frugal(data)
    device = wp.get_device("cuda:0")
    device.captures[device.stream] = "a graph"  # As wp.capture_begin does. The double has none.
    wp.array.numpy = lambda self: os._exit(9)  # On a device, this copy would ruin the capture.
    hungry(data)
    device.captures.clear()
"""
FORKING = """
    data = block(1)
    frugal(data)
    if not os.fork():
        block = lambda mib: None
        try:
            frugal(None)
        finally:
            os._exit(1 if sys.exc_info()[0] else 0)
    assert os.wait()[1] == 0
"""


def project(folder, main):
    return Project(folder, {"main.py": APP + main}, "main.py::hungry", "main.py::frugal")


@pytest.fixture
def staged(monkeypatch, tmp_path):
    """The supervisor asks the double's NVML too, which sees every process in the pool."""
    monkeypatch.setattr("harness.children.TESTS", DOUBLE)
    monkeypatch.setenv("PRETEND_CUDA_POOL", str(tmp_path / "pool"))
    return lambda host: monkeypatch.setenv("PRETEND_CUDA_HOST", host)


def test_a_run_has_its_device_peak_and_the_seam_that_raised_it(tmp_path, staged):
    staged("busy")
    app = project(tmp_path, FILLING)
    tallies = app.run("census")
    assert tallies["hungry"]["device_rise_bytes"] == 62 * MIB
    assert tallies["frugal"]["device_rise_bytes"] == 2 * MIB
    device = app.reply["device"]
    assert (device["alias"], device["allocator_bytes"]) == ("cuda:0", 72 * MIB)
    assert device["process_bytes"] == (100 + 72) * MIB
    assert device["contention"]["after"] == {"other_tenants": 1, "utilization_percent": 97}


@pytest.mark.parametrize("visited", [False, True])
@pytest.mark.heavy
def test_a_tenant_that_comes_and_goes_within_a_run_is_counted(tmp_path, staged, visited):
    app = project(tmp_path, FILLING + VISITING * visited)
    app.run("time")
    contention = app.reply["device"]["contention"]
    assert contention.get("during") == ({"other_tenants": 1} if visited else None)
    assert contention["before"]["other_tenants"] == contention["after"]["other_tenants"] == 0


def test_in_a_container_only_the_allocators_give_the_peak(tmp_path, staged):
    staged("container")
    app = project(tmp_path, FILLING)
    app.run("time")
    device = app.reply["device"]
    assert (device["process_bytes"], device["allocator_bytes"]) == (None, 72 * MIB)
    assert device["contention"]["after"]["other_tenants"] == 0


@pytest.mark.parametrize("mode", ["capture", "census"])
def test_a_seam_in_a_graph_capture_is_untimed_and_leaves_it_alone(tmp_path, mode):
    tallies = project(tmp_path, CAPTURING).run(mode)
    assert tallies["hungry"]["in_graphs"] and "CUDA graph" in tallies["hungry"]["untimed"]
    assert not tallies["frugal"]["in_graphs"] and tallies["frugal"]["untimed"] is None


def test_a_forked_child_does_not_wait_for_its_parents_device(tmp_path):
    app = project(tmp_path, FORKING)
    app.run("census")
    assert app.total("frugal") == 2


def test_a_context_with_nothing_in_it_leaves_a_run_on_the_host(tmp_path, staged):
    app = project(
        tmp_path,
        """
    wp.get_device("cuda:0").context
    block = lambda mib: None
    hungry(None)
""",
    )
    app.run("census")
    assert app.reply["device"] is None


def test_a_run_on_the_host_has_no_device_and_says_its_own_cores(tmp_path):
    one = min(os.sched_getaffinity(0))
    text = f"import os\ndef work(): pass\nos.sched_setaffinity(0, [{one}])\nwork()"
    app = Project(tmp_path, {"main.py": text}, "main.py::work")
    app.run("time")
    assert app.reply["device"] is None
    assert [each["cores"] for each in app.reply["processes"]] == [1]


def test_nvml_is_found_wherever_the_interpreter_has_it(tmp_path):
    """The supervisor has no `site`, and a GPU host's packages often come by a path file."""
    venv.create(tmp_path / "env")
    [packages] = tmp_path.glob("env/lib/python*/site-packages")
    (packages / "elsewhere.pth").write_text(f"{tmp_path}\n")
    (tmp_path / "pynvml.py").write_text("print('found')\nraise ImportError\n")
    code = "from warp_eval.profile.tree_on_device import TreeOnDevice; TreeOnDevice()"
    command = [tmp_path / "env/bin/python", "-S", "-c", code]
    assert b"found" in subprocess.check_output(command, env={"PYTHONPATH": str(SCRIPTS)})
