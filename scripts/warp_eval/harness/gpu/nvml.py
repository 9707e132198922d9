"""NVML through nvidia-ml-py. Whatever it cannot tell is None."""

from __future__ import annotations

import functools
from typing import Any


@functools.cache
def _library() -> Any:
    try:
        import pynvml

        pynvml.nvmlInit()
    except Exception:  # No package, no driver, or two that do not match.
        return None
    return pynvml


def _ask(function: str, *args: object) -> Any:
    try:
        answer = getattr(_library(), function)(*args)
    except Exception:  # Not every failure is an NVMLError: a version mismatch is not.
        return None
    return answer.decode() if isinstance(answer, bytes) else answer


class Gpu:
    def __init__(self, handle: object) -> None:
        self._handle = handle

    def uuid(self) -> str | None:
        uuid: str | None = _ask("nvmlDeviceGetUUID", self._handle)
        return uuid

    def name(self) -> str | None:
        name: str | None = _ask("nvmlDeviceGetName", self._handle)
        return name

    def free_bytes(self) -> int | None:
        memory = _ask("nvmlDeviceGetMemoryInfo", self._handle)
        return None if memory is None else int(memory.free)

    def utilization_percent(self) -> int | None:
        """How much of NVML's last period any kernel ran. A MIG instance does not tell."""
        rates = _ask("nvmlDeviceGetUtilizationRates", self._handle)
        return None if rates is None else int(rates.gpu)

    def instances(self) -> list[Gpu]:
        slots = range(_ask("nvmlDeviceGetMaxMigDeviceCount", self._handle) or 0)
        handles = (_ask("nvmlDeviceGetMigDeviceHandleByIndex", self._handle, at) for at in slots)
        return [Gpu(handle) for handle in handles if handle is not None]

    def processes(self) -> dict[int, int | None] | None:
        """The bytes that each compute process holds, by process ID."""
        # An older driver lacks the newest version of the call.
        for version in ("", "_v2"):
            listed = _ask(f"nvmlDeviceGetComputeRunningProcesses{version}", self._handle)
            if listed is not None:
                return {process.pid: process.usedGpuMemory for process in listed}
        return None


def by_uuid(uuid: str) -> Gpu | None:
    """CUDA gives a MIG instance's UUID without saying that it is one, so both forms are tried."""
    for prefix in ("GPU-", "MIG-"):
        handle = _ask("nvmlDeviceGetHandleByUUID", (prefix + uuid[len(prefix) :]).encode())
        if handle is not None:
            return Gpu(handle)
    return None


def gpus() -> list[Gpu]:
    count = _ask("nvmlDeviceGetCount") or 0
    handles = (_ask("nvmlDeviceGetHandleByIndex", index) for index in range(count))
    return [Gpu(handle) for handle in handles if handle is not None]


def devices() -> list[Gpu]:
    """What a process can compute on: each board, or its MIG instances if it has any."""
    return [device for board in gpus() for device in board.instances() or [board]]


def driver_version() -> str | None:
    version: str | None = _ask("nvmlSystemGetDriverVersion")
    return version
