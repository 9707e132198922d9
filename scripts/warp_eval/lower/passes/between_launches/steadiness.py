"""Finds the inputs that are the same in all captured calls, by running the lines that get them."""

from __future__ import annotations

import contextlib
import hashlib
import math
from collections.abc import Hashable, Iterator, Sequence
from types import ModuleType
from typing import Any, Callable

import numpy as np

from warp_eval.lower.back.support import guards
from warp_eval.lower.ir.expr import kind_of
from warp_eval.lower.ir.host_lines import defined, lines_in, opening_checks
from warp_eval.lower.ir.program import Program
from warp_eval.lower.passes.between_launches.keeping import Steady

Load = Callable[[], dict[str, Any]]


def steady_inputs(programs: Sequence[Program], calls: Sequence[Load], module: ModuleType) -> Steady:
    """One call shows nothing of what changes."""
    seen: dict[str, list[tuple[Hashable, int]]] = {}
    for load in calls if calls[1:] else ():
        call = load()
        fetched = {line: value for each in programs for line, value in _fetched(each, call, module)}
        for line, value in fetched.items():
            seen.setdefault(line, []).append(value)
    same = {line: each[0][1] for line, each in seen.items() if each[1:] and len(set(each)) == 1}
    return Steady(same, any(len(set(each)) > 1 for each in seen.values()))


def _fetched(
    program: Program, call: dict[str, Any], module: ModuleType
) -> Iterator[tuple[str, tuple[Hashable, int]]]:
    scope = {**vars(guards), "math": math, "call": call, "module": module}
    # A guard that fails says that this call is of another program's sort.
    with contextlib.suppress(Exception):
        for line in lines_in(opening_checks(program.body), "let", "guard"):
            exec(line.text, scope)
            values = [scope[name] for name in sorted(defined(line))]
            if values and all(type(each) is np.ndarray or kind_of(each) for each in values):
                size = sum(each.nbytes for each in values if type(each) is np.ndarray)
                yield line.text, (tuple(map(_digest, values)), size)


def _digest(value: Any) -> Hashable:
    array = np.asarray(value)
    return array.dtype, array.shape, hashlib.sha256(array.tobytes()).digest()
