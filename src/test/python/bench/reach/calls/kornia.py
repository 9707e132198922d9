import kornia
import numpy as np
import torch
from kornia.feature.adalam import core, get_adalam_default_config

from reach.calls.common import blobs, boxes, given, passed_to, picture, seam, side


def images(rng, channels, length, scale):
    planes = [
        picture(rng, side(length, scale), side(length * 4 / 3, scale)) for _ in range(channels)
    ]
    return torch.tensor(np.array([planes]), dtype=torch.float32)


def mask(rng, length, scale):
    return torch.tensor(blobs(rng, side(length, scale), side(length * 4 / 3, scale))).float()[
        None, None
    ]


def matches(count):
    """Keypoints under a similarity, of which a third are matched wrongly."""
    first = torch.rand(count, 2) * torch.tensor([640.0, 480.0])
    second = first @ torch.tensor([[0.9, 0.1], [-0.1, 0.9]]) + 20 + torch.randn(count, 2) * 0.5
    second[::3] = torch.rand_like(second[::3]) * 480
    return first, second


def adalam_step(name, count):
    first, second = matches(count)
    angles, sizes = torch.rand(count) * 360 - 180, torch.rand(count) * 8 + 2
    return passed_to(
        core,
        name,
        lambda: core.adalam_core(
            first,
            second,
            torch.arange(count),
            torch.rand(count) * 0.8,
            get_adalam_default_config(),
            im1shape=(480, 640),
            im2shape=(480, 640),
            o1=angles,
            o2=angles + torch.randn(count) * 5,
            s1=sizes,
            s2=sizes * 0.9,
        ),
    )


@seam("kornia/contrib/connected_components.py::connected_components")
def connected_components(scale, rng):
    return given(mask(rng, 72, scale))


@seam("kornia/filters/canny.py::canny")
def canny(scale, rng):
    return given(images(rng, 3, 96, scale))


@seam("kornia/contrib/distance_transform.py::distance_transform")
def distance_transform(scale, rng):
    return given(mask(rng, 160, scale))


@seam("kornia/filters/bilateral.py::_bilateral_blur")
def bilateral_blur(scale, rng):
    return given(images(rng, 3, 80, scale), None, (5, 5), 0.1, (1.5, 1.5), "reflect", "l1")


@seam("kornia/filters/median.py::median_blur")
def median_blur(scale, rng):
    return given(images(rng, 3, 150, scale), (3, 3))


@seam("kornia/morphology/morphology.py::dilation")
def dilation(scale, rng):
    return given(images(rng, 3, 150, scale), torch.ones(5, 5))


@seam("kornia/geometry/subpix/nms.py::NonMaximaSuppression2d.forward")
def local_maxima(scale, rng):
    return given(
        kornia.geometry.subpix.NonMaximaSuppression2d((3, 3)).eval(), images(rng, 1, 300, scale)
    )


@seam("kornia/enhance/histogram.py::image_histogram2d")
def histogram(scale, rng):
    return given(images(rng, 3, 36, scale) * 255)


@seam("kornia/geometry/transform/thin_plate_spline.py::warp_points_tps")
def thin_plate_spline(scale, rng):
    source = torch.rand(1, 25, 2) * 2 - 1
    target = source + torch.randn_like(source) * 0.05
    weights = kornia.geometry.get_tps_transform(source, target)
    return given(torch.rand(1, 60_000 * scale, 2) * 2 - 1, target, *weights)


@seam("kornia/feature/adalam/core.py::extract_neighborhood_sets")
def neighborhood_sets(scale, rng):
    return adalam_step("extract_neighborhood_sets", side(2500, scale))


@seam("kornia/feature/adalam/ransac.py::ransac")
def local_ransac(scale, rng):
    return adalam_step("ransac", 300 * scale)


@seam("kornia/geometry/ransac.py::RANSAC.forward")
def ransac(scale, rng):
    return given(kornia.geometry.RANSAC().eval(), *matches(200 * scale))


@seam("kornia/geometry/bbox.py::nms")
def nms(scale, rng):
    return given(torch.tensor(boxes(rng, 300 * scale, 2)), torch.rand(300 * scale), 0.5)


@seam("kornia/contrib/kmeans.py::KMeans.fit")
def kmeans(scale, rng):
    points = (torch.randn(8, 1, 3) * 4 + torch.randn(8, 400 * scale, 3)).reshape(-1, 3)
    return given(kornia.contrib.KMeans(8, None, seed=0), points)
