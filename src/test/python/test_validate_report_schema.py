import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts" / "validate_report_schema.py"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in launcher is a shell script")


def launcher(folder, name, status):
    folder.mkdir(exist_ok=True)
    path = folder / "warp-eval"
    path.write_text(f'#!/bin/sh\necho {name} "$@"\nexit {status}\n')
    path.chmod(0o755)


def check(tmp_path):
    script = shutil.copy(SCRIPT, tmp_path)
    return subprocess.run(
        [sys.executable, script, str(tmp_path / "my report")],
        env={**os.environ, "PATH": str(tmp_path / "bin")},
        capture_output=True,
        text=True,
        check=False,
    )


def test_prefers_the_launcher_beside_it(tmp_path):
    launcher(tmp_path, "beside", 0)
    launcher(tmp_path / "bin", "installed", 0)
    done = check(tmp_path)
    assert (done.returncode, done.stdout) == (0, f"beside validate {tmp_path / 'my report'}\n")


@pytest.mark.parametrize("status", [1, 2])
def test_any_failure_of_the_launcher_on_path_exits_1(tmp_path, status):
    launcher(tmp_path / "bin", "installed", status)
    done = check(tmp_path)
    assert (done.returncode, done.stdout.split()[0]) == (1, "installed")


def test_says_so_when_there_is_no_launcher(tmp_path):
    done = check(tmp_path)
    assert done.returncode == 1
    assert "PATH" in done.stderr
