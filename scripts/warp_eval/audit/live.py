"""The audit of a seam whose calls cannot be saved: it runs inside the workload, then ends it."""

from __future__ import annotations

import functools
import inspect
import json
import multiprocessing
import os
from pathlib import Path
from typing import Any

from warp_eval.audit.by_reference import ReferenceCases
from warp_eval.audit.footprint import CaseLog
from warp_eval.audit.oracle import in_place_of
from warp_eval.audit.spoilt_context import SpoiltContext
from warp_eval.audit.traits import traits_of
from warp_eval.capture import chance
from warp_eval.capture.outcome import observe
from warp_eval.messages import LiveAudit
from warp_eval.target import ArgumentBinder, Arguments, Function
from warp_eval.values.arrays import view
from warp_eval.values.comparison import same
from warp_eval.values.walk import numbers_in
from warp_eval.values.writes import overwrite


class StandIn:
    """What a pass in the mode `visit` calls in the seam's place."""

    def __init__(self, request: LiveAudit, function: Function) -> None:
        self._request, self._function, self._root = request, function, Path(request["root"])
        self._log = CaseLog(request)
        self._cases: ReferenceCases | None = None
        self._calls, self._inside = 0, False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._inside:
            return self._function(*args, **kwargs)
        self._inside = True
        request, call = self._request, self._calls
        self._calls += 1
        # Only now has the seam's module run to its end, so only now can an oracle import it.
        if self._cases is None:
            called = in_place_of(self._function, self._root, request["oracle"])
            self._log.watch_route()
            watched = functools.partial(observe, called, loop_state=request.get("loop_state", ()))
            self._cases = ReferenceCases(called, watched, self._log, request)
            chance.take_over()
        cases = self._cases
        arguments = ArgumentBinder(self._function)(args, kwargs)

        def as_recorded() -> Arguments:
            chance.seed(request["seed"] + call)
            return self._given(cases, dict(arguments), call)

        traits = traits_of(arguments)
        try:
            outcome = cases.real(call, as_recorded)
            if outcome is not None and self._calls < request["calls"]:
                self._inside = False
                is_generator = inspect.isgeneratorfunction(self._function)
                return iter(outcome.returned) if is_generator else outcome.returned
            if outcome is not None and "made up" in request["cases"]:
                cases.made_up(as_recorded, request["seed"])
            reply = self._log.reply({**traits, **cases.finish()})
        except SpoiltContext:
            reply = self._log.reply_when_spoilt()
        Path(request["reply"]).write_text(json.dumps(reply), encoding="utf-8")
        # A pool would wait for ever for a worker that is gone, so a worker goes on to its end.
        if multiprocessing.parent_process() is None:
            os._exit(0)
        return self._function(*args, **kwargs)

    @staticmethod
    def _given(cases: ReferenceCases, arguments: Arguments, call: int) -> Arguments:
        """Gives the arrays the reference's values, since rounding makes two simulations drift."""
        recorded = cases.reference.inputs[call] if call < len(cases.reference.inputs) else {}
        for path, place in numbers_in(arguments).items():
            wanted = recorded.get(path)
            if wanted is None or cases.reference.is_kept(path):
                continue
            present = view(place.value)
            if present.shape == wanted.shape and not same(present, wanted):
                overwrite(arguments, path, wanted.copy())
        return arguments
