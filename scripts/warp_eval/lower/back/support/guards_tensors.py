"""Checks of a call that PyTorch's tensors take part in."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import SIZE_LIMIT, imported


def is_plain_torch(default_dtype: str) -> bool:
    """Whether PyTorch just computes: it neither casts by itself, nor records what it does."""
    torch = imported("torch")
    made = torch.empty(())
    return (str(made.dtype), made.device.type) == (default_dtype, "cpu") and not (
        torch.jit.is_tracing()
        or torch.compiler.is_compiling()
        or torch._C._is_any_autocast_enabled()
        or torch._C._are_functorch_transforms_active()
        or torch.autograd.forward_ad._current_level >= 0
    )


def is_tensor(value: Any, dtype: str, rank: int, device: str) -> bool:
    """One that needs gradients is for the present code."""
    torch = imported("torch")
    return (
        type(value) in (torch.Tensor, torch.nn.Parameter)
        and (str(value.dtype), value.ndim, str(value.device)) == (f"torch.{dtype}", rank, device)
        and value.layout is torch.strided
        and not (value.requires_grad and torch.is_grad_enabled())
        and max(value.shape, default=0) < SIZE_LIMIT
    )


def is_unhooked(layer: Any) -> bool:
    """Whether calling it only calls its class's `forward`."""
    shared = imported("torch.nn.modules.module")
    hooks = [layer._forward_hooks, layer._forward_pre_hooks, "forward" in vars(layer)]
    return not any([*hooks, shared._global_forward_hooks, shared._global_forward_pre_hooks])


def addresses(tensor: Any) -> Any:
    """An array that lies where the tensor does, on any device. It is compared, and never read."""
    if not tensor.numel():
        return np.empty(0)
    width, steps = tensor.element_size(), tensor.stride()
    repeats = any(step == 0 and size > 1 for step, size in zip(steps, tensor.shape))
    layout = {
        "version": 3,
        "typestr": f"|V{width}",
        "data": (tensor.data_ptr(), repeats),
        "shape": tuple(tensor.shape),
        "strides": tuple(step * width for step in steps),
    }
    return np.asarray(SimpleNamespace(__array_interface__=layout))
