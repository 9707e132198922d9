"""A sweep's cases: those that have a record, what each route runs with, and the time left."""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Mapping
from typing import Any

from warp_eval.harness.kernel_caches import KernelCaches
from warp_eval.harness.records import emit

SPENT = "the time budget was spent"


class Cases:
    def __init__(
        self, options: argparse.Namespace, variables: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._options, self._variables = options, variables
        self._deadline = time.monotonic() + options.seconds
        options.out.parent.mkdir(parents=True, exist_ok=True)
        with options.out.open("a+b") as out:
            out.seek(0)
            *lines, torn = out.read().split(b"\n")
            # In place, so that a crash at this moment loses no record.
            out.truncate(out.tell() - len(torn))
        self.done = {record["case"]: record for record in map(json.loads, lines)}

    def environment(self, route: str) -> dict[str, str]:
        return {**self._variables.get(route, {}), **self.caches(route).of_warp()}

    def caches(self, route: str) -> KernelCaches:
        return KernelCaches(self._options.copies / f"{route}.kernels")

    def seconds_left(self) -> float:
        left: float = self._deadline - time.monotonic()
        return max(0.0, left)

    def leave_out(self, case: str, reason: str, **fields: Any) -> None:
        if case not in self.done:
            self.keep({"case": case, "error": reason, "left_out": True, **fields})

    def keep(self, record: dict[str, Any]) -> None:
        self.done[record["case"]] = emit(self._options.out, record)
