"""The parent half of a driver: which cases run, in which order, and which are left out.

A case is a route's name (warm calls), NAME_size2 (those of the application's second size),
NAME_cold (a new process with an empty kernel cache), NAME_cached (a new process that loads compiled
kernels) or NAME_AXIS-SIZE (warm calls on assembled inputs).
A case whose record is in the output file is not run again.
"""

from __future__ import annotations

import argparse
import math
import os
from collections.abc import Mapping
from pathlib import Path

from warp_eval.harness.processes.isolation import run_interleaved, run_isolated
from warp_eval.sweep.cases import SPENT, Cases
from warp_eval.sweep.size_series import AllSeries

SAMPLING_S = 3.0
OTHER_SIZE = "size"
TOTALS_S = 12.0
TOTALS_VARIABLE = "WARP_EVAL_TOTALS_SECONDS"


def is_warp(route: str) -> bool:
    return route == "warp" or route.startswith("warp-")


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for name in ("--captures", "--copies", "--out"):
        parser.add_argument(name, required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument(
        "--seconds",
        type=float,
        default=os.environ.get("WARP_EVAL_SECONDS", math.inf),
        help="start no optional case after this time",
    )
    parser.add_argument(
        "--check-a-size", action="store_true", help="run one other size whatever the time"
    )
    parser.add_argument("--memory-cap", type=int, help="bytes that a resized case may hold")
    parser.add_argument("routes", nargs="+")
    return parser.parse_args()


class Sweep:
    def __init__(
        self, options: argparse.Namespace, variables: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._options, self._cases = options, Cases(options, variables)

    def run(self, sizes: Mapping[str, int] | None, captured_sizes: int = 1) -> None:
        """`sizes` are a recipe's. Without them, the axes are looked for in the captured call."""
        routes, cases = self._options.routes, self._cases
        # This fills the kernel cache, so that the compiler's memory is in no other case.
        for route in filter(is_warp, routes):
            self._one_shot(route, "cold", required=True)
        self._warm("")
        for size in range(2, captured_sizes + 1):
            self._warm(f"_{OTHER_SIZE}{size}")
        series = AllSeries(cases, self._options, sizes)
        if self._options.check_a_size:
            series.check_a_smaller_size()
        for route in routes:
            if is_warp(route):
                self._one_shot(route, "cached")
            else:
                self._one_shots_without_warp(route)
        series.run()

    def _warm(self, suffix: str) -> None:
        routes, cases = self._options.routes, self._cases
        due = {
            each + suffix: cases.environment(each)
            for each in routes
            if each + suffix not in cases.done
        }
        # A slow route may take ten times this for its first three samples.
        budget_s = min(SAMPLING_S, cases.seconds_left() / (10 * len(routes)))
        for record in run_interleaved(due, budget_s=budget_s, timeout=None):
            cases.keep(record)

    def _one_shots_without_warp(self, route: str) -> None:
        self._one_shot(route, "cold")
        has_run = "error" not in self._cases.done[f"{route}_cold"]
        if has_run and self._cases.caches(route).hold_kernels():
            # Without this case, Warp's cached kernels would be set against a cold compiler.
            self._one_shot(route, "cached", required=True)

    def _one_shot(self, route: str, regime: str, required: bool = False) -> None:
        case, cases, left = f"{route}_{regime}", self._cases, self._cases.seconds_left()
        if case in cases.done or not (left or required):
            cases.leave_out(case, SPENT)
            return
        caches = cases.caches(route)
        variables = {**cases.environment(route), **caches.of_every_compiler()}
        if regime == "cold":
            caches.empty()
            variables["CUDA_CACHE_DISABLE"] = "1"
            variables[TOTALS_VARIABLE] = str(min(TOTALS_S, left / 10))
        record = run_isolated(case, extra_env=variables, timeout=None if required else left)
        if record.get("timed_out"):
            cases.leave_out(case, SPENT)
        else:
            cases.keep(record)
