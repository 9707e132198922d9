"""Reads a thread's frames as the target's own calls, and what the last of them is doing."""

from __future__ import annotations

import inspect
import itertools
import os
from types import CodeType, FrameType
from typing import Any, NamedTuple

import warp_eval
from warp_eval.profile.sampling import doings
from warp_eval.profile.sampling.callees import callee_name, compiled_source
from warp_eval.target.places import Places

_OWN_FOLDER = os.path.dirname(warp_eval.__file__) + os.sep
_LAUNCHERS = ("runpy", "threading", "multiprocessing.process")
_TOP_LEVEL = "<module>"


class Frame(NamedTuple):
    path: str
    symbol: str
    line: int
    in_target: bool


class Stack(NamedTuple):
    """The target's functions, outermost first, then the library function that the last called."""

    kind: str
    frames: tuple[Frame, ...] = ()


class Position(NamedTuple):
    """Where a frame was at one moment. The frame itself goes on running."""

    code: CodeType
    instruction: int
    line: int
    namespace: dict[str, Any]


def positions(frame: FrameType | None) -> list[Position]:
    """Of the frame and its callers, innermost first."""
    found = []
    while frame:
        found.append(Position(frame.f_code, frame.f_lasti, frame.f_lineno or 0, frame.f_globals))
        frame = frame.f_back
    return found


class _Code(NamedTuple):
    code: CodeType
    """Held, so that no other takes its id."""
    frame: Frame | None
    in_target: bool
    doing: str


class StackReader:
    def __init__(self, root: str) -> None:
        self._places = Places(root)
        self._codes: dict[int, _Code] = {}
        self._lines: dict[tuple[int, int], Frame | None] = {}
        self._calls: dict[tuple[int, int], tuple[str, Frame | None]] = {}

    def read(self, calls: list[Position]) -> Stack:
        # What keeps the interpreter's lock is seen only as the next Python function starts.
        if len(calls) > 1 and not _has_begun(calls[0]):
            calls = calls[1:]
        doing, library = self._call_at(calls[0])[0], None
        outside = list(itertools.takewhile(lambda at: not self._known(at).in_target, calls))
        for depth, known in enumerate(map(self._known, outside)):
            # A worker computes under the frames of the pool that started it.
            if known.doing is not doings.CODE and (depth == 0 or known.doing is not doings.WAITING):
                doing = doings.prevailing(doing, known.doing)
            if known.frame and not (library and _is_inner(known.code)):
                library = known.frame
        callers = calls[len(outside) :]
        compiled = self._call_at(callers[0])[1] if callers else None
        own = [compiled] if compiled else []
        for at in callers:
            if (known := self._known(at)).in_target and (named := self._named(at, known)):
                own.append(named)
        frames = tuple(dict.fromkeys(reversed(own)))
        if library and doing is doings.CODE and not compiled:
            frames += (library,)
        return Stack(doing if frames or doing is not doings.CODE else doings.START_UP, frames)

    def _known(self, at: Position) -> _Code:
        code = at.code
        if (known := self._codes.get(id(code))) is None:
            module = str(at.namespace.get("__name__"))
            known = self._codes[id(code)] = self._describe(code, module)
        return known

    def _describe(self, code: CodeType, module: str) -> _Code:
        """Inner functions and comprehensions go by the outermost function, as seams do."""
        symbol = getattr(code, "co_qualname", code.co_name).partition(".<locals>")[0]
        is_named = not symbol.startswith("<") or symbol == _TOP_LEVEL
        if place := self._places.of(code, code.co_firstlineno):
            frame = Frame(place[0], symbol, place[1], True)
            return _Code(code, frame if is_named else None, True, doings.CODE)
        is_named &= module not in _LAUNCHERS and not code.co_filename.startswith(_OWN_FOLDER)
        frame = Frame(module, symbol, code.co_firstlineno, False)
        doing = doings.of_library(code.co_filename, module, code.co_name)
        return _Code(code, frame if is_named else None, False, doing)

    def _named(self, at: Position, known: _Code) -> Frame | None:
        """Code outside any function goes by its line, since a loop there can be a seam."""
        if not known.frame or known.frame.symbol != _TOP_LEVEL:
            return known.frame
        key = id(known.code), at.line or 1
        if key not in self._lines:
            place = self._places.of(known.code, key[1])
            self._lines[key] = Frame(place[0], _TOP_LEVEL, place[1], True) if place else None
        return self._lines[key]

    def _call_at(self, at: Position) -> tuple[str, Frame | None]:
        """What its present call does, and the target's compiled function if that is the callee."""
        known = self._known(at)
        key = id(known.code), at.instruction
        if key not in self._calls:
            name = callee_name(known.code, at.instruction, at.line)
            source = compiled_source(name, at.namespace) if known.in_target else None
            callee = self._describe(source, "") if source else None
            self._calls[key] = (
                doings.of_callee(name, known.in_target),
                callee.frame if callee and callee.in_target else None,
            )
        return self._calls[key]


def _has_begun(at: Position) -> bool:
    return at.line != at.code.co_firstlineno or at.code.co_name.startswith("<")


def _is_inner(code: CodeType) -> bool:
    """In a library that is mostly a decorator's wrapper, whose name says nothing."""
    return bool(code.co_flags & inspect.CO_NESTED)
