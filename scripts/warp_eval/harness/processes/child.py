"""One case in a process of its own, and the record of how it ended."""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from typing import IO, Any

from warp_eval.harness.processes import process_tree
from warp_eval.harness.processes.supervision import end_tree, supervised
from warp_eval.harness.records import CASE_VARIABLE, RECORD_VARIABLE

_CHECK_INTERVAL_S = 0.05
_CHECKS_PER_TREE_SCAN = 10
_TAIL_BYTES = 4000
# JAX would take three quarters of the card, whatever it needs.
_UNLESS_SET = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
# How Python and NumPy, CUDA and its frameworks, XLA, Warp and C++ each say it.
_OUT_OF_MEMORY = (
    r"MemoryError|(?i:out.of.memory)|RESOURCE_EXHAUSTED|Failed to allocate \d+ bytes|bad_alloc"
)


class Child:
    def __init__(
        self,
        case: str,
        process: subprocess.Popen[bytes],
        stderr: IO[bytes],
        record_path: str,
        timeout: float | None,
        memory_cap: int | None,
    ) -> None:
        self.case = case
        self.spent_s = 0.0
        self._process, self._stderr, self._record_path = process, stderr, record_path
        self._timeout = math.inf if timeout is None else timeout
        self._memory_cap = memory_cap
        self._is_watched = True
        self._timed_out = self._over_cap = False

    @property
    def passed_a_limit(self) -> bool:
        """Its time or its memory cap, for which no other process is to blame."""
        return self._timed_out or self._over_cap

    def release(self, more_s: float) -> None:
        """What it does from now on is not measured, so only its record's peak meets the cap."""
        self._timeout += more_s
        self._is_watched = False

    def wait(self, channel: int | None = None) -> bool:
        """Lets it work until `channel` can be read. False if it ended, or was ended, first."""
        started, checks, tree = time.monotonic(), 0, [self._process.pid]
        try:
            while self._process.poll() is None:
                if channel is None:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        self._process.wait(_CHECK_INTERVAL_S)
                        break
                elif select.select([channel], [], [], _CHECK_INTERVAL_S)[0]:
                    return True
                checks += 1
                if self._is_watched and self._memory_cap is not None:
                    if checks % _CHECKS_PER_TREE_SCAN == 0:
                        tree[1:] = process_tree.descendants(self._process.pid)
                    self._over_cap = sum(map(process_tree.resident_bytes, tree)) > self._memory_cap
                self._timed_out = self.spent_s + time.monotonic() - started > self._timeout
                if self._timed_out or self._over_cap:
                    end_tree(self._process)
            return False
        finally:
            self.spent_s += time.monotonic() - started

    def record(self) -> dict[str, Any]:
        """Waits for its end."""
        self.wait()
        returncode, record = self._process.returncode, _last_record(self._record_path)
        # A peak can come and go between two checks.
        peak = ((record or {}).get("host") or {}).get("peak_bytes") or 0
        over_cap = self._over_cap = self._over_cap or peak > (self._memory_cap or math.inf)
        if over_cap:
            error = f"passed the cap of {self._memory_cap} bytes"
        elif self._timed_out:
            error = f"timed out after {self._timeout:g} s"
        elif returncode < 0:
            error = f"ended by signal {-returncode}"
        elif returncode > 0:
            error = f"exited with status {returncode}"
        elif record is None:
            error = "exited without a record: the child must call emit(None, record)"
        else:
            return {"case": self.case, **record}
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = self._stderr.read().decode(errors="replace")
        out_of_memory = over_cap or (not self._timed_out and _ran_out_of_memory(returncode, tail))
        return {
            "case": self.case,
            "error": f"out of memory ({error})" if out_of_memory else error,
            "returncode": returncode,
            "stderr_tail": tail,
            "timed_out": self._timed_out and not over_cap,
            "out_of_memory": out_of_memory,
        }


@contextlib.contextmanager
def started(
    case: str,
    script: str | os.PathLike[str] | None,
    extra_env: Mapping[str, object],
    timeout: float | None,
    memory_cap: int | None,
    pass_fds: tuple[int, ...] = (),
) -> Iterator[Child]:
    if script is None and os.environ.get(CASE_VARIABLE):
        raise RuntimeError(
            "a child would start itself for ever: call run_isolated only if isolated_case() is None"
        )
    if not case:
        raise ValueError("a case needs a name")
    command = [sys.executable, *(_this_program() if script is None else [os.fspath(script)])]
    with tempfile.TemporaryDirectory(prefix="warp-eval-") as folder:
        record_path = os.path.join(folder, "record.jsonl")
        added = {**extra_env, CASE_VARIABLE: case, RECORD_VARIABLE: record_path}
        env = {**_UNLESS_SET, **os.environ, **{name: str(value) for name, value in added.items()}}
        with (
            open(os.path.join(folder, "stderr"), "w+b") as stderr,
            supervised(command, env, stderr, pass_fds=pass_fds) as process,
        ):
            yield Child(case, process, stderr, record_path, timeout, memory_cap)


def _this_program() -> list[str]:
    main = sys.modules["__main__"]
    file = getattr(main, "__file__", None)
    if file is None or not os.path.isfile(file):
        raise RuntimeError("this program is not a file that can be run again: pass script=")
    is_module = main.__spec__ is not None and main.__spec__.name != "__main__"
    start = ["-m", main.__spec__.name] if main.__spec__ and is_module else [file]
    return [*start, *sys.argv[1:]]


def _last_record(path: str) -> dict[str, Any] | None:
    try:
        with open(path, "rb") as file:
            record: dict[str, Any] = json.loads(file.readlines()[-1])
    except (OSError, IndexError, ValueError):
        return None
    return record


def _ran_out_of_memory(returncode: int, stderr_tail: str) -> bool:
    """The kernel's out-of-memory killer leaves no message, only its SIGKILL."""
    return returncode == -9 or (returncode != 0 and bool(re.search(_OUT_OF_MEMORY, stderr_tail)))
