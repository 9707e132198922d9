"""Measures the variants of one seam on its captured calls, each case in a fresh process.

    python driver.py --captures DIR --copies DIR --out FILE.jsonl [--device cuda:0] CASE...

`--copies` holds one copy of the target per variant, named for it and with its patch applied.
A case is a variant's name (warm calls), NAME_cold (a new process with an empty kernel cache) or
NAME_cached (a new process that loads the kernels which an earlier case compiled).
"""

from __future__ import annotations

import argparse
import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, Callable

import measure
from warp_eval.capture.samples import Samples
from warp_eval.target import RouteWatch, prepare_call

# --- Fill in for the seam ---
COPY_METHOD = "pickle"
SIZE = 0
SWITCH = "PROJECT_FUNCTION"
ENTRY = "route_function"
ROUTE_FILES: dict[str, str] = {"warp": "package/_function_warp.py"}
# --- End ---

SAMPLES = 7
SECONDS_PER_CASE = 3.0


class Variant:
    """One copy of the target with its route switched on."""

    def __init__(self, name: str, options: argparse.Namespace) -> None:
        self.name, self.options, self.root = name, options, options.copies / name
        self.on_warp = name == "warp"
        self.timer: dict[str, Any] = {
            "device": options.device if self.on_warp else None,
            "warp_candidate": self.on_warp,
        }
        self.calls_made = 0
        os.chdir(self.root)

    def import_target(self) -> None:
        self.samples = Samples(self.root, self.options.captures, COPY_METHOD)

    def load_calls(self) -> list[Callable[[], Any]]:
        route_file = ROUTE_FILES.get(self.name)
        self.watch = RouteWatch(self.root / route_file, ENTRY) if route_file else None
        return [prepare_call(self.samples.function, each) for each in self.samples.live_arguments()]

    def run(self, calls: list[Callable[[], Any]]) -> None:
        for call in calls:
            call()
        self.calls_made += len(calls)

    def observations(self) -> dict[str, Any]:
        served = self.watch.served if self.watch else None
        return {
            "host": measure.host_memory(),
            "device": measure.device_memory(self.device_index()) if self.on_warp else None,
            "route": {"calls": self.calls_made, "served": served},
        }

    def device_index(self) -> int:
        return int(self.options.device.partition(":")[2])


def warm(variant: Variant) -> dict[str, Any]:
    variant.import_target()
    calls = variant.load_calls()
    if variant.on_warp:
        measure.device_baseline(variant.device_index())
    timing = measure.time_it(
        lambda: variant.run(calls),
        samples=SAMPLES,
        calls=len(calls),
        budget_s=SECONDS_PER_CASE,
        **variant.timer,
    )
    null_test = measure.null_test(
        lambda scale: lambda: variant.run(calls[-1:] * scale), **variant.timer
    )
    return {"timing": timing, "null_test": null_test, **variant.observations()}


def one_shot(variant: Variant) -> dict[str, Any]:
    calls: list[Callable[[], Any]] = []
    phases = {
        "import": variant.import_target,
        "load_inputs": lambda: calls.extend(variant.load_calls()),
        "first_call": lambda: variant.run(calls[:1]),
    }
    return {"timing": measure.time_phases(phases, **variant.timer), **variant.observations()}


def run_case(case: str, options: argparse.Namespace) -> None:
    name, _, regime = case.partition("_")
    record = (one_shot if regime else warm)(Variant(name, options))
    measure.emit(None, {"case": case, "size": SIZE, **record})


def run_sweep(options: argparse.Namespace) -> None:
    on_gpu = any(case.startswith("warp") for case in options.cases)
    lock = measure.gpu_lock(options.device) if on_gpu else contextlib.nullcontext(None)
    with lock as held, tempfile.TemporaryDirectory() as caches:
        for case in options.cases:
            name, _, regime = case.partition("_")
            cache = Path(caches, name)
            variables = {
                SWITCH: name,
                f"{SWITCH}_DEVICE": options.device,
                "WARP_CACHE_PATH": str(cache),
            }
            if regime == "cold":
                shutil.rmtree(cache, ignore_errors=True)
                variables["CUDA_CACHE_DISABLE"] = "1"
            record = measure.run_isolated(case, extra_env=variables)
            measure.emit(options.out, {**record, "lock": held})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--captures", "--copies", "--out"):
        parser.add_argument(name, required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("cases", nargs="+")
    options = parser.parse_args()
    if case := measure.isolated_case():
        run_case(case, options)
    else:
        run_sweep(options)


if __name__ == "__main__":
    main()
