"""What the pretend GPU is, and what it has allocated. Importing this does not import Warp."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from .host import POOL, TOTAL_BYTES, is_staged
from .pool import Pool

NAME = "CUDA test double"
ARCHITECTURE = 70 if is_staged("old-gpu") else 86
DRIVER, CUDA_VERSION = ("550.54.15", 12040) if is_staged("old-driver") else (NAME, 13040)
CONTEXT_BYTES = 100 << 20

BOARD_UUID = "GPU-00000000-0000-0000-0000-00000000d0b1"
MIG_UUIDS = [f"MIG-00000000-0000-0000-0000-00000000a00{i}" for i in range(2)]
# Linux gives no process an ID above this.
LAST_PID = 1 << 22
TENANTS = {LAST_PID + 1: TOTAL_BYTES // 8} if is_staged("busy") else {}


def _uuid() -> str:
    """As CUDA gives it, which does not say that it is a MIG instance's."""
    if not is_staged("mig"):
        return BOARD_UUID
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (visible if visible in MIG_UUIDS else MIG_UUIDS[0]).replace("MIG-", "GPU-")


UUID = _uuid()


def pool_of(uuid: str) -> Pool | None:
    return Pool(Path(POOL, uuid[4:])) if POOL else None


class Memory:
    """This process's part of the card. Freeing takes no lock: finalizers do it at any moment."""

    def __init__(self) -> None:
        self.blocks: dict[int, int] = {}
        self.pinned: dict[int, int] = {}
        self.used = 0
        self.high_water = 0
        # CUDA's memory pool keeps what is freed until the next wait, and then this much.
        self.release_threshold = 0
        self._kept = 0
        self._owner: int | None = None
        self._pool = pool_of(UUID)

    @property
    def has_context(self) -> bool:
        return self._owner == os.getpid()

    def held(self) -> int:
        return CONTEXT_BYTES + self.used + self._kept if self.has_context else 0

    def free(self) -> int:
        return TOTAL_BYTES - self.held() - sum(self._others().values())

    def admits_context(self) -> bool:
        is_barred = is_staged("no-context") or (is_staged("exclusive") and self._others())
        return self.has_context or (not is_barred and self.free() >= CONTEXT_BYTES)

    def make_context(self) -> bool:
        with self._turn():
            if self.admits_context():
                self._owner = os.getpid()
                self._publish()
        return self.has_context

    def take(self, size: int) -> bool:
        with self._turn():
            if size > self._kept + self.free():
                return False
            self._kept = max(0, self._kept - size)
            self.used += size
            self._publish()
        self.high_water = max(self.high_water, self.used)
        return True

    def give_back(self, size: int, *, keep: bool) -> None:
        self.used -= size
        self._kept += size if keep else 0
        self._publish()

    def trim(self) -> None:
        self._kept = min(self._kept, max(0, self.release_threshold - self.used))
        self._publish()

    def is_reachable(self, address: int) -> bool:
        blocks = {**self.blocks, **self.pinned}
        return any(start <= address <= start + size for start, size in blocks.items())

    def _others(self) -> dict[int, int]:
        return {**TENANTS, **(self._pool.others() if self._pool else {})}

    def _turn(self) -> contextlib.AbstractContextManager[None]:
        return self._pool.turn() if self._pool else contextlib.nullcontext()

    def _publish(self) -> None:
        if self._pool and self.has_context:
            self._pool.publish(self.held())


memory = Memory()
