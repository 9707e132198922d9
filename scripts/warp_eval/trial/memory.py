"""Device memory as the harness measures it, against blocks of known size."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import warp as wp

from warp_eval.harness.gpu.device_memory import device_baseline, device_memory
from warp_eval.harness.gpu.devices import cuda_index
from warp_eval.harness.timing import time_it
from warp_eval.trial.findings import Findings

MIB = 1 << 20
HELD, BRIEF = 128 * MIB, 320 * MIB
UNDER, OVER = 8 * MIB, 72 * MIB
"""A driver hands out memory in pieces of up to 32 MiB, and may keep some for itself."""


def check(device: str) -> Findings:
    """The peaks last as long as the process, so the smaller block comes first."""
    index, findings, held, read = cuda_index(device), Findings(), [], []
    device_baseline(index)

    def block(size: int) -> Any:
        return wp.zeros(size, dtype=wp.uint8, device=device)

    def measured(call: Callable[[], object]) -> dict[str, Any]:
        time_it(call, device=device, warmup=0)
        return device_memory(index)

    def compare(source: str, found: int | None, size: int) -> None:
        if found is not None:
            read.append(f"{source} read {found / MIB:.0f} MiB for {size // MIB}")
            findings.expect(size - UNDER <= found <= size + OVER, read[-1])

    # Without the pool, the allocator's count cannot make up for a wrong figure of NVML's.
    with wp.ScopedMempool(device, False):
        first = measured(lambda: held.append(block(HELD)))
    compare("NVML", first["workload_bytes"], HELD)
    held.clear()
    wp.synchronize_device(device)
    second = measured(lambda: block(BRIEF).size)
    if second["allocator_bytes"] is not None:
        compare("the allocator", second["allocator_bytes"], BRIEF)
        compare("both together", second["workload_bytes"], BRIEF)
    missing = {
        "NVML": first["workload_bytes"] is None and (first["unavailable"] or "it has no floor"),
        "the allocator": second["allocator_bytes"] is None and "Warp has no memory pool here",
    }
    lacks = [f"no figure from {source}: {why}" for source, why in missing.items() if why]
    findings.expect(read, "; ".join(lacks))
    findings.figures = {"held": first, "brief": second}
    findings.summary = "; ".join(read + lacks)
    return findings
