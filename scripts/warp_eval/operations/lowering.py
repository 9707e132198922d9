"""Tries the compiler on a seam's captured calls, and writes each back end's module and mutant."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from warp_eval.capture import chance
from warp_eval.capture.samples import Samples
from warp_eval.lower import Lowered, Refusal, lower
from warp_eval.lower.notes import Note
from warp_eval.lower.passes.between_launches.steadiness import Load
from warp_eval.messages import LowerReply, LowerRequest, Printed, Remark

BACK_ENDS = ("warp", "numba", "numpy")


def answer(request: LowerRequest) -> LowerReply:
    chance.take_over()
    samples = Samples.of(request)
    calls = [functools.partial(samples.arguments, call) for call in samples.calls]
    try:
        lowered = lower(samples.function, calls, Path(request["root"]), samples.origin.module)
    except Refusal as refusal:
        for name in BACK_ENDS if refusal.partial else ():
            _print(refusal.partial, name, Path(request["folder"]))
        return {
            "refusal": {**_remark(refusal), "path": refusal.path or samples.origin.path},
            "on_host": [],
            "share": 0,
            "part": None,
            "loop_state": [],
            "axes": [],
            "back_ends": {},
            "tensors": False,
        }
    printed = {name: _print(lowered, name, Path(request["folder"])) for name in BACK_ENDS}
    if not printed["warp"]["refusal"]:
        module = sys.modules[samples.origin.module]
        printed |= _formulations(lowered, calls, module, Path(request["folder"]))
    return {
        "refusal": printed["warp"]["refusal"],
        "on_host": [_remark(note) for note in lowered.on_host],
        "share": lowered.share,
        "part": lowered.part.title if lowered.part else None,
        "loop_state": lowered.loop_state,
        "axes": lowered.axes,
        "back_ends": printed,
        "tensors": any(each.homes for each in lowered.programs),
    }


def _formulations(
    lowered: Lowered, calls: Sequence[Load], module: ModuleType, folder: Path
) -> dict[str, Printed]:
    """Those that apply. A fault in them must not cost the seam its plain patch."""
    try:
        lowered = lowered.across(calls, module)
        return {name: _print(lowered, name, folder) for name in lowered.formulations()}
    except Exception:
        traceback.print_exc()
        return {}


def _print(lowered: Lowered, back_end: str, folder: Path) -> Printed:
    """Source goes through files, since the engine redacts the text of a reply."""
    try:
        module, mutant = lowered.module(back_end), lowered.mutant(back_end)
    except Refusal as refusal:
        return {"refusal": _remark(refusal), "fault": ""}
    (folder / f"{back_end}.py").write_text(module, encoding="utf-8")
    (folder / f"{back_end}-mutant.py").write_text(mutant.source, encoding="utf-8")
    return {"refusal": None, "fault": mutant.title}


def _remark(note: Note | Refusal) -> Remark:
    return {"path": note.path, "line": note.line, "reason": note.reason}
