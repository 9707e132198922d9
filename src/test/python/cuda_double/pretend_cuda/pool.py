"""What each process holds of one card: a file for each, which counts while its owner locks it.

The system drops the lock when a process ends, however it ends, and a fork does not inherit it.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

_WIDTH = 8


class Pool:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._own: dict[int, int] = {}

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps other processes from taking memory meanwhile."""
        with open(self._folder / "turn", "w") as file:
            fcntl.lockf(file, fcntl.LOCK_EX)
            yield

    def publish(self, size: int) -> None:
        pid = os.getpid()
        if pid not in self._own:
            self._own[pid] = os.open(self._folder / f"{pid}.held", os.O_RDWR | os.O_CREAT)
            fcntl.lockf(self._own[pid], fcntl.LOCK_EX)
        os.pwrite(self._own[pid], size.to_bytes(_WIDTH, "little"), 0)

    def others(self) -> dict[int, int]:
        # Closing its own file, even one opened anew, would drop this process's lock.
        files = [file for file in self._folder.glob("*.held") if int(file.stem) != os.getpid()]
        return {int(file.stem): size for file in files if (size := _held(file))}


def _held(path: Path) -> int:
    with open(path, "rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return int.from_bytes(file.read(_WIDTH), "little")
    return 0
