"""A back end in plain Python that runs all threads in a shuffled order, and minds every index.

Warp's CPU device runs threads in order, where a race cannot show.
"""

import itertools
import random
from dataclasses import replace

import numpy as np

from warp_eval.lower.back.back_ends import BACK_ENDS, by_printer
from warp_eval.lower.back.kernels import name_of
from warp_eval.lower.back.layout import indented
from warp_eval.lower.back.numba_kernels import NumbaPrinter
from warp_eval.lower.ir.expr import INT, Var
from warp_eval.lower.ir.spelling import dtype_text, host_text, number_text


class OutOfRange(BaseException):
    """A kernel touched memory that is not its own. No handler of a route may hide that."""


class ShuffledPrinter(NumbaPrinter):
    def kernel(self, launch):
        names = [self.local(span.var) for span in launch.threads]
        signature = ", ".join([*names, *map(name_of, self.parameters)])
        lines = [f"def <name>({signature}):", *indented(self.body(launch.body))]
        spans = [
            f"range({host_text(s.start)}, {host_text(s.stop)}, {s.step})" for s in launch.threads
        ]
        given = ", ".join(map(self._typed, self.parameters))
        name = self.define(launch, lines)
        return [f"run_shuffled({name}, [{', '.join(spans)}], [{given}])"]

    def _typed(self, each):
        is_number = isinstance(each, Var) and each.kind != INT
        return f"{dtype_text(each.kind.dtype)}({each.data})" if is_number else name_of(each)

    def skip_turn(self):
        return "return"

    def function(self, helper, body):
        return super().function(helper, body)[1:]

    def operation(self, expr, args):
        # Python's own whole numbers raise for a zero, where Numba's give 0.
        if expr.op == "floor_divide":
            return f"np.floor_divide({', '.join(args)})"
        return super().operation(expr, args)

    def literal(self, expr):
        text = number_text(expr.data)
        return f"np.float64({text})" if expr.kind.family == "f" else text


def run_shuffled(kernel, spans, arguments):
    threads = list(itertools.product(*spans))
    random.Random(len(threads)).shuffle(threads)
    try:
        for thread in threads:
            kernel(*thread, *arguments)
    except Exception as error:
        raise OutOfRange(repr(error)) from error


def ix(index):
    if index < 0:
        raise OutOfRange(index)
    return int(index)


def checked(index, size, failed):
    if -size <= index < size:
        return index % size
    failed[0] = 1
    return 0


def dirty(shape, dtype):
    """Fresh memory of a device is not zeros."""
    return np.full(shape, np.nan if np.dtype(dtype).kind == "f" else 77).astype(dtype)


SHUFFLED = replace(
    BACK_ENDS["warp"],
    spell=by_printer(ShuffledPrinter, needs_stops=False),
    support=("on_host",),
    imports=(),
    lanes=(8, 3),
    context="np.errstate(all='ignore')",
    options="",
)
RUNTIME = {
    "run_shuffled": run_shuffled,
    "ix": ix,
    "checked": checked,
    "empty": dirty,
    # What the host has fetched from a GPU does not change with the device's array.
    "download": np.copy,
    "square": lambda x: x * x,
    "three_halves": lambda x: x**1.5,
    "hypot": np.hypot,
    "wrap": lambda a, size: a % size,
}
