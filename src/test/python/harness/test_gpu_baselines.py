"""Cases that are on a GPU without being Warp candidates, and the GPU's other tenants."""

import ctypes
import json
import sys
import time
from types import SimpleNamespace

import pytest

import measure
from warp_eval.harness.gpu import tenancy
from warp_eval.harness.gpu.graph_capture import is_capturing

from .children import MIB, linux_only, on_the_double, run_body, run_python
from .test_device_memory import allocating

DRIVER = """
import sys
import measure

if measure.isolated_case():
    import warp as wp

    on_gpu = measure.isolated_case() != "host"
    work = (lambda: wp.zeros(10, device="cuda:0")) if on_gpu else list
    measure.emit(None, {"timing": measure.time_it(work)})
else:
    with measure.watch_tenants():
        for record in measure.run_interleaved({name: {} for name in sys.argv[1:]}, budget_s=0.01):
            measure.emit(None, record)
"""
VISITED = """
import time
import measure, pynvml

if measure.isolated_case():
    import warp as wp

    timing = measure.time_it(lambda: wp.zeros(10, device="cuda:0"))
    time.sleep(0.6)
    measure.emit(None, {"timing": timing})
else:
    with measure.watch_tenants():
        for visitors in ({}, {1: 1000}, {}):
            pynvml.GPUS[0].tenants = visitors
            records = list(measure.run_interleaved({"one": {}, "two": {}}, budget_s=0.01))
            pynvml.GPUS[0].tenants = {}
            for record in records:
                measure.emit(None, record)
"""


def started_driver():
    cuda = ctypes.CDLL("libcuda.so.1")
    cuda.cuInit(0)
    for index in (0, 1):
        cuda.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), index)
    return cuda


def stand_in_for(library, peaks, capturing=lambda: False):
    """As much of the library as the harness asks, with the peak of each device in `peaks`."""
    current = [0]

    class Device:
        def __init__(self, index):
            self.local_hardware_id = index

        def __enter__(self):
            current[0] = self.local_hardware_id

        def __exit__(self, *exception):
            current[0] = 0

        def memory_stats(self):
            return {"peak_bytes_in_use": peaks[self.local_hardware_id]}

    sys.modules[library] = SimpleNamespace(
        cuda=SimpleNamespace(
            is_initialized=lambda: True,
            synchronize=lambda: None,
            max_memory_allocated=peaks.__getitem__,
            is_current_stream_capturing=capturing,
            get_current_stream=lambda: SimpleNamespace(is_capturing=capturing),
            Device=Device,
        ),
        get_default_memory_pool=lambda: SimpleNamespace(total_bytes=lambda: peaks[current[0]]),
        live_arrays=lambda platform: [],
        default_backend=lambda: "cuda",
        local_devices=lambda backend: [Device(0), Device(1)],
    )


def label_by_library(library):
    peaks = [0, 0]
    stand_in_for(library, peaks)
    started_driver()
    assert measure.time_it(list)["device"] == "cpu"
    timing = measure.time_it(lambda: peaks.__setitem__(1, 48 * MIB), device="cpu")
    assert timing["device"] == measure.time_phases({"call": list})["device"] == "cuda:1"
    device = measure.device_memory(timing["device"])
    assert (device["allocator"], device["allocator_bytes"]) == (library, 48 * MIB)


@linux_only
@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_a_baseline_is_labelled_with_the_device_that_its_library_uses(driver_folder, library):
    run_body(label_by_library, library, LD_LIBRARY_PATH=driver_folder)


def capture_by(owner):
    state = ctypes.c_int.in_dll(started_driver(), "capturing")
    if owner != "driver":
        stand_in_for(owner, [0, 0], lambda: state.value == 2)
    assert not is_capturing()
    state.value = 1 if owner == "driver" else 2
    assert is_capturing()


@linux_only
@pytest.mark.parametrize("owner", ["driver", "torch", "cupy"])
def test_a_graph_capture_is_seen_whoever_began_it(driver_folder, owner):
    run_body(capture_by, owner, LD_LIBRARY_PATH=driver_folder)


@on_the_double
def test_calls_that_start_the_device_themselves_have_their_peak():
    from pretend_cuda import board

    timing = measure.time_it(allocating(64))
    assert (timing["device"], timing["warmup_discarded"]) == ("cuda:0", 2)
    assert measure.device_memory(0)["process_bytes"] == board.CONTEXT_BYTES + 64 * MIB


@on_the_double
def test_what_the_pool_has_yet_to_give_back_is_not_counted_twice():
    from pretend_cuda import board

    allocating(64)()
    measure.time_it(allocating(64))
    assert measure.device_memory()["process_bytes"] == board.CONTEXT_BYTES + 64 * MIB


@on_the_double
def test_a_spike_in_one_allocator_counts_under_a_larger_one():
    import warp as wp
    from pretend_cuda import board

    wp.init()
    stand_in_for("torch", [500 * MIB])
    measure.device_baseline()
    measure.time_it(allocating(64), device="cuda:0")
    assert measure.device_memory()["process_bytes"] == board.CONTEXT_BYTES + 64 * MIB


@pytest.mark.parametrize(
    ("host", "tenants", "percent"), [("container", 0, 0), ("container,busy", 1, 97)]
)
def test_tenants_are_counted_without_our_waiting_cases(tmp_path, host, tenants, percent):
    (tmp_path / "driver.py").write_text(DRIVER)
    staged = {"PRETEND_CUDA_HOST": host, "PRETEND_CUDA_POOL": str(tmp_path / "pool")}
    lines = run_python(tmp_path / "driver.py", "one", "two", "host", double=True, **staged)
    one, two, on_the_host = map(json.loads, lines.splitlines())
    reading = {"other_tenants": tenants, "utilization_percent": percent}
    assert one["contention"] == two["contention"] == {"before": reading, "after": reading}
    assert "contention" not in on_the_host


@pytest.mark.parametrize(("host", "during"), [("", {"other_tenants": 1}), ("container", None)])
@pytest.mark.heavy
def test_a_tenant_that_comes_and_goes_marks_the_cases_of_that_time(tmp_path, host, during):
    (tmp_path / "driver.py").write_text(VISITED)
    staged = {"PRETEND_CUDA_HOST": host, "PRETEND_CUDA_POOL": str(tmp_path / "pool")}
    lines = run_python(tmp_path / "driver.py", double=True, **staged)
    readings = [json.loads(line)["contention"] for line in lines.splitlines()]
    assert [each.get("during") for each in readings] == [None, None, during, during, None, None]
    assert {each[end]["other_tenants"] for each in readings for end in ("before", "after")} == {0}


@on_the_double
def test_our_own_last_work_is_not_read_as_a_tenants():
    import pynvml

    fades = time.monotonic() + 0.2
    pynvml.nvmlDeviceGetUtilizationRates = lambda gpu: SimpleNamespace(
        gpu=90 * (time.monotonic() < fades)
    )
    assert [each["utilization_percent"] for each in tenancy.read().values()] == [0]
    fades += 600  # As with a tenant that a container hides.
    assert [each["utilization_percent"] for each in tenancy.read().values()] == [90]


@on_the_double
def test_the_work_of_our_case_that_died_is_not_read_as_a_tenants():
    import pynvml

    with tenancy.watch_tenants():
        fades = time.monotonic() + 0.2
        pynvml.nvmlDeviceGetUtilizationRates = lambda gpu: SimpleNamespace(
            gpu=90 * (time.monotonic() < fades)
        )
        tenancy.closed({"returncode": -9})
        following = tenancy.opened({"timing": {"device": "cuda:0"}})
    assert following["contention"]["before"]["utilization_percent"] == 0
