"""Notes what a process of the workload failed for want of, so that nobody has to read its words."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from types import FrameType, ModuleType
from typing import Any

_IMPORT_MACHINERY = ("importlib", "_frozen_importlib", "warp_eval")


class FailureCauses:
    """As the last finder, it is asked for each module that no other has."""

    def __init__(self, folder: str, root: str) -> None:
        self._folder, self._root = folder, root
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> None:
        frame: FrameType | None = sys._getframe(1)
        while frame and _module_of(frame).startswith(_IMPORT_MACHINERY):
            frame = frame.f_back
        if frame and (
            frame.f_code.co_filename.startswith(self._root) or _module_of(frame) == "runpy"
        ):
            self.note("probed", name)

    def note_the_end(self) -> None:
        if (error := getattr(sys, "last_value", None)) is not None:
            self.note(*_cause(error))

    def note(self, kind: str, name: str) -> None:
        place = os.path.join(self._folder, f"{os.getpid()}.failures")
        file = os.open(place, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(file, f"{kind} {name}\n".encode(errors="replace"))
        os.close(file)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _cause(error: BaseException) -> tuple[str, str]:
    """An error that says "please install" is raised while the import's own is handled."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and len(chain) < 20:
        chain.append(earlier)
    for each in chain:
        if type(each).__name__ == "PackageNotFoundError":
            return "metadata", str(each.args[0]) if each.args else ""
        if isinstance(each, ImportError) and each.name:
            return "module" if isinstance(each, ModuleNotFoundError) else "member", each.name
        if isinstance(each, AttributeError) and type(getattr(each, "obj", None)) is ModuleType:
            return "member", str(vars(each.obj).get("__name__"))
    return "syntax" if isinstance(error, SyntaxError) else "other", ""
