"""Running one case in a fresh process, and turning its failure into a record."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from typing import Any

from .records import CASE_VARIABLE, RECORD_VARIABLE

_TAIL_BYTES = 4000
# How Python and NumPy, CUDA and its frameworks, XLA, Warp and C++ each say it.
_OUT_OF_MEMORY = (
    r"MemoryError|(?i:out.of.memory)|RESOURCE_EXHAUSTED|Failed to allocate \d+ bytes|bad_alloc"
)


def run_isolated(
    case: str,
    *,
    script: str | os.PathLike[str] | None = None,
    extra_env: Mapping[str, object] | None = None,
    timeout: float | None = 3600,
) -> dict[str, Any]:
    """Run `script`, or this program with its arguments, as `case`. Returns the child's record."""
    # A child has no use for these, and would carry them in its memory and its import times.
    import tempfile

    from .supervision import supervise

    if script is None and os.environ.get(CASE_VARIABLE):
        raise RuntimeError(
            "a child would start itself for ever: call run_isolated only if isolated_case() is None"
        )
    if not case:
        raise ValueError("a case needs a name")
    command = [sys.executable, *(_this_program() if script is None else [os.fspath(script)])]
    with tempfile.TemporaryDirectory(prefix="warp-eval-") as folder:
        record_path = os.path.join(folder, "record.jsonl")
        added = {**(extra_env or {}), CASE_VARIABLE: case, RECORD_VARIABLE: record_path}
        env = {**os.environ, **{name: str(value) for name, value in added.items()}}
        with open(os.path.join(folder, "stderr"), "w+b") as stderr:
            returncode, timed_out = supervise(command, env, stderr, timeout)
            stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - _TAIL_BYTES))
            tail = stderr.read().decode(errors="replace")
        record = _last_record(record_path)

    if timed_out:
        error = f"timed out after {timeout:g} s"
    elif returncode < 0:
        error = f"ended by signal {-returncode}"
    elif returncode > 0:
        error = f"exited with status {returncode}"
    elif record is None:
        error = "exited without a record: the child must call emit(None, record)"
    else:
        return {"case": case, **record}
    out_of_memory = not timed_out and _ran_out_of_memory(returncode, tail)
    return {
        "case": case,
        "error": f"out of memory ({error})" if out_of_memory else error,
        "returncode": returncode,
        "stderr_tail": tail,
        "timed_out": timed_out,
        "out_of_memory": out_of_memory,
    }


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
