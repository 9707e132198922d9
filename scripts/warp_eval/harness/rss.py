"""This process's resident memory, as the operating system reports it."""

from __future__ import annotations

import sys


def kib_field(path: str, label: bytes) -> int | None:
    """A `Label: 123 kB` line of a file under /proc, in bytes."""
    try:
        with open(path, "rb") as lines:
            return next((int(ln.split()[1]) * 1024 for ln in lines if ln.startswith(label)), None)
    except OSError:
        return None


def current() -> int | None:
    return kib_field("/proc/self/status", b"VmRSS:")


def peak() -> int | None:
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux ru_maxrss starts at the parent's figure, even after exec.
    return kib_field("/proc/self/status", b"VmHWM:")


def reset_peak() -> bool:
    """Lower the peak to the current figure. Only Linux can."""
    try:
        with open("/proc/self/clear_refs", "wb", buffering=0) as control:
            control.write(b"5")
    except OSError:
        return False
    return True


def release_free_pages() -> None:
    """Have glibc hand freed memory back, so that it stops counting as resident."""
    if sys.platform == "linux":
        import ctypes

        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
        if trim is not None:
            trim(ctypes.c_size_t(0))
