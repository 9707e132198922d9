"""Keeps a few calls of a seam: some that are spread over the run, and one run of them in a row."""

from __future__ import annotations

import contextlib
import time
from typing import Any

from warp_eval.capture import chance
from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.saving import COPY_METHODS, capped_pickle, save_globals
from warp_eval.capture.state import Snapshot
from warp_eval.capture.store import MIB, PROBLEM_FILE, Store
from warp_eval.harness.loaded import awake
from warp_eval.target import Arguments, describe_error
from warp_eval.values.kinds import SCALARS

SAMPLES_KEPT = 3
RUN_CALLS = 16
RUN_SECONDS = 0.5
SLOWEST_IN_A_RUN_SECONDS = 1.0
"""A sample of the benchmark makes only one call that is slower."""
RUN_BYTES = 16 * MIB
"""A benchmark holds all of a run's inputs, which the application did not."""


def is_sampled(call: int) -> bool:
    """Calls 0, 1, 2, 4, 8 and so on spread the samples over a run of unknown length."""
    return call & (call - 1) == 0


class _OpenRun:
    """The calls after a sample, as what the application changed and passed each time."""

    def __init__(self, first: int, arguments: Arguments, start: Snapshot) -> None:
        self.first, self.arguments, self.start = first, arguments, start
        self.steps: list[tuple[bytes, bytes, Outcome]] = []
        self.idle: Snapshot | None = None
        self.next: tuple[bytes, bytes] | None = None
        self.seconds = 0.0
        self.size = 0


class Sampler:
    """`begin` and `end` frame each call that overlaps no other."""

    def __init__(self, store: Store, reach: Reach) -> None:
        self._store, self._reach = store, reach
        self.kept: list[int] = []
        self._pending: dict[str, Any] = {}
        self._run: _OpenRun | None = None
        self._best_run: tuple[int, int] | None = None
        self._started = 0.0

    def is_in_a_run(self) -> bool:
        return self._run is not None

    def begin(self, call: int, is_sample: bool, arguments: Arguments, snapshot: Snapshot) -> None:
        self._continue_run(call, arguments)
        self._pending = self._inputs(arguments) if is_sample else {}
        if is_sample and not self._pending:
            self._drop_early_calls()
        if self._pending and self._run is None:
            self._run = _OpenRun(call, arguments, snapshot)
        self._started = time.perf_counter()

    def end(self, call: int, result: bytes | None, outcome: Outcome) -> None:
        seconds = time.perf_counter() - self._started
        if self._pending:
            self._keep(call, {**self._pending, "result": (result, outcome)})
        if run := self._run:
            run.seconds += seconds
            if run.next:
                run.steps.append((*run.next, outcome))
                run.next = None
                self._save_run(run)
            full = len(run.steps) + 1 == RUN_CALLS or (run.steps and run.seconds > RUN_SECONDS)
            is_slow = seconds > SLOWEST_IN_A_RUN_SECONDS
            if full or is_slow or not self._store.has(f"{run.first}.result"):
                self._run = None
            else:
                run.idle = Snapshot(run.arguments, self._reach)

    def _drop_early_calls(self) -> None:
        """An object that can be saved only until it has been used would be measured setting up."""
        for call in self.kept:
            self._store.remove(f"{call}.*")
        self.kept, self._run, self._best_run = [], None, None

    def _inputs(self, arguments: Arguments) -> dict[str, Any]:
        copies: dict[str, Any] = {}
        problems = []
        is_plain = all(
            type(each) in SCALARS or _is_plain_array(each) for each in arguments.values()
        )
        # Every method would save those alike.
        for method, save in list(COPY_METHODS.items())[: 1 if is_plain else None]:
            try:
                saved = save(arguments)
                if saved not in copies.values():
                    copies[method] = saved
            except Exception as error:
                problems.append(describe_error(error))
                if isinstance(error, OverflowError):
                    break  # A copy would be as large.
        if problems:
            self._store.write(
                PROBLEM_FILE, f"{_unsaved(arguments)} cannot be saved ({problems[0]})"
            )
        chance.take_over()
        return copies and {**copies, "globals": save_globals(self._reach), "chance": chance.state()}

    def _keep(self, call: int, files: dict[str, Any]) -> None:
        if not all(self._store.write(f"{call}.{end}", data) for end, data in files.items()):
            self._store.remove(f"{call}.*")
            self._store.write(PROBLEM_FILE, "its calls exceed the cap on captures")
            return
        self.kept.append(call)
        if len(self.kept) > SAMPLES_KEPT:
            in_runs = {self._run and self._run.first, self._best_run and self._best_run[1]}
            spare = [each for each in self.kept[1:-1] if each not in in_runs]
            if spare:
                self.kept.remove(spare[0])
                self._store.remove(f"{spare[0]}.*")

    def _continue_run(self, call: int, arguments: Arguments) -> None:
        run, self._run = self._run, None
        if run is None or run.idle is None or call != run.first + len(run.steps) + 1:
            return
        # What does not pickle ends the run.
        with contextlib.suppress(Exception):
            moves = [change.write for change in run.idle.changes()]
            run.next = run.start.dumps(moves), run.start.dumps(arguments)
            run.size += sum(map(len, run.next))
            self._run = run if run.size <= RUN_BYTES or not run.steps else None

    def _save_run(self, run: _OpenRun) -> None:
        """The longest run is kept, and of equals the latest, when the application has settled."""
        rank = len(run.steps), run.first
        if rank > (self._best_run or (0, 0)) and self._store.write(f"{run.first}.run", run.steps):
            if self._best_run and self._best_run[1] != run.first:
                self._store.remove(f"{self._best_run[1]}.run")
            self._best_run = rank


def _is_plain_array(value: Any) -> bool:
    array = getattr(awake("numpy"), "ndarray", None)
    return type(value) is array and not value.dtype.hasobject


def _unsaved(arguments: Arguments) -> str:
    for name, value in arguments.items():
        try:
            capped_pickle(value)
        except Exception:
            return f"the argument `{name}`"
    return "a copy of its arguments"
