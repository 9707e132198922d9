import json
import os
import stat
import subprocess
import sys

import pytest

import measure

from .children import child_env, linux_only, run_body, run_python

pytestmark = linux_only

TAKE = "import json, measure\nwith measure.gpu_lock('cuda:0') as found: print(json.dumps(found))"


@pytest.fixture
def lock(monkeypatch, tmp_path):
    monkeypatch.setenv("GPU_LOCK", str(tmp_path / "gpu.lock"))
    return tmp_path / "gpu.lock"


def test_a_second_sweep_waits_for_the_first(lock):
    stranger = child_env()
    with measure.gpu_lock("cuda:0") as found:
        second = subprocess.Popen(
            [sys.executable, "-c", TAKE],
            env=stranger,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert b"waiting for the GPU lock" in second.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            second.wait(0.2)
    assert json.loads(second.communicate(timeout=60)[0])["waited_s"] >= 0.2
    assert found["lock"] == "gpu.lock"


def test_other_users_can_open_the_lock(lock):
    before = os.umask(0o077)
    try:
        with measure.gpu_lock(0):
            assert stat.S_IMODE(lock.stat().st_mode) == 0o666
    finally:
        os.umask(before)


def test_the_holders_children_do_not_wait_for_it(lock):
    before = dict(os.environ)
    with measure.gpu_lock("cuda:0"):
        assert json.loads(run_python("-c", TAKE))["lock"] == "gpu.lock"
    assert os.environ == before


def test_a_lock_that_cannot_be_opened_says_what_to_set(monkeypatch, tmp_path):
    monkeypatch.setenv("GPU_LOCK", str(tmp_path / "missing" / "gpu.lock"))
    with pytest.raises(RuntimeError, match="set GPU_LOCK"), measure.gpu_lock("cuda:0"):
        pytest.fail("it was held")


def note_the_tenants():
    import pynvml
    from pretend_cuda import board

    from warp_eval.harness.gpu import cuda_driver

    cuda_driver.device = lambda index: None  # On a host with a real GPU, too, NVML is the double.
    pynvml.GPUS[0].tenants = {1: 1000, 2: None}
    with measure.gpu_lock("cuda:0") as found:
        assert (found["free_bytes"], found["other_tenants"]) == (board.TOTAL_BYTES - 1000, 2)
    assert "warp" not in sys.modules


def test_free_memory_and_tenants_are_noted(lock):
    run_body(note_the_tenants, double=True)


def test_what_is_unknown_is_null(lock):
    with measure.gpu_lock("cuda:99") as found:
        assert found["free_bytes"] is found["other_tenants"] is None
