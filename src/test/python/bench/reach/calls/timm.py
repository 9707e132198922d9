import torch
from timm.layers.median_pool import MedianPool2d

from reach.calls.common import given, seam, side


@seam("timm/layers/median_pool.py::MedianPool2d.forward")
def median_pool(scale, rng):
    return given(MedianPool2d().eval(), torch.randn(8, 16, side(28, scale), side(28, scale)))
