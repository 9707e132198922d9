"""Finding Warp in this process, and resolving its CUDA device."""

from __future__ import annotations

from typing import Any

from warp_eval.harness.loaded import awake


class WarpDeviceError(RuntimeError):
    """Warp did not run, or cannot run, on the CUDA device that was asked for."""


def context_module() -> Any:
    """The module that holds Warp's runtime, or None. Newer releases keep it under `_src`."""
    return awake("warp._src.context") or awake("warp.context")


def known_devices() -> list[Any]:
    """Warp's CUDA devices, if it is initialized. Its own accessors would initialize it."""
    runtime = getattr(context_module(), "runtime", None)
    return [] if runtime is None else list(runtime.cuda_devices)


def live_devices() -> list[Any]:
    """The devices on which Warp has a context, and so may have work or memory."""
    return [device for device in known_devices() if device.has_context]


def resolve_cuda(device: object) -> Any:
    """Import and initialize Warp, and return its device, which must be a CUDA one."""
    try:
        import warp
    except ImportError as error:
        raise WarpDeviceError(f"Warp cannot be imported ({error}): install warp-lang") from error
    warp.init()
    alias = f"cuda:{device}" if isinstance(device, int) else str(device)
    try:
        resolved = warp.get_device(None if device is None else alias)
    except (ValueError, RuntimeError) as error:
        found = ", ".join(each.alias for each in known_devices()) or "none"
        raise WarpDeviceError(
            f"Warp has no device {alias!r} (its CUDA devices: {found}): "
            "check the NVIDIA driver and CUDA_VISIBLE_DEVICES"
        ) from error
    if not resolved.is_cuda:
        raise WarpDeviceError(
            f"Warp resolved {device!r} to the CPU, where it is never measured: name a CUDA device"
        )
    return resolved


def describe_warp_device(device: object = "cuda:0") -> dict[str, Any]:
    """Say which CUDA device Warp resolves `device` to. Raises WarpDeviceError if none."""
    resolved = resolve_cuda(device)
    return {"alias": resolved.alias, "architecture": f"sm_{resolved.arch}", "name": resolved.name}


require_warp_cuda = describe_warp_device
