"""The size of a pool of threads."""

import os


def usable_cores() -> int:
    """Those that this process may run on. In a cluster's job, the machine has many more."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
