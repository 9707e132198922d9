"""How the double runs a kernel's threads: shuffled, and on request on real threads."""

import pytest

from .children import on_each_device, run_body


def order(size, device):
    import warp as wp

    from .order_kernels import append

    count, out = (wp.zeros(each, dtype=int, device=device) for each in (1, size))
    wp.launch(append, size, [count, out], device=device)
    assert count.numpy()[0] == size
    return out.numpy().tolist()


def compare_orders(devices):
    for device in devices:
        for size in (1, 2, 255, 256, 257, 256 * 6):
            assert sorted(order(size, device)) == list(range(size))
        first, second = order(3000, device), order(3000, device)
        if device == "cpu":
            assert first == second == sorted(first)
        else:
            assert sorted(first) != first != second


@pytest.mark.heavy
def test_the_device_shuffles_and_the_cpu_does_not_and_both_builds_stay_cached(tmp_path):
    cache = {"WARP_CACHE_PATH": str(tmp_path)}
    assert "(compiled)" in run_body(compare_orders, ["cuda:0"], double=True, **cache)
    assert "(compiled)" in run_body(compare_orders, ["cpu"], **cache)
    again = run_body(compare_orders, ["cuda:0", "cpu", "cuda:0"], double=True, **cache)
    assert (again.count("(cached)"), again.count("(compiled)")) == (2, 0)


@on_each_device
def test_a_tile_is_worked_on_once_whatever_the_size_of_a_block():
    import warp as wp

    from .order_kernels import add_tiles

    total = wp.zeros(1, dtype=float)
    wp.launch_tiled(add_tiles, dim=5, inputs=[total], block_dim=32)
    assert total.numpy()[0] == 5


def count_with_a_race(size):
    import warp as wp

    from .order_kernels import count_with_a_race

    count = wp.zeros(1, dtype=int)
    wp.launch(count_with_a_race, size, [count])
    return count.numpy()[0]


def on_real_threads():
    import pytest
    import warp as wp

    from .order_kernels import add_tiles, add_vectors, use_atomics

    assert all(count_with_a_race(size) < size for size in (32, 1000))

    size = 400_000
    sums, wide = wp.zeros((2, 2), dtype=float), wp.zeros((1, 1, 2), dtype=wp.float64)
    whole, swapped = wp.zeros((1, 1, 1, 1), dtype=wp.int64), wp.zeros(1, dtype=int)
    wp.launch(use_atomics, size, [sums, wide, whole, swapped])
    assert sums.numpy().tolist() == [[-size, 0], [size / 2, size / 2]]
    assert wide.numpy().ravel().tolist() == [1 - size, size - 1]
    assert (whole.numpy().item(), swapped.numpy().item()) == (sum(range(size)), size)
    assert sorted(order(size, "cuda:0")) == list(range(size))

    with pytest.raises(NotImplementedError, match=r"no wp::tile\w* on real threads"):
        wp.launch(add_tiles, 1, [wp.zeros(1, dtype=float)])
    with pytest.raises(Exception, match="build failed"):
        wp.launch(add_vectors, 1, [wp.zeros(1, dtype=wp.vec3)])


@pytest.mark.heavy
def test_real_threads_lose_a_racy_update_and_no_atomic_one_and_refuse_what_they_lack():
    run_body(on_real_threads, double=True, PRETEND_CUDA_THREADS="4")
