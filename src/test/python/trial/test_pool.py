"""The process that runs the trial's steps."""

import json

from harness.children import run_python
from warp_eval.trial.pool import NO_ROOM_ON_THE_GPU

HANG = """
import faulthandler, signal, time
faulthandler.register(signal.SIGUSR1)
def stuck_here():
    time.sleep(600)
stuck_here()
"""


def run_pool(folder, programs, **plan):
    """The exit status of each step, or None for one that was not started."""
    steps = []
    for name, program in programs.items():
        (folder / name).mkdir()
        steps.append({"title": name, "folder": str(folder / name), "arguments": ["-Sc", program]})
    plan = {"device": None, "workers": 1, "seconds": 600, "seconds_each": 600, **plan}
    (folder / "plan.json").write_text(json.dumps({**plan, "steps": steps}))
    run_python("-m", "warp_eval.trial.pool", folder, GPU_LOCK=str(folder / "gpu.lock"))
    endings = {name: folder / name / "ending.json" for name in programs}
    return {
        name: json.loads(file.read_text())["status"] if file.exists() else None
        for name, file in endings.items()
    }


def test_it_goes_on_after_a_crash_and_a_hang_and_learns_where_that_hung(tmp_path):
    programs = {"crash": "import os; os.kill(os.getpid(), 9)", "hang": HANG, "sound": "pass"}
    assert run_pool(tmp_path, programs, seconds_each=2) == {"crash": 137, "hang": 124, "sound": 0}
    assert "stuck_here" in (tmp_path / "hang" / "output.log").read_text()


def test_no_step_starts_or_goes_on_once_the_time_for_all_is_spent(tmp_path):
    statuses = run_pool(tmp_path, {"hang": HANG, "late": "pass"}, seconds=1)
    assert statuses == {"hang": 124, "late": None}


def test_a_step_that_another_kept_off_the_device_runs_again_but_a_failed_one_does_not(tmp_path):
    first_time = "import os, sys\nif not os.path.exists('ran'): os.mkdir('ran'); sys.exit({})"
    programs = {"crowded": first_time.format(NO_ROOM_ON_THE_GPU), "flaky": first_time.format(1)}
    assert run_pool(tmp_path, programs, workers=2) == {"crowded": 0, "flaky": 1}


def test_steps_on_a_device_run_under_its_lock(tmp_path):
    take = "import fcntl; fcntl.flock(open('../gpu.lock'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    assert run_pool(tmp_path, {"take": take}, device="cuda:0") == {"take": 1}
    assert "BlockingIOError" in (tmp_path / "take" / "output.log").read_text()
