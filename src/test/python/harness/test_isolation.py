import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

import measure

from .children import child_env, linux_only, run_python

DRIVER = Path(__file__).with_name("sample_driver.py")


def run(case, **options):
    return measure.run_isolated(case, script=DRIVER, extra_env=child_env(), **options)


def has_ended(pid):
    try:
        with open(os.pidfd_open(pid)) as process:
            return bool(select.select([process], [], [], 10)[0])
    except ProcessLookupError:
        return True


@pytest.mark.parametrize("start", [[DRIVER], ["-m", "harness.sample_driver"]])
def test_a_sweep_goes_on_after_a_failure(tmp_path, start):
    path = tmp_path / "new folder" / "sweep.jsonl"
    printed = run_python(*start, path, "too big", "fine")
    failed, fine = map(json.loads, path.read_text().splitlines())
    assert (failed["case"], failed["returncode"], failed["out_of_memory"]) == ("too big", 1, True)
    assert "env" in failed
    assert (fine["case"], fine["arguments"]) == ("fine", [str(path), "too big", "fine"])
    assert fine["env"]["threads"]["OMP_NUM_THREADS"] == "3"
    assert printed == ""


def test_a_crash_after_the_record_fails_the_case():
    assert run("crashes late") == {
        "case": "crashes late",
        "error": "exited with status 1",
        "returncode": 1,
        "stderr_tail": f"broken teardown{os.linesep}",
        "timed_out": False,
        "out_of_memory": False,
    }


def test_printed_json_is_no_record():
    assert "without a record" in run("silent")["error"]


@linux_only
def test_the_out_of_memory_killer_is_a_capacity_boundary():
    record = run("killed")
    assert (record["returncode"], record["out_of_memory"]) == (-9, True)


def test_a_cpu_launch_outside_any_timer_fails_the_case():
    record = run("warp on the cpu")
    assert "ran on the CPU" in record["stderr_tail"] and "timing" not in record


@linux_only
def test_a_time_out_ends_the_whole_tree():
    record = run("hangs", timeout=3)
    assert record["error"] == "timed out after 3 s"
    assert (record["timed_out"], record["out_of_memory"]) == (True, False)
    assert [has_ended(int(pid)) for pid in record["stderr_tail"].split()] == [True, True]


@linux_only
def test_a_terminated_parent_takes_its_child_along(tmp_path):
    command = [sys.executable, DRIVER, tmp_path / "sweep.jsonl", "waits"]
    with subprocess.Popen(command, env=child_env(), stderr=subprocess.PIPE, text=True) as parent:
        child = next(int(line) for line in parent.stderr if line.strip().isdecimal())
        parent.terminate()
        assert has_ended(child)


def test_a_child_cannot_start_itself(monkeypatch):
    monkeypatch.setenv("WARP_EVAL_CASE", "baseline")
    with pytest.raises(RuntimeError, match="isolated_case"):
        measure.run_isolated("baseline")
