"""Every call of a seam, filed under the fingerprint of its arguments. One file per process."""

from __future__ import annotations

import os
import pickle
import struct
import threading
from pathlib import Path
from typing import Any, NamedTuple

from warp_eval.capture.store import Allowance
from warp_eval.capture.temporary import likeness, without_paths
from warp_eval.values.fingerprint import fingerprint

RETURNED, RAISED, YIELDED, YIELDED_SO_FAR = range(4)
"""How a call ended."""

SPOOL_CALLS = 200_000
MOST_COMPARED = 64
"""Of the waiting calls that differ only in their temporary paths."""
_HEADER = struct.Struct("<16sIQ")
_GRANT = 64 * 1024


class Key(NamedTuple):
    digest: bytes
    paths: list[str]
    """The temporary ones among the arguments, which the digest leaves out."""


def key_of(arguments: dict[str, Any]) -> Key:
    paths: list[str] = []
    digest = fingerprint(arguments, quick=True, steady=lambda text: without_paths(text, paths))
    return Key(bytes.fromhex(digest)[:16], paths)


class Recorded(NamedTuple):
    effect: bytes
    paths: list[str]
    files: dict[str, bytes | None]
    """What the call wrote at those paths."""


class _Entry(NamedTuple):
    file: Path
    start: int
    size: int
    paths: list[str]


class SpoolWriter:
    def __init__(self, store: Path) -> None:
        self._path = store / f"{os.getpid()}.spool"
        self._allowance = Allowance(store.parent, "spool")
        self._granted = self._calls = 0
        self._lock = threading.Lock()

    def add(self, key: Key, effect: bytes, files: dict[str, bytes | None]) -> bool:
        """False once the cap is reached."""
        paths, body = "\0".join(key.paths).encode(), pickle.dumps((effect, files))
        entry = _HEADER.pack(key.digest, len(paths), len(body)) + paths + body
        with self._lock:
            self._calls += 1
            if len(entry) > self._granted and self._allowance.take(len(entry) + _GRANT):
                self._granted += len(entry) + _GRANT
            if len(entry) > self._granted or self._calls > SPOOL_CALLS:
                return False
            self._granted -= len(entry)
            with self._path.open("ab") as file:
                file.write(entry)
        return True


class SpoolReader:
    """Calls with the same arguments come back in their order."""

    def __init__(self, store: Path) -> None:
        self._entries: dict[bytes, list[_Entry]] = {}
        self.calls = 0
        self._lock = threading.Lock()
        for path in sorted(store.glob("*.spool"), key=lambda each: each.stat().st_mtime_ns):
            with path.open("rb") as file:
                while len(header := file.read(_HEADER.size)) == _HEADER.size:
                    digest, length, size = _HEADER.unpack(header)
                    paths = file.read(length).decode().split("\0") if length else []
                    entry = _Entry(path, file.tell(), size, paths)
                    self._entries.setdefault(digest, []).append(entry)
                    file.seek(size, os.SEEK_CUR)
                    self.calls += 1
        for entries in self._entries.values():
            entries.reverse()

    def take(self, key: Key) -> Recorded | None:
        with self._lock:
            waiting = self._entries.get(key.digest)
            if not waiting:
                return None
            # Workers take their files in another order in each run.
            places = range(len(waiting))[::-1][: MOST_COMPARED if key.paths else 1]
            entry = waiting.pop(max(places, key=lambda at: likeness(waiting[at].paths, key.paths)))
        with entry.file.open("rb") as file:
            file.seek(entry.start)
            effect, files = pickle.loads(file.read(entry.size))
        return Recorded(effect, entry.paths, files)
