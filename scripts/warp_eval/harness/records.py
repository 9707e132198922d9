"""Writing records, in a driver's parent and in its isolated children."""

from __future__ import annotations

import functools
import json
import math
import os
from collections.abc import Mapping
from typing import Any

from warp_eval.harness import host_memory
from warp_eval.harness.environment import env_fingerprint
from warp_eval.harness.gpu import tenancy
from warp_eval.harness.gpu.launches import LaunchWatch, watch_launches

CASE_VARIABLE = "WARP_EVAL_CASE"
RECORD_VARIABLE = "WARP_EVAL_RECORD"


def isolated_case() -> str | None:
    """The name of the case that this process is to run, or None in the parent."""
    case = os.environ.get(CASE_VARIABLE) or None
    if case is not None:
        _watch_whole_case()
    return case


def emit(path: str | os.PathLike[str] | None, record: Mapping[str, Any]) -> dict[str, Any]:
    """Add `env`, unless a child already has, and append the record to `path` as one line.

    With no path, a child hands the record to its parent, and any other process prints it.
    """
    complete: dict[str, Any] = _plain({**record, "env": record.get("env") or env_fingerprint()})
    if isolated_case() is not None:
        _watch_whole_case().reject_cpu()
        complete = tenancy.opened(complete)
    else:
        complete = tenancy.closed(complete)
    line = json.dumps(complete, allow_nan=False)
    destination = path or os.environ.get(RECORD_VARIABLE)
    if destination:
        os.makedirs(os.path.dirname(os.path.abspath(destination)), exist_ok=True)
        with open(destination, "ab") as file:
            file.write(line.encode() + b"\n")
    else:
        print(line, flush=True)
    return complete


@functools.cache
def _watch_whole_case() -> LaunchWatch:
    """Workers and CPU launches count even where a case starts them outside a timer."""
    host_memory.watch_workers()
    return watch_launches().__enter__()


def _plain(value: Any) -> Any:
    """The same data in strict JSON's types: arrays become lists; NaN and infinity, None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return [_plain(item) for item in sorted(value)]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
