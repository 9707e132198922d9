"""A whole run's record is called synchronized only if its process saw the device idle."""

import shlex
import sys

import pytest

from capture.project import Project
from harness.children import DOUBLE

MAIN = """
    import sys, warp
    from harness.sample_kernels import spinner
    launch = spinner(steps=10_000_000)
    def seam():
        launch()
    if sys.argv[1] == "broken":
        warp.synchronize_device = lambda device=None: None
    seam()
"""


@pytest.mark.parametrize(("waiting", "unawaited"), [("sound", 0), ("broken", 1)])
def test_a_wait_that_does_not_wait_is_seen(tmp_path, waiting, unawaited):
    project = Project(tmp_path, {"main.py": MAIN}, "main.py::seam")
    path = f"PYTHONPATH={shlex.quote(str(DOUBLE))}:$PYTHONPATH"
    project.run("time", command=f"{path} {shlex.quote(sys.executable)} main.py {waiting}")
    [process] = project.reply["processes"]
    assert (process["launches"], process["unawaited"]) == (1, unawaited)
