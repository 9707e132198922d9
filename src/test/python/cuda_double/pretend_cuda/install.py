"""Putting the pretend device into a Warp that is imported but not yet initialized."""

from __future__ import annotations

import copy
from typing import Any

from warp._src import context

from .kernels import Entry
from .native import NativeLibrary

_load_dll = context.Runtime.load_dll
_load_module = context.Module.load
_get_kernel_hooks = context.ModuleExec.get_kernel_hooks
_resolve_block_dim = context._resolve_launch_block_dim


def install() -> None:
    context.Runtime.load_dll = _load_library
    context.Module.load = _load_cpu_build
    context.ModuleExec.get_kernel_hooks = _find_entries
    # The CPU build has one thread per block.
    context._resolve_launch_block_dim = lambda device, block_dim: _resolve_block_dim(
        context.runtime.cpu_device, block_dim
    )


def _load_library(runtime: Any, path: str) -> Any:
    library = _load_dll(runtime, path)
    return NativeLibrary(library) if hasattr(library, "wp_cuda_launch_kernel") else library


def _load_cpu_build(module: Any, device: Any, *args: Any, **kwargs: Any) -> Any:
    """Only loading is redirected: compiling ahead of time still makes real CUDA code."""
    device = context.runtime.get_device(device)
    if device.is_cpu:
        return _load_module(module, device, *args, **kwargs)
    on_cpu = _load_module(module, "cpu", 1)
    if not hasattr(on_cpu, "twin"):
        twin = copy.copy(on_cpu)
        twin.handle, twin.device, twin.kernel_hooks, twin.on_cpu = None, device, {}, on_cpu
        on_cpu.twin = twin
    return on_cpu.twin


def _find_entries(loaded: Any, kernel: Any) -> Any:
    if loaded.device.is_cpu:
        return _get_kernel_hooks(loaded, kernel)
    name = loaded.get_kernel_mangled_name(kernel)
    if name not in loaded.kernel_hooks:
        on_cpu = loaded.on_cpu
        hooks = _get_kernel_hooks(on_cpu, kernel)
        loaded.kernel_hooks[name] = context.KernelHooks(
            hooks.forward and Entry(kernel, hooks.forward, on_cpu, adjoint=False),
            hooks.backward and Entry(kernel, hooks.backward, on_cpu, adjoint=True),
        )
    return loaded.kernel_hooks[name]
