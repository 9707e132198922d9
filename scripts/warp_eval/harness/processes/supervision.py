"""Running a child so that none of its process tree outlives it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import IO

from warp_eval.harness.processes import process_tree

_STANDARD_ERROR = 2


@contextlib.contextmanager
def supervised(
    command: list[str],
    env: Mapping[str, str],
    stderr: IO[bytes] | int,
    *,
    stdout: IO[bytes] | int = _STANDARD_ERROR,
    cwd: str | None = None,
    pass_fds: tuple[int, ...] = (),
) -> Iterator[subprocess.Popen[bytes]]:
    """By default its output joins our standard error, where nobody takes it for a result."""
    with _unwinding_when_terminated():
        child = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            pass_fds=pass_fds,
            start_new_session=True,
        )
        try:
            yield child
        finally:
            end_tree(child)


def end_tree(child: subprocess.Popen[bytes]) -> None:
    # The group covers orphans, and the descendants cover those that left the group.
    descendants = process_tree.descendants(child.pid) if child.poll() is None else []
    for target in (-child.pid, *descendants):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(target, signal.SIGKILL)
    child.wait()


@contextlib.contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """The child has its own session, so a signal that ends us would not reach it."""
    is_main = threading.current_thread() is threading.main_thread()
    endings = [each for each in signal.Signals if is_main and each.name in ("SIGTERM", "SIGHUP")]
    unhandled = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)
