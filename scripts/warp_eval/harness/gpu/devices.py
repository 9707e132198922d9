"""Device names as records spell them: `cpu` or `cuda:N`."""

from __future__ import annotations

CPU = "cpu"


def device_name(device: object) -> str:
    """Name a device given as text, as a CUDA index, or as a Warp or PyTorch device."""
    text = f"cuda:{device}" if isinstance(device, int) else str(device).lower()
    kind, colon, index = text.partition(":")
    if kind == CPU:
        return CPU
    if kind == "cuda" and (index.isdecimal() or not colon):
        return f"cuda:{int(index or 0)}"
    raise ValueError(f"unknown device {device!r}: use 'cpu' or 'cuda:N'")


def cuda_index(device: object) -> int:
    """The index of a CUDA device, as this process counts them."""
    name = device_name(device)
    if name == CPU:
        raise ValueError("this needs a CUDA device, such as 'cuda:0', and was given the CPU")
    return int(name.partition(":")[2])
