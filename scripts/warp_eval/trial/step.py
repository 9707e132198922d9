"""The operation `trial`: one step, in a process of its own."""

from __future__ import annotations

import faulthandler
import sys
import traceback
from pathlib import Path

import warp as wp

from warp_eval.messages import CompileRequest, TrialReply, TrialRequest
from warp_eval.operations import cuda_compile
from warp_eval.trial import compiled, memory, recipes, tensors, waiting
from warp_eval.trial.findings import Findings
from warp_eval.trial.pool import NO_ROOM_ON_THE_GPU, WHERE_ARE_YOU

OF_THE_HARNESS = {
    "stopwatch": waiting.check_stopwatch,
    "driver": waiting.check_driver,
    "memory": memory.check,
}
OF_KERNELS = {"recipe": recipes.check, "program": compiled.check, "tensors": tensors.check}


def answer(request: TrialRequest) -> TrialReply:
    """An error ends the process, whose output the engine then reports."""
    faulthandler.enable()
    faulthandler.register(WHERE_ARE_YOU)
    kind, device, folder = request["kind"], request["device"], Path(request["folder"])
    if kind in OF_THE_HARNESS:
        return OF_THE_HARNESS[kind](device).reply()
    _enter(device)
    route = folder / "route.py"
    findings = OF_KERNELS[kind](Path(request["source"]), route, device)
    if device == "cpu":
        _compile_for_cuda(route, request["architecture"], findings)
    return findings.reply()


def _enter(device: str) -> None:
    """A GPU in exclusive-process mode, or a small one, has no context for a further process."""
    try:
        wp.zeros(1, device=device).numpy()
    except RuntimeError:
        traceback.print_exc()
        sys.exit(NO_ROOM_ON_THE_GPU)


def _compile_for_cuda(route: Path, architecture: int, findings: Findings) -> None:
    request: CompileRequest = {
        "file": str(route),
        "folder": str(route.with_name("cuda")),
        "architecture": architecture,
    }
    reply = cuda_compile.answer(request)
    findings.figures["kernels_compiled"] = reply["kernels"]
    findings.expect(
        reply["kernels"] and not reply["problem"],
        f"it does not compile for CUDA: {reply['problem'] or 'no kernel was written'}",
    )
