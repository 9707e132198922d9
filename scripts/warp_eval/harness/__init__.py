"""The measurement harness. Drivers import it through `measure.py`.

The names here are those that the rest of this package uses.
"""

from .environment import env_fingerprint
from .host_memory import peak_rss_bytes, reset_peak_rss
from .launches import watch_launches
from .warp_runtime import describe_warp_device, require_warp_cuda

__all__ = [
    "describe_warp_device",
    "env_fingerprint",
    "peak_rss_bytes",
    "require_warp_cuda",
    "reset_peak_rss",
    "watch_launches",
]
