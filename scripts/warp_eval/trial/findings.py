"""What one step of the trial observed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from warp_eval.harness.gpu.launches import LaunchWatch
from warp_eval.messages import TrialReply


@dataclass
class Findings:
    summary: str = ""
    faults: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    skipped: bool = False

    def expect(self, holds: object, fault: str) -> None:
        if not holds:
            self.faults.append(fault)

    def expect_launches(self, seen: LaunchWatch, device: str) -> None:
        """A right answer from anywhere else says nothing of the device."""
        self.figures["launches"] = seen.count
        where = ", ".join(sorted(seen.devices)) or "no device"
        self.expect(seen.devices == {device}, f"its kernels ran on {where}, not on {device} alone")

    def reply(self) -> TrialReply:
        return {
            "summary": self.summary,
            "faults": self.faults,
            "figures": self.figures,
            "skipped": self.skipped,
        }
