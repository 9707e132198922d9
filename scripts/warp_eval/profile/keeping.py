"""Keeps what a run printed and the files that it wrote, to compare them with another run's."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import stat
import sys
import threading
from collections.abc import Iterator
from typing import Any

from warp_eval.profile.elsewhere import written_elsewhere

STREAMS = {"stdout": 1, "stderr": 2}
INDEX_FILE = "index.json"
MOST_PRINTED_BYTES = 16 << 20
MOST_FILE_BYTES, MOST_FILES = 1 << 30, 2000
_TAIL_BYTES = 4096
_NO_RESULTS = (".git", "__pycache__", ".pytest_cache", ".hypothesis", ".benchmarks")


class Keeper:
    """Make it just before the command starts."""

    def __init__(self, folder: str, root: str, observations: str) -> None:
        self._folder, self._root, self._observations = folder, root, observations
        os.makedirs(os.path.join(folder, "files"))
        # By the file system's clock, which a cluster's node need not share.
        self._began = os.stat(folder).st_ctime_ns
        self._tails = dict.fromkeys(STREAMS, b"")
        self._cut: list[str] = []
        self._pipes = {name: os.pipe() for name in STREAMS}
        self._readers = [threading.Thread(target=self._read, args=[name]) for name in STREAMS]
        for reader in self._readers:
            reader.daemon = True
            reader.start()

    def redirections(self) -> list[Any]:
        """For `posix_spawn`."""
        return [(os.POSIX_SPAWN_DUP2, self._pipes[name][1], STREAMS[name]) for name in STREAMS]

    def finish(self) -> None:
        """The log still gets the end of the output, from which a failure is explained."""
        for (_, writing), reader in zip(self._pipes.values(), self._readers):
            os.close(writing)
            reader.join(5)
        sys.stdout.buffer.write(b"\n".join(self._tails.values()))
        kept: list[str] = []
        room = MOST_FILE_BYTES
        for name, path, size in self._written():
            if size > room or len(kept) == MOST_FILES:
                self._cut.append(name)
                continue
            with contextlib.suppress(PermissionError):
                shutil.copyfile(path, os.path.join(self._folder, "files", str(len(kept))))
                kept.append(name)
                room -= size
        with open(os.path.join(self._folder, INDEX_FILE), "w", encoding="utf-8") as index:
            json.dump({"root": self._root, "files": kept, "too_large": self._cut}, index)

    def _read(self, name: str) -> None:
        with open(os.path.join(self._folder, name), "wb") as file:
            while block := os.read(self._pipes[name][0], 1 << 16):
                self._tails[name] = (self._tails[name] + block)[-_TAIL_BYTES:]
                if name not in self._cut and file.tell() + len(block) > MOST_PRINTED_BYTES:
                    self._cut.append(name)
                    file.write(block[: MOST_PRINTED_BYTES - file.tell()])
                elif name not in self._cut:
                    file.write(block)

    def _written(self) -> Iterator[tuple[str, str, int]]:
        for name, path in sorted(self._candidates()):
            with contextlib.suppress(OSError):
                found = os.lstat(path)
                if stat.S_ISREG(found.st_mode) and found.st_ctime_ns >= self._began:
                    yield name, path, found.st_size

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """In the copy, where its links lead, and wherever the target's own code opened one."""
        for top in (self._root, f"{self._root}.outside"):
            for folder, inner, names in os.walk(top):
                inner[:] = [each for each in inner if each not in _NO_RESULTS]
                paths = (os.path.join(folder, name) for name in names)
                yield from ((os.path.relpath(path, top), path) for path in paths)
        yield from ((path, path) for path in written_elsewhere(self._observations))
