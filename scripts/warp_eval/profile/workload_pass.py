"""One pass over the workload, as one of its Python processes takes part in it.

Each mode imports its own modules, since the pass that is timed pays for every import.
"""

from __future__ import annotations

import atexit
import functools
import importlib
import json
import os
from pathlib import Path
from types import FunctionType
from typing import Any, Callable

from warp_eval.messages import Visitor, WorkloadRequest
from warp_eval.profile.census import Census, Hooks
from warp_eval.profile.failure_causes import FailureCauses
from warp_eval.profile.frameworks import IN_A_GRAPH
from warp_eval.profile.ledger import Ledger
from warp_eval.profile.sites import wrapped_sites
from warp_eval.profile.window import Window
from warp_eval.profile.wrappers import closures
from warp_eval.profile.wrappers.disguise import disguise
from warp_eval.profile.wrappers.wrapping import SeamWrapper
from warp_eval.target import Function, Origin, source_function
from warp_eval.target.own_copy import prefer_copy

IN_COMPILED_CODE = "Numba compiles it, and calls from other compiled code cannot be seen"
CLOSURES = "it hands out inner functions that do its work, and a function cannot be saved"
LEAST_SAMPLED_CALL_S = 0.01
"""Before any seam is chosen, a small helper's calls must not close the window at once."""

_current: Pass | None = None


def begin(request_file: str) -> None:
    global _current
    with open(request_file, encoding="utf-8") as file:
        _current = Pass(json.load(file))


def wrap_in_worker(seam: int, function: Function, origin: Origin) -> Function:
    """For a script's function that reached this process as a pickle."""
    return _current.wrap(seam, function, origin) if _current else function


def _visiting(visitor: Visitor, function: Function) -> Function:
    """Made at the first call: NumPy must not come in before the program has set it up."""

    @functools.cache
    def stand_in() -> Any:
        return importlib.import_module(visitor["module"]).StandIn(visitor["request"], function)

    return lambda *args, **kwargs: stand_in()(*args, **kwargs)


class Pass:
    def __init__(self, request: WorkloadRequest) -> None:
        self._request, self._mode = request, request["mode"]
        self._sites, counted = wrapped_sites(request)
        self._watched, folder = len(request["seams"]), request["observations"]
        self._ledger = Ledger(folder, len(self._sites))
        least_s = LEAST_SAMPLED_CALL_S if self._mode == "sample" else 0.0
        window = (
            Window(folder, calls, counted, self._flush, least_s)
            if counted and (calls := request["window"])
            else None
        )
        self._census = Census(self._ledger, len(self._sites), window)
        self._sampler: Any = None
        if self._mode == "sample":
            from warp_eval.profile.sampling.stack_sampler import StackSampler

            self._sampler = StackSampler(request["root"], folder, self._ledger)
        if request.get("scratch") and self._mode in ("sample", "capture", "visit"):
            from warp_eval.profile.elsewhere import note_writes_elsewhere

            note_writes_elsewhere(folder, request["root"], request["scratch"])
        if results := request.get("results"):
            from warp_eval.profile.conditions import impose

            impose(results, request["root"])
        prefer_copy(request["root"], [each["path"] for each in request["seams"] + request["scope"]])
        self._failure_causes = FailureCauses(folder, request["root"])
        if unshielded := os.environ.get("WARP_EVAL_READ_ONLY"):
            from warp_eval.profile.read_only import guard

            is_timed = bool(self._sites) and self._mode in ("census", "time", "floor")
            guard(
                unshielded,
                request["scratch"],
                is_timed,
                lambda: self._failure_causes.note("write", ""),
            )
        if self._sites:
            root, only_times = Path(request["root"]), self._mode in ("census", "time")
            SeamWrapper(root, self._sites, self.wrap, self._ledger.note, only_times).install()
        atexit.register(self._flush)
        os._exit = functools.partial(self._flush_and, os._exit)  # type: ignore[assignment]
        os.register_at_fork(after_in_child=self._start_over)

    def wrap(self, seam: int, function: Function, origin: Origin) -> Function:
        note = functools.partial(self._ledger.note, seam)
        inner: Any = self._stand_in(seam, function, origin) if seam < self._watched else function

        def give_up(why: str) -> None:
            if self._mode == "capture" and inner is not function:
                note("stand_in_problem", why, True)
                inner.give_up(why)

        def untimed(why: str) -> None:
            note("untimed", why)
            give_up(why)

        def outside_graphs(*args: Any, **kwargs: Any) -> Any:
            """A stand-in copies arrays to the host, which would ruin the capture."""
            if not self._census.frameworks.is_capturing():
                return inner(*args, **kwargs)
            give_up(IN_A_GRAPH)
            return function(*args, **kwargs)

        def counting(closure: Function) -> Function:
            give_up(CLOSURES)
            return self._census.counting(seam, closure, hooks._replace(bare=closure))

        def disguised(
            original: Function, call: Function, again: Callable[[Function], Function]
        ) -> Function:
            return disguise(
                original,
                call,
                again,
                lambda: note("untimed", IN_COMPILED_CODE),
                lambda: (wrap_in_worker, (seam, original, origin)),
            )

        def wrap_closure(closure: Function) -> Function:
            return disguised(closure, counting(closure), wrap_closure)

        def wrap_compiled(compiled: Function) -> Function:
            return self.wrap(seam, compiled, origin)

        def follow(result: Any, args: tuple[Any, ...]) -> Any:
            return closures.follow(result, args[:1], inner_code, counting, wrap_closure)

        inner_code = closures.inner_functions(function)
        hooks = Hooks(function, untimed, follow if inner_code else None)
        if hasattr(type(function), "_numba_type_"):
            note("problem", IN_COMPILED_CODE)
        copies = inner is not function and self._mode in ("capture", "visit")
        counted = self._census.counting(seam, outside_graphs if copies else inner, hooks)
        return disguised(function, counted, wrap_compiled)

    def _stand_in(self, seam: int, function: Function, origin: Origin) -> Function:
        store = Path(self._sites[seam].store)
        no_floor = functools.partial(self._ledger.note, seam, "stand_in_problem")
        if self._mode == "time" or (self._mode == "visit" and seam):
            return function
        if self._mode == "census":
            from warp_eval.profile.host_fallback import watching

            found = functools.partial(self._ledger.note, seam, "host_fallback")
            return watching(function, self._census.frameworks.launches, found)
        if self._mode == "visit" and (visitor := self._request["visitor"]):
            return _visiting(visitor, function)
        if not isinstance(source_function(function), FunctionType):
            no_floor(f"a {type(function).__name__} hides its parameters")
            return function
        if self._mode == "capture":
            from warp_eval.capture.recorder import Recorder

            return Recorder(function, origin, store, no_floor, self._census.looking_away)
        from warp_eval.capture.floor import Stub

        return Stub(function, store, no_floor)

    def _start_over(self) -> None:
        self._ledger.open()
        self._census.start_over()
        self._census.frameworks.start_over()
        if self._sampler:
            self._sampler.start()

    def _flush(self) -> None:
        self._failure_causes.note_the_end()
        self._census.frameworks.finish()
        self._ledger.note_resources()
        if self._sampler:
            self._sampler.save()

    def _flush_and(self, leave: Callable[[int], None], status: int) -> None:
        try:
            self._flush()
        finally:
            leave(status)
