"""Running a child so that none of its process tree outlives it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import IO, NamedTuple

from . import process_tree

_STANDARD_ERROR = 2


class Exit(NamedTuple):
    returncode: int
    timed_out: bool


def supervise(
    command: list[str], env: Mapping[str, str], stderr: IO[bytes], timeout: float | None
) -> Exit:
    """The child's output joins our standard error, where nobody takes it for a result."""
    with _unwinding_when_terminated():
        child = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=_STANDARD_ERROR,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            child.wait(timeout)
            timed_out = False
        except subprocess.TimeoutExpired:
            timed_out = True
        finally:
            _end_tree(child)
    return Exit(child.returncode, timed_out)


def _end_tree(child: subprocess.Popen[bytes]) -> None:
    is_running = child.poll() is None
    if sys.platform == "win32":
        if is_running:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
    else:
        # The group covers orphans, and the descendants cover those that left the group.
        strays = process_tree.descendants(child.pid) if is_running else []
        for target in (-child.pid, *strays):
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
