"""Follows this process's resident memory, and says who was running when it grew."""

from __future__ import annotations

import ctypes
import os
import re
from collections import Counter
from collections.abc import Hashable

from warp_eval.profile.ledger import mapped_numbers

TREE_FILE = "tree-bytes"
_SIZES = re.compile(rb"VmHWM:\s*(\d+) kB\s*VmRSS:\s*(\d+)")


class _Kernel:
    """Asked without letting go of the interpreter's lock, so the sizes fit the sampled stack."""

    def __init__(self) -> None:
        self._libc, self._status = ctypes.PyDLL(None), ctypes.create_string_buffer(8192)

    def peak_and_resident(self) -> tuple[int, int] | None:
        """The peak since the last time. Only Linux can lower it again."""
        file = self._libc.open(b"/proc/self/status", os.O_RDONLY | os.O_CLOEXEC)
        size = self._libc.read(file, self._status, ctypes.c_size_t(len(self._status)))
        self._libc.close(file)
        sizes = _SIZES.search(self._status.raw, 0, max(size, 0))
        if not sizes:
            return None
        peak, resident = (int(each) * 1024 for each in sizes.groups())
        return (peak, resident) if peak == resident or self._lower_peak() else None

    def _lower_peak(self) -> bool:
        file = self._libc.open(b"/proc/self/clear_refs", os.O_WRONLY | os.O_CLOEXEC)
        written = self._libc.write(file, b"5", ctypes.c_size_t(1))
        self._libc.close(file)
        return bool(written == 1)


class MemoryWatch:
    """Memory is taken to be freed in the reverse of the order in which it was taken."""

    def __init__(self, folder: str) -> None:
        self._tree = mapped_numbers(os.path.join(folder, TREE_FILE), 1)
        self._kernel = _Kernel()
        self._resident = self.peak = (self.read() or (0, 0))[1]
        self._layers: list[tuple[Hashable, int]] = []
        self._held: Counter[Hashable] = Counter()
        self.high: Counter[Hashable] = Counter()
        """By owner: the most that it held at once."""
        self.at_peak: Counter[Hashable] = Counter()
        self.seen: Counter[Hashable] = Counter()
        """By owner: the peak of the whole process while it ran."""

    def inherit(self, owner: Hashable) -> None:
        """Gives what is resident already to one owner."""
        self._take(owner, self._resident)
        self.at_peak = self._held.copy()

    def read(self) -> tuple[int, int] | None:
        return self._kernel.peak_and_resident()

    def settle(self, owner: Hashable, sizes: tuple[int, int] | None) -> None:
        """Credits what `read` gave, the high-water mark since the last time, to the owner."""
        if sizes:
            peak, resident = max(sizes[0], self._resident), sizes[1]
            self._take(owner, peak - self._resident)
            self.seen[owner] = max(self.seen[owner], peak, int(self._tree[0]))
            if peak > self.peak:
                self.peak, self.at_peak = peak, self._held.copy()
            self._release(peak - resident)
            self._resident = resident

    def _take(self, owner: Hashable, size: int) -> None:
        if size:
            self._layers.append((owner, size))
            self._held[owner] += size
            self.high[owner] = max(self.high[owner], self._held[owner])

    def _release(self, size: int) -> None:
        while size and self._layers:
            owner, layer = self._layers.pop()
            freed = min(size, layer)
            self._held[owner] -= freed
            size -= freed
            if layer > freed:
                self._layers.append((owner, layer - freed))
