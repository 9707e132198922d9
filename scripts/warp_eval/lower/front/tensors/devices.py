"""The devices that tensors are put on."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.tensors.table import spelled
from warp_eval.lower.front.tensors.values import HOST, is_of_torch, is_tensor, torch, without_axes
from warp_eval.lower.front.values import Host
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.notes import Unsupported


@spelled("torch.device", gives_tensors=False)
def device_of(b: Walker, device: Any) -> Any:
    if isinstance(device, Host) and isinstance(device.sample, str) and device.path:
        b.first_guards.append(f"{device.text} == {str(torch().device(device.sample))!r}")
        device = device.sample
    if not isinstance(device, str) and not is_of_torch(device, "device"):
        raise Unsupported("a device is not known in advance")
    return torch().device(device)


def placed(b: Walker, made: Any, device: Any, like: Any = None) -> Array:
    tensor: Array = without_axes(b, made) if isinstance(made, Expr) else made
    if device is None:
        tensor.storage.home = like.storage.home if is_tensor(like) else HOST
    elif (place := device_of(b, device)).type == "cuda":
        tensor.storage.home = f"cuda:{_number_of_gpu(b) if place.index is None else place.index}"
    elif place.type == HOST:
        tensor.storage.home = HOST
    else:
        raise Unsupported(f"a tensor is put on a device of the type {place.type}")
    return tensor


def _number_of_gpu(b: Walker) -> int:
    if not torch().cuda.is_available():
        raise Unsupported("a tensor is put on a GPU that this host lacks")
    number: int = torch().cuda.current_device()
    b.first_guards.append(f"imported('torch').cuda.current_device() == {number}")
    return number
