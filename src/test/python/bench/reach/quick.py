"""Only the compiler, on the functions of one package: no capture, no recipe and no audit."""

import functools
import importlib
import importlib.util
import re
import sys
import time
import traceback
import warnings

import numpy as np

from reach.calls.common import SCALES, arguments_of, function_of, inference
from reach.tolerance import default_rtol
from warp_eval.audit.traits import traits_of
from warp_eval.capture import chance
from warp_eval.capture.agreement import compare_outcomes
from warp_eval.capture.doubts import doubts_of
from warp_eval.capture.mentions import Reach
from warp_eval.capture.outcome import observe
from warp_eval.lower import Refusal, lower
from warp_eval.target.calling import ArgumentBinder, prepare_call, source_function
from warp_eval.values.comparison import Allowance
from warp_eval.values.path import MODULE

FRAMES_SHOWN = 4


def try_package(seams, root, folder, runs, verdicts):
    """Puts one word for each function on the queue `verdicts`."""
    warnings.simplefilter("ignore")
    chance.take_over()
    for seam in seams:
        verdict, *lines = _tried(seam, root, folder, runs)
        print(f"{verdict:10} {seam.name}  " + "\n    ".join(lines), flush=True)
        verdicts.put(verdict)


def _tried(seam, root, folder, runs):
    try:
        importlib.import_module(f"reach.calls.{seam.package}")
        calls = Calls(seam)
        with inference():
            today = f"({calls.milliseconds():.1f} ms)"
    except Exception as error:
        return "uncallable", "", _with_place(error)
    try:
        with inference():
            lowered = lower(calls.function, [functools.partial(calls.arguments, SCALES[0])], root)
            file = folder / f"{seam.stem}.py"
            file.write_text(lowered.module("warp"), encoding="utf-8")
            part = f", in {lowered.part.title}" if lowered.part else ""
            lines = [f"{today} {lowered.share:.0%} lowered{part}"]
            lines += [f"host: {each.path}:{each.line}: {each.reason}" for each in lowered.on_host]
            if not runs:
                return "lowered", *lines
            route = _loaded(file)
            ends = [calls.answered_by(route, scale, lowered.loop_state) for scale in SCALES]
    except Refusal as refusal:
        return "refused", today, str(refusal)
    except Exception as error:
        frames = "".join(traceback.format_exception(error, limit=-FRAMES_SHOWN, chain=False)[1:])
        return "CRASH", today, *frames.splitlines()
    verdict = min((word for word, _ in ends), key=["WRONG", "declined", "served"].index)
    return verdict, *lines, *(f"x{n}: {word} {why}" for n, (word, why) in zip(SCALES, ends) if why)


class Calls:
    def __init__(self, seam):
        self.name, self.function = seam.name, function_of(seam.name)
        self.module = sys.modules[source_function(self.function).__module__]

    def arguments(self, scale):
        """Made afresh, since a copy of a native index may answer wrongly."""
        chance.seed(0)
        return {
            **ArgumentBinder(self.function)(*arguments_of(self.name, scale, 0)),
            MODULE: self.module,
        }

    def milliseconds(self):
        call = prepare_call(self.function, self.arguments(SCALES[0]))
        started = time.process_time()
        call()
        return 1000 * (time.process_time() - started)

    def answered_by(self, route, scale, loop_state):
        reach, binder = Reach(self.function), ArgumentBinder(self.function)

        @functools.wraps(self.function)
        def routed(*args, **kwargs):
            return route.serve(binder(args, kwargs), self.module, "cpu")

        today = functools.partial(observe, self.function, reach=reach, loop_state=loop_state)
        fresh = functools.partial(self.arguments, scale)
        route.FAILURES.clear()
        actual = observe(routed, fresh(), reach, loop_state)
        if actual.returned is NotImplemented or route.FAILURES:
            return "declined", "; ".join(map(_with_place, route.FAILURES[:3])) or "by itself"
        arguments = fresh()
        inputs = [each["dtype"] for each in traits_of(arguments)["arrays"]]
        expected = today(arguments)
        outputs = [np.asarray(each).dtype.name for each in expected.leaves().values()]
        allowance = Allowance.by_default(default_rtol(outputs, inputs), 0.0, {}, ())
        score = compare_outcomes(expected, actual, allowance, doubts_of(today, fresh, reach))
        if not score.wrong:
            return "served", ""
        where = ", ".join(score.where)
        return (
            "WRONG",
            f"in {len(score.wrong)} of {score.outputs} at {where}, by {score.max_error:.3g}",
        )


def _loaded(file):
    """The module as it was printed, but that it notes the exceptions which make it decline."""
    import warp

    warp.config.log_level = warp.LOG_WARNING
    spec = importlib.util.spec_from_file_location(re.sub(r"\W", "_", file.stem), file)
    route = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(route)
    route.FAILURES, declined = [], route.declined

    def noting():
        route.FAILURES.extend(filter(None, [sys.exc_info()[1]]))
        return declined()

    route.declined = noting
    return route


def _with_place(error):
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((each for each in frames[::-1] if each.name != "require"), frames[-1])
    return f"{type(error).__name__}: {error} ({frame.filename}:{frame.lineno}: {frame.line})"
