"""What a route does during a case, beside answering: its launches and the lines that it runs."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from warp_eval.audit.kernel_skip import skip_kernels
from warp_eval.audit.spoilt_context import ContextWatch
from warp_eval.audit.traits import traits_of
from warp_eval.binding.limits import bounded
from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.harness.loaded import awake
from warp_eval.messages import AuditReply, AuditRequest
from warp_eval.target import RouteWatch, describe_error, namespace_of

REAL, FRESH, REPEATED, MADE_UP = "real", "fresh", "repeated", "made up"
FRESH_INPUTS = "fresh seeded inputs"
SAME_AGAIN = "the same call again"
IN_PLACE = "changed in place, then queried again"
TWO_OUTPUTS = "two live outputs"

LINES_PER_FRAME = 20_000
"""Tracing is slow, and a loop has shown its lines long before this."""


class CaseLog:
    """Collects one record for each case. Make it before the seam is loaded or first called."""

    def __init__(self, request: AuditRequest) -> None:
        if request["without_warp"]:
            _hide_warp()
        self.skips_kernels = request["task"] == "score without kernels"
        if self.skips_kernels:
            skip_kernels(request["skip_note"])
        self._context = ContextWatch(request)
        self.cases: list[dict[str, Any]] = []
        self._route: RouteWatch | None = None
        self._route_site = request["route"]
        self._root, self._traced = Path(request["root"]).resolve(), set(request["traced"])
        self._launches = watch_launches().__enter__()
        self._files: dict[str, str | None] = {}

    @property
    def of_outside_patch(self) -> bool:
        """Only such a patch is traced, and it brings no mutant of its own."""
        return bool(self._traced)

    def watch_route(self) -> None:
        """Once the seam's module is loaded."""
        if site := self._route_site:
            self._route = RouteWatch(self._root / site["path"], site["entry"])

    @contextlib.contextmanager
    def case(self, name: str, kind: str) -> Iterator[dict[str, Any]]:
        """An exception inside ends the case, and is its answer."""
        seen: dict[str, Any] = {"name": name, "kind": kind, "error": None, "served": False}
        seen |= {"launches": 0, "lines": [], "layout": [], "mutated": False, "where": []}
        seen |= {"outputs": 0, "wrong": [], "max_error": 0.0, "mutant_caught": False}
        seen |= {"departs": False}
        self.cases.append(seen)
        self._context.before()
        try:
            with bounded() if self.skips_kernels else contextlib.nullcontext():
                yield seen
        except (Exception, SystemExit) as error:
            seen["error"] = describe_error(error)
        if not self.skips_kernels:
            self._context.after(seen)

    def recalls(self, name: str) -> bool:
        """Whether the case spoilt an earlier process's context. Its record then stands."""
        if name in self._context.earlier:
            self.cases.append(self._context.earlier[name])
        return name in self._context.earlier

    @contextlib.contextmanager
    def watching(self, seen: dict[str, Any]) -> Iterator[None]:
        lines: set[str] = set()
        served, outer = self._served(), sys.gettrace()
        with watch_launches() as launches:
            if self._traced:
                sys.settrace(lambda frame, event, argument: self._follow(frame, lines))
            try:
                yield
            finally:
                sys.settrace(outer)
                seen.update(
                    launches=launches.count, lines=sorted(lines), served=self._served() > served
                )

    def reply(self, traits: dict[str, Any]) -> AuditReply:
        return {
            "cases": self.cases,
            "launches": self._launches.count,
            "devices": sorted(self._launches.devices),
            "packages": _installed_packages(self._root),
            "traits": traits,
        }

    def reply_when_spoilt(self) -> AuditReply:
        return {**self.reply(traits_of({})), "spoilt_by": self.cases[-1]}

    def _served(self) -> int:
        return self._route.served if self._route else 0

    def _follow(self, frame: FrameType, lines: set[str]) -> Any:
        name = frame.f_code.co_filename
        if name not in self._files:
            relative = os.path.relpath(os.path.realpath(name), self._root)
            self._files[name] = relative if relative in self._traced else None
        path, left = self._files[name], LINES_PER_FRAME

        def on_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal left
            if event == "line":
                lines.add(f"{path}:{frame.f_lineno}")
                left -= 1
                frame.f_trace_lines = left > 0
            return on_line

        return on_line if path and frame.f_code.co_name != "<module>" else None


def _hide_warp() -> None:
    """Makes `import warp` fail, as it does in a default install."""
    modules: dict[str, Any] = sys.modules
    if awake("warp"):
        raise ImportError("the seam's module imports Warp as it loads")
    modules["warp"] = None


def _installed_packages(root: Path) -> list[str]:
    """The loaded packages that are neither Python's own nor the target's."""
    standard = Path(sysconfig.get_paths()["stdlib"]).resolve()
    found = []
    for name in list(sys.modules):
        if "." not in name and (file := namespace_of(awake(name)).get("__file__")):
            path = Path(file).resolve()
            is_pythons = path.is_relative_to(standard) and "-packages" not in str(path)
            if not is_pythons and not path.is_relative_to(root):
                found.append(name)
    return sorted(found)
