"""Lowers one program, and holds each back end's answers against today's code."""

import inspect
import itertools
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass, field
from unittest import mock

import numpy as np

from lower.differential import Seam, assert_same, load_source
from lower.fuzz.programs import module_source
from lower.fuzz.rounding import is_tensor, shaken_function
from lower.shuffled import OutOfRange
from warp_eval.lower import Refusal, worth

SHAKES = 8


@dataclass
class Verdict:
    """`counts` are of programs (lowered, refused, invalid) and of calls on a back end (served,
    declined, raised: declined where today's code raises, open: rounding decides the answer).
    `sort` stays the same while a faulty program shrinks."""

    counts: Counter = field(default_factory=Counter)
    sort: str = ""
    details: str = ""


class _Fault(Exception):
    """Its arguments are a sort and the details."""


def judge(folder, body, calls, back_ends, for_numba=False):
    verdict = Verdict()
    # Whether a lowering pays is a matter of timing, and is not in question here.
    with warnings.catch_warnings(), mock.patch.object(worth, "LEAST_SHARE", 0):
        warnings.simplefilter("ignore")
        try:
            _Trial(folder, module_source(body, for_numba), verdict.counts).run(calls, back_ends)
        except _Fault as fault:
            verdict.sort, verdict.details = fault.args
        except (Exception, OutOfRange) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            verdict.sort = f"{type(error).__name__} in {place.name}"
            verdict.details = traceback.format_exc(-4)
    verdict.counts["wrong"] += bool(verdict.sort)
    return verdict


class _Trial:
    def __init__(self, folder, source, counts):
        self._folder, self._source, self._counts = folder, source, counts
        self._module = load_source(folder, source)
        self._names = list(inspect.signature(self._module.f).parameters)

    def run(self, calls, back_ends):
        today = [self._today(self._module.f, call) for call in calls]
        if today[0] is None:
            self._counts["invalid"] += 1
            return
        try:
            seam = Seam(self._folder, self._module.f, *calls[0].arguments(self._names))
        except Refusal:
            self._counts["refused"] += 1
            return
        self._is_a_part = bool(seam.lowered.part)
        self._counts["lowered"] += 1
        self._counts["partly on the host"] += bool(seam.lowered.on_host)
        for back_end in back_ends:
            try:
                route = seam.route(back_end)
            except Refusal:
                self._counts[f"refused by {back_end}"] += 1
                continue
            for call, expected in zip(calls, today):
                self._counts[self._compare(route, call, expected, back_end)] += 1

    def _today(self, function, call):
        """None if it raises."""
        arguments = call.arguments(self._names)
        try:
            return self._seen(function(*arguments), arguments)
        except Exception:
            return None

    def _seen(self, result, arguments):
        found = dict(_leaves("", {"result": result, **dict(zip(self._names, arguments))}))
        arrays = [name for name in found if isinstance(found[name], np.ndarray)]
        pairs = itertools.combinations(arrays, 2)
        found["aliases"] = [f"{a}={b}" for a, b in pairs if np.shares_memory(found[a], found[b])]
        return found

    def _compare(self, route, call, expected, back_end):
        arguments = call.arguments(self._names)
        try:
            result = route(dict(zip(self._names, arguments)))
        except Exception as error:
            # Where only a part was replaced, the rest is today's code and raises as that does.
            # So does a line of PyTorch on the host, whose errors the tests do not let a route hide.
            is_torchs = call.as_tensors and isinstance(error, RuntimeError)
            if expected is None and (self._is_a_part or is_torchs):
                return "raised"
            raise
        actual, where = self._seen(result, arguments), f"{back_end}, {call}"
        if result is NotImplemented:
            if changed := _differences(actual, self._seen(result, call.arguments(self._names))):
                raise _Fault("a declined call changed its arguments", f"{where}: {changed}")
            return "raised" if expected is None else "declined"
        if expected is None:
            raise _Fault("an answer where today's code raises", where)
        wrong = _differences(actual, expected)
        if not wrong:
            return "served"
        shaken = [
            self._today(shaken_function(self._module, self._source, seed), call)
            for seed in range(SHAKES)
        ]
        unshaken = self._today(getattr(self._module.f, "py_func", self._module.f), call)
        for other in filter(None, shaken) if unshaken else ():
            for name in _differences(other, unshaken):
                wrong.pop(name, None)
        if not wrong:
            return "open"
        name = next(iter(wrong))
        raise _Fault(
            f"wrong {wrong[name]}",
            f"{where}: {name} is\n{actual.get(name)!r}, not\n{expected.get(name)!r}",
        )


def _leaves(path, value):
    if is_tensor(value):
        yield f"{path}.type", "tensor"
        value = value.numpy()
    if isinstance(value, (tuple, list)):
        yield path, f"{type(value).__name__} of {len(value)}"
        value = dict(enumerate(value))
    if isinstance(value, dict) or hasattr(value, "__dict__"):
        for key, member in (value if isinstance(value, dict) else vars(value)).items():
            yield from _leaves(f"{path}.{key}", member)
    else:
        yield path, value


def _differences(actual, expected):
    """What is wrong with each leaf that differs."""
    found = dict.fromkeys(sorted(actual.keys() ^ expected.keys()), "structure")
    for name in [name for name in expected if name in actual]:
        try:
            assert_same(actual[name], expected[name], name)
        except (AssertionError, ValueError):
            dtypes = {getattr(each[name], "dtype", type(each[name])) for each in (actual, expected)}
            is_dtype = len({str(np.dtype(each)) for each in dtypes}) > 1
            found[name] = "aliases" if name == "aliases" else "dtype" if is_dtype else "value"
    return found
