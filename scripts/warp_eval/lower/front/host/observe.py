"""Replays today's code, to learn what source alone does not say: times, and a library's results."""

from __future__ import annotations

import ast
import contextlib
import dis
import functools
import gc
import io
import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import process_time
from types import CodeType, FrameType
from typing import Any, Callable

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.host.probing import Sighting, probe
from warp_eval.lower.front.source import Sources
from warp_eval.lower.notes import Unsupported

SourceLine = tuple[str, int]
Lines = tuple[str, int, int]
"""A file's name, and the first and last line of a statement."""
Replay = Callable[..., Callable[[], Any]]
"""Loads one captured call afresh, and gives a function that makes it, `compiled` or as Python."""
PROFILE_S, WARM_UP_S = 6.0, 20.0
SEARCH_S, LEAST_SEARCH_S = 45.0, 2.0
_EVENTS_PER_LOOK = 16


def lines_of(filename: str, node: ast.stmt) -> Lines:
    return filename, node.lineno, node.end_lineno or node.lineno


class _Enough(BaseException):
    """Ends a replay. The target's `except Exception` does not hold it back."""


@dataclass
class Profile:
    """The time that was spent with each stack of lines."""

    seconds: float = 1e-9
    by_stack: defaultdict[tuple[SourceLine, ...], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    hits: Counter[SourceLine] = field(default_factory=Counter)
    complete: bool = True

    def share(self, lines: Lines) -> float:
        """With all that they call. A comprehension is a second frame, and counts once."""
        wanted = set(_each_of(lines))
        spent = (time for stack, time in self.by_stack.items() if not wanted.isdisjoint(stack))
        return sum(spent) / self.seconds


def _each_of(lines: Lines) -> list[SourceLine]:
    return [(lines[0], line) for line in range(lines[1], lines[2] + 1)]


class Observer:
    def __init__(self, replays: Sequence[Replay], sources: Sources) -> None:
        self._replays, self._sources = replays, sources
        self._seen: dict[tuple[tuple[Lines, ...], str], Sighting | str | None] = {}
        self._unreached: set[tuple[Lines, ...]] = set()
        self._seconds_left = SEARCH_S

    @functools.cached_property
    def profile(self) -> Profile:
        """Of the last captured call, cut short if it is slow."""
        if awake("numba") or awake("torch"):
            # Their setting up would pass for the time of whichever line calls a function first.
            self._replay(self._replays[-1], lambda *_: None, lambda _: False, WARM_UP_S)
        profile = Profile()
        stack: list[SourceLine] = []
        last = process_time()

        def trace(frame: FrameType, event: str) -> None:
            nonlocal last
            spent = process_time() - last
            profile.seconds += spent if stack else 0
            profile.by_stack[tuple(stack)] += spent
            here = (frame.f_code.co_filename, frame.f_lineno)
            if event == "call":
                stack.append(here)
            elif event == "return":
                stack.pop()
            elif event == "line":
                stack[-1] = here
                profile.hits[here] += 1
            last = process_time()

        def is_targets(code: CodeType) -> bool:
            return self._sources.file(code.co_filename) is not None

        # A sweep of all that is loaded would pass for the time of whichever line set it off.
        gc.freeze()
        try:
            profile.complete = self._replay(self._replays[-1], trace, is_targets, PROFILE_S)
        finally:
            gc.unfreeze()
        return profile

    @functools.cached_property
    def result(self) -> Any:
        """Of the last captured call."""
        with contextlib.redirect_stdout(io.StringIO()):
            return self._replays[-1]()()

    def never_ran(self, lines: Lines) -> bool:
        return self.profile.complete and not any(self.profile.hits[e] for e in _each_of(lines))

    @functools.cached_property
    def compiled_seconds(self) -> float:
        """Of the last captured call as it is, once Numba has compiled it."""
        times = []
        for _ in range(2):
            call = self._replays[-1](compiled=True)
            started = process_time()
            with contextlib.redirect_stdout(io.StringIO()):
                call()
            times.append(process_time() - started)
        return max(min(times), 1e-9)

    def sighting(self, stack: tuple[Lines, ...], source: str, calls: Any = None) -> Sighting:
        """An expression's value, just before the innermost of these statements first runs.
        It `calls` a function of the target's, or none."""
        if (stack, source) not in self._seen and stack not in self._unreached:
            found = (self._search(each, stack, source, calls) for each in reversed(self._replays))
            self._seen[stack, source] = next(filter(None, found), None)
        sighting = self._seen.get((stack, source))
        if sighting is None:
            self._unreached.add(stack)
        if not isinstance(sighting, Sighting):
            raise Unsupported(sighting or "no captured call shows what it gives")
        return sighting

    def locals_at(self, lines: Lines, visits: Sequence[int]) -> list[dict[str, Any]]:
        """A function's locals as it comes to these lines, on each such visit that a call makes."""
        found = (self._locals_at(lines, visit) for visit in visits)
        if made := [each for each in found if each is not None]:
            return made
        raise Unsupported("no captured call comes to it")

    def _locals_at(self, lines: Lines, visit: int) -> dict[str, Any] | None:
        found: list[dict[str, Any]] = []
        arrivals, was_inside = itertools.count(), False

        def look(frame: FrameType, event: str) -> None:
            nonlocal was_inside
            if event == "line" and not frame.f_code.co_name.startswith("<"):
                is_inside = _is_at(frame, (lines,))
                if is_inside and not was_inside and next(arrivals) == visit:
                    found.append(dict(frame.f_locals))
                    raise _Enough
                was_inside = is_inside

        self._look_for(self._replays[-1], look, lines)
        return found[0] if found else None

    def _search(
        self, replay: Replay, stack: tuple[Lines, ...], source: str, calls: Any
    ) -> Sighting | str | None:
        found: list[Sighting | str] = []
        _, first, last = stack[-1]

        def look(frame: FrameType, event: str) -> None:
            if first <= frame.f_lineno <= last and event == "line" and _is_at(frame, stack):
                try:
                    found.append(probe(frame, source, calls))
                except NameError:
                    found.append("it reads a variable that its own statement binds")
                    return  # A comprehension's, which a later event shows.
                except Exception as error:
                    found.append(
                        f"it raised {type(error).__name__}, with values that it may only read"
                    )
                raise _Enough

        self._look_for(replay, look, stack[-1])
        return found[-1] if found else None

    def _look_for(
        self, replay: Replay, look: Callable[[FrameType, str], None], lines: Lines
    ) -> None:
        """All searches share one allowance, or a slow seam would take minutes."""
        started = process_time()
        self._replay(replay, look, _holder_of(lines), max(self._seconds_left, LEAST_SEARCH_S))
        self._seconds_left -= process_time() - started

    def _replay(
        self,
        replay: Replay,
        on_event: Callable[[FrameType, str], None],
        is_watched: Callable[[CodeType], bool],
        seconds: float,
    ) -> bool:
        """Whether the call ran to its end."""
        call, earlier = replay(), sys.gettrace()
        deadline, events = process_time() + seconds, itertools.count()

        def trace(frame: FrameType, event: str, _: object) -> Any:
            if not next(events) % _EVENTS_PER_LOOK and process_time() > deadline:
                raise _Enough
            if event == "call" and not is_watched(frame.f_code):
                return None
            on_event(frame, event)
            return trace

        try:
            with contextlib.redirect_stdout(io.StringIO()):
                sys.settrace(trace)
                call()
        except (_Enough, SystemExit, Exception):
            return False
        finally:
            sys.settrace(earlier)
        return True


def _holder_of(lines: Lines) -> Callable[[CodeType], bool]:
    filename, first, last = lines

    @functools.cache
    def holds_it(code: CodeType) -> bool:
        starts = [line for _, line in dis.findlinestarts(code) if line]
        return code.co_filename == filename and any(first <= line <= last for line in starts)

    return holds_it


def _is_at(frame: FrameType, stack: tuple[Lines, ...]) -> bool:
    def inside(each: FrameType, lines: Lines) -> bool:
        return each.f_code.co_filename == lines[0] and lines[1] <= each.f_lineno <= lines[2]

    if not inside(frame, stack[-1]):
        return False
    wanted, caller = list(stack[:-1]), frame.f_back
    while wanted and caller:
        if inside(caller, wanted[-1]):
            wanted.pop()
        caller = caller.f_back
    return not wanted
