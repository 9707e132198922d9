"""Kernels that show in which order their threads ran, and whether they ran at once."""

import warp as wp

wp.set_module_options({"enable_backward": False})


@wp.kernel
def append(count: wp.array[int], out: wp.array[int]):
    out[wp.atomic_add(count, 0, 1)] = wp.tid()


@wp.kernel
def count_with_a_race(count: wp.array[int]):
    count[0] = count[0] + 1


@wp.kernel
def use_atomics(
    sums: wp.array2d[float],
    wide: wp.array3d[wp.float64],
    whole: wp.array4d[wp.int64],
    swapped: wp.array[int],
):
    i = wp.tid()
    sums[1, i % 2] += 1.0
    wp.atomic_sub(sums, 0, 0, 1.0)
    wp.atomic_min(wide, 0, 0, 0, -wp.float64(i))
    wp.atomic_max(wide, 0, 0, 1, wp.float64(i))
    wp.atomic_add(whole, 0, 0, 0, 0, wp.int64(i))
    seen = int(0)  # noqa: RUF046, UP018
    while True:
        found = wp.atomic_cas(swapped, 0, seen, seen + 1)
        if found == seen:
            break
        seen = found


@wp.kernel(module="unique")
def add_vectors(total: wp.array[wp.vec3]):
    wp.atomic_add(total, 0, wp.vec3(1.0))


@wp.kernel(module="unique")
def add_tiles(total: wp.array[float]):
    wp.tile_atomic_add(total, wp.tile_ones(shape=1, dtype=float))
