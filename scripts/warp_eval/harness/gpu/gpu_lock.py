"""One exclusive lock per GPU or MIG instance, shared by all users of a host."""

from __future__ import annotations

import contextlib
import fcntl
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from warp_eval.harness.gpu import nvml
from warp_eval.harness.gpu.devices import cuda_index
from warp_eval.harness.gpu.gpu_identity import gpu_uuid

_HELD_VARIABLE = "WARP_EVAL_LOCK_HELD"
# Not TMPDIR, which differs between users and between batch jobs.
_SHARED_FOLDER = "/tmp"


class GpuBusyError(RuntimeError):
    """Another process holds the lock."""


@contextlib.contextmanager
def gpu_lock(device: object = "cuda:0", *, wait: bool = True) -> Iterator[dict[str, Any]]:
    """Hold the GPU's lock, and yield what was found once it was held. Creates no CUDA context."""
    uuid = gpu_uuid(cuda_index(device))
    default = os.path.join(_SHARED_FOLDER, f"warp-eval-{uuid or 'GPU'}.lock")
    path = os.path.abspath(os.environ.get("GPU_LOCK") or default)
    start = time.monotonic()
    with _holding(path, wait):
        waited_s = time.monotonic() - start
        gpu = nvml.by_uuid(uuid) if uuid else None
        tenants = gpu.processes() if gpu else None
        yield {
            "lock": os.path.basename(path),
            "waited_s": waited_s,
            "free_bytes": gpu.free_bytes() if gpu else None,
            "other_tenants": None if tenants is None else len(tenants.keys() - {os.getpid()}),
        }


@contextlib.contextmanager
def _holding(path: str, wait: bool) -> Iterator[None]:
    held = os.environ.get(_HELD_VARIABLE, "")
    if path in held.split(os.pathsep):  # By this process or an ancestor: waiting would never end.
        yield
        return
    descriptor = _open(path)
    try:
        if not _lock(descriptor, wait=False):
            if not wait:
                raise GpuBusyError(path)
            print(f"waiting for the GPU lock {path}", file=sys.stderr, flush=True)
            _lock(descriptor, wait=True)
        os.environ[_HELD_VARIABLE] = os.pathsep.join(filter(None, (held, path)))
        yield
    finally:
        os.environ[_HELD_VARIABLE] = held
        if not held:
            del os.environ[_HELD_VARIABLE]
        os.close(descriptor)


def _open(path: str) -> int:
    """Linux refuses O_CREAT on another user's file in /tmp, so creating is a step of its own."""
    try:
        with contextlib.suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR))
            os.chmod(path, 0o666)
        try:
            return os.open(path, os.O_RDWR)
        except PermissionError:
            return os.open(path, os.O_RDONLY)  # Enough for flock, except over NFS.
    except OSError as error:
        raise RuntimeError(
            f"cannot open the GPU lock {path} ({error.strerror}): "
            "set GPU_LOCK to a file that every user of this GPU can open"
        ) from error


def _lock(descriptor: int, *, wait: bool) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True
