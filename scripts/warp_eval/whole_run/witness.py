"""Saves calls from all over a run, with what its code made of them."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import os
from pathlib import Path
from typing import Any

from warp_eval.audit.kernel_skip import skip_kernels
from warp_eval.binding.limits import bounded
from warp_eval.capture import chance
from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import observe
from warp_eval.capture.saving import COPY_METHODS, save_globals
from warp_eval.capture.spool import RETURNED
from warp_eval.capture.store import ARGV_FILE, LEADING_FILE, NAMES_FILE, Store
from warp_eval.messages import Witness
from warp_eval.target import ArgumentBinder, Function, source_function
from warp_eval.values.pickling import dumps
from warp_eval.whole_run.picks import picked

SPREAD = "spread/calls"
"""Their store, in the folder of the run's results."""


class StandIn:
    def __init__(self, request: Witness, function: Function) -> None:
        self._request, self._function = request, function
        self._captured = Store(Path(request["store"]))
        self._store = Store(Path(request["folder"], SPREAD))
        is_lazy = inspect.isgeneratorfunction(source_function(function))
        self._picked = picked(request) if request["method"] and not is_lazy else set()
        self._numbers, self._owner = itertools.count(), 0
        self._latest = self._ended = 0
        self._kept: list[int] = []
        skip_kernels(request.get("skip_note"))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        call = next(self._numbers)
        self._latest, is_alone = call, self._ended == call
        try:
            if self._request.get("limited"):
                with bounded():
                    return self._function(*args, **kwargs)
            if is_alone and call in self._picked and self._owns_the_store():
                return self._witnessed(call, args, kwargs)
            return self._function(*args, **kwargs)
        finally:
            self._ended += 1

    @functools.cached_property
    def _reach(self) -> Reach:
        return Reach(self._function, self._captured.read(NAMES_FILE))

    def _owns_the_store(self) -> bool:
        if not self._owner and self._store.claim(self._captured.origin()):
            self._owner = os.getpid()
            for name in (ARGV_FILE, NAMES_FILE):
                self._store.write(name, self._captured.read(name))
        return self._owner == os.getpid()

    def _witnessed(self, call: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        method = self._request["method"]
        try:
            arguments = ArgumentBinder(self._function)(args, kwargs)
            reach = self._reach
            files = {method: COPY_METHODS[method](arguments), "globals": save_globals(reach)}
        except Exception:
            return self._function(*args, **kwargs)
        files["chance"] = chance.state()
        outcome = observe(self._function, arguments, reach, self._request["loop_state"])
        effect = None
        with contextlib.suppress(Exception):
            if self._request["keeps_results"]:
                effect = dumps((RETURNED, outcome.returned, []))
        files["result"] = effect, outcome
        # What another thread's call wrote meanwhile would be taken for this one's.
        if self._latest == call and all(self._store.write(f"{call}.{k}", files[k]) for k in files):
            self._kept.append(call)
            self._store.write(LEADING_FILE, self._kept)
        return outcome.returned
