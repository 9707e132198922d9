"""The facts about a host that a measurement depends on, and none that identify it."""

from __future__ import annotations

import os
from typing import Any

from warp_eval.harness.cores import usable_cores
from warp_eval.harness.gpu import nvml
from warp_eval.harness.loaded import awake
from warp_eval.harness.system_files import read_start

_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
_LIBRARIES = ("numpy", "scipy", "warp", "torch", "jax", "cupy", "numba")


def env_fingerprint() -> dict[str, Any]:
    """The `env` part of a record. `versions` covers the libraries that this process imported."""
    import platform

    versions = {name: getattr(awake(name), "__version__", None) for name in _LIBRARIES}
    limits = {name: os.environ.get(name, "") for name in _THREAD_SETTINGS}
    gpu_names = dict.fromkeys(filter(None, (gpu.name() for gpu in nvml.gpus())))
    return {
        "python": platform.python_version(),
        "os": f"{platform.system()} {platform.release()} {platform.machine()}",
        "host": host_token(),
        "cpu": _cpu_model(),
        "cores": usable_cores(),
        "node_cores": os.cpu_count(),
        "threads": {
            name: count for name, count in limits.items() if count.replace(",", "").isdecimal()
        },
        "gpu": ", ".join(gpu_names) or None,
        "driver": nvml.driver_version(),
        "versions": {name: str(version) for name, version in versions.items() if version},
        "commit": os.environ.get("WARP_EVAL_COMMIT") or _checked_out_commit(),
    }


def host_token() -> str:
    """Tells two hosts apart without naming either."""
    import hashlib
    import platform

    return hashlib.sha256((read_start("/etc/machine-id") + platform.node()).encode()).hexdigest()[
        :12
    ]


def _cpu_model() -> str | None:
    for line in read_start("/proc/cpuinfo").splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return None


def _checked_out_commit() -> str | None:
    import subprocess

    try:
        git = subprocess.run(
            ["git", "rev-parse", "--verify", "HEAD"], capture_output=True, check=True, timeout=10
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return git.stdout.decode().strip()
