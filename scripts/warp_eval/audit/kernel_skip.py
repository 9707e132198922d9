"""Skips Warp's CUDA kernels, to show whether a patch's answers depend on them.

The patch then reads memory that nothing has written, so it may crash or never end. It gets a
process of its own, where no earlier run has left the right answer in that memory.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from warp_eval.harness.gpu.warp_runtime import context_module
from warp_eval.harness.import_hook import after_import

_LAUNCH = "wp_cuda_launch_kernel"
_SUCCESS = 0


def skip_kernels(note: str | None) -> None:
    """For the rest of the process. Launches are still counted, and copies still made.

    The file `note` is made when a kernel is skipped, so it outlives a crash. Without one the run is
    the control, in which the kernels run.
    """
    if note:
        after_import("warp", functools.partial(_hook, Path(note)))


def _hook(note: Path) -> None:
    context = context_module()
    start, touch = context.Runtime.__init__, functools.cache(note.touch)

    def skip(*launch: object) -> int:
        touch()
        return _SUCCESS

    @functools.wraps(start)
    def start_without_kernels(runtime: Any) -> None:
        start(runtime)
        setattr(runtime.core, _LAUNCH, skip)

    if context.runtime is None:
        context.Runtime.__init__ = start_without_kernels
    else:
        setattr(context.runtime.core, _LAUNCH, skip)
