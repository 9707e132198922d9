"""Sees the files outside its copy that the target's code opens to write."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Any

OPENED_FILE = "opened"
_NOT_ASKING = ("importlib", "_frozen_importlib", "warp_eval", "tempfile")
_LIBRARY_FRAMES = 12


def written_elsewhere(observations: str) -> list[str]:
    """Those that are still there, once the run has ended."""
    with contextlib.suppress(FileNotFoundError):
        with open(os.path.join(observations, OPENED_FILE), "rb") as opened:
            paths = set(map(os.fsdecode, opened.read().split(b"\0")[:-1]))
        return sorted(filter(os.path.isfile, paths))
    return []


def note_writes_elsewhere(observations: str, root: str, scratch: str) -> None:
    """In a process of the workload. What is written while a module is imported is a cache."""
    file = os.path.join(observations, OPENED_FILE)
    log = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    own = os.path.realpath(scratch) + os.sep, "/dev/", "/proc/"

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write and not isinstance(arguments[0], int) and _is_asked_for(root):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if not path.startswith(own):
                with contextlib.suppress(OSError):
                    os.write(log, os.fsencode(path) + b"\0")

    sys.addaudithook(on_event)


def _is_asked_for(root: str) -> bool:
    """By the target, itself or through a few calls into a library such as `np.save`."""
    frame: Any = sys._getframe(2)
    for _ in range(_LIBRARY_FRAMES):
        if not frame or str(frame.f_globals.get("__name__")).startswith(_NOT_ASKING):
            return False
        if os.path.abspath(frame.f_globals.get("__file__") or os.sep).startswith(root + os.sep):
            return True
        frame = frame.f_back
    return False
