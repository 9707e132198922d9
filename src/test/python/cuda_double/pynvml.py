"""The part of nvidia-ml-py that the harness uses, answering for the pretend GPU.

Tests may change `GPUS`, and the attributes of its entries, to stage hosts that have no switch.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from types import SimpleNamespace

from pretend_cuda import board
from pretend_cuda.host import is_staged

NVML_COMPUTEMODE_DEFAULT = 0
NVML_COMPUTEMODE_PROHIBITED = 2
NVML_COMPUTEMODE_EXCLUSIVE_PROCESS = 3


class NVMLError(Exception):
    pass


@dataclass
class Gpu:
    uuid: str = board.BOARD_UUID
    name: str = board.NAME
    tenants: dict[int, int | None] = field(default_factory=dict)
    # In a container NVML lists a process under its ID on the host.
    pid_offset: int = 2 * board.LAST_PID if is_staged("container") else 0
    instances: list[Gpu] = field(default_factory=list)

    def is_instance(self) -> bool:
        return self.uuid.startswith("MIG-")

    def usage(self) -> dict[int, int | None]:
        if self.instances:  # Only an administrator may ask about a whole board under MIG.
            raise NVMLError("Insufficient Permissions")
        pool = board.pool_of(self.uuid)
        ours = pool.others() if pool else {}
        if self.uuid[4:] == board.UUID[4:] and board.memory.has_context:
            ours[os.getpid()] = board.memory.held()
        return {**{pid + self.pid_offset: size for pid, size in ours.items()}, **self.tenants}


def _gpu(uuid: str) -> Gpu:
    return Gpu(uuid, tenants=dict(board.TENANTS) if uuid[4:] == board.UUID[4:] else {})


GPUS = [Gpu(instances=[*map(_gpu, board.MIG_UUIDS)]) if is_staged("mig") else _gpu(board.UUID)]


def nvmlInit() -> None:
    """There is no library to load."""


def nvmlShutdown() -> None:
    """Nor one to unload."""


def nvmlSystemGetDriverVersion() -> str:
    return board.DRIVER


def nvmlSystemGetCudaDriverVersion() -> int:
    return board.CUDA_VERSION


nvmlSystemGetCudaDriverVersion_v2 = nvmlSystemGetCudaDriverVersion


def nvmlDeviceGetCount() -> int:
    return len(GPUS)


def nvmlDeviceGetHandleByIndex(index: int) -> Gpu:
    if index not in range(len(GPUS)):
        raise NVMLError("Invalid Argument")
    return GPUS[index]


def nvmlDeviceGetHandleByUUID(uuid: str | bytes) -> Gpu:
    for gpu in GPUS:
        for each in (gpu, *gpu.instances):
            if uuid in (each.uuid, each.uuid.encode()):
                return each
    raise NVMLError("Not Found")


def nvmlDeviceGetUUID(gpu: Gpu) -> str:
    return gpu.uuid


def nvmlDeviceGetName(gpu: Gpu) -> str:
    return gpu.name


def nvmlDeviceGetCudaComputeCapability(gpu: Gpu) -> tuple[int, int]:
    if gpu.is_instance():
        raise NVMLError("Invalid Argument")
    return divmod(board.ARCHITECTURE, 10)


def nvmlDeviceGetComputeMode(gpu: Gpu) -> int:
    if is_staged("no-context"):
        return NVML_COMPUTEMODE_PROHIBITED
    if is_staged("exclusive"):
        return NVML_COMPUTEMODE_EXCLUSIVE_PROCESS
    return NVML_COMPUTEMODE_DEFAULT


def nvmlDeviceGetUtilizationRates(gpu: Gpu) -> SimpleNamespace:
    """It counts the other tenant's work, and none of ours."""
    if gpu.instances or gpu.is_instance():
        raise NVMLError("Not Supported")
    return SimpleNamespace(gpu=97, memory=60) if board.TENANTS else SimpleNamespace(gpu=0, memory=0)


def nvmlDeviceGetMemoryInfo(gpu: Gpu) -> SimpleNamespace:
    used = sum(size or 0 for size in gpu.usage().values())
    return SimpleNamespace(total=board.TOTAL_BYTES, used=used, free=board.TOTAL_BYTES - used)


def nvmlDeviceGetComputeRunningProcesses(gpu: Gpu) -> list[SimpleNamespace]:
    return [SimpleNamespace(pid=pid, usedGpuMemory=size) for pid, size in gpu.usage().items()]


def nvmlDeviceGetMigMode(gpu: Gpu) -> list[int]:
    """The present mode and the pending one."""
    if not gpu.instances:
        raise NVMLError("Not Supported")
    return [1, 1]


def nvmlDeviceIsMigDeviceHandle(gpu: Gpu) -> bool:
    return gpu.is_instance()


def nvmlDeviceGetMaxMigDeviceCount(gpu: Gpu) -> int:
    """The most that there could be: some indexes have no instance."""
    return 7 if gpu.instances else 0


def nvmlDeviceGetMigDeviceHandleByIndex(gpu: Gpu, index: int) -> Gpu:
    if index not in range(len(gpu.instances)):
        raise NVMLError("Not Found")
    return gpu.instances[index]


def nvmlDeviceGetDeviceHandleFromMigDeviceHandle(instance: Gpu) -> Gpu:
    for gpu in GPUS:
        if instance in gpu.instances:
            return gpu
    raise NVMLError("Invalid Argument")
