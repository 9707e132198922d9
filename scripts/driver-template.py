"""Measures the routes of one seam on its captured calls, each case in a fresh process.

    python driver.py --captures DIR --copies DIR --out FILE.jsonl [--device cuda:0] ROUTE...

`--copies` holds one copy of the target per route, named for it and with its patch applied.
This file says what each case times; warp_eval/sweep/schedule.py says which cases run.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
from pathlib import Path
from time import perf_counter
from typing import Any, Callable

import measure
from warp_eval.capture.samples import Samples
from warp_eval.sweep import schedule, size_series
from warp_eval.target import RouteWatch

# --- Fill in for the seam ---
SEAM = json.loads("""
{
  "copy_method": "pickle",
  "calls_per_run": 100,
  "sizes": [],
  "binding": null,
  "axes": [],
  "oracle": null,
  "loop_state": [],
  "tolerance": {"rtol": 1e-7, "atol": 0, "scaled": true},
  "patches": {"warp": {"enable": "PROJECT_ROUTE=warp", "route_file": "", "entry": ""}}
}
""")
# --- End ---

SIZES = {axis["name"]: axis["count"] for axis in (SEAM["binding"] or {}).get("size", [])}
CAPTURED_SIZES = SEAM.get("sizes", [])
HERE = Path(__file__).resolve().parent
# Longer than a scheduler's time slice, so that a busy neighbour slows every sample alike.
SAMPLE_S = 0.05
SLOWEST_FOR_A_NULL_TEST_S = 0.05


class Route:
    """One copy of the target with its patch switched on."""

    def __init__(self, name: str, options: argparse.Namespace) -> None:
        self.options, self.root = options, options.copies / name
        self.patch = SEAM["patches"].get(name, {})
        self.on_warp = schedule.is_warp(name)
        self.timer: dict[str, Any] = {
            "device": options.device if self.on_warp else None,
            "warp_candidate": self.on_warp,
        }
        self.calls: list[Callable[[], Any]] = []
        self.reset: Callable[[], None] = lambda: None
        self.calls_made = 0
        os.chdir(self.root)

    def import_target(self) -> None:
        self.samples = Samples(self.root, self.options.captures, SEAM["copy_method"])
        file = self.patch.get("route_file")
        self.watch = RouteWatch(self.root / file, self.patch["entry"]) if file else None

    def load_calls(self, arguments: dict[str, Any] | None = None) -> None:
        run = self.samples.run() if arguments is None else self.samples.run_of([arguments])
        self.calls, self.reset = run.calls[: SEAM["calls_per_run"]], run.reset

    def run(self, count: int | None = None, start: int = 0) -> object:
        results = None
        for call in self.calls[start:][:count]:
            results = call()
            self.calls_made += 1
        return results

    def time(self) -> dict[str, Any]:
        if self.on_warp:
            measure.device_baseline(self.options.device)
        return measure.time_it(
            self.run,
            samples=7,
            calls=len(self.calls),
            setup=self.reset,
            least_s=SAMPLE_S,
            **self.timer,
        )

    def record(self, timing: dict[str, Any]) -> dict[str, Any]:
        served, device = self.watch.served if self.watch else None, timing["device"]
        return {
            "timing": timing,
            "host": measure.host_memory(),
            "device": None if device == "cpu" else measure.device_memory(device),
            "route": {"calls": self.calls_made, "served": served},
        }


def warm(route: Route, size: int = 0) -> dict[str, Any]:
    """`size` is a place among those that the application's calls have. The first leads."""
    route.import_target()
    route.load_calls(route.samples.arguments(CAPTURED_SIZES[size]["call"]) if size else None)
    record = route.record(route.time())
    if CAPTURED_SIZES:
        record["in_the_run"] = CAPTURED_SIZES[size]
    record["host"]["retained_bytes"] = measure.retained_bytes()

    def first_call_again(times: int) -> Callable[[], object]:
        return lambda: [(route.reset(), route.run(1)) for _ in range(times)]

    # A slow call on the host cannot be one that only dispatched its work.
    if route.on_warp or record["timing"]["seconds"] < SLOWEST_FOR_A_NULL_TEST_S:
        record["null_test"] = measure.null_test(first_call_again, **route.timer)
    if route.on_warp:
        route.reset()
        with measure.watch_warp_parts() as parts:
            whole = measure.time_phases({"run": route.run}, **route.timer)["seconds"]
        parts["wrapper"] = max(0.0, whole - sum(parts.values()))
        record["timing"]["phases_s"] = {name: parts[name] / len(route.calls) for name in parts}
    return record


def one_shot(route: Route) -> dict[str, Any]:
    phases = {
        "import": route.import_target,
        "load_inputs": route.load_calls,
        "first_call": lambda: route.run(1),
    }
    with measure.watch_warp_parts(one_time=True) as parts:
        timing = measure.time_phases(phases, **route.timer)
    timing["phases_s"].update(parts)
    record = route.record(timing)
    if seconds := os.environ.get(schedule.TOTALS_VARIABLE):
        timing["totals_s"] = totals(route, timing["seconds"], float(seconds))
    return record


def totals(route: Route, first_s: float, limit_s: float) -> dict[int, float]:
    """Goes on calling in the cold process, for as long as the next total looks within reach."""
    total, reached, started = first_s, {1: first_s}, perf_counter()
    for done in range(1, 100):
        spent = perf_counter() - started
        if not limit_s or (
            done in (2, 10) and spent / (done - 1) * (9 if done < 10 else 99) > limit_s
        ):
            break
        if (place := done % len(route.calls)) == 0:
            route.reset()
        call = {"call": lambda place=place: route.run(1, place)}
        total += measure.time_phases(call, **route.timer)["seconds"]
        if done + 1 in (10, 100):
            reached[done + 1] = total
    return reached


def resized(route: Route, axis: str, size: int, as_reference: bool) -> dict[str, Any]:
    # Imported late, so that no other case carries them in its memory or its import time.
    from warp_eval.binding.recipe import NotResizable
    from warp_eval.sweep.sized_calls import RecipeCall, StretchedCall

    route.import_target()
    reference = Path(os.environ[size_series.REFERENCE_VARIABLE])
    call: RecipeCall | StretchedCall
    try:
        if SEAM["binding"]:
            call = RecipeCall(route.samples, SEAM, HERE / "recipes", axis, size)
        else:
            call = StretchedCall(route.samples, SEAM, reference, axis, size)
            if as_reference:
                call.record_reference(route.root)
                return {}
        route.load_calls(call.arguments())
    except NotResizable as why:
        return {"error": str(why), "left_out": True, size_series.CANNOT_RESIZE: True}
    record = route.record(route.time())
    # Only now, when the time and the peak memory have been read.
    if seconds := os.environ.get(size_series.CHECK_VARIABLE):
        record["check"] = call.check(float(seconds))
    return record


def axes(route: Route) -> dict[str, Any]:
    from warp_eval.sweep.sized_calls import all_series

    route.import_target()
    return {"axes": [each.axis()._asdict() for each in all_series(route.samples, SEAM)]}


def run_case(case: str, options: argparse.Namespace) -> dict[str, Any]:
    if case == size_series.AXES_CASE:
        return axes(Route(size_series.TODAY, options))
    name, _, regime = case.partition("_")
    route = Route(name or size_series.TODAY, options)
    axis, _, size = regime.rpartition("-")
    if axis:
        return resized(route, axis, int(size), as_reference=not name)
    if regime.startswith(schedule.OTHER_SIZE):
        return warm(route, int(regime.removeprefix(schedule.OTHER_SIZE)) - 1)
    captured = {"size": next(iter(SIZES.values()))} if SIZES else {}
    return {**captured, **(one_shot if regime else warm)(route)}


def run_sweep(options: argparse.Namespace) -> None:
    variables = {}
    for name, patch in SEAM["patches"].items():
        switch, _, value = patch["enable"].partition("=")
        variables[name] = {switch: value, f"{switch}_DEVICE": options.device}
    on_gpu = any(map(schedule.is_warp, options.routes))
    lock = measure.gpu_lock(options.device) if on_gpu else contextlib.nullcontext()
    with lock, measure.watch_tenants():
        schedule.Sweep(options, variables).run(SIZES or None, len(CAPTURED_SIZES))


if __name__ == "__main__":
    if case := measure.isolated_case():
        measure.emit(None, {"case": case, **run_case(case, schedule.parse_options(__doc__))})
    else:
        run_sweep(schedule.parse_options(__doc__))
