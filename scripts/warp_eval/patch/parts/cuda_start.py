"""When a Warp route may take a call, and on which device."""

import ctypes
import os
import sys
import threading
import warnings
from typing import Any, Optional

from warp_eval.harness.loaded import awake

SUCCESS, NOT_INITIALIZED = 0, 3
NULL_OR_LEGACY_STREAM = (None, 0, 1)
FORKED = "in a process that was forked after CUDA had started"
ASIDE = "on a CUDA stream other than the default one, or in a graph capture"


def loaded_driver() -> Any:
    """The CUDA driver, if any library has loaded it."""
    try:
        return ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
    except (AttributeError, OSError):
        return None


def cuda_has_started() -> bool:
    """Asking does not start it."""
    if getattr(awake("warp._src.context"), "runtime", None):
        return True
    driver = loaded_driver()
    return bool(driver and driver.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == SUCCESS)


def library_is_on_side_stream() -> bool:
    """Neither library can capture a graph on the default stream."""
    streams = []
    torch, cupy = (getattr(awake(name), "cuda", None) for name in ("torch", "cupy"))
    if torch and torch.is_initialized():
        streams += [torch.current_stream(at).cuda_stream for at in range(torch.device_count())]
    if cupy:
        streams.append(cupy.get_current_stream().ptr)
    return any(stream not in NULL_OR_LEGACY_STREAM for stream in streams)


class LateDevice:
    """Starts CUDA at the first call in each process, so that a program may fork until then."""

    def __init__(self, variable: str, route: str) -> None:
        self._switch = f"{variable}={route}"
        self._name = os.environ.get(f"{variable}_DEVICE", "cuda:0")
        self._started_in: Optional[int] = None
        self._devices: dict[int, Any] = {}
        self._locks: dict[int, threading.Lock] = {}
        self._own_streams: dict[str, Any] = {}
        self._said: set[str] = set()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._note_start)

    def for_this_call(self) -> Any:
        """None leaves the call to the present code."""
        process = os.getpid()
        if process not in self._devices:
            with self._locks.setdefault(process, threading.Lock()):
                if process not in self._devices:
                    self._devices[process] = self._start()
        device = self._devices[process]
        # Warp frees and reads memory on the default stream, which does not wait for every other.
        if device is not None and (library_is_on_side_stream() or self._warp_is_on_side_stream()):
            self._say(ASIDE)
            return None
        return device

    def _note_start(self) -> None:
        if self._started_in is None and cuda_has_started():
            self._started_in = os.getpid()

    def _is_forked(self) -> bool:
        if self._started_in not in (None, os.getpid()):
            return True
        # This file may have been imported only after the fork.
        driver = loaded_driver()
        return bool(driver and driver.cuInit(0) == NOT_INITIALIZED)

    def _start(self) -> Any:
        is_first = not cuda_has_started()
        if self._is_forked():
            self._say(FORKED)
            return None
        try:
            import warp as wp

            device = wp.get_device(self._name)
            # After another library, the arrays may lie on another GPU, and this one stay unused.
            if not device.is_cuda or (is_first and not device.context):
                raise RuntimeError(f"{device} is not a CUDA device")
        except (ImportError, RuntimeError, ValueError) as error:
            warnings.warn(f"{self._switch} is ignored: {error}", stacklevel=4)
            return None
        return device

    def _warp_is_on_side_stream(self) -> bool:
        """Warp marks no stream as its default, so that is the first of its own that a call finds.

        The streams that Warp makes wait for CUDA's default one, but not for each other.
        """
        for device in sys.modules["warp"].get_cuda_devices():
            if not device.has_context:
                continue
            if device.is_capturing:
                return True
            stream = device.stream
            own = stream.owner and self._own_streams.setdefault(device.alias, stream) is stream
            if not own and stream.cuda_stream not in NULL_OR_LEGACY_STREAM:
                return True
        return False

    def _say(self, where: str) -> None:
        """Once, and not as a warning, which a program may have made an error."""
        if where not in self._said:
            self._said.add(where)
            print(f"{self._switch} leaves a call to the present code {where}", file=sys.stderr)
