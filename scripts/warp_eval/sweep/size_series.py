"""The parent's side of a size series: which sizes run, and the reference's run before each."""

from __future__ import annotations

import argparse
import functools
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from warp_eval.harness.processes.isolation import run_interleaved, run_isolated
from warp_eval.sweep.cases import SPENT, Cases

SAMPLING_S = 0.5
TIMEOUT_S = 60.0
CHECK_S = 20.0
SECONDS_PER_AXIS = 90.0
# Ten times the data would take at least ten times this, for each of several calls.
SLOWEST_TO_ENLARGE_S = 0.5
DECADES = (-2, -1, 0, 1, 2, 3)
SMALLEST_SIZE = 8

TODAY = "baseline"
# A case that is no route's starts with the underscore that would follow a route's name.
AXES_CASE = "_axes"
ALL_SIZES = "sizes"
"""What is left out if no axis is found."""
CANNOT_RESIZE = "cannot_resize"
REFERENCE_VARIABLE = "WARP_EVAL_REFERENCE"
CHECK_VARIABLE = "WARP_EVAL_CHECK_SECONDS"
"""Set only where a result can be checked."""


class Axis(NamedTuple):
    name: str
    captured: int
    dimensions: int = 1
    """The power of the size with which the data grows."""
    follows: Sequence[str] | None = None
    """The lengths and numbers that change with it. None where a recipe makes the inputs."""
    changes_globals: bool = False

    def sizes(self) -> list[int]:
        """Each has about ten times the data of the one before."""
        spread = (round(self.captured * 10 ** (each / self.dimensions)) for each in DECADES)
        return sorted({size for size in spread if size >= min(SMALLEST_SIZE, self.captured)})


class AllSeries:
    """`sizes` are a recipe's."""

    def __init__(self, cases: Cases, options: argparse.Namespace, sizes: Mapping[str, int] | None):
        self._cases, self._options, self._sizes = cases, options, sizes

    def check_a_smaller_size(self) -> None:
        """On each axis, whatever time is left. It is cheap, and shows a length taken as fixed."""
        for axis in self._axes:
            smaller = [size for size in axis.sizes() if size < axis.captured]
            size = max(smaller, default=(axis.captured + 1) // 2)
            _Series(self._cases, self._options, axis, SECONDS_PER_AXIS).run([size])

    def run(self) -> None:
        cases = self._cases
        # With no time left, the axes are needed only to complete a series that was begun.
        begun = any("axis" in record for record in cases.done.values())
        if self._sizes is None and not (begun or cases.seconds_left()):
            cases.leave_out(ALL_SIZES, SPENT)
        for done, axis in enumerate(self._axes):
            share = cases.seconds_left() / (len(self._axes) - done)
            _Series(cases, self._options, axis, min(SECONDS_PER_AXIS, share)).run(axis.sizes())

    @functools.cached_property
    def _axes(self) -> list[Axis]:
        if self._sizes is None:
            return _found(self._cases)
        return [Axis(*each) for each in self._sizes.items()]


def _found(cases: Cases) -> list[Axis]:
    """The parent loads nothing of the target, so a child looks at the captured call."""
    if ALL_SIZES in cases.done:
        return []
    record = run_isolated(AXES_CASE, timeout=TIMEOUT_S)
    if "error" in record:
        cases.leave_out(ALL_SIZES, f"the search for what can grow {record['error']}")
    elif not record["axes"]:
        cases.leave_out(ALL_SIZES, "none of its inputs has a length that could grow")
    return [Axis(**each) for each in record.get("axes", ())]


class _Series:
    def __init__(self, cases: Cases, options: argparse.Namespace, axis: Axis, seconds: float):
        self._cases, self._options, self._axis = cases, options, axis
        self._end = time.monotonic() + seconds
        self._dropped: dict[str, str] = {}
        self._unchecked: str | None = None

    def run(self, sizes: Sequence[int]) -> None:
        for size in sizes:
            if len(self._dropped) == len(self._options.routes):
                return
            cases = {f"{each}_{self._axis.name}-{size}": each for each in self._options.routes}
            for case, route in cases.items():
                if route in self._dropped or not self._left():
                    self._cases.leave_out(case, self._dropped.get(route, SPENT), **self._at(size))
            if due := {case: each for case, each in cases.items() if case not in self._cases.done}:
                with tempfile.TemporaryDirectory(dir=self._options.copies) as folder:
                    self._measure(due, size, Path(folder))
            for case, route in cases.items():
                if reason := self._reason_to_stop(self._cases.done[case]):
                    self._dropped.setdefault(route, reason)

    def _measure(self, due: Mapping[str, str], size: int, folder: Path) -> None:
        shared = {REFERENCE_VARIABLE: str(folder / "reference")}
        if self._axis.follows is not None and not self._unchecked:
            refusal = self._record_reference(size, shared, folder, self._left() / (len(due) + 1))
            if refusal:
                for case in due:
                    self._cases.leave_out(case, refusal, **self._at(size), **{CANNOT_RESIZE: True})
                return
        limit = min(TIMEOUT_S, self._left() / len(due))
        if not self._unchecked:
            shared[CHECK_VARIABLE] = str(min(CHECK_S, max(limit, SAMPLING_S)))
        if self._axis.changes_globals:
            # Numba's stored code holds the values that globals had when it was compiled.
            shared["NUMBA_CACHE_DIR"] = str(folder / "routes")
        records = run_interleaved(
            {case: {**self._cases.environment(each), **shared} for case, each in due.items()},
            budget_s=min(SAMPLING_S, limit / (10 * len(DECADES))),
            timeout=limit,
            memory_cap=self._options.memory_cap,
            afterwards_s=TIMEOUT_S,
        )
        unchecked = self._unchecked or _unrepeatable(records)
        for record in records:
            check = {"check": {"unchecked": unchecked}} if unchecked and "timing" in record else {}
            self._cases.keep({**record, **self._at(size), **check})

    def _record_reference(
        self, size: int, shared: Mapping[str, str], folder: Path, seconds: float
    ) -> str | None:
        """Gives the reason why these inputs are no use, if they are not."""
        # Numba then raises where it would read past an array. Such code must reach no other run.
        bounds = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(folder / "checked")}
        record = run_isolated(
            f"_{self._axis.name}-{size}",
            extra_env={**self._cases.environment(TODAY), **shared, **bounds},
            timeout=min(CHECK_S, seconds),
            memory_cap=self._options.memory_cap,
        )
        if record.get("timed_out") or record.get("out_of_memory"):
            lacking = "time" if record["timed_out"] else "memory"
            self._unchecked = f"the reference ran out of {lacking}"
        elif "error" in record:
            refusal: str = record["error"]
            return refusal if record.get(CANNOT_RESIZE) else f"the reference's run {refusal}"
        return None

    def _reason_to_stop(self, record: Mapping[str, Any]) -> str | None:
        if record.get("out_of_memory"):
            return "a smaller size ran out of memory"
        if record.get(CANNOT_RESIZE):
            # A recipe refuses at no cost, and may well take the next size.
            is_final = self._axis.follows is not None and record["size"] > self._axis.captured
            return record["error"] if is_final else None
        if "error" in record:
            return record["error"] if record.get("left_out") else "a smaller size did not finish"
        if record["timing"]["seconds"] > SLOWEST_TO_ENLARGE_S:
            return f"a call at a smaller size took over {SLOWEST_TO_ENLARGE_S} s"
        return None

    def _at(self, size: int) -> dict[str, Any]:
        axis = self._axis
        point = {"axis": axis.name, "size": size, "captured_size": axis.captured}
        return {
            **point,
            "inputs": "assembled",
            **({"follows": axis.follows} if axis.follows else {}),
        }

    def _left(self) -> float:
        return max(0.0, self._end - time.monotonic())


def _unrepeatable(records: list[dict[str, Any]]) -> str | None:
    """No route can be held to results that today's code itself does not give again."""
    checks = (each.get("check", {}) for each in records if each["case"].startswith(f"{TODAY}_"))
    if any(check.get("against_today") and check["wrong"] for check in checks):
        return "today's code does not give the same results twice"
    return None
