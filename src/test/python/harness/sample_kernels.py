"""The kernels that the harness's tests launch. One module, so that Warp compiles once."""

import warp as wp


@wp.struct
class Affine:
    scale: float
    shift: wp.vec3


@wp.kernel
def spin(steps: int, out: wp.array(dtype=float)):
    i = wp.tid()
    x = float(i)
    for _ in range(steps):
        x = wp.sin(x) + 1.0
    out[i] = x


@wp.kernel
def square(x: wp.array(dtype=float), out: wp.array(dtype=float)):
    i = wp.tid()
    out[i] = x[i] * x[i]


@wp.kernel
def transform(
    flip: bool, by: Affine, turn: wp.mat33, gain: wp.float64, out: wp.array2d(dtype=wp.vec3)
):
    i, j = wp.tid()
    moved = (turn * wp.vec3(float(i), float(j), float(gain))) * by.scale + by.shift
    if flip:
        moved = -moved
    out[i, j] = moved


@wp.kernel
def count_neighbours(
    grid: wp.uint64, points: wp.array(dtype=wp.vec3), radius: float, out: wp.array(dtype=int)
):
    i = wp.tid()
    for j in wp.hash_grid_query(grid, points[i], radius):
        if wp.length(points[i] - points[j]) <= radius:
            out[i] += 1


@wp.kernel
def closest(mesh: wp.uint64, points: wp.array(dtype=wp.vec3), out: wp.array(dtype=wp.vec3)):
    i = wp.tid()
    hit = wp.mesh_query_point_no_sign(mesh, points[i], 1.0e6)
    out[i] = wp.mesh_eval_position(mesh, hit.face, hit.u, hit.v)


def spinner(steps=200_000, device="cuda:0"):
    """A call that takes milliseconds on any device, and returns as soon as it has launched."""
    out = wp.zeros(4, dtype=float, device=device)
    return lambda: wp.launch(spin, dim=len(out), inputs=[steps, out], device=device)
