"""Putting the pretend device into a Warp that is imported but not yet initialized."""

from __future__ import annotations

import copy
import functools
from typing import Any

import warp
from warp._src import context

from . import builds
from .kernels import Entry
from .native import NativeLibrary

_load_dll = context.Runtime.load_dll
_load_module = context.Module.load
_get_kernel_hooks = context.ModuleExec.get_kernel_hooks
_launch_tiled = context.launch_tiled


def install() -> None:
    builds.install()
    context.Runtime.load_dll = _load_library
    context.Module.load = _load_cpu_build
    context.ModuleExec.get_kernel_hooks = _find_entries
    warp.launch_tiled = context.launch_tiled = _launch_with_one_thread_to_a_block


@functools.wraps(_launch_tiled)
def _launch_with_one_thread_to_a_block(*args: Any, **kwargs: Any) -> Any:
    """That is what the CPU build has."""
    return _launch_tiled(*args, **(kwargs | {"block_dim": 1} if "block_dim" in kwargs else kwargs))


def _load_library(runtime: Any, path: str) -> Any:
    library = _load_dll(runtime, path)
    return NativeLibrary(library) if hasattr(library, "wp_cuda_launch_kernel") else library


def _load_cpu_build(module: Any, device: Any, *args: Any, **kwargs: Any) -> Any:
    """Only loading is redirected: compiling ahead of time still makes real CUDA code."""
    device = context.runtime.get_device(device)
    if device.is_cpu:
        return _load_module(module, device, *args, **kwargs)
    # Warp's own loading starts with these, which raise for want of a context or a newer GPU.
    _ = device.context, device.get_cuda_compile_arch()
    on_cpu = builds.load(module)
    if not hasattr(on_cpu, "twin"):
        twin = copy.copy(on_cpu)
        twin.handle, twin.device, twin.kernel_hooks, twin.on_cpu = None, device, {}, on_cpu
        on_cpu.twin = twin
    return on_cpu.twin


def _find_entries(loaded: Any, kernel: Any) -> Any:
    if loaded.device.is_cpu:
        return _get_kernel_hooks(loaded, kernel)
    on_cpu = loaded.on_cpu
    hooks = _get_kernel_hooks(on_cpu, kernel)
    if id(hooks) not in loaded.kernel_hooks:
        loaded.kernel_hooks[id(hooks)] = context.KernelHooks(
            hooks.forward and Entry(kernel, hooks.forward, on_cpu, adjoint=False),
            hooks.backward and Entry(kernel, hooks.backward, on_cpu, adjoint=True),
        )
    return loaded.kernel_hooks[id(hooks)]
