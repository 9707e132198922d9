"""How many cores this process may compute on."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Iterator

from warp_eval.harness.system_files import read_start

_CGROUPS, _OWN_GROUPS = "/sys/fs/cgroup", "/proc/self/cgroup"


def usable_cores() -> int | None:
    """The fewest that the affinity masks and the control groups' quotas allow."""
    limits = [_allowed_by_masks() or os.cpu_count()]
    for quota in _quotas():
        if len(quota) == 2 and all(part.isdecimal() for part in quota):
            limits.append(math.ceil(int(quota[0]) / int(quota[1])))
    return min(filter(None, limits), default=None)


def _allowed_by_masks() -> int:
    """Of all threads, since OpenMP may have bound each, the first too, to a single core."""
    cores: set[int] = set()
    with contextlib.suppress(OSError):
        for thread in os.listdir("/proc/self/task"):
            with contextlib.suppress(OSError):  # It ended meanwhile.
                cores |= os.sched_getaffinity(int(thread))
    return len(cores)


def _quotas() -> Iterator[list[str]]:
    """A quota and its period for the process's group and each one above it, in either version."""
    for line in read_start(_OWN_GROUPS).splitlines():
        controllers, _, group = line.partition(":")[2].partition(":")
        steps = group.split("/")
        for path in ("/".join(steps[:depth]) for depth in range(1, len(steps) + 1)):
            if not controllers:
                yield read_start(f"{_CGROUPS}{path}/cpu.max").split()
            elif "cpu" in controllers.split(","):
                files = (f"{_CGROUPS}/cpu{path}/cpu.cfs_{part}_us" for part in ("quota", "period"))
                yield [read_start(file).strip() for file in files]
