"""The device's build of a module: Warp's CPU code, changed to follow a schedule.

It has a folder of its own in Warp's cache, and is loaded beside the plain CPU build.
"""

from __future__ import annotations

import contextvars
import hashlib
import re
from pathlib import Path
from typing import Any

from warp._src import build, context

from .host import THREADS

_HEADERS = ["schedule.h", "writes.h"] if THREADS > 1 else ["schedule.h"]
_PRELUDE = "".join(Path(__file__).with_name(name).read_text() for name in _HEADERS)
_VERSION = hashlib.sha256(_PRELUDE.encode() + Path(__file__).read_bytes()).hexdigest()[:8]

_INCLUDE = '#include "builtin.h"\n'
_LOOP = re.compile(r"for \(\w+ task_index = 0; task_index < [^;]+size; \+\+task_index\)")
_COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
_WRITE = re.compile(r"wp::(array_store|atomic_\w+)\(")
# All threads of a module would share the one pointer to this storage.
_TILE_STORAGE = re.compile(r"wp::(tile_shared_storage_t |shared_tile_storage = &)tile_mem;")
# Tiles, and the atomics of a native snippet.
_UNSAFE_ON_THREADS = re.compile(r"wp::tile\w*|(?<![\w:])atomic_[a-z]+(?=\()")

_is_for_device = contextvars.ContextVar("is_for_device", default=False)
_load = context.Module.load
_identifier = context.Module.get_module_identifier
_build_cpu = build.build_cpu


def install() -> None:
    context.Module.execs = property(_loaded, _forget_loaded)
    context.Module.get_module_identifier = _name_in_cache
    build.build_cpu = _build


def load(module: Any) -> Any:
    before = _is_for_device.set(True)
    try:
        return _load(module, "cpu", 1)
    finally:
        _is_for_device.reset(before)


def _loaded(module: Any) -> dict[Any, Any]:
    return vars(module).setdefault("device_execs" if _is_for_device.get() else "execs", {})


def _forget_loaded(module: Any, execs: dict[Any, Any]) -> None:
    vars(module).update(execs=execs, device_execs={})


def _name_in_cache(module: Any, *args: Any, **kwargs: Any) -> str:
    name = _identifier(module, *args, **kwargs)
    return f"{name}_double_{_VERSION}" if _is_for_device.get() else name


def _build(binary: str, source: str, *args: Any, **kwargs: Any) -> None:
    if _is_for_device.get():
        file = Path(source)
        file.write_text(_scheduled(file.read_text(encoding="utf-8")), encoding="utf-8")
    _build_cpu(binary, source, *args, **kwargs)


def _scheduled(source: str) -> str:
    if "_cpu_forward(" in source and not _LOOP.search(source):
        raise NotImplementedError("the CUDA test double cannot find this Warp's loop over threads")
    if THREADS > 1:
        source = _WRITE.sub(r"pretend::\1(", _TILE_STORAGE.sub("", _COMMENT.sub("", source)))
        if unsafe := _UNSAFE_ON_THREADS.search(source):
            raise NotImplementedError(f"the CUDA test double has no {unsafe[0]} on real threads")
    return _LOOP.sub("PRETEND_EACH_THREAD", source).replace(_INCLUDE, _INCLUDE + _PRELUDE, 1)
