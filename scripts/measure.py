"""The measurement API for benchmark drivers. See references/harness.md.

Import it; there is nothing to run. It needs the `warp_eval` package beside it.
"""

from warp_eval.harness.environment import env_fingerprint
from warp_eval.harness.figures import comparison, sig2
from warp_eval.harness.gpu.device_memory import device_baseline, device_memory
from warp_eval.harness.gpu.gpu_lock import gpu_lock
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.harness.gpu.tenancy import watch_tenants
from warp_eval.harness.gpu.warp_parts import watch_warp_parts
from warp_eval.harness.gpu.warp_runtime import (
    WarpDeviceError,
    describe_warp_device,
    require_warp_cuda,
)
from warp_eval.harness.host_memory import (
    host_memory,
    peak_rss_bytes,
    reset_peak_rss,
    retained_bytes,
)
from warp_eval.harness.null_test import null_test
from warp_eval.harness.processes.isolation import run_interleaved, run_isolated
from warp_eval.harness.records import emit, isolated_case
from warp_eval.harness.timing import device_time, time_it, time_phases

__all__ = [
    "WarpDeviceError",
    "comparison",
    "describe_warp_device",
    "device_baseline",
    "device_memory",
    "device_time",
    "emit",
    "env_fingerprint",
    "gpu_lock",
    "host_memory",
    "isolated_case",
    "null_test",
    "peak_rss_bytes",
    "require_warp_cuda",
    "reset_peak_rss",
    "retained_bytes",
    "run_interleaved",
    "run_isolated",
    "sig2",
    "time_it",
    "time_phases",
    "watch_launches",
    "watch_tenants",
    "watch_warp_parts",
]
