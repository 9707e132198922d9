"""Tensors for the back ends that run on the host."""

from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import imported


def borrow(tensor: Any, copied: bool = False) -> Any:
    array = np.atleast_1d(tensor.detach().cpu().numpy())
    return array.copy() if copied else np.ascontiguousarray(array)


def as_tensor(array: Any, device: str) -> Any:
    return imported("torch").from_numpy(array).to(device)
