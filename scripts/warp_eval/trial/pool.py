"""Runs steps side by side under one GPU lock: ``python -m warp_eval.trial.pool DIR``.

DIR holds the plan. A step that was started leaves `output.log` in its folder, and one that has
ended leaves `ending.json`, so the engine can tell how far each got even if this process is killed.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from warp_eval.harness.processes.supervision import supervised
from warp_eval.sweep.batch import TIMED_OUT, announced_lock

NO_ROOM_ON_THE_GPU = 75
"""The exit status of a step that could not get onto the device. It is run again, alone."""
WHERE_ARE_YOU = signal.SIGUSR1
"""A step that is out of time gets this signal first, and answers with its stack."""
ANSWER_S = 1.0

Step = dict[str, Any]


class Pool:
    def __init__(self, plan: dict[str, Any], progress: Path) -> None:
        self._plan, self._progress = plan, progress
        self._deadline = time.monotonic() + plan["seconds"]
        self._running: list[str] = []
        self._ended: set[str] = set()
        self._telling = threading.Lock()

    def run(self) -> None:
        device, steps, workers = (self._plan[key] for key in ("device", "steps", "workers"))
        with announced_lock(device, self._progress) if device else contextlib.nullcontext():
            with ThreadPoolExecutor(workers) as threads:
                statuses = list(threads.map(self._attempt, steps))
            for step, status in zip(steps, statuses):
                if status == NO_ROOM_ON_THE_GPU and workers > 1:
                    self._attempt(step)

    def _attempt(self, step: Step) -> int | None:
        start, folder = time.monotonic(), Path(step["folder"])
        limit = min(self._plan["seconds_each"], self._deadline - start)
        if limit <= 0:
            return None
        self._tell(step["title"], is_running=True)
        status = _status_of([sys.executable, *step["arguments"]], folder, limit)
        partial = folder / "ending.partial"
        ending = {"status": status, "seconds": time.monotonic() - start}
        partial.write_text(json.dumps(ending), encoding="utf-8")
        partial.replace(folder / "ending.json")
        self._tell(step["title"], is_running=False)
        return status

    def _tell(self, title: str, *, is_running: bool) -> None:
        with self._telling:
            (self._running.append if is_running else self._running.remove)(title)
            (self._ended.discard if is_running else self._ended.add)(title)
            count = f"{len(self._ended)} of {len(self._plan['steps'])} ended"
            self._progress.write_text(f"{', '.join(self._running)} ({count})", encoding="utf-8")


def _status_of(command: list[str], folder: Path, limit: float) -> int:
    with (
        (folder / "output.log").open("wb") as log,
        supervised(command, os.environ, subprocess.STDOUT, stdout=log, cwd=str(folder)) as child,
    ):
        try:
            status = child.wait(limit)
        except subprocess.TimeoutExpired:
            child.send_signal(WHERE_ARE_YOU)
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(ANSWER_S)
            return TIMED_OUT
    return status if status >= 0 else 128 - status


def main(folder: Path) -> None:
    Pool(json.loads((folder / "plan.json").read_text(encoding="utf-8")), folder / "progress").run()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
