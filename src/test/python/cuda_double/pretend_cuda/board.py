"""What the pretend GPU is, and what it has allocated. Importing this does not import Warp."""

from __future__ import annotations

NAME = "CUDA test double"
ARCHITECTURE = 86
UUID = "GPU-00000000-0000-0000-0000-00000000d0b1"
TOTAL_BYTES = 8 << 30
CONTEXT_BYTES = 100 << 20


class Memory:
    def __init__(self) -> None:
        self.has_context = False
        self.blocks: dict[int, int] = {}
        self.pinned: dict[int, int] = {}
        self.used = 0
        self.high_water = 0

    def held(self) -> int:
        return CONTEXT_BYTES + self.used if self.has_context else 0

    def add(self, address: int, size: int) -> None:
        self.blocks[address] = size
        self.used += size
        self.high_water = max(self.high_water, self.used)

    def remove(self, address: int) -> None:
        self.used -= self.blocks.pop(address)

    def is_reachable(self, address: int) -> bool:
        blocks = {**self.blocks, **self.pinned}
        return any(start <= address <= start + size for start, size in blocks.items())


memory = Memory()
