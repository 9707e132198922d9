"""What a command behind the shield can read, and what becomes of its writes."""

import subprocess
import sys

import pytest

from harness.children import SCRIPTS

pytestmark = pytest.mark.without_warp


def shielded(root, script, *required):
    scratch, target = root / "target/state", root / "target"
    places = [scratch, scratch / "diverted", target, *required]
    shield = [sys.executable, "-ISB", SCRIPTS / "warp_eval/shield.py", *places]
    return subprocess.run(
        [*shield, "--", "/bin/sh", "-c", script], cwd=root, capture_output=True, text=True
    )


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "a, b: c"
    (root / "target/state").mkdir(parents=True)
    for file in ("target/kept", "large"):
        (root / file).write_text("precious")
    if shielded(root, ":", root / "target").returncode:
        pytest.skip("this host refuses user namespaces")
    return root


def test_the_target_and_a_single_file_are_read_and_stay_as_they_are(root):
    script = (
        "cat target/kept large; for f in target/kept target/new large; do echo x > $f; done;"
        "rm target/kept; echo result > target/state/out; exit 7"
    )
    run = shielded(root, script, root / "large")
    assert (run.returncode, run.stdout) == (7, "preciousprecious")
    assert [(root / file).read_text() for file in ("target/kept", "large")] == ["precious"] * 2
    assert not (root / "target/new").exists()
    assert (root / "target/state/out").read_text() == "result\n"


def test_a_path_that_cannot_be_shielded_stops_the_command(root):
    run = shielded(root, "echo ran", root / "gone/away")
    assert (run.returncode, run.stdout) == (1, "")
