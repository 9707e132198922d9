"""Sees the environment's variables and the files that the project's code reads during a call."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any
from unittest import mock

from warp_eval.capture.mentions import Reach

_IMPORTING = "<frozen importlib"


@dataclass
class OutsideReads:
    reach: Reach
    variables: dict[str, str | None] = field(default_factory=dict)
    opened_a_file: bool = False

    def is_asking(self, libraries_passed: bool) -> bool:
        """Whether the project's code is behind a read, and not a library's own affairs."""
        frame: FrameType | None = sys._getframe(2)
        while frame and not frame.f_code.co_filename.startswith(_IMPORTING):
            if self.reach.is_near(frame.f_globals):
                return True
            if not libraries_passed and frame.f_globals.get("__name__") not in _PLUMBING:
                return False
            frame = frame.f_back
        return False


_PLUMBING = ("os", "collections.abc", "_collections_abc")
_watching: list[OutsideReads] = []


@contextlib.contextmanager
def outside_reads(reach: Reach) -> Iterator[OutsideReads]:
    seen, plain = OutsideReads(reach), type(os.environ).__getitem__

    def look_up(environment: Any, name: str) -> str:
        if seen.is_asking(libraries_passed=False):
            seen.variables[name] = None
            seen.variables[name] = plain(environment, name)
        return plain(environment, name)

    _hook_files()
    _watching.append(seen)
    try:
        with mock.patch.object(type(os.environ), "__getitem__", look_up):
            yield seen
    finally:
        _watching.remove(seen)


@functools.cache
def _hook_files() -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        is_read = event == "open" and _watching and not arguments[2] & os.O_WRONLY
        # Libraries read the source for their warnings, and the system's tables for its cores.
        if is_read and not str(arguments[0]).endswith((".py", ".pyc")):
            is_data = not str(arguments[0]).startswith(("/proc/", "/sys/", "/dev/"))
            _watching[-1].opened_a_file |= is_data and _watching[-1].is_asking(True)

    sys.addaudithook(on_event)
