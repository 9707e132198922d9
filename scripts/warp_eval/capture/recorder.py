"""Stands in for a seam and saves a few of its calls, and every result for the floor."""

from __future__ import annotations

import contextlib
import inspect
import os
import pickle
import threading
from pathlib import Path
from typing import Any

from warp_eval.capture.mentions import mentioned_names
from warp_eval.capture.samples import COPY_METHODS, Arguments, save_origin
from warp_eval.capture.values import fingerprint, private_state
from warp_eval.target import Function, Origin, describe_error

SAMPLES_KEPT = 3
SAMPLE_BYTES = 256 * 2**20
SPOOL_BYTES = 1024 * 2**20
SPOOL_CALLS = 200_000
SPOOL_FILE = "spool"
WRITES_FILE = "writes-arguments"


class Recorder:
    def __init__(self, function: Function, origin: Origin, store: Path) -> None:
        self._function, self._origin, self._store = function, origin, store
        self._names: list[str] = []
        self._busy = threading.Lock()
        self._busy_thread = 0
        self._owner: int | None = None
        self._calls = 0
        self._kept: list[int] = []
        self._spooled = 0
        self._spool_problem: str | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # Calls that overlap, by recursion or from another thread, pass through.
        if not self._busy.acquire(blocking=False):
            if self._busy_thread != threading.get_ident():
                self._spool_problem = "its calls overlap in several threads"
            return self._function(*args, **kwargs)
        self._busy_thread = threading.get_ident()
        try:
            return (
                self._record(args, kwargs)
                if self._owns_store()
                else self._function(*args, **kwargs)
            )
        finally:
            self._busy.release()

    def finish(self) -> str | None:
        """Why the spool cannot serve a floor run, if it cannot."""
        return self._spool_problem

    def _owns_store(self) -> bool:
        if self._owner is None:
            self._owner = 0
            with contextlib.suppress(FileExistsError):
                self._store.mkdir(parents=True)
                save_origin(self._store, self._origin)
                self._names = sorted(mentioned_names(self._function))
                self._owner = os.getpid()
        return self._owner == os.getpid()

    def _record(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        call = self._calls
        self._calls += 1
        # Calls 0, 1, 2, 4, 8 and so on spread the samples over a run of unknown length.
        sampled = call & (call - 1) == 0
        if not sampled and self._spool_problem:
            return self._function(*args, **kwargs)
        before = self._state(args, kwargs)
        copies = self._copies(args, kwargs) if sampled else {}
        result = self._function(*args, **kwargs)
        if self._state(args, kwargs) != before:
            (self._store / WRITES_FILE).touch()
            self._spool_problem = "it changes its arguments or globals, which a stub would not"
        try:
            saved = pickle.dumps(result)
        except Exception as error:
            self._spool_problem = f"its result cannot be saved ({describe_error(error)})"
            return result
        if copies and len(saved) <= SAMPLE_BYTES:
            self._keep(call, copies, saved)
        self._spool(before[0], saved)
        return result

    def _state(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[str, str]:
        """The arguments, then whatever else a call could write."""
        namespace = inspect.unwrap(self._function).__globals__
        shared = [namespace.get(name) for name in self._names]
        hidden = private_state([*args, *kwargs.values()]), shared
        return fingerprint((args, kwargs)), fingerprint(hidden, objects=0)

    def _copies(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Arguments]:
        copies: dict[str, Arguments] = {}
        for method, duplicate in COPY_METHODS.items():
            # A method that fails is left out, and the replay reports if none is left.
            with contextlib.suppress(Exception):
                bound = inspect.signature(self._function).bind(*args, **kwargs)
                bound.apply_defaults()
                saved = {
                    name: pickle.dumps(duplicate(value)) for name, value in bound.arguments.items()
                }
                if sum(map(len, saved.values())) <= SAMPLE_BYTES and saved not in copies.values():
                    copies[method] = saved
        return copies

    def _keep(self, call: int, copies: dict[str, Arguments], result: bytes) -> None:
        for method, saved in copies.items():
            (self._store / f"{call}.{method}").write_bytes(pickle.dumps(saved))
        (self._store / f"{call}.result").write_bytes(result)
        self._kept.append(call)
        if len(self._kept) > SAMPLES_KEPT:
            for file in self._store.glob(f"{self._kept.pop(1)}.*"):
                file.unlink()

    def _spool(self, arguments: str, result: bytes) -> None:
        self._spooled += len(result)
        if self._spooled > SPOOL_BYTES or self._calls > SPOOL_CALLS:
            self._spool_problem = "its results exceed the cap on the replay spool"
        if not self._spool_problem:
            with (self._store / SPOOL_FILE).open("ab") as spool:
                pickle.dump((arguments, result), spool)
