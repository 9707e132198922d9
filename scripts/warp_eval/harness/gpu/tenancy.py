"""Who else uses a GPU before, during and after a measurement.

Before and after, no process of ours is alive on the device. Whatever NVML then lists is
somebody else's, so no process ID has to be matched, which a container would not allow.
"""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from collections.abc import Iterator
from typing import Any, Optional

from warp_eval.harness.gpu import nvml
from warp_eval.harness.gpu.devices import CPU, cuda_index
from warp_eval.harness.gpu.gpu_identity import gpu_uuid
from warp_eval.harness.gpu.visitors import Visitors
from warp_eval.harness.processes import process_tree

Reading = dict[str, Optional[int]]

_VARIABLE = "WARP_EVAL_TENANCY"
_IDLE_PERCENT = 10
# NVML's utilization looks back by up to a second, and so may still show our own last work.
_LOOKS_BACK_S = 1.1
_WATCH_INTERVAL_S = 0.25

_visitors: dict[str, Visitors] = {}


def key(uuid: str) -> str:
    """Without the prefix, in which CUDA and NVML differ for a MIG instance."""
    return uuid.partition("-")[2]


def gpus_by_key() -> dict[str, nvml.Gpu]:
    return {key(gpu.uuid() or ""): gpu for gpu in nvml.devices()}


def read(ours: str | None = None) -> dict[str, Reading]:
    """By `key`. It waits for our own work to fade from the GPU `ours`, or else from all."""
    deadline = time.monotonic() + _LOOKS_BACK_S
    gpus = gpus_by_key()
    while True:
        readings = {name: _reading(gpu) for name, gpu in gpus.items()}
        doubtful = [each for name, each in readings.items() if ours in (None, name)]
        if not any(map(_may_be_ours, doubtful)) or time.monotonic() > deadline:
            return readings
        time.sleep(0.05)


def _reading(gpu: nvml.Gpu) -> Reading:
    listed = gpu.processes()
    return {
        "other_tenants": None if listed is None else len(listed.keys() - {os.getpid()}),
        "utilization_percent": gpu.utilization_percent(),
    }


def _may_be_ours(reading: Reading) -> bool:
    return not reading["other_tenants"] and (reading["utilization_percent"] or 0) >= _IDLE_PERCENT


@contextlib.contextmanager
def watch_tenants() -> Iterator[None]:
    """In a driver's parent: `emit` adds `contention` to the record of each child on a GPU."""
    gpus, ended = gpus_by_key(), threading.Event()
    _visitors.update({name: Visitors() for name in gpus})
    _hand_to_children(read())
    watcher = threading.Thread(target=_watch, args=(gpus, ended), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
        del os.environ[_VARIABLE]


def _watch(gpus: dict[str, nvml.Gpu], ended: threading.Event) -> None:
    while gpus and not ended.wait(_WATCH_INTERVAL_S):
        ours = {os.getpid(), *process_tree.descendants(os.getpid())}
        for name, gpu in gpus.items():
            _visitors[name].see(gpu.processes() or (), ours)


def _hand_to_children(readings: dict[str, Reading]) -> None:
    os.environ[_VARIABLE] = json.dumps(
        {
            name: {"gpu": name, "before": readings.get(name), "arrivals": visitors.arrivals}
            for name, visitors in _visitors.items()
        }
    )


def opened(record: dict[str, Any]) -> dict[str, Any]:
    """A child's record, with what its parent read before it started."""
    timing = record.get("timing")
    device = timing.get("device", CPU) if isinstance(timing, dict) else CPU
    uuid = gpu_uuid(cuda_index(device)) if _VARIABLE in os.environ and device != CPU else None
    begun = json.loads(os.environ[_VARIABLE]).get(key(uuid)) if uuid else None
    return {**record, "contention": begun} if begun else record


def closed(record: dict[str, Any]) -> dict[str, Any]:
    """The same record in the parent, once its children have ended. The next start from here."""
    if _VARIABLE not in os.environ:
        return record
    begun = record.get("contention") or {}
    gpu = begun.get("gpu", "")
    # A child that died gave no record of its own, and may have been on any GPU.
    now = read(gpu or (None if "returncode" in record else ""))
    _hand_to_children(now)
    if not gpu:
        return record
    during = _visitors[gpu].during(begun["arrivals"])
    return {**record, "contention": {"before": begun["before"], **during, "after": now.get(gpu)}}
