"""Stands in for a seam, and records what each call was given and what it did."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Generator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import CoroutineType, GeneratorType
from typing import Any, Callable

from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import freeze, outcome_of
from warp_eval.capture.overhead import OVERHEAD
from warp_eval.capture.sampling import Sampler, is_sampled
from warp_eval.capture.sizes import SizeClass, SizeClasses
from warp_eval.capture.spool import (
    RAISED,
    RETURNED,
    YIELDED,
    YIELDED_SO_FAR,
    Key,
    SpoolWriter,
    key_of,
)
from warp_eval.capture.state import Change, Snapshot
from warp_eval.capture.store import ARGV_FILE, NAMES_FILE, PROBLEM_FILE, SAMPLE_BYTES, Store
from warp_eval.capture.temporary import FileWatch
from warp_eval.harness.loaded import awake
from warp_eval.target import ArgumentBinder, Function, Origin, describe_error, source_function
from warp_eval.values.fingerprint import arrays_in

LEAST_SAMPLES = 2
"""Of each size, whatever they cost."""


@dataclass
class _Call:
    number: int
    key: Key | None
    """None once the spool is given up."""
    snapshot: Snapshot | None
    """None for a call that is only timed."""
    sampler: Sampler | None
    size_class: SizeClass | None
    files: FileWatch | None = None
    started: float = 0.0


def is_loadable(function: Function, origin: Origin) -> bool:
    """Whether the seam's name leads to this very callable, and not to the plain function in it."""
    member = source_function(function).__globals__.get(origin.symbol, function)
    return hasattr(member, "py_func") or not hasattr(function, "py_func")


def _has_gradients(value: Any) -> bool:
    return any(getattr(array, "grad_fn", None) for array in arrays_in(value))


class Recorder:
    """`no_floor` is told why the spool cannot serve a stub. Recording happens within `aside`."""

    def __init__(
        self,
        function: Function,
        origin: Origin,
        folder: Path,
        no_floor: Callable[[str], None],
        aside: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._function, self._origin, self._no_floor = function, origin, no_floor
        self._store = Store(folder)
        self._bind = ArgumentBinder(function)
        self._aside = aside
        self._pid, self._entering = 0, threading.Lock()
        self._sizes: SizeClasses | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        passed = (*args, *kwargs.values()) if kwargs else args
        if self._pid == os.getpid() and not self._spooling:
            sizes = self._sizes
            if sizes is None:
                return self._function(*args, **kwargs)
            if size_class := sizes.at_a_glance(passed):
                self._calls += 1
                started = OVERHEAD.clock()
                result = self._function(*args, **kwargs)
                if sizes.leave(size_class, OVERHEAD.clock() - started):
                    with self._recording():
                        sizes.save()
                return result
        call = None
        with self._recording():
            if self._sizes or self._spooling:
                call = self._begin(passed, self._bind(args, kwargs))
        if call is None:
            return self._function(*args, **kwargs)
        call.started = OVERHEAD.clock()
        try:
            result = self._function(*args, **kwargs)
        except Exception as error:
            self._end(call, RAISED, error)
            raise
        if type(result) is GeneratorType and call.snapshot:
            return self._following(call, call.snapshot, result)
        self._end(call, RETURNED, result)
        return result

    def give_up(self, why: str) -> None:
        """For a seam whose calls are not what they seem, so that no sample may count."""
        self._enter_process()
        self._stop_spooling(why)
        if self._sizes:
            self._store.remove("*.result")
            self._store.write(PROBLEM_FILE, why)
            self._sizes = None

    def _enter_process(self) -> None:
        if self._pid == os.getpid():
            return
        with self._entering:
            if self._pid == os.getpid():
                return
            # The collector may end a generator's call while another is being recorded.
            self._lock = threading.RLock()
            self._reach = Reach(self._function)
            owner = self._store.claim(self._origin)
            if owner:
                self._store.write(ARGV_FILE, list(sys.argv))
            self._sizes = SizeClasses(self._store, self._reach) if owner else None
            self._spool = SpoolWriter(self._store.folder)
            self._calls = self._open = self._names_saved = 0
            self._spooling, self._writes_to_large_containers, self._overlapped = True, False, False
            self._pid = os.getpid()

    @contextlib.contextmanager
    def _recording(self) -> Generator[None, None, None]:
        """Whatever goes wrong in here must not reach the workload."""
        self._enter_process()
        with OVERHEAD.charged_to(self), self._lock, self._aside():
            try:
                yield
            except Exception as error:
                self.give_up(f"a call could not be recorded ({describe_error(error)})")

    def _begin(self, passed: tuple[Any, ...], arguments: dict[str, Any]) -> _Call | None:
        number = self._calls
        self._calls += 1
        entered = self._sizes.enter(passed, arguments) if self._sizes and not self._open else None
        size_class, is_sample = entered or (None, False)
        sampler = size_class.sampler if size_class else None
        if is_sample and sampler and len(sampler.kept) >= LEAST_SAMPLES:
            is_sample = not OVERHEAD.is_too_much_for(self)
        sampler = sampler if sampler and (is_sample or sampler.is_in_a_run()) else None
        if not (sampler or self._spooling):
            return _Call(number, None, None, None, size_class) if size_class else None
        if not number and not is_loadable(self._function, self._origin):
            self.give_up("it is compiled under another name, which a fresh process would not call")
            return None
        thorough = bool(sampler) or is_sampled(number) or self._writes_to_large_containers
        snapshot = Snapshot(arguments, self._reach, thorough)
        if self._sizes and self._names_saved != len(self._reach.names):
            self._names_saved = len(self._reach.names)
            self._store.write(NAMES_FILE, self._reach.names)
        key = key_of(arguments) if self._spooling else None
        if sampler:
            sampler.begin(number, is_sample, arguments, snapshot)
        self._overlapped |= self._open > 0
        self._open += 1
        files = FileWatch(key.paths) if key and key.paths else None
        return _Call(number, key, snapshot, sampler, size_class, files)

    def _end(self, call: _Call, how: int, value: Any, frozen: list[Any] | None = None) -> None:
        seconds = OVERHEAD.clock() - call.started
        with self._recording():
            if call.snapshot:
                self._open -= 1
                self._record(call, call.snapshot, how, value, frozen)
            sizes, size_class = self._sizes, call.size_class
            if sizes and size_class and (sizes.leave(size_class, seconds) or call.sampler):
                sizes.save()

    def _record(
        self, call: _Call, snapshot: Snapshot, how: int, value: Any, frozen: list[Any] | None
    ) -> None:
        if not (self._sizes or self._spooling):
            return
        if type(value) is CoroutineType:
            self.give_up("it is a coroutine, whose work is done after the call")
            return
        changes = snapshot.changes()
        self._writes_to_large_containers |= any(change.in_large_container for change in changes)
        effect = self._effect(snapshot, how, value, changes)
        if call.sampler and self._sizes and how in (RETURNED, YIELDED):
            call.sampler.end(call.number, effect, outcome_of(value, snapshot, changes, frozen))
        if not (self._spooling and call.key):
            return
        if effect is None:
            self._spooling = False
        elif not self._spool.add(call.key, effect, call.files.written() if call.files else {}):
            self._stop_spooling("its results exceed the cap on the replay spool")
        elif OVERHEAD.is_too_much_for(self):
            self._stop_spooling("recording every call would take longer than the run itself")

    def _effect(
        self, snapshot: Snapshot, how: int, value: Any, changes: list[Change]
    ) -> bytes | None:
        """What a stub has to do in place of the call."""
        if changes and self._overlapped:
            self._no_floor("its calls overlap while its state changes, so no write has one author")
        elif changes and how in (YIELDED, YIELDED_SO_FAR):
            self._no_floor("its state changes while it yields")
        if awake("torch") and _has_gradients([value, *(each.write.value for each in changes)]):
            self._no_floor("gradients flow through its result, and a stub would cut them off")
        # A private structure that does not pickle is left for its next user to build.
        needed = [each for each in changes if not each.is_built_on_first_use()]
        problem = ""
        for kept in (changes, needed):
            try:
                return snapshot.dumps((how, value, [each.write for each in kept]))
            except Exception as error:
                problem = describe_error(error)
        self._no_floor(f"its result or the state that it writes cannot be saved ({problem})")
        return None

    def _stop_spooling(self, why: str) -> None:
        self._spooling = False
        self._no_floor(why)

    def _following(
        self, call: _Call, snapshot: Snapshot, inner: Generator[Any, Any, Any]
    ) -> Generator[Any, Any, Any]:
        """Copies each item as it is yielded, since the caller may never ask for the next."""
        saved: list[bytes] = []
        frozen: list[Any] = []
        how, size = YIELDED_SO_FAR, 0
        resume: Function = inner.send
        sent = None
        try:
            while True:
                try:
                    item = resume(sent)
                except StopIteration as stop:
                    how = YIELDED if stop.value is None else how
                    return stop.value
                if self._sizes or self._spooling:
                    with self._recording():
                        saved.append(snapshot.dumps(item))
                        if call.sampler:
                            frozen.append(freeze(item, snapshot))
                        size += len(saved[-1]) + 100
                        if sent is not None:
                            self.give_up("it is a generator that is sent values")
                        elif size > SAMPLE_BYTES:
                            self.give_up("what it yields exceeds the cap on captures")
                try:
                    resume, sent = inner.send, (yield item)
                except BaseException as thrown:
                    resume, sent = inner.throw, thrown
        finally:
            self._end(call, how, saved, frozen)
