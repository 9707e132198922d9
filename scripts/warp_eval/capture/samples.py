"""The captured calls of one seam, on disk. They are the user's data and stay out of the report."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Callable

from warp_eval.capture import chance
from warp_eval.capture.live_pickle import Loader
from warp_eval.capture.live_run import LiveRun, Step
from warp_eval.capture.mentions import WORKLOAD_MAIN, Reach, mentioned_globals
from warp_eval.capture.outcome import Outcome, observe
from warp_eval.capture.saving import restore_globals
from warp_eval.capture.spool import RETURNED
from warp_eval.capture.state import roots_of
from warp_eval.capture.store import ARGV_FILE, FORGETS_FILE, NAMES_FILE, Store
from warp_eval.messages import CapturedCalls
from warp_eval.target import Arguments, Function, load_seam
from warp_eval.target.script_module import load_script
from warp_eval.values import inner_functions
from warp_eval.values.fingerprint import fingerprint
from warp_eval.values.kinds import SCALARS
from warp_eval.values.path import MODULE


class Samples:
    """The seam as loaded from `root`, and fresh copies of the calls saved by one copy method."""

    def __init__(self, root: Path, store: Path, method: str) -> None:
        self._root, self._store, self._method = root, Store(store), method
        self.origin = self._store.origin()
        sys.argv = self._store.read(ARGV_FILE, sys.argv)
        self.calls, self._leading = self._store.calls(method), self._store.leading(method)
        self.weights, self.forgets = self._store.weights(method), self._store.has(FORGETS_FILE)
        saved = self._store.read(f"{self.calls[-1]}.globals") if self.calls else {}
        restored = {name for where, name in saved if where == MODULE}
        self.function: Function = load_seam(root, self.origin, restored)
        self.reach = Reach(self.function, self._store.read(NAMES_FILE))
        if self.calls:
            self._restore_globals(self.calls[-1])
        named = mentioned_globals(self.function)
        self.constants = {name: value for name, value in named.items() if type(value) in SCALARS}

    @classmethod
    def of(cls, request: CapturedCalls) -> Samples:
        return cls(Path(request["root"]), Path(request["store"]), request["method"])

    def arguments(self, call: int) -> Arguments:
        """Also puts back the globals and the random numbers of that moment."""
        module = sys.modules[self.origin.module]
        self.reach.seam.__globals__.update(self.constants)
        self._restore_globals(call)
        passed = self._load(self._store.read(f"{call}.{self._method}"))
        self.rewind(call)
        return {**passed, MODULE: module}

    def rewind(self, call: int) -> None:
        """For a call on arguments that are at hand already."""
        self._forget_results()
        chance.restore(self._store.read(f"{call}.chance"))

    def result(self, call: int) -> Any:
        """The return value. Objects that it shared with the arguments come from a fresh copy."""
        effect, _ = self._store.read(f"{call}.result")
        if effect is None:
            raise ValueError("its result could not be saved")
        roots = _OnDemand(lambda: roots_of(self.arguments(call), self.reach))
        how, value, _ = self._load(effect, roots)
        return value if how == RETURNED else [self._load(item, roots) for item in value]

    def outcome(self, call: int) -> Outcome:
        """What the call did in the workload."""
        recorded: Outcome = self._store.read(f"{call}.result")[1]
        return recorded

    def observe(self, arguments: Arguments, loop_state: Sequence[str] = ()) -> Outcome:
        """What the seam does to these arguments now."""
        return observe(self.function, arguments, self.reach, loop_state)

    def run(self) -> LiveRun:
        """Consecutive calls on shared objects if they were kept, and else the samples in turn."""
        if recorded := self.consecutive():
            return recorded[0]
        return self.run_of(self._live_arguments())

    def run_of(self, calls: list[Arguments]) -> LiveRun:
        writes = any(self.outcome(call).written for call in self.calls)
        steps = [Step(each, [], each, writes) for each in calls]
        return LiveRun(self.function, self.reach, steps, self._forget_results, self.forgets)

    def consecutive(self) -> tuple[LiveRun, list[Outcome]] | None:
        """The run that was kept, with what each of its calls did in the workload."""
        first = next((call for call in self._leading if self._store.has(f"{call}.run")), None)
        if first is None or self._store.has(f"run.unfit-{self._method}"):
            return None
        arguments, later = self.arguments(first), self._store.read(f"{first}.run")
        roots = roots_of(arguments, self.reach)
        outcomes = [self.outcome(first), *(each[2] for each in later)]
        writes = any(outcome.written for outcome in outcomes)
        steps = [Step(arguments, [], arguments, writes)]
        for moves, passed, _ in later:
            steps.append(
                Step(arguments, self._load(moves, roots), self._load(passed, roots), writes)
            )
        return LiveRun(
            self.function, self.reach, steps, self._forget_results, self.forgets
        ), outcomes

    def reject_consecutive(self) -> None:
        self._store.write(f"run.unfit-{self._method}", None)

    def _live_arguments(self) -> list[Arguments]:
        """The leading samples, sharing each unchanged argument, as the application's did."""
        objects: dict[tuple[str, str], Any] = {}
        calls = [self.arguments(call) for call in self._leading]
        if any(self.outcome(call).state() for call in self.calls):
            return calls
        return [
            {
                name: objects.setdefault((name, self._identity(value)), value)
                for name, value in each.items()
            }
            for each in calls
        ]

    def _identity(self, value: Any) -> str:
        frozen = observe(lambda: value, {}, self.reach).leaves()
        return fingerprint(list(frozen.items()))

    def _restore_globals(self, call: int) -> None:
        restore_globals(self._store.read(f"{call}.globals"), self.reach, self._load)

    def _forget_results(self) -> None:
        """Under `functools.cache` a repeated call would do no work."""
        getattr(self.function, "cache_clear", lambda: None)()

    def _load(self, data: bytes, roots: Any = None) -> Any:
        return _Loader(data, roots, self._main_module).load()

    def _main_module(self) -> str:
        """The name under which the workload's own script is loaded here."""
        script = self.origin.main_script
        if script is None or self.origin.is_main():
            return self.origin.module
        if WORKLOAD_MAIN not in sys.modules:
            load_script(self._root / script, WORKLOAD_MAIN)
        return WORKLOAD_MAIN


class _OnDemand(dict[str, Any]):
    """Few results point into their arguments, and loading those may be slow."""

    def __init__(self, load: Callable[[], dict[str, Any]]) -> None:
        self._load = load

    def __missing__(self, name: str) -> Any:
        self.update(self._load())
        return dict(self)[name]


class _Loader(Loader):
    def __init__(self, data: bytes, roots: Mapping[str, Any], main: Callable[[], str]) -> None:
        super().__init__(data, roots)
        self._main = main

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(self._renamed(module), name)
        if found is inner_functions.restored:
            return lambda home, *rest: found(self._renamed(home), *rest)
        return found

    def _renamed(self, module: str) -> str:
        return self._main() if module in ("__main__", "__mp_main__") else module
