import functools

import numpy as np
import torch
from monai.data.box_utils import box_iou
from monai.losses import GlobalMutualInformationLoss
from monai.networks.layers import ConjugateGradient
from monai.transforms import ProbNMS
from scipy import ndimage

from reach.calls.common import blobs, boxes, given, picture, seam, side, smooth


def cube(length, scale):
    return [side(length, scale, 3)] * 3


def volume(rng, length, scale):
    return torch.tensor(picture(rng, *cube(length, scale))).float()[None, None]


@seam("monai/losses/image_dissimilarity.py::GlobalMutualInformationLoss.parzen_windowing_b_spline")
def parzen_b_spline(scale, rng):
    return given(GlobalMutualInformationLoss("b-spline").eval(), volume(rng, 32, scale), order=3)


@seam("monai/losses/image_dissimilarity.py::GlobalMutualInformationLoss.parzen_windowing_gaussian")
def parzen_gaussian(scale, rng):
    return given(GlobalMutualInformationLoss().eval(), volume(rng, 36, scale))


@seam("monai/networks/layers/simplelayers.py::median_filter")
def median_filter(scale, rng):
    return given(volume(rng, 32, scale))


@seam("monai/losses/cldice.py::soft_skel")
def soft_skel(scale, rng):
    return given(volume(rng, 28, scale), 3)


@seam("monai/metrics/panoptic_quality.py::_get_pairwise_iou")
def pairwise_iou(scale, rng):
    truth = blobs(rng, side(192, scale), side(192, scale), sigma=3, share=0.2)
    labels = [ndimage.label(each)[0] for each in (np.roll(truth, 2, axis=0), truth)]
    return given(*map(torch.tensor, labels))


@seam("monai/transforms/utils.py::fill_holes")
def fill_holes(scale, rng):
    labels = np.digitize(smooth(rng, *cube(40, scale)), [0.5, 0.65])
    return given((labels * (rng.random(labels.shape) > 0.02))[None].astype(np.float32))


@seam("monai/apps/detection/metrics/matching.py::matching_batch")
def matching_batch(scale, rng):
    found = [boxes(rng, 48, 3) for _ in range(4 * scale)]
    classes = [rng.integers(2, size=48) for _ in found]
    scores = [rng.random(48, np.float32) for _ in found]
    truth = [each[::6] + 1 for each in found], [each[::6] for each in classes]
    return given(box_iou, np.arange(0.1, 0.55, 0.05).tolist(), found, classes, scores, *truth)


@seam("monai/data/box_utils.py::non_max_suppression")
def non_max_suppression(scale, rng):
    return given(torch.tensor(boxes(rng, 300 * scale, 3)), torch.rand(300 * scale), 0.22)


@seam("monai/transforms/post/array.py::ProbNMS.__call__")
def prob_nms(scale, rng):
    return given(ProbNMS(), torch.tensor(smooth(rng, side(320, scale), side(320, scale))).float())


@seam("monai/networks/layers/conjugate_gradient.py::ConjugateGradient.forward")
def conjugate_gradient(scale, rng):
    stencil = torch.tensor([[[[0, -1, 0], [-1, 4.1, -1], [0, -1, 0]]]])
    operator = functools.partial(torch.conv2d, weight=stencil, padding=1)
    measured = torch.tensor(picture(rng, side(192, scale), side(192, scale))).float()[None, None]
    return given(ConjugateGradient(operator, 10).eval(), torch.zeros_like(measured), measured)
