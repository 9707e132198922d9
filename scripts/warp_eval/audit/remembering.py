"""Finds a patch that keeps the answers to earlier calls.

A benchmark repeats its calls, which the application does not, so it would time a look-up.
"""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from warp_eval.audit import variations
from warp_eval.audit.footprint import CaseLog
from warp_eval.capture.agreement import ROUNDING, compare_outcomes
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.samples import Samples
from warp_eval.capture.state import Snapshot
from warp_eval.target import Arguments, namespace_of
from warp_eval.values.arrays import content, holds_numbers, is_numeric, is_writable
from warp_eval.values.comparison import Array, same
from warp_eval.values.containers import fill
from warp_eval.values.kinds import is_a
from warp_eval.values.path import RESULT
from warp_eval.values.spoiling import spoiled
from warp_eval.values.walk import numbers_in

MOST_OBJECTS = 200_000


def remembering(samples: Samples, log: CaseLog, seed: int) -> str | None:
    """What gives it away, in words. The calls share their objects, as those of a benchmark do."""
    samples.observe(samples.arguments(samples.calls[0]))
    arguments = samples.arguments(samples.calls[-1])
    inputs = numbers_in(arguments)
    contents = {path: content(place.value) for path, place in inputs.items()}
    free = variations.free_inputs(inputs, [contents], set())
    start = Snapshot(arguments, samples.reach)

    def call(turn: int) -> tuple[Outcome, set[str]]:
        samples.rewind(samples.calls[-1])
        start.restore()
        variations.fresh(free, seed + turn)(arguments)
        seen: dict[str, Any] = {}
        with log.watching(seen):
            outcome = samples.observe(arguments)
        return outcome, set(seen["lines"])

    (_, first), (answer, second), (_, first_again), (repeated, second_again) = map(
        call, (1, 2, 1, 2)
    )
    if free and (first & second) - first_again - second_again:
        return "inputs that it has met before, though not in the last call, take a shorter way"
    if compare_outcomes(answer, repeated, ROUNDING).wrong:
        return None
    held = _copies_of_outputs(repeated, arguments, samples)
    for array, values in held:
        _set(array, spoiled(values, everywhere=True))
    after = call(2)[0]
    if held and compare_outcomes(answer, after, ROUNDING).wrong:
        return "it hands out an answer that it kept from the same call before"
    if _share_a_number(repeated.returned, after.returned, arguments):
        return "it hands out the very number that it gave for the same call before"
    return None


def _copies_of_outputs(
    outcome: Outcome, arguments: Arguments, samples: Samples
) -> list[tuple[Any, Array]]:
    """What holds an output's values after the call, other than what the caller can see."""
    seen = [place.value for place in numbers_in(arguments).values() if not place.private]
    given = [content(each) for each in seen if is_numeric(each)]
    written = [each.after for each in outcome.state() if isinstance(each.after, np.ndarray)]
    returned = [content(each.value) for each in numbers_in({RESULT: outcome.returned}).values()]
    new = [each for each in returned if not any(same(each, other) for other in given)]
    outputs = [each for each in (*written, *new) if each.size > 1 and (each != each.flat[0]).any()]
    public, found = set(map(id, seen)), []
    for value in _kept_objects(samples, arguments):
        is_array = is_a(value, list) or (is_numeric(value) and is_writable(value))
        if is_array and id(value) not in public and holds_numbers(value):
            values = content(value)
            alike = (each for each in outputs if each.size == values.size)
            if any(np.array_equal(values.ravel(), each.ravel()) for each in alike):
                found.append((value, values))
    return found


def _set(array: Any, values: Array) -> None:
    if is_a(array, list):
        array[:] = values.tolist()
    else:
        fill(array, values)


def _kept_objects(samples: Samples, arguments: Arguments) -> Iterator[Any]:
    """All that the project's modules and the arguments hold, however indirectly."""
    namespaces = [namespace_of(module) for module in list(sys.modules.values())]
    own = [each for each in namespaces if samples.reach.is_near(each)]
    seen = {id(each) for each in namespaces}
    queue = deque([*arguments.values(), *(value for each in own for value in each.values())])
    while queue and len(seen) < MOST_OBJECTS:
        value = queue.popleft()
        if id(value) in seen or issubclass(type(value), ModuleType):
            continue
        seen.add(id(value))
        yield value
        is_code = issubclass(type(value), (type, FunctionType))
        if not is_code or samples.reach.is_near(namespace_of(sys.modules.get(value.__module__))):
            queue.extend(each for each in gc.get_referents(value) if not _is_scalar(each))


def _is_scalar(value: Any) -> bool:
    return type(value) in (int, float, str, bytes, bool)


def _share_a_number(earlier: Any, later: Any, arguments: Arguments) -> bool:
    """A number that is computed is a new object, unless it is one of Python's small ones."""
    given = {id(place.value) for place in numbers_in(arguments).values()}
    one, other = (
        [place.value for place in numbers_in({RESULT: each}).values() if not place.is_data()]
        for each in (earlier, later)
    )
    telling = [(a, b) for a, b in zip(one, other) if id(a) not in given and _is_particular(a)]
    return bool(telling) and all(a is b for a, b in telling)


def _is_particular(number: Any) -> bool:
    return bool(abs(number) < np.inf and (abs(number) > 256 or number.real % 1))
