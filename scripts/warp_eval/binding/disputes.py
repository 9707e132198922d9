"""Holds a recipe's NumPy route against today's code, which is right unless the user objects."""

from __future__ import annotations

import functools
import json
import math
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

import numpy as np

from warp_eval.binding.authority import differs, frozen, ruling_on
from warp_eval.binding.limits import TooCostly, bounded
from warp_eval.binding.recipe import FAR, FEW, NEGATIVE, TINY, Case
from warp_eval.binding.thresholds import past_thresholds
from warp_eval.binding.trial import Trial
from warp_eval.patch.adapter import Adapter
from warp_eval.patch.parts.measures import measure
from warp_eval.target import Arguments
from warp_eval.values.path import MODULE

ROOM = 16
"""How many times larger or smaller than the captured values those within a fence may be."""
Fence = tuple[str, str, float, float]
"""A role, what is measured of it, and the least and the most that a patch serves."""


class Disputes:
    def __init__(self, trial: Trial, binding: dict[str, Any], folder: Path) -> None:
        self._trial, samples = trial, trial.samples
        self._serve = _numpy_route(binding, folder)
        self._captured = [trial.inputs(samples.arguments(call)) for call in samples.calls]
        self.envelope: list[Fence] = []
        self.cases: list[str] = []
        """The inputs that the two answer differently, and that no guard can tell from others."""
        for call in samples.calls:
            if self._differ(functools.partial(samples.arguments, call), must_serve=True):
                self.cases.append(f"captured call {call + 1}")
        for case in [*trial.cases(), *past_thresholds(trial)]:
            try:
                with bounded():
                    differ = self._differ(functools.partial(trial.arguments_for, case))
            except TooCostly:
                continue
            fences = list(self._fences(case)) if differ else []
            self.envelope += [each for each in fences if each not in self.envelope]
            self.cases += [case.name] if differ and not fences else []

    def _differ(self, arguments_of: Callable[[], Arguments], must_serve: bool = False) -> bool:
        trial, arguments = self._trial, arguments_of()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                ours = self._serve(arguments, arguments[MODULE])
            if ours is NotImplemented:
                return must_serve
            theirs = trial.call(arguments_of())
        except MemoryError:
            raise
        except Exception:
            return True
        return (
            differs(frozen(theirs), frozen(ours), trial.tolerance)
            and ruling_on(trial, arguments_of, theirs).is_steady
        )

    def _fences(self, case: Case) -> Iterator[Fence]:
        """Those that keep the case out, and let every captured call in."""
        arrays = {role: value for role, value in case.inputs.items() if np.ndim(value)}
        for role, array in arrays.items():
            seen = [each[role] for each in self._captured]
            if fence := _fence(case.strains, array, seen):
                what, low, high = fence
                outside = not low <= measure(array, what) <= high
                if outside and all(low <= measure(each, what) <= high for each in seen):
                    yield role, what, low, min(high, sys.float_info.max)


def _fence(strain: str, array: Any, seen: list[Any]) -> tuple[str, float, float] | None:
    if strain == FEW:
        return "count", array.size + 1, math.inf
    if array.dtype.kind != "f":
        return None
    magnitudes = [measure(each, "magnitude") for each in seen]
    return {
        FAR: ("magnitude", 0.0, _power_of_two(max(magnitudes) * ROOM)),
        TINY: ("magnitude", _power_of_two(min(magnitudes) / ROOM), math.inf),
        NEGATIVE: ("least", 0.0, math.inf),
    }.get(strain)


def _power_of_two(value: float) -> float:
    return math.ldexp(1.0, math.frexp(value)[1]) if value else 0.0


def _numpy_route(binding: dict[str, Any], folder: Path) -> Callable[..., Any]:
    described = json.loads((folder / "recipe.json").read_text(encoding="utf-8"))
    adapter = Adapter(binding, described["entry"], "numpy", on_warp=False)
    module = sys.modules["warp_eval_route"] = ModuleType("warp_eval_route")
    exec(adapter.around(folder / described["routes"][0]["file"]), vars(module))
    serve: Callable[..., Any] = module.serve
    return serve
