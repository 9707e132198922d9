"""Seeing which device each Warp kernel is launched on.

The hooks sit on Warp's classes, not on `warp.launch`, so they also see code that took its own
reference to that function, and the launches that Warp makes itself.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from warp_eval.harness.gpu.devices import CPU
from warp_eval.harness.gpu.warp_runtime import WarpDeviceError, context_module
from warp_eval.harness.import_hook import after_import

_open_watches: list[LaunchWatch] = []


class LaunchWatch:
    """Counts the launches made while it is open. A replayed graph counts as one."""

    def __init__(self) -> None:
        self._by_device: dict[str, int] = {}

    @property
    def count(self) -> int:
        return sum(self._by_device.values())

    @property
    def devices(self) -> set[str]:
        return {alias for alias, count in self._by_device.items() if count}

    def reject_cpu(self) -> None:
        if CPU in self.devices:
            raise WarpDeviceError(
                f"{self._by_device[CPU]} Warp kernel launch(es) ran on the CPU, so this case is "
                "discarded: pass a CUDA device to every launch"
            )

    def __enter__(self) -> LaunchWatch:
        _hook_when_imported()
        _open_watches.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _open_watches.remove(self)


def watch_launches() -> LaunchWatch:
    """A context manager that counts Warp's kernel launches. It never imports Warp."""
    return LaunchWatch()


@functools.cache
def _hook_when_imported() -> None:
    after_import("warp", _hook)


def _hook() -> None:
    context = context_module()
    if not hasattr(context, "ModuleExec"):
        return  # Not a Warp that we know. It shows no launches, and so proves nothing.
    # Warp looks a kernel's entry points up once per launch, and once per recorded command, which
    # is no launch until it is replayed.
    _count(context.ModuleExec, "get_kernel_hooks", +1)
    _count(context.Launch, "__init__", -1)
    _count(context.Launch, "launch", +1)
    replay = _counting(context.capture_launch, +1)
    context.capture_launch = vars(sys.modules["warp"])["capture_launch"] = replay


def _count(owner: type, method: str, step: int) -> None:
    setattr(owner, method, _counting(getattr(owner, method), step))


def _counting(function: Callable[..., Any], step: int) -> Callable[..., Any]:
    """Wrap a function whose first argument has a `device`."""

    @functools.wraps(function)
    def counted(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        alias = (args[0] if args else kwargs["graph"]).device.alias
        for watch in _open_watches:
            watch._by_device[alias] = watch._by_device.get(alias, 0) + step
        return result

    return counted
