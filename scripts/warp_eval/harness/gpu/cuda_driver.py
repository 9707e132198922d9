"""The few CUDA driver calls that must work whichever framework is in use, or none."""

from __future__ import annotations

import contextlib
import ctypes
import os
from collections.abc import Iterator

_SUCCESS = 0
_DEPENDS_ON_A_CAPTURE = 906
_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2


def _library(*, load: bool) -> ctypes.CDLL | None:
    """The driver; with `load` false, only if this process has loaded it already."""
    try:
        return ctypes.CDLL("libcuda.so.1", ctypes.DEFAULT_MODE if load else os.RTLD_NOLOAD)
    except OSError:
        return None


class Device:
    """One CUDA device. Only `create_context` makes a context."""

    def __init__(self, library: ctypes.CDLL, handle: ctypes.c_int) -> None:
        self._cuda = library
        self._handle = handle

    def uuid(self, *, physical: bool) -> str | None:
        """Under MIG the first version of this call names the board, the second the instance."""
        call = self._cuda.cuDeviceGetUuid
        if not physical:
            call = getattr(self._cuda, "cuDeviceGetUuid_v2", call)
        raw = ctypes.create_string_buffer(16)
        if call(raw, self._handle) != _SUCCESS:
            return None
        text = raw.raw.hex()
        return "-".join(("GPU", text[:8], text[8:12], text[12:16], text[16:20], text[20:]))

    def has_context(self) -> bool:
        flags, active = ctypes.c_uint(), ctypes.c_int()
        status = self._cuda.cuDevicePrimaryCtxGetState(
            self._handle, ctypes.byref(flags), ctypes.byref(active)
        )
        return status == _SUCCESS and bool(active.value)

    def create_context(self) -> ctypes.c_void_p:
        """Retain the primary context, which the frameworks share."""
        context = ctypes.c_void_p()
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), self._handle)
        return context

    def synchronize(self) -> None:
        with self._current():
            self._call("cuCtxSynchronize")

    def is_capturing(self) -> bool:
        """Asking the legacy stream fails, and harms nothing, while any blocking stream captures."""
        with self._current():
            for stream in (_LEGACY_STREAM, _PER_THREAD_STREAM):
                state = ctypes.c_int()
                status = self._cuda.cuStreamIsCapturing(
                    ctypes.c_void_p(stream), ctypes.byref(state)
                )
                if status == _DEPENDS_ON_A_CAPTURE or (status == _SUCCESS and state.value):
                    return True
        return False

    @contextlib.contextmanager
    def _current(self) -> Iterator[None]:
        context = self.create_context()
        self._call("cuCtxPushCurrent_v2", context)
        try:
            yield
        finally:
            self._cuda.cuCtxPopCurrent_v2(ctypes.byref(context))
            self._cuda.cuDevicePrimaryCtxRelease_v2(self._handle)

    def _call(self, name: str, *args: object) -> None:
        status = getattr(self._cuda, name)(*args)
        if status != _SUCCESS:
            raise RuntimeError(f"{name} failed with CUDA error {status}")


def device(index: int) -> Device | None:
    """Initialize the driver and find a device. None if there is no driver, or no such device."""
    library = _library(load=True)
    if library is None or library.cuInit(0) != _SUCCESS:
        return None
    return _device(library, index)


def live_devices() -> dict[int, Device]:
    """The devices on which this process has a context. Loads and initializes nothing."""
    library = _library(load=False)
    count = ctypes.c_int()
    if library is None or library.cuDeviceGetCount(ctypes.byref(count)) != _SUCCESS:
        return {}
    found = {index: _device(library, index) for index in range(count.value)}
    return {index: each for index, each in found.items() if each and each.has_context()}


def _device(library: ctypes.CDLL, index: int) -> Device | None:
    handle = ctypes.c_int()
    found = library.cuDeviceGet(ctypes.byref(handle), index) == _SUCCESS
    return Device(library, handle) if found else None
