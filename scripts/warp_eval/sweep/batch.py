"""Runs one sweep's steps under one GPU lock: ``python -m warp_eval.sweep.batch DIR``.

DIR holds the plan. Each step leaves its ending beside its log, and one that has is not run again.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from warp_eval.harness.environment import env_fingerprint
from warp_eval.harness.gpu.gpu_lock import gpu_lock
from warp_eval.harness.processes.supervision import end_tree, supervised

SECONDS_VARIABLE = "WARP_EVAL_SECONDS"
TIMED_OUT = 124
MOST_LOG_BYTES, KEPT_LOG_BYTES, LOG_CHECK_S = 64 << 20, 4096, 0.25


def main(folder: Path) -> None:
    plan = json.loads((folder / "plan.json").read_text(encoding="utf-8"))
    env = env_fingerprint()
    progress, device = folder / "progress", plan["device"]
    with announced_lock(device, progress) if device else contextlib.nullcontext() as held:
        deadline = time.monotonic() + (math.inf if plan["seconds"] is None else plan["seconds"])
        for step in plan["steps"]:
            file = Path(step["log"]).with_name("ending.json")
            if not file.exists():
                progress.write_text(step["title"], encoding="utf-8")
                _write(
                    file,
                    {
                        **_run(step, max(0.0, deadline - time.monotonic()), plan["timeout"]),
                        "env": env,
                    },
                )
    _write(folder / "done.json", {"lock": held})


@contextlib.contextmanager
def announced_lock(device: str, progress: Path) -> Iterator[dict[str, Any]]:
    """The tool shows the file's words for as long as they stand there."""
    progress.write_text(
        "waiting for the GPU, which another evaluation has locked", encoding="utf-8"
    )
    with gpu_lock(device) as held:
        progress.write_text("", encoding="utf-8")
        yield held


def _run(step: dict[str, Any], seconds_left: float, timeout: float) -> dict[str, Any]:
    if step["optional"] and not seconds_left:
        return {"status": 0, "seconds": 0.0, "left_out": True}
    variables = {**os.environ, **step["variables"], SECONDS_VARIABLE: str(seconds_left)}
    budget = seconds_left if step["optional"] else math.inf
    with _capped_log(step["log"]) as log:
        start = time.perf_counter()
        with supervised(
            step["command"], variables, subprocess.STDOUT, stdout=log, cwd=step["directory"]
        ) as process:
            # A wait with a time limit polls, and would add up to 50 ms to the figure.
            timer = threading.Timer(min(budget, timeout), end_tree, [process])
            timer.start()
            try:
                status = process.wait()
            finally:
                timer.cancel()
            seconds = time.perf_counter() - start
    status = TIMED_OUT if seconds >= timeout else status if status >= 0 else 128 - status
    return {"status": status, "seconds": seconds, "left_out": seconds >= budget}


@contextlib.contextmanager
def _capped_log(path: str) -> Iterator[int]:
    """Only the end of a step's output is needed, and all of it might fill the disk."""
    log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    ended = threading.Event()

    def trim() -> None:
        while not ended.wait(LOG_CHECK_S):
            if (size := os.fstat(log).st_size) > MOST_LOG_BYTES:
                with open(path, "r+b", buffering=0) as file:
                    last = os.pread(file.fileno(), KEPT_LOG_BYTES, size - KEPT_LOG_BYTES)
                    # Room is left for it, since the step goes on appending.
                    file.truncate(len(last))
                    file.write(last)

    trimmer = threading.Thread(target=trim)
    trimmer.start()
    try:
        yield log
    finally:
        ended.set()
        trimmer.join()
        os.close(log)


def _write(file: Path, content: dict[str, Any]) -> None:
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(content), encoding="utf-8")
    partial.replace(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
