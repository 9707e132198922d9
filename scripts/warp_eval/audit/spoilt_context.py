"""Notices a case that spoils the CUDA context, as a bad index does for the rest of a process.

Every later case would fail alike on both sides, and so pass. The audit therefore ends there, and
the engine asks a new process, which takes that case's record as given.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from warp_eval.harness.gpu import cuda_driver, warp_runtime
from warp_eval.messages import AuditRequest
from warp_eval.target import describe_error


class SpoiltContext(BaseException):
    """Not an Exception, so that no case takes it for its answer."""


class ContextWatch:
    def __init__(self, request: AuditRequest) -> None:
        self.earlier = {case["name"]: case for case in request.get("spoiling", ())}
        self._began_sound: dict[int, bool] = {}

    def before(self) -> None:
        """A forked worker may have inherited a context that it could never use."""
        if os.getpid() not in self._began_sound:
            self._began_sound[os.getpid()] = _fault() is None

    def after(self, seen: dict[str, Any]) -> None:
        """Also without an error: a kernel fails late, and a route may have swallowed that."""
        if self._began_sound[os.getpid()] and (fault := _fault()):
            spoilt = SpoiltContext(fault)
            seen["error"] = describe_error(spoilt)
            raise spoilt


def _fault() -> str | None:
    try:
        # The driver goes first, since it names the error.
        for context in cuda_driver.live_devices().values():
            context.synchronize()
        for device in warp_runtime.live_devices():
            # Not every release of Warp raises when a wait fails.
            sys.modules["warp"].zeros(1, device=device).numpy()
    except RuntimeError as error:
        return str(error)
    return None
