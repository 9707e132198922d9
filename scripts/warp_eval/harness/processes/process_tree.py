"""The descendants of a process, their memory, and its threads' CPU time. Only Linux tells."""

from __future__ import annotations

import os
import sys
import time
from typing import NamedTuple

from warp_eval.harness.rss import kib_field

IS_VISIBLE = sys.platform == "linux"


class _Process(NamedTuple):
    parent: int
    sizes: tuple[bytes, bytes]


def descendants(root: int) -> list[int]:
    return _below(root, _table())


def workers() -> list[int]:
    """This process's descendants that have memory of their own. One system call if it has none."""
    if sys.platform != "linux":
        return []
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    table = _table()
    # Between vfork and exec a child shows its parent's memory as its own.
    return [
        pid
        for pid in _below(os.getpid(), table)
        if table[pid].parent not in table or table[pid].sizes != table[table[pid].parent].sizes
    ]


def shares(pids: list[int]) -> dict[int, int]:
    """Each one's resident memory, such that their sum counts a shared page once.

    A process that ends after it was read leaves its share to those that are read later. So all are
    read twice, and each has the smaller figure.
    """
    first = {pid: proportional_bytes(pid) for pid in pids}
    return {pid: min(size, proportional_bytes(pid)) for pid, size in first.items()}


def proportional_bytes(pid: int) -> int:
    """Resident memory with each shared page split among its users."""
    shared_out = kib_field(f"/proc/{pid}/smaps_rollup", b"Pss:")
    return shared_out or resident_bytes(pid)


def resident_bytes(pid: int) -> int:
    """Far cheaper to read than the proportional figure."""
    return kib_field(f"/proc/{pid}/status", b"VmRSS:") or 0


def thread_cpu_seconds(native_id: int) -> float | None:
    """By the kernel's clock for a thread ID. A pthread's may crash once the thread has ended."""
    try:
        return time.clock_gettime(~native_id << 3 | 6) if IS_VISIBLE else None
    except OSError:
        return None


def _below(root: int, table: dict[int, _Process]) -> list[int]:
    children: dict[int, list[int]] = {}
    for pid, process in table.items():
        children.setdefault(process.parent, []).append(pid)
    found = children.pop(root, [])
    for pid in found:
        found.extend(children.pop(pid, []))
    return found


def _table() -> dict[int, _Process]:
    table = {}
    for name in filter(str.isdecimal, os.listdir("/proc") if IS_VISIBLE else ()):
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as stat:
                # The command's name comes first, and may hold spaces and brackets.
                fields = stat.read(1024).rpartition(b")")[2].split()
            table[int(name)] = _Process(parent=int(fields[1]), sizes=(fields[20], fields[21]))
        except (OSError, IndexError):
            continue  # It ended meanwhile.
    return table
