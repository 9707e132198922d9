import json
import os
import socket
import sys
from pathlib import Path

import pytest

import measure
from warp_eval.harness import cores

from .children import linux_only, run_python


def test_a_record_is_one_line_of_strict_json(tmp_path):
    np = pytest.importorskip("numpy")
    path = tmp_path / "run.jsonl"
    values = [float("nan"), np.float32("inf"), np.int64(3), np.array([1.0, np.nan]), "é\n"]
    measure.emit(path, {"values": values, "devices": {"cuda:0"}})
    measure.emit(str(path), {"case": "second"})
    first, second = (
        json.loads(x, parse_constant=pytest.fail) for x in path.read_text().splitlines()
    )
    assert first["values"] == [None, None, 3, [1.0, None], "é\n"]
    assert first["devices"] == ["cuda:0"]
    assert second == {"case": "second", "env": measure.env_fingerprint()}


def test_without_a_path_or_a_parent_the_record_is_printed(capsys):
    record = measure.emit(None, {"case": "alone"})
    assert json.loads(capsys.readouterr().out) == record


def test_the_fingerprint_identifies_nobody(monkeypatch):
    monkeypatch.setenv("WARP_EVAL_COMMIT", "abc123")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setenv("SOME_TOKEN", "hunter2")
    env = measure.env_fingerprint()
    assert env.keys() >= {"python", "os", "cores", "threads", "gpu", "driver", "versions", "commit"}
    assert (env["commit"], env["threads"]["OMP_NUM_THREADS"]) == ("abc123", "2")
    text = json.dumps(env)
    assert not any(word in text for word in ("hunter2", sys.prefix, str(Path.home()), os.getcwd()))
    assert socket.gethostname() not in text.replace('"', " ").split()


def test_the_commit_is_unknown_outside_a_repository(monkeypatch, tmp_path):
    monkeypatch.delenv("WARP_EVAL_COMMIT", raising=False)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.chdir(tmp_path)
    assert measure.env_fingerprint()["commit"] is None


@linux_only
@pytest.mark.parametrize(
    ("group", "files", "usable"),
    [
        ("0::/job/step", {"job/cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 8),
        (
            "4:cpu,cpuacct:/job",
            {"cpu/job/cpu.cfs_quota_us": "2", "cpu/job/cpu.cfs_period_us": "1"},
            2,
        ),
    ],
)
def test_cores_are_those_that_the_process_may_use(monkeypatch, tmp_path, group, files, usable):
    for name, text in {"own": group, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_CGROUPS", str(tmp_path))
    monkeypatch.setattr(cores, "_OWN_GROUPS", str(tmp_path / "own"))
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)))
    env = measure.env_fingerprint()
    assert (env["cores"], env["node_cores"]) == (usable, os.cpu_count())


def test_importing_and_timing_need_only_the_standard_library():
    code = "import sys\nimport measure\nmeasure.time_it(list)\nprint(*sys.modules)"
    loaded = set(run_python("-c", code).split())
    assert "measure" in loaded
    assert not loaded & {"numpy", "pynvml", "warp", "torch", "jax", "cupy", "subprocess"}
