"""The double itself. Where a test also runs on a real GPU, it holds the double to that."""

import contextlib
import os
import subprocess
import sys
import tempfile

import pytest

from .children import MIB, child_env, on_each_device, on_the_double, run_body

NO_CONTEXT = "Failed to acquire primary context"


def is_built_for_cuda_13():
    import warp as wp

    return wp.get_cuda_toolkit_version() >= (13, 0)


def squares():
    import warp as wp

    from .sample_kernels import square

    values = wp.array([2, 3], dtype=float, device="cuda:0")
    wp.launch(square, 2, [values, values], device="cuda:0")
    return values.numpy().tolist()


def nvml():
    import pynvml

    return pynvml, pynvml.nvmlDeviceGetHandleByIndex(0)


def listed(gpu):
    import pynvml

    return {p.pid: p.usedGpuMemory for p in pynvml.nvmlDeviceGetComputeRunningProcesses(gpu)}


@contextlib.contextmanager
def another_process_holding(mib):
    code = (
        "import warp as wp; wp.config.log_level = wp.LOG_WARNING\n"
        f"block = wp.empty({mib * MIB}, dtype=wp.uint8); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", code], env=child_env(double=True), **pipes
    ) as other:
        try:
            assert other.stdout.readline()
            yield other
        finally:
            other.kill()


@on_the_double
def test_the_device_is_cuda_and_says_what_it_is():
    import warp as wp

    device = wp.get_device("cuda:0")
    assert wp.is_cuda_available() and wp.get_cuda_devices() == [device]
    assert (device.is_cuda, device.name, device.arch) == (True, "CUDA test double", 86)
    assert device.uuid.startswith("GPU-")
    assert wp.get_device("cuda") is wp.get_device() is device
    with wp.ScopedDevice("cpu"), wp.ScopedDevice(device):
        assert wp.zeros(1).device is device
    with pytest.raises(RuntimeError, match="Failed to allocate"):
        wp.empty((1 << 20, 1 << 20), dtype=float)
    with pytest.raises(NotImplementedError, match="test double"), wp.ScopedCapture():
        wp.empty(1)


@on_each_device
def test_a_launch_returns_before_its_kernel_has_run():
    import warp as wp

    from .sample_kernels import spin

    out, stream = wp.zeros(1, dtype=float), wp.get_stream()
    for wait in (wp.synchronize, wp.synchronize_device, wp.synchronize_stream, out.numpy):
        out.zero_()
        wp.launch(spin, 1, [10_000_000, out])
        assert not stream.is_complete
        wait()
        assert stream.is_complete
        assert out.numpy()[0] == pytest.approx(1.9346, abs=1e-3)


@on_each_device
def test_arrays_are_copies_and_work_keeps_its_order():
    import numpy as np
    import warp as wp

    from .sample_kernels import spinner, square

    spinner(2_000_000)()
    source = np.arange(6, dtype=np.float32)
    out = wp.empty(6, dtype=float, device="cuda:0")
    wp.launch(square, 6, [wp.array(source, dtype=float, device="cuda:0"), out])
    source[:] = -1
    out[:1].fill_(7.0)
    out[1::4].fill_(8.0)
    out.numpy()[:] = -1
    assert out.numpy().tolist() == [7, 8, 4, 9, 16, 8]
    assert out[2::2].numpy().tolist() == wp.clone(out).numpy()[2::2].tolist() == [4, 16]


@on_each_device
def test_arguments_of_every_kind_arrive_and_gradients_flow():
    import warp as wp

    from .sample_kernels import Affine, square, transform

    by = Affine()
    by.scale, by.shift = 2.0, wp.vec3(1, 2, 3)
    out = wp.empty((2, 3), dtype=wp.vec3)
    wp.launch(transform, out.shape, [True, by, wp.diag(wp.vec3(1, 10, 100)), 0.5, out])
    assert out.numpy()[1, 2].tolist() == [-3, -42, -103]

    x = wp.array([3.0], dtype=float, requires_grad=True)
    y = wp.zeros_like(x)
    with wp.Tape() as tape:
        wp.launch(square, 1, [x], [y])
    tape.backward(y)
    assert x.grad.numpy().tolist() == [6]


@on_each_device
def test_grids_scans_and_meshes():
    import numpy as np
    import warp as wp

    from .sample_kernels import closest, count_neighbours

    cloud = np.random.default_rng(0).random((200, 3), dtype=np.float32)
    points = wp.array(cloud, dtype=wp.vec3)
    grid = wp.HashGrid(8, 8, 8, device="cuda:0")
    grid.build(points, 0.2)
    counts, ends = wp.zeros(200, dtype=int), wp.empty(200, dtype=int)
    wp.launch(count_neighbours, 200, [grid.id, points, 0.2, counts])
    wp.utils.array_scan(counts, ends)
    expected = (np.linalg.norm(cloud[:, None] - cloud, axis=2) <= 0.2).sum(axis=1)
    assert ends.numpy().tolist() == expected.cumsum().tolist()

    corners = wp.array([[0, 0, 0], [9, 0, 0], [0, 9, 0]], dtype=wp.vec3)
    mesh = wp.Mesh(corners, wp.array([0, 1, 2], dtype=int))
    nearest = wp.empty_like(points)
    wp.launch(closest, 200, [mesh.id, points, nearest])
    np.testing.assert_allclose(nearest.numpy(), cloud * [1, 1, 0], atol=1e-5)


@on_the_double
def test_an_error_surfaces_at_the_next_wait_and_sticks():
    import warp as wp

    from .sample_kernels import spin

    on_device = wp.zeros(1, dtype=float)
    wp.launch(spin, 1, [1, wp.zeros(1, dtype=float, device="cpu")], device="cuda:0")
    if is_built_for_cuda_13():
        with pytest.raises(RuntimeError, match="illegal memory access"):
            wp.synchronize()
    else:
        wp.synchronize()  # Warp 1.17 does not look at how a wait ended.
    for later in (on_device.numpy, lambda: wp.launch(spin, 1, [1, on_device])):
        with pytest.raises(RuntimeError, match="illegal memory access"):
            later()


@on_the_double
def test_a_kernel_that_dies_gets_no_time():
    import warp as wp

    from warp_eval.harness.stopwatch import Stopwatch

    from .sample_kernels import spin

    on_host = wp.zeros(1, dtype=float, device="cpu")
    with pytest.raises(RuntimeError, match="illegal memory access"):
        Stopwatch().time(lambda: wp.launch(spin, 1, [1, on_host], device="cuda:0"))


@on_the_double
def test_compiling_ahead_of_time_makes_real_cuda_code():
    import warp as wp

    from . import sample_kernels

    with tempfile.TemporaryDirectory() as folder:
        (ptx,) = wp.compile_aot_module(sample_kernels, arch=80, module_dir=folder, use_ptx=True)
        assert ".target sm_80" in ptx.read_text()


def old_driver():
    import warp as wp

    pynvml, _ = nvml()
    assert pynvml.nvmlSystemGetDriverVersion().startswith("550.")
    assert pynvml.nvmlSystemGetCudaDriverVersion() == 12040
    assert wp.get_cuda_driver_version() == (12, 4)
    if is_built_for_cuda_13():
        assert wp.get_cuda_devices() == []
    else:
        assert squares() == [4, 9]


def old_gpu():
    import warp as wp

    pynvml, gpu = nvml()
    assert pynvml.nvmlDeviceGetCudaComputeCapability(gpu) == (7, 0)
    assert wp.zeros(1, device="cuda:0").device.arch == 70
    if is_built_for_cuda_13():
        with pytest.raises(RuntimeError, match="requires sm_75 or higher"):
            squares()
    else:
        assert squares() == [4, 9]


def no_context():
    import warp as wp

    pynvml, gpu = nvml()
    assert pynvml.nvmlDeviceGetComputeMode(gpu) == pynvml.NVML_COMPUTEMODE_PROHIBITED
    assert wp.get_device("cuda:0").is_cuda
    with pytest.raises(RuntimeError, match=NO_CONTEXT):
        squares()


def container():
    assert squares() == [4, 9]
    (pid,) = listed(nvml()[1])
    assert pid != os.getpid()


def busy():
    import warp as wp

    pynvml, gpu = nvml()
    (theirs,) = listed(gpu).values()
    assert pynvml.nvmlDeviceGetUtilizationRates(gpu).gpu > 90
    assert wp.get_device().free_memory == wp.get_device().total_memory - theirs
    assert squares() == [4, 9]


def mig():
    import warp as wp

    pynvml, whole = nvml()
    ours, other = (pynvml.nvmlDeviceGetMigDeviceHandleByIndex(whole, i) for i in range(2))
    assert squares() == [4, 9]
    assert pynvml.nvmlDeviceGetHandleByUUID(wp.get_device().uuid.replace("GPU", "MIG")) is ours
    assert pynvml.nvmlDeviceGetDeviceHandleFromMigDeviceHandle(ours) is whole
    assert pynvml.nvmlDeviceGetUUID(whole) != wp.get_device().uuid
    assert (list(listed(ours)), listed(other)) == ([os.getpid()], {})
    with pytest.raises(pynvml.NVMLError, match="Not Supported"):
        pynvml.nvmlDeviceGetUtilizationRates(ours)
    with pytest.raises(pynvml.NVMLError, match="Permissions"):
        pynvml.nvmlDeviceGetMemoryInfo(whole)


def exclusive():
    pynvml, gpu = nvml()
    assert pynvml.nvmlDeviceGetComputeMode(gpu) == pynvml.NVML_COMPUTEMODE_EXCLUSIVE_PROCESS
    with another_process_holding(1), pytest.raises(RuntimeError, match=NO_CONTEXT):
        squares()
    assert squares() == [4, 9]


@pytest.mark.parametrize("host", [old_driver, old_gpu, no_context, container, busy, mig, exclusive])
@pytest.mark.heavy
def test_a_staged_host_answers_as_a_real_one(host, tmp_path):
    kind = host.__name__.replace("_", "-")
    run_body(host, double=True, PRETEND_CUDA_HOST=kind, PRETEND_CUDA_POOL=str(tmp_path))


@pytest.mark.parametrize(("kind", "advice"), [("old", "old-gpu"), ("exclusive", "CUDA_POOL")])
def test_a_host_that_cannot_be_staged_is_refused(kind, advice):
    with pytest.raises(AssertionError, match=advice):
        run_body(nvml, double=True, PRETEND_CUDA_HOST=kind)


def share_a_card():
    import warp as wp
    from pretend_cuda.board import CONTEXT_BYTES

    with another_process_holding(150) as other:
        wp.synchronize_device(wp.get_device())
        theirs = CONTEXT_BYTES + 150 * MIB
        assert listed(nvml()[1]) == {other.pid: theirs, os.getpid(): CONTEXT_BYTES}
        with pytest.raises(RuntimeError, match="Failed to allocate"):
            wp.empty(100 * MIB, dtype=wp.uint8)
    assert list(listed(nvml()[1])) == [os.getpid()]
    wp.empty(100 * MIB, dtype=wp.uint8)


def test_processes_share_a_pool_and_a_killed_one_gives_its_part_back(tmp_path):
    size = str(400 * MIB)
    run_body(share_a_card, double=True, PRETEND_CUDA_POOL=str(tmp_path), PRETEND_CUDA_BYTES=size)


@on_the_double
def test_freed_memory_is_kept_until_a_wait_and_then_up_to_the_threshold():
    import warp as wp

    def taken():
        return free - device.free_memory

    device = wp.get_device()
    wp.synchronize_device()
    free = device.free_memory
    for threshold in (0, 3 * MIB):
        wp.set_mempool_release_threshold(device, threshold)
        for _ in range(2):
            wp.empty(8 * MIB, dtype=wp.uint8)
        assert taken() == 8 * MIB
        wp.synchronize_device()
        assert taken() == threshold


@on_each_device
def test_a_child_can_use_cuda_only_if_forked_before_the_driver_started():
    import multiprocessing

    import warp as wp

    def in_a_child():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            return pool.apply_async(squares).get(timeout=200)

    assert in_a_child() == [4, 9]
    wp.init()
    with pytest.raises(RuntimeError, match=NO_CONTEXT):
        in_a_child()
    assert squares() == [4, 9]
    # On a real device it may get as far as the first copy.
    with pytest.raises(RuntimeError, match=r"Failed to allocate|initialization error"):
        in_a_child()
