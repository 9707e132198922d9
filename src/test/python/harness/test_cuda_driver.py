"""The harness's own driver calls, through ctypes, against a small C library in libcuda's place."""

import ctypes
from pathlib import Path

import pytest

import measure
from warp_eval.harness.gpu import gpu_lock
from warp_eval.harness.gpu.gpu_identity import gpu_uuid

from .children import linux_only, run_body

pytestmark = linux_only


def wait_for_any_library():
    assert measure.time_it(list)["synchronized"] == []
    assert "libcuda" not in Path("/proc/self/maps").read_text()
    cuda = ctypes.CDLL("libcuda.so.1")
    waits = ctypes.c_int.in_dll(cuda, "synchronized")

    def start_cuda():
        cuda.cuInit(0)
        cuda.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 1)

    assert measure.time_phases({"start": start_cuda})["synchronized"] == ["driver cuda:1"]
    assert waits.value == 1
    measure.time_it(list, warmup=0)
    assert waits.value == 3
    assert (cuda.references(0), cuda.references(1)) == (0, 1)

    with pytest.raises(RuntimeError, match="cuCtxSynchronize failed with CUDA error 700"):
        measure.time_it(lambda: setattr(ctypes.c_int.in_dll(cuda, "failure"), "value", 700))


def test_a_context_made_by_any_library_is_synchronized(driver_folder):
    run_body(wait_for_any_library, LD_LIBRARY_PATH=driver_folder)


def lock_then_measure(folder):
    gpu_lock._SHARED_FOLDER = folder
    cuda = ctypes.CDLL("libcuda.so.1")
    with measure.gpu_lock("cuda:1") as found:
        assert found["lock"] == "warp-eval-GPU-b1b1b1b1-b1b1-b1b1-b1b1-b1b1b1b1b1b1.lock"
        assert cuda.references(1) == 0
    assert gpu_uuid(1).startswith("GPU-b1b1") and gpu_uuid(2) is None
    measure.device_baseline(1)
    assert cuda.references(1) == 1


def test_the_lock_is_per_mig_instance_and_makes_no_context(driver_folder, tmp_path):
    run_body(lock_then_measure, str(tmp_path), LD_LIBRARY_PATH=driver_folder, GPU_LOCK="")
