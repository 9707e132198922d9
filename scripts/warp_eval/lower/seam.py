"""Lowers a seam: as a whole if that serves, and else its costly part."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import process_time
from typing import Any

from warp_eval.lower.front.attempts import LIMIT_S, Task
from warp_eval.lower.front.functions import function_of, vectorised_of
from warp_eval.lower.front.host.observe import Observer
from warp_eval.lower.front.language.members import entries_of
from warp_eval.lower.front.source import SourceFile, Sources
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.hot_part import lower_part
from warp_eval.lower.lowered import Lowered
from warp_eval.lower.notes import Origin, Refusal, Unsupported
from warp_eval.lower.passes.between_launches.steadiness import Load
from warp_eval.lower.versions import lower_whole
from warp_eval.target.calling import Arguments, prepare_call, source_function
from warp_eval.target.syntax import in_scope
from warp_eval.values.path import MODULE


def lower(function: Any, calls: Sequence[Load], root: Path, home: str | None = None) -> Lowered:
    """Each of `calls` gives the arguments of one captured call afresh.

    `home` is the module that gets the patch. A decorator's wrapper may come from another.
    """
    sources, written = Sources(root), source_function(function)
    file = sources.file(getattr(getattr(written, "__code__", None), "co_filename", None))
    if file is None:
        raise Refusal(Origin("", 1, ""), "its source is not among the target's files")
    origin = Origin(file.path, written.__code__.co_firstlineno, "")
    deadline = process_time() + LIMIT_S

    def arguments(load: Load) -> Arguments:
        return {name: value for name, value in load().items() if name != MODULE}

    def replay(load: Load, compiled: bool = False) -> Callable[[], Any]:
        in_python = getattr(function, "py_func", function)
        return prepare_call(function if compiled else in_python, arguments(load))

    @functools.cache
    def observer_of(*loads: Load) -> Observer:
        return Observer([functools.partial(replay, load) for load in loads], sources)

    def task_for(loads: Sequence[Load]) -> Task:
        observer = observer_of(*loads)
        run = functools.partial(_run_whole, function)
        module = sys.modules[home or written.__module__]
        given = [arguments(load) for load in loads]
        return Task(origin, module, given, run, sources, observer, deadline)

    ways: list[Callable[[], Lowered]] = [lambda: lower_whole(task_for, calls, written.__qualname__)]
    if function is written and home in (None, written.__module__):
        ways.append(lambda: lower_part(task_for(calls), written, file))
    # Such a function can give its caller nothing, so it is there for its effects.
    is_given_nothing = not any(map(_can_be_written, arguments(calls[-1]).values()))
    refusals = []
    for way in ways[::-1] if is_given_nothing and _returns_nothing(file, written) else ways:
        try:
            return way()
        except Refusal as refusal:
            refusals.append(refusal)
        except Unsupported:
            continue
    refusals[0].partial = next(filter(None, (each.partial for each in refusals)), None)
    raise refusals[0]


def _can_be_written(value: Any) -> bool:
    return not isinstance(value, (type(None), int, float, str))


def _returns_nothing(file: SourceFile, written: Any) -> bool:
    try:
        nodes = in_scope(getattr(file.definition(written.__code__), "body", []))
        results = [each.value for each in nodes if isinstance(each, ast.Return)]
    except (Unsupported, TypeError):
        return False
    return all(each is None or isinstance(each, ast.Constant) for each in results)


def _seam(b: Walker, function: Any) -> Any:
    found = function_of(b, function, None) or vectorised_of(b, function)
    if found is None:
        raise Unsupported("a decorator whose source it cannot read wraps it, and may change it")
    return found


def _run_whole(function: Any, b: Walker, values: dict[str, Any]) -> Any:
    bound = inspect.BoundArguments(inspect.signature(source_function(function)), values)
    if any(p.kind is p.VAR_KEYWORD for p in bound.signature.parameters.values()):
        name = list(bound.signature.parameters)[-1]
        values[name] = entries_of(b, values[name])
    return b.call(_seam(b, function), bound.args, bound.kwargs)
