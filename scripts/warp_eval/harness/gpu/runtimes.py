"""The runtimes alive in this process that return before they have computed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from warp_eval.harness.gpu import cuda_driver, warp_runtime
from warp_eval.harness.loaded import awake

_DONE, _NOT_READY = 0, 600


class Runtime(NamedTuple):
    wait: Callable[[], object]
    # Asks without waiting, by another route than `wait`, so that one can check the other.
    is_idle: Callable[[], bool] | None = None
    cuda_index: int | None = None


def live_runtimes() -> dict[str, Runtime]:
    """By name. Finding them imports nothing, initializes nothing and creates no context."""
    found = {f"warp {device.alias}": _warp(device) for device in warp_runtime.live_devices()}
    # The driver waits for every stream of a context: PyTorch, CuPy, Numba and extensions alike.
    contexts = cuda_driver.live_devices()
    torch = live_torch()
    for index, device in contexts.items():
        if f"warp cuda:{index}" in found:
            continue  # Warp's wait is the same call on the same context.
        is_idle = partial(_torch_is_idle, torch, index) if torch else None
        found[f"driver cuda:{index}"] = Runtime(device.synchronize, is_idle, index)
    if torch and not contexts:  # A build for another maker's GPUs.
        found["torch"] = Runtime(torch.cuda.synchronize, partial(_torch_is_idle, torch, None))
    for platform in jax_platforms():
        found[f"jax {platform}"] = _jax(platform)
    return found


def cuda_indexes(runtimes: dict[str, Runtime]) -> list[int]:
    """The devices on which these have a context."""
    return sorted(each.cuda_index for each in runtimes.values() if each.cuda_index is not None)


def live_torch() -> Any:
    """PyTorch if it has initialized CUDA, else None."""
    torch = awake("torch")
    cuda = getattr(torch, "cuda", None)
    return torch if cuda is not None and cuda.is_initialized() else None


def jax_platforms() -> list[str]:
    """The back ends that JAX has started. Its public accessors would start them."""
    if not hasattr(awake("jax"), "live_arrays"):
        return []
    started = getattr(awake("jax._src.xla_bridge"), "_backends", None)
    return [sys.modules["jax"].default_backend()] if started is None else list(started)


def _warp(device: Any) -> Runtime:
    return Runtime(
        partial(_wait_for_warp, device),
        lambda: bool(getattr(device.stream, "is_complete", True)),
        device.ordinal,
    )


def _wait_for_warp(device: Any) -> None:
    """Warp 1.17 only prints that a wait failed, so a kernel that died would be timed as fast."""
    sys.modules["warp"].synchronize_device(device)
    query = getattr(device.runtime.core, "wp_cuda_stream_query", None)
    status = query(device.stream.cuda_stream) if query else _DONE
    if status not in (_DONE, _NOT_READY):
        raise RuntimeError(f"work on {device} failed: {device.runtime.get_error_string()}")


def _torch_is_idle(torch: Any, index: int | None) -> bool:
    return bool(torch.cuda.current_stream(index).query())


def _jax(platform: str) -> Runtime:
    """Covers every live array, since a call may store its results instead of returning them."""
    jax = sys.modules["jax"]

    def arrays() -> list[Any]:
        return [array for array in jax.live_arrays(platform) if not array.is_deleted()]

    def wait() -> None:
        for array in arrays():
            array.block_until_ready()

    return Runtime(wait, lambda: all(array.is_ready() for array in arrays()))
