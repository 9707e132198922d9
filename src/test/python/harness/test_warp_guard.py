import sys

import pytest

import measure

from .children import in_fresh_process, on_each_device, on_the_double, run_body


@on_each_device
def test_a_timing_waits_for_the_kernel_and_names_the_device():
    import warp as wp

    from .sample_kernels import spinner

    device, launch = wp.get_device("cuda:0"), spinner()
    timed = measure.time_it(
        lambda: (launch(), launch()), device=device, warp_candidate=True, samples=3, calls=2
    )
    assert device.stream.is_complete
    assert timed["launches"] == 6
    assert (timed["device"], timed["synchronized"]) == ("cuda:0", ["warp cuda:0"])
    assert timed["warp_device"] == {
        "alias": "cuda:0",
        "architecture": f"sm_{device.arch}",
        "name": device.name,
    }


@on_the_double
def test_queued_work_is_drained_before_the_timer_starts():
    import warp as wp

    from .sample_kernels import spinner

    stream, idle = wp.get_stream("cuda:0"), []
    measure.time_it(lambda: idle.append(stream.is_complete), setup=spinner(), samples=2)
    assert idle == [True] * 3


@on_each_device
def test_device_time_is_within_the_wall_clock_around_it():
    from .sample_kernels import spinner

    launch, on_device = spinner(), {}
    wall = measure.time_it(lambda: on_device.update(measure.device_time(launch, warmup=0)))
    assert 1e-4 < on_device["seconds"] <= wall["seconds"]
    assert (on_device["statistic"], on_device["device"]) == ("cuda_event_elapsed", "cuda:0")


@on_each_device
def test_a_cpu_launch_is_refused_whatever_the_case_claims():
    from .sample_kernels import spinner

    on_cpu = spinner(1, "cpu")
    for claim in ({}, {"device": "cuda:0"}, {"device": "cuda:0", "warp_candidate": True}):
        for measured in (
            lambda **options: measure.time_it(on_cpu, **options),
            lambda **options: measure.time_phases({"call": on_cpu}, **options),
            lambda **options: measure.null_test(lambda k: on_cpu, **options),
        ):
            with pytest.raises(measure.WarpDeviceError, match="ran on the CPU"):
                measured(**claim)
    with pytest.raises(measure.WarpDeviceError, match="ran on the CPU"):
        measure.device_time(on_cpu)


@on_the_double
def test_a_fallback_shows_as_no_launches():
    timed = measure.time_it(list, warp_candidate=True)
    assert (timed["launches"], timed["warp_device"]["name"]) == (0, "CUDA test double")


@on_the_double
def test_the_record_names_where_kernels_really_ran():
    from .sample_kernels import spinner

    assert measure.time_it(spinner(1), device="cpu")["device"] == "cuda:0"
    with pytest.raises(measure.WarpDeviceError, match="names cuda:1"):
        measure.time_it(spinner(1), device="cuda:1")


def refuse_without_a_device():
    for device in ("cuda:0", "cpu", None):
        with pytest.raises(measure.WarpDeviceError):
            measure.require_warp_cuda(device)
        with pytest.raises(measure.WarpDeviceError):
            measure.time_it(lambda: pytest.fail("it ran"), device=device, warp_candidate=True)


def test_a_candidate_is_refused_without_a_cuda_device():
    run_body(refuse_without_a_device, CUDA_VISIBLE_DEVICES="")


@on_each_device
def test_cold_phases_import_warp_themselves():
    state = {}

    def load():
        assert "warp" not in sys.modules and "pynvml" not in sys.modules
        from .sample_kernels import spinner

        assert sys.modules["warp._src.context"].runtime is None
        state["spinner"] = spinner

    def still_uninitialized():
        assert sys.modules["warp._src.context"].runtime is None

    def check_idle():
        assert sys.modules["warp"].get_stream("cuda:0").is_complete

    timed = measure.time_phases(
        {
            "import": load,
            "between": still_uninitialized,
            "first call": lambda: state["spinner"]()(),
            "after": check_idle,
        },
        warp_candidate=True,
    )
    assert (timed["launches"], timed["warp_device"]["alias"]) == (1, "cuda:0")


@in_fresh_process
def test_a_watch_takes_hold_when_warp_is_imported_later():
    import importlib.util

    finders = list(sys.meta_path)
    watch = measure.watch_launches().__enter__()
    assert importlib.util.find_spec("warp") and "warp" not in sys.modules
    from .sample_kernels import spinner

    spinner(1, "cpu")()
    assert (watch.count, watch.devices) == (1, {"cpu"})
    assert sys.meta_path == finders


@on_each_device
def test_a_watch_sees_every_way_to_launch():
    import warp as wp
    from warp import launch as imported_early

    from .sample_kernels import spin

    arguments = {"dim": 1, "inputs": [1, wp.zeros(1, dtype=float)]}
    with measure.watch_launches() as watch:
        command = wp.launch(spin, record_cmd=True, **arguments)
        assert (watch.count, watch.devices) == (0, set())
        imported_early(spin, **arguments)
        with measure.watch_launches() as inner:
            command.launch()
    command.launch()
    assert (watch.count, inner.count, watch.devices) == (2, 1, {"cuda:0"})


@in_fresh_process
def test_a_graph_recorded_earlier_is_seen_when_replayed():
    import warp as wp

    from .sample_kernels import spinner

    launch = spinner(1, "cpu")
    launch()
    with wp.ScopedCapture("cpu", force_module_load=False) as capture:
        launch()
    with pytest.raises(measure.WarpDeviceError, match="ran on the CPU"):
        measure.time_it(lambda: wp.capture_launch(capture.graph))
