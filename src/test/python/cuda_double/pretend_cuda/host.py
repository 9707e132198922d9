"""Which host is staged. The switches are environment variables, so that children inherit them."""

from __future__ import annotations

import os

_KINDS = {"old-driver", "old-gpu", "no-context", "container", "busy", "mig", "exclusive"}
_staged = {kind.strip() for kind in os.environ.get("PRETEND_CUDA_HOST", "").split(",")} - {""}

POOL = os.environ.get("PRETEND_CUDA_POOL") or None
TOTAL_BYTES = int(os.environ.get("PRETEND_CUDA_BYTES") or 8 << 30)
THREADS = int(os.environ.get("PRETEND_CUDA_THREADS") or 1)

if _staged - _KINDS:
    raise ValueError(f"PRETEND_CUDA_HOST has {sorted(_staged - _KINDS)}: use {sorted(_KINDS)}")
if "exclusive" in _staged and POOL is None:
    raise ValueError("an exclusive GPU must see other processes: set PRETEND_CUDA_POOL to a folder")


def is_staged(kind: str) -> bool:
    return kind in _staged
