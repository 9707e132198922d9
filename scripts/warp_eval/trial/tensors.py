"""PyTorch's CUDA tensors through a patch, written as the engine writes one."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

from warp_eval.capture.store import Store
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.messages import PatchRequest
from warp_eval.operations import patch
from warp_eval.target import Origin, RouteWatch
from warp_eval.trial.findings import Findings

RECIPE, SWITCH = "radius-neighbours", "SEAM_PAIRS_ROUTE"
SEAM = """\
def pairs(points, radius):
    gaps = points[:, None] - points
    return ((gaps * gaps).sum(-1).sqrt() < radius).triu(1).nonzero()
"""
BINDING = {
    "roles": {
        "points": {"access": ["points"], "container": "tensor", "dtype": "float64", "rank": 2},
        "radius": {"access": ["radius"], "container": "number", "dtype": "float64", "rank": 0},
    },
    "settings": {},
    "options": {
        "reach": "radius",
        "keep": "later",
        "direction": 1,
        "images": "none",
        "closed": False,
        "squared": False,
        "precision": "float64",
        "rounding": "exact",
        "layout": {
            "pairs": ["points", "points"],
            "parts": ["column", "row"],
            "result": {
                "form": "pairs",
                "parts": ["row", "column"],
                "axis": 1,
                "container": "tensor",
                "dtype": "int64",
            },
        },
    },
}
POINTS, RADIUS, ROUNDS = 1500, 0.1, 5


def check(recipes: Path, route_file: Path, device: str) -> Findings:
    if importlib.util.find_spec("torch") is None:
        return Findings("this Python has no PyTorch", skipped=True)
    import torch

    if torch.version.cuda is None:
        return Findings(f"PyTorch {torch.__version__} is built without CUDA", skipped=True)
    torch.cuda.set_device(device)
    seam = PatchedSeam(recipes, route_file.parent, device)
    findings = seam.check(device)
    # There the patch may leave a call to the present code, but its answer must still be right.
    with torch.cuda.stream(torch.cuda.Stream(device)):
        findings.faults += [f"on a side stream, {fault}" for fault in seam.faults(device)]
    return findings


class PatchedSeam:
    def __init__(self, recipes: Path, folder: Path, device: str) -> None:
        self._device = device
        route_file = _write_patch(recipes / RECIPE, folder)
        os.environ.update({SWITCH: "warp", f"{SWITCH}_DEVICE": device})
        sys.path.insert(0, str(folder))
        self._patched = importlib.import_module("seam").pairs
        importlib.import_module(route_file.stem)
        self._watch = RouteWatch(route_file, "serve")

    def check(self, place: str) -> Findings:
        """With tensors on `place`, and on PyTorch's default stream."""
        import torch

        before = self._watch.served
        with watch_launches() as seen:
            findings = Findings(faults=self.faults(place), figures={"torch": torch.__version__})
        served = self._watch.served - before
        findings.expect(served == ROUNDS, f"the patch served {served} of {ROUNDS} calls")
        findings.expect_launches(seen, self._device)
        findings.summary = f"a patch gives the pairs that PyTorch {torch.__version__} gives"
        return findings

    def faults(self, place: str) -> list[str]:
        import torch

        faults = []
        for seed in range(ROUNDS):
            torch.manual_seed(seed)
            drawn = torch.rand(POINTS, 3, dtype=torch.float64, device=place)
            # PyTorch is still writing the points when the patch gets them.
            points = drawn + 0 * (drawn[:, None] - drawn).sum(1)
            found: Any = self._patched(points, RADIUS).clone()
            expected = getattr(self._patched, "__wrapped__", self._patched)(points, RADIUS)
            if (found.device, found.dtype) != (expected.device, expected.dtype):
                faults.append(f"call {seed} gave {found.dtype} on {found.device}")
            elif not torch.equal(found, expected):
                faults.append(f"call {seed} gave {len(found)} pairs, not PyTorch's {len(expected)}")
        return faults


def _write_patch(recipe: Path, folder: Path) -> Path:
    """Gives the route's file."""
    described = json.loads((recipe / "recipe.json").read_text(encoding="utf-8"))
    route = next(each for each in described["routes"] if each["name"] == "warp")
    (folder / "seam.py").write_text(SEAM, encoding="utf-8")
    Store(folder / "store").claim(Origin("seam.py", "pairs", "seam", False, [], None))
    request: PatchRequest = {
        "folder": str(folder),
        "store": str(folder / "store"),
        "seam": {"path": "seam.py", "symbol": "pairs", "line": 1},
        "route": {"variable": SWITCH, "route": "warp", "title": route["title"], "on_warp": True},
        "source": {
            "kind": "recipe",
            "file": recipe / route["file"],
            "binding": BINDING,
            "entry": described["entry"],
            "requires": route["requires"],
        },
    }
    return folder / str(patch.answer(request)["route_file"])
