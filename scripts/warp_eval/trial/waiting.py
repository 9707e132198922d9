"""Whether the harness really waits for the device. CUDA events are the witness."""

from __future__ import annotations

import functools

import warp as wp

from warp_eval.harness.gpu import cuda_driver
from warp_eval.harness.gpu.devices import cuda_index
from warp_eval.harness.stopwatch import Stopwatch
from warp_eval.harness.timing import time_it
from warp_eval.trial.busy_work import BusyWork
from warp_eval.trial.findings import Findings

ROUNDS = 5
CLOCKS_DIFFER = 0.05
MOST_OVERHEAD = 2


def check_stopwatch(device: str) -> Findings:
    work, findings = _busy_work(device)
    for name, stream in {"Warp's stream": None, "a second stream": wp.Stream(device)}.items():
        launch = functools.partial(work.launch, stream)
        readings = []
        for _ in range(ROUNDS):
            timed = time_it(launch, device=device, warp_candidate=True, warmup=0)["seconds"]
            readings.append((timed, work.seconds()))
        timed, true = min(readings, key=lambda pair: pair[0] / pair[1])
        findings.figures[name] = {"stopwatch_s": timed, "events_s": true}
        findings.summary = f"{timed * 1000:.1f} ms for a kernel of {true * 1000:.1f} ms"
        is_near = 1 - CLOCKS_DIFFER <= timed / true <= MOST_OVERHEAD
        findings.expect(is_near, f"on {name}, the stopwatch read {findings.summary}")
    stopwatch = Stopwatch()
    work.launch()
    stopwatch.time(work.is_done)
    findings.expect(stopwatch.result, "the stopwatch started before earlier work had ended")
    return findings


def check_driver(device: str) -> Findings:
    """These calls stand in for Warp's wherever PyTorch, CuPy or Numba drives the device."""
    index = cuda_index(device)
    found = cuda_driver.device(index)
    if found is None:
        return Findings(faults=[f"the driver's library does not load, or has no device {index}"])
    had_context = index in cuda_driver.live_devices()
    work, findings = _busy_work(device)
    findings.expect(not had_context, "it reports a context before any was made")
    findings.expect(index in cuda_driver.live_devices(), "it does not see Warp's context")
    names = {found.uuid(physical=physical) for physical in (True, False)}
    findings.expect(work.device.uuid in names, "it and Warp mean different GPUs by this number")
    for name, stream in {"Warp's stream": None, "a second stream": wp.Stream(device)}.items():
        work.launch(stream)
        found.synchronize()
        findings.expect(work.is_done(), f"its wait returned while a kernel ran on {name}")
        work.seconds()
    findings.expect(not found.is_capturing(), "it reports a graph capture where there is none")
    # The capture's end raises if the question has spoiled it.
    with wp.ScopedCapture(device, force_module_load=False):
        findings.expect(found.is_capturing(), "it does not see Warp's graph capture")
    findings.summary = "they find the context, wait for both streams and see a graph capture"
    return findings


def _busy_work(device: str) -> tuple[BusyWork, Findings]:
    """Where a launch itself waits, a wait that does nothing would pass."""
    work, findings = BusyWork(device), Findings()

    def outlasts_its_launch() -> bool:
        work.seconds()
        work.launch()
        return not work.is_done()

    findings.expect(
        any(outlasts_its_launch() for _ in range(ROUNDS)),
        "each launch waits for its kernel, so no wait can be tested: unset CUDA_LAUNCH_BLOCKING",
    )
    work.seconds()
    return work, findings
