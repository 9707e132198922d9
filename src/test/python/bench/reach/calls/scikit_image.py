import numpy as np
from skimage import measure, transform

from reach.calls.common import blobs, given, picture, seam, side, smooth


def image(rng, length, scale):
    return picture(rng, side(length, scale), side(length * 4 / 3, scale))


def slice_and_angles(rng, length, scale):
    """Zero outside the circle that the scanner sees."""
    length = side(length, scale)
    across = np.linspace(-1, 1, length) ** 2
    return picture(rng, length, length) * (across[:, None] + across < 0.9), np.linspace(
        0, 180, length, endpoint=False
    )


@seam("skimage/restoration/_denoise.py::_denoise_tv_chambolle_nd")
def tv_chambolle(scale, rng):
    return given(image(rng, 150, scale))


@seam("skimage/segmentation/_chan_vese.py::_cv_calculate_variation")
def chan_vese_variation(scale, rng):
    seen = image(rng, 270, scale)
    return given(seen, smooth(rng, *seen.shape) * 2 - 1, 0.25, 1.0, 1.0, 0.5)


@seam("skimage/segmentation/_chan_vese.py::chan_vese")
def chan_vese(scale, rng):
    return given(image(rng, 36, scale))


@seam("skimage/segmentation/morphsnakes.py::morphological_chan_vese")
def morphological_chan_vese(scale, rng):
    return given(image(rng, 60, scale), 20)


@seam("skimage/registration/_optical_flow.py::_tvl1")
def tvl1(scale, rng):
    first = image(rng, 60, scale).astype(np.float32)
    flow = np.zeros((2, *first.shape), np.float32)
    return given(first, np.roll(first, 1, axis=1), flow, 15, 0.3, 5, 10, 1e-4, False)


@seam("skimage/restoration/non_local_means.py::denoise_nl_means")
def nl_means(scale, rng):
    return given(image(rng, 60, scale))


@seam("skimage/restoration/_denoise.py::denoise_bilateral")
def bilateral(scale, rng):
    return given(image(rng, 200, scale))


@seam("skimage/transform/radon_transform.py::iradon")
def iradon(scale, rng):
    return given(transform.radon(*slice_and_angles(rng, 96, scale)))


@seam("skimage/transform/radon_transform.py::radon")
def radon(scale, rng):
    return given(*slice_and_angles(rng, 80, scale))


@seam("skimage/morphology/_skeletonize.py::thin")
def thin(scale, rng):
    return given(blobs(rng, side(150, scale), side(200, scale)))


@seam("skimage/_shared/coord.py::_ensure_spacing")
def ensure_spacing(scale, rng):
    return given(rng.integers(side(300, scale), size=(1500 * scale, 2)), 5, np.inf, None)


@seam("skimage/feature/blob.py::_prune_blobs")
def prune_blobs(scale, rng):
    places = rng.integers(side(400, scale), size=(400 * scale, 2))
    return given(np.column_stack([places, rng.choice(np.linspace(1, 8, 10), len(places))]), 0.5)


@seam("skimage/measure/fit.py::ransac")
def ransac(scale, rng):
    along = rng.uniform(0, 500, 4000 * scale)
    points = np.column_stack([along, 0.4 * along + rng.normal(20, 0.5, len(along))])
    points[::3, 1] = rng.uniform(0, 500, len(points[::3]))
    return given(points, measure.LineModelND, 2, 1.0, rng=1)
