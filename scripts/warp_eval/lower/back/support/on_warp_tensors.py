"""Tensors for the Warp back end. Those of a GPU stay on it.

A patch serves only calls on the default stream, and that and Warp's wait for each other.
"""

from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.guards import imported
from warp_eval.lower.back.support.on_warp import download, in_four_axes, upload


def borrow(tensor: Any, copied: bool = False) -> Any:
    """What is written is `copied`, until the call is known to have succeeded."""
    tensor = tensor.detach().reshape(tensor.shape or 1)
    if not tensor.is_cuda or not tensor.numel():
        return upload(tensor.cpu().numpy())
    own = tensor.contiguous().clone() if copied else tensor.contiguous()
    folded = own.view(in_four_axes(own.shape, own.element_size()))
    array = wp.from_torch(folded, requires_grad=False).to(wp.get_device())
    array.whole_shape = tuple(own.shape)
    return array


def as_tensor(array: Any, device: str) -> Any:
    if device == "cpu" or not array.size:
        return imported("torch").from_numpy(np.asarray(download(array))).to(device)
    tensor = wp.to_torch(array).to(device)
    return tensor.view(array.whole_shape) if tensor.ndim == 4 else tensor
