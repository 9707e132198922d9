"""What a process of the workload is put under, so that its results can be compared."""

from __future__ import annotations

import builtins
import functools
import importlib
import os
import sys
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from warp_eval.capture import chance
from warp_eval.capture.clocks import CLOCK_MODULES, racing
from warp_eval.harness.import_hook import after_import

_DRAWING = ("numpy.random", "numba")


def impose(results: dict[str, Any], root: str) -> None:
    """Every such run draws the same random numbers, even if the program sets no seed."""
    chance.take_over()
    chance.seed(results["seed"])
    for library in _DRAWING:
        after_import(library, functools.partial(chance.seed_new, results["seed"]))
    after_import("torch", lambda: sys.modules["torch"].manual_seed(results["seed"]))
    if results["racing_clocks"]:
        _race_clocks(root)


def _race_clocks(root: str) -> None:
    """Only the target's own, since a library's wait for a worker must not end early."""
    plain = builtins.__import__

    def importing(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        module = plain(name, globals, locals, fromlist, level)
        file = (globals or {}).get("__file__") or os.sep
        is_the_targets = name in CLOCK_MODULES and os.path.abspath(file).startswith(root + os.sep)
        return racing(importlib.import_module(name)) if is_the_targets and not level else module

    builtins.__import__ = importing
