"""Runs one pass: ``python -S -m warp_eval.profile.supervisor REQUEST.json REPLY.json``.

It times the command, weighs its whole process tree, ends that tree when the window closes or the
command exits, and gathers what the processes saw.
"""

from __future__ import annotations

import contextlib
import ctypes
import glob
import json
import os
import signal
import sys
import threading
import time
from typing import Any

from warp_eval.harness import rss
from warp_eval.harness.processes import process_tree
from warp_eval.messages import WorkloadReply, WorkloadRequest
from warp_eval.profile.elsewhere import written_elsewhere
from warp_eval.profile.keeping import Keeper
from warp_eval.profile.ledger import mapped_numbers, read_ledger
from warp_eval.profile.sampling.memory_watch import TREE_FILE
from warp_eval.profile.sites import wrapped_sites
from warp_eval.profile.tree_on_device import TreeOnDevice
from warp_eval.profile.window import CLOSED_FILE, shared_clock
from warp_eval.profile.wrappers.marking import marked

POLL_S = 0.02
GRACE_S = 3.0
PYTHON_START_S = 0.5
TIMED_DUTY, UNTIMED_DUTY = 0.01, 0.25
"""The part of one core that weighing the tree may take."""
ELSEWHERE_FILE = "elsewhere"
"""From this, `shield.py` learns which other folders to keep later runs from."""
_SET_CHILD_SUBREAPER = 36


class Tree:
    def __init__(self, folder: str, is_first_run: bool) -> None:
        self._folder, self._is_first_run = folder, is_first_run
        self._duty = UNTIMED_DUTY if is_first_run else TIMED_DUTY
        self._published = mapped_numbers(os.path.join(folder, TREE_FILE), 1)
        self.peak = 0
        self.alive_at_peak: list[int] = []
        self.closed_at: float | None = None
        self.unobserved_s = 0.0
        """The time during which none of the Python processes that we observe was alive."""
        self._ending = threading.Lock()
        self.on_device = TreeOnDevice()
        self._workers: list[int] = []

    def run(self, command: str, redirections: list[Any]) -> int:
        if sys.platform == "linux":
            # Orphans then stay our descendants.
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self.started = shared_clock()
        self._shell = os.posix_spawn(
            "/bin/sh",
            ["/bin/sh", "-c", command],
            os.environ,
            file_actions=redirections,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            pid, status = os.wait()
            while pid != self._shell:
                pid, status = os.wait()
            self.ended = shared_clock()
        finally:
            self._end()
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        code = os.waitstatus_to_exitcode(status)
        return 0 if self.closed_at else code if code >= 0 else 128 - code

    def _watch(self) -> None:
        weigh_at, mark = 0.0, os.path.join(self._folder, CLOSED_FILE)
        while not self.closed_at:
            began = time.perf_counter()
            time.sleep(POLL_S)
            if self._is_first_run and self._has_lost_sight():
                self.unobserved_s += time.perf_counter() - began
            with contextlib.suppress(OSError, ValueError), open(mark, "rb") as file:
                self.closed_at = float(file.readline())
            self.on_device.poll(lambda: [*self._workers, *map(_pid_of, _stems(self._folder))])
            if time.perf_counter() > weigh_at or self.closed_at:
                spent = time.thread_time()
                self._weigh()
                weigh_at = time.perf_counter() + (time.thread_time() - spent) / self._duty
        self._end()

    def _has_lost_sight(self) -> bool:
        """The start of the first Python is start-up, although it has no ledger yet."""
        pids = [_pid_of(stem) for stem in _stems(self._folder)]
        is_starting = not pids and shared_clock() - self.started < PYTHON_START_S
        return not is_starting and all(_group_of(pid) is None for pid in reversed(pids))

    def _weigh(self) -> None:
        """Pages that processes share count once. A lone process knows its own peak better."""
        pids = self._workers = process_tree.workers()
        marks = {pid: rss.kib_field(f"/proc/{pid}/status", b"VmHWM:") or 0 for pid in pids}
        largest = max(marks.values(), default=0)
        alone = sum(marks.values()) - largest < 4 * 2**20
        total = self._published[0] = 0 if alone else sum(process_tree.shares(pids).values())
        if max(total, largest) > self.peak:
            self.peak, self.alive_at_peak = max(total, largest), pids

    def _end(self) -> None:
        """Parents go first, so that a script does not move on to its next command."""
        with self._ending:
            deadline, told = time.monotonic() + GRACE_S, set[int]()
            while (pids := self._alive()) and time.monotonic() < deadline + GRACE_S:
                late = time.monotonic() > deadline
                for pid in pids if late else [pid for pid in pids if pid not in told]:
                    told.add(pid)
                    with contextlib.suppress(OSError):
                        os.kill(pid, signal.SIGKILL if late else signal.SIGTERM)
                time.sleep(0.005)

    def _alive(self) -> list[int]:
        if process_tree.IS_VISIBLE:
            pids = process_tree.descendants(os.getpid())
            return [pid for pid in pids if process_tree.resident_bytes(pid)]
        # Without /proc, the processes are known by their ledgers and by our process group.
        known = [self._shell, *map(_pid_of, _stems(self._folder))]
        return [pid for pid in known if _group_of(pid) == os.getpgrp()]


def _group_of(pid: int) -> int | None:
    with contextlib.suppress(OSError):
        return os.getpgid(pid)
    return None


def _stems(folder: str) -> list[str]:
    files = sorted(glob.glob(os.path.join(glob.escape(folder), "*.numbers")))
    return [file.removesuffix(".numbers") for file in files]


def _pid_of(stem: str) -> int:
    return int(os.path.basename(stem).partition("-")[0])


def _gather(request: WorkloadRequest, tree: Tree) -> WorkloadReply:
    ids = [site.id for site in wrapped_sites(request)[0]]
    processes, stacks, peaks = [], [], [tree.peak]
    for stem in _stems(request["observations"]):
        processes.append(read_ledger(stem, ids))
        peaks.append(processes[-1].pop("peak_bytes"))
        if os.path.exists(f"{stem}.stacks"):
            with open(f"{stem}.stacks", encoding="utf-8") as file:
                sampled = json.load(file)
            peaks.append(sampled["peak_bytes"])
            gone = {} if _pid_of(stem) in tree.alive_at_peak else {"at_peak_bytes": 0}
            stacks += [{**stack, **gone} for stack in sampled["stacks"]]
    return {
        "seconds": (tree.closed_at or tree.ended) - tree.started,
        "unobserved_s": tree.unobserved_s,
        "window_closed": tree.closed_at is not None,
        "peak_bytes": max(peaks) or None,
        "device": tree.on_device.summary([each.pop("on_device") for each in processes]),
        "processes": processes,
        "stacks": stacks,
    }


def main(request_file: str, reply_file: str) -> int:
    with open(request_file, encoding="utf-8") as file:
        request: WorkloadRequest = json.load(file)
    os.environ["WARP_EVAL_PASS"] = request_file
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    tree = Tree(request["observations"], is_first_run=request["mode"] == "sample")
    results, seen = request.get("results"), request["observations"]
    with marked(request["root"], wrapped_sites(request)[0]):
        keeper = Keeper(results["folder"], request["root"], seen) if results else None
        if keeper:
            # Sets of strings then come in the same order in every run.
            os.environ.setdefault("PYTHONHASHSEED", "0")
        status = tree.run(request["command"], keeper.redirections() if keeper else [])
        if keeper:
            keeper.finish()
    if folders := {os.path.dirname(each) for each in written_elsewhere(seen)}:
        with open(os.path.join(request["scratch"], ELSEWHERE_FILE), "ab") as known:
            known.writelines(os.fsencode(each) + b"\0" for each in folders)
    with open(reply_file, "w", encoding="utf-8") as file:
        json.dump(_gather(request, tree), file)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
