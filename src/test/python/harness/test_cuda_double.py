"""The double itself. Where a test also runs on a real GPU, it holds the double to that."""

import tempfile

import pytest

from .children import on_each_device, on_the_double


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
    with pytest.raises(NotImplementedError, match="test double"):
        wp.capture_begin(force_module_load=False)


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
    for wait in (wp.synchronize, on_device.numpy):
        with pytest.raises(RuntimeError, match="illegal memory access"):
            wait()


@on_the_double
def test_compiling_ahead_of_time_makes_real_cuda_code():
    import warp as wp

    from . import sample_kernels

    with tempfile.TemporaryDirectory() as folder:
        (ptx,) = wp.compile_aot_module(sample_kernels, arch=80, module_dir=folder, use_ptx=True)
        assert ".target sm_80" in ptx.read_text()
