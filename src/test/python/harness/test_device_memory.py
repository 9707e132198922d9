import time

import pytest

import measure

from .children import MIB, in_fresh_process, on_each_device, on_the_double


def allocating(mib, hold_s=0):
    def call():
        import warp as wp

        block = wp.empty(mib * MIB, dtype=wp.uint8, device="cuda:0")
        time.sleep(hold_s)
        del block

    return call


def start():
    import warp  # noqa: F401

    return measure.device_baseline()


@on_each_device
def test_a_peak_that_was_freed_is_still_reported():
    start()
    measure.time_it(allocating(64), device="cuda:0")
    device = measure.device_memory()
    assert (device["allocator"], device["allocator_bytes"]) == ("warp", 64 * MIB)
    if device["unavailable"] != "NVML does not list this process":  # As in most containers.
        assert device["workload_bytes"] >= 64 * MIB
        assert device["process_mb"] == device["process_bytes"] / 1e6
        assert device["poll_interval_s"] == 0.02


@on_the_double
def test_the_floor_is_read_once_the_context_exists():
    from pretend_cuda import board

    assert start()["context_fixed_bytes"] == board.CONTEXT_BYTES


@on_the_double
def test_polling_sees_memory_that_no_allocator_reports():
    from pretend_cuda import board

    def foreign_library():
        board.memory.used += 50 * MIB
        time.sleep(0.3)
        board.memory.used -= 50 * MIB

    start()
    measure.time_it(foreign_library, device="cuda:0")
    device = measure.device_memory()
    assert (device["workload_bytes"], device["allocator_bytes"]) == (50 * MIB, 0)


@on_the_double
@pytest.mark.heavy
def test_a_later_null_test_does_not_inflate_the_peak():
    start()
    measure.time_it(allocating(8), device="cuda:0")
    measure.null_test(lambda k: allocating(8 * k, hold_s=0.05), device="cuda:0")
    measure.device_time(allocating(8))
    device = measure.device_memory()
    assert device["workload_bytes"] == device["allocator_bytes"] == 8 * MIB


@on_the_double
def test_an_earlier_null_test_leaves_only_polling():
    start()
    measure.null_test(lambda k: allocating(8 * k), device="cuda:0")
    measure.time_it(allocating(8, hold_s=0.3), device="cuda:0")
    device = measure.device_memory()
    assert (device["workload_bytes"], device["allocator_bytes"]) == (8 * MIB, None)


@on_the_double
def test_an_unlisted_process_is_unknown_and_never_zero():
    import pynvml

    pynvml.GPUS[0].pid_offset = 100_000
    assert start() == {"context_fixed_mb": None, "context_fixed_bytes": None}
    measure.time_it(allocating(8), device="cuda:0")
    device = measure.device_memory(backend="warp")
    assert device["process_mb"] is device["process_bytes"] is device["workload_mb"] is None
    assert device["unavailable"] == "NVML does not list this process"
    assert device["allocator_bytes"] == 8 * MIB
    assert measure.device_memory(backend="torch")["allocator_bytes"] is None


@on_the_double
def test_the_device_is_found_by_uuid_and_not_by_index():
    import os

    import pynvml
    from pretend_cuda import board

    other = pynvml.Gpu("GPU-11111111-1111-1111-1111-111111111111", tenants={os.getpid(): 7})
    instance = pynvml.Gpu(board.UUID.replace("GPU-", "MIG-"))
    pynvml.GPUS[:] = [other, instance]
    assert start()["context_fixed_bytes"] == board.CONTEXT_BYTES


@on_the_double
def test_a_reading_at_the_end_is_not_passed_off_as_the_peak():
    allocating(8)()
    device = measure.device_memory()
    assert (device["process_bytes"], device["allocator_bytes"]) == (None, 8 * MIB)


@in_fresh_process
def test_a_device_that_does_not_exist_is_unknown():
    assert measure.device_baseline(99)["context_fixed_mb"] is None
    known = {name for name, value in measure.device_memory(99).items() if value is not None}
    assert known == {"unavailable"}
    with pytest.raises(ValueError, match="unknown backend"):
        measure.device_memory(backend="metal")
