"""Temporary paths among a call's arguments, which have other names in every run."""

from __future__ import annotations

import contextlib
import functools
import glob
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.harness.loaded import awake

MOST_FILES = 2000
"""A larger folder takes too long to list at every call."""
_IN_A_PATH = r"[^\s'\"\\,;:]"


def without_paths(text: str, found: list[str]) -> str:
    """The text with a mark for each temporary path, which is added to `found`."""
    if "/" not in text and "tmp" not in text:
        return text
    folders = _folders(os.environ.get("TMPDIR"), getattr(awake("tempfile"), "tempdir", None))

    def note(match: re.Match[str]) -> str:
        found.append(match[0])
        return "<temporary>"

    return _pattern(folders).sub(note, text)


def has_a_path(text: str) -> bool:
    return without_paths(text, []) != text


@functools.cache
def _folders(*chosen: str | None) -> tuple[str, ...]:
    """`tempfile.gettempdir` would settle the choice, which the program may yet want to make."""
    given = [os.fsdecode(each) for each in ("/tmp", "/var/tmp", *chosen) if each]
    spelled = {spell(each) for each in given for spell in (os.path.abspath, os.path.realpath)}
    return tuple(sorted((f"{each}/" for each in spelled if each != "/"), key=len, reverse=True))


@functools.cache
def _pattern(folders: tuple[str, ...]) -> re.Pattern[str]:
    """In one of the folders, or anywhere under a name that `tempfile` makes up."""
    inside = "|".join(map(re.escape, folders))
    elsewhere = rf"(?<!{_IN_A_PATH})(?:[\w./-]*/)?tmp[a-z0-9_]{{8}}\b"
    return re.compile(rf"(?:(?<![\w.-])(?:{inside})|{elsewhere}){_IN_A_PATH}*")


def likeness(recorded: Sequence[str], live: Sequence[str]) -> int:
    """How many names two calls' paths have in common, place by place."""
    names = (zip(one.split("/"), other.split("/")) for one, other in zip(recorded, live))
    return sum(one == other for one, other in itertools.chain(*names))


class Moves:
    """Where the recorded run's paths, and the folders that they lie in, are in this run."""

    def __init__(self, recorded: Sequence[str], live: Sequence[str]) -> None:
        self._new: dict[str, str] = {}
        for old, new in zip(recorded, live):
            while old != new and old.strip("/") and new.strip("/"):
                self._new.setdefault(old, new)
                old, new = os.path.dirname(old), os.path.dirname(new)

    def __call__(self, text: str) -> str:
        if not self._new:
            return text
        longest_first = map(re.escape, sorted(self._new, key=len, reverse=True))
        return re.sub("|".join(longest_first), lambda match: self._new[match[0]], text)


class FileWatch:
    """What a call writes at its temporary paths. No later run would find it there."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = set(paths)
        self._before = self._listing()

    def written(self) -> dict[str, bytes | None]:
        """The content of each new or changed file, and None for a new folder."""
        before, after = self._before, self._listing()
        if before is None or after is None:
            return {}
        changed = {path: stamp for path, stamp in after.items() if before.get(path, ()) != stamp}
        if sum(stamp[0] for stamp in changed.values() if stamp) > SAMPLE_BYTES:
            return {}
        files: dict[str, bytes | None] = {}
        for path, stamp in changed.items():
            with contextlib.suppress(OSError):
                files[path] = Path(path).read_bytes() if stamp else None
        return files

    def _listing(self) -> dict[str, tuple[int, int] | None] | None:
        """The size and time of each file. None if there are too many."""
        found: dict[str, tuple[int, int] | None] = {}
        for path in itertools.chain(*map(_entries_at, self._paths)):
            with contextlib.suppress(OSError):
                if os.path.isdir(path):
                    found[path] = None
                elif os.path.isfile(path):
                    status = os.stat(path)
                    found[path] = status.st_size, status.st_mtime_ns
            if len(found) > MOST_FILES:
                return None
        return found


def _entries_at(path: str) -> Iterator[str]:
    """A writer may add an ending to a name, as `numpy.save` does."""
    yield path
    if os.path.isdir(path):
        for folder, folders, files in os.walk(path):
            yield from (os.path.join(folder, name) for name in (*folders, *files))
    else:
        yield from glob.iglob(f"{glob.escape(path)}.*")


def write_again(files: Mapping[str, bytes | None], moved: Moves) -> None:
    """A path that is the same in every run still has its files."""
    for recorded, content in files.items():
        if (path := moved(recorded)) != recorded:
            os.makedirs(path if content is None else os.path.dirname(path) or ".", exist_ok=True)
            if content is not None:
                Path(path).write_bytes(content)
