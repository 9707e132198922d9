"""Stands in for a seam and gives back its recorded results, so that the seam costs nothing."""

from __future__ import annotations

import pickle
from pathlib import Path
from typing import Any

from warp_eval.capture.recorder import SPOOL_FILE
from warp_eval.capture.values import fingerprint
from warp_eval.target import Function


class Stub:
    def __init__(self, function: Function, store: Path) -> None:
        self._function = function
        self._spool = (store / SPOOL_FILE).open("rb")
        self._calls = 0
        self._problem: str | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._calls += 1
        if not self._problem:
            if not self._spool.peek(1):
                self._problem = f"the workload made more than the {self._calls - 1} recorded calls"
            else:
                arguments, result = pickle.load(self._spool)
                if arguments == fingerprint((args, kwargs)):
                    return pickle.loads(result)
                self._problem = f"call {self._calls} had other arguments than the recorded one"
        # The floor is lost, but a wrong result could send the workload anywhere.
        return self._function(*args, **kwargs)

    def finish(self) -> str | None:
        """Why this run is no floor, if it is not."""
        with self._spool:
            if self._calls and not self._problem and self._spool.peek(1):
                return f"the workload stopped after {self._calls} of the recorded calls"
        return self._problem
