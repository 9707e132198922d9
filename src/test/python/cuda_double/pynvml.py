"""The part of nvidia-ml-py that the harness uses, answering for the pretend GPU.

Tests change `GPUS`, and the attributes of its entries, to stage other hosts.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from types import SimpleNamespace

from pretend_cuda import board


class NVMLError(Exception):
    pass


@dataclass
class Gpu:
    uuid: str = board.UUID
    name: str = board.NAME
    tenants: dict[int, int | None] = field(default_factory=dict)
    # In a container NVML lists a process under its ID on the host.
    pid_offset: int = 0

    def usage(self) -> dict[int, int | None]:
        held = board.memory.held() if self.uuid[4:] == board.UUID[4:] else 0
        return {**({os.getpid() + self.pid_offset: held} if held else {}), **self.tenants}


GPUS = [Gpu()]


def nvmlInit() -> None:
    """There is no library to load."""


def nvmlSystemGetDriverVersion() -> str:
    return board.NAME


def nvmlDeviceGetCount() -> int:
    return len(GPUS)


def nvmlDeviceGetHandleByIndex(index: int) -> Gpu:
    return GPUS[index]


def nvmlDeviceGetHandleByUUID(uuid: str | bytes) -> Gpu:
    for gpu in GPUS:
        if uuid in (gpu.uuid, gpu.uuid.encode()):
            return gpu
    raise NVMLError("Not Found")


def nvmlDeviceGetUUID(gpu: Gpu) -> str:
    return gpu.uuid


def nvmlDeviceGetName(gpu: Gpu) -> str:
    return gpu.name


def nvmlDeviceGetMemoryInfo(gpu: Gpu) -> SimpleNamespace:
    used = sum(size or 0 for size in gpu.usage().values())
    return SimpleNamespace(total=board.TOTAL_BYTES, used=used, free=board.TOTAL_BYTES - used)


def nvmlDeviceGetComputeRunningProcesses(gpu: Gpu) -> list[SimpleNamespace]:
    return [SimpleNamespace(pid=pid, usedGpuMemory=size) for pid, size in gpu.usage().items()]
