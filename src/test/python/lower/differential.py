"""Lowers a function, and holds each back end's answers against CPython's."""

import contextlib
import copy
import functools
import importlib.util
import io
import itertools
import sys
import textwrap
import warnings

import numpy as np

from lower.shuffled import RUNTIME, SHUFFLED
from warp_eval.lower import lower
from warp_eval.target.calling import ArgumentBinder, prepare_call

_NUMBERS = itertools.count()
DECLINED = "declined"


def import_text(folder, text, stem="target"):
    name = f"{stem}_{next(_NUMBERS)}"
    file = folder / f"{name}.py"
    file.write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(name, file)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_source(folder, source):
    return import_text(folder, "import math\nimport numpy as np\n" + textwrap.dedent(source))


class Seam:
    """A function lowered against one call, and any `earlier` ones. `load` makes the arguments
    of a call that a copy would spoil."""

    def __init__(self, folder, function, *args, root=None, earlier=(), load=None):
        self.folder, self.function = folder, function
        self.module = sys.modules[function.__module__]
        calls = (functools.partial(copy.deepcopy, self.named(each)) for each in (*earlier, args))
        self.lowered = lower(function, [load] if load else list(calls), root or folder)
        self._routes, self.declines = {}, []

    def named(self, args):
        return ArgumentBinder(self.function)(tuple(args), {})

    def route(self, back_end):
        if back_end not in self._routes:
            self._routes[back_end] = self.load(back_end, self.text(back_end))
        return self._routes[back_end]

    def text(self, back_end):
        return self.lowered.module(SHUFFLED if back_end == "shuffled" else back_end)

    def load(self, back_end, text):
        # A fault of the route itself must not pass for a declined call.
        catching = "except (Unproven, ArithmeticError, LookupError, ValueError, AttributeError):"
        if "class Unproven" in text:
            text = text.replace("except Exception:", catching)
        route = import_text(self.folder, text, "route")
        if back_end == "warp":
            route.wp.load_module(route, "cpu", block_dim=1)
        if back_end == "shuffled":
            vars(route).update(RUNTIME)
        if self.lowered.part:
            declined = route.declined
            route.declined = lambda: self.declines.append(back_end) or declined()
        device = ["cpu"] if back_end in ("warp", "shuffled") else []
        return lambda call: route.serve(call, self.module, *device)

    def outcomes(self, back_end, args):
        """Of today's code and of the route: the result, the arguments afterwards, and the print."""
        before = copy.deepcopy(self.named(args))
        route = self.route(back_end)
        expected = outcome(lambda call: prepare_call(self.function, call)(), before)
        actual = outcome(route, before)
        if actual[0] is NotImplemented:
            assert_same(actual[1:], (before, ""), "a declined call")
            return expected, DECLINED
        return expected, actual

    def agrees(self, back_end, *args, rtol=None):
        """Whether the route served the call. It fails if the answer was not today's."""
        self.declines.clear()
        expected, actual = self.outcomes(back_end, args)
        if actual is not DECLINED:
            assert_same(actual, expected, back_end, rtol)
        return actual is not DECLINED and not self.declines


def outcome(function, arguments):
    arguments = copy.deepcopy(arguments)
    np.random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(0)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()) as printed:
        warnings.simplefilter("ignore")
        try:
            result = function(arguments)
        except (ArithmeticError, LookupError, ValueError, RuntimeError) as error:
            return type(error), None, None
    return result, arguments, printed.getvalue()


def assert_same(actual, expected, where, rtol=None):
    numbers = (np.ndarray, np.generic, float, complex)
    if hasattr(expected, "new_tensor"):
        assert isinstance(actual, sys.modules["torch"].Tensor), where
        assert actual.device == expected.device, where
        _assert_close(*(each.detach().cpu().numpy() for each in (actual, expected)), where, rtol)
    elif isinstance(expected, numbers) and isinstance(actual, (*numbers, int)):
        _assert_close(np.asarray(actual), np.asarray(expected), where, rtol)
        assert isinstance(actual, np.ndarray) == isinstance(expected, np.ndarray), where
    elif isinstance(expected, (tuple, list)):
        assert type(actual) is type(expected) and len(actual) == len(expected), where
        for place, pair in enumerate(zip(actual, expected)):
            assert_same(*pair, f"{where}[{place}]", rtol)
    elif isinstance(expected, dict):
        assert isinstance(actual, dict) and actual.keys() == expected.keys(), where
        for key in expected:
            assert_same(actual[key], expected[key], f"{where}.{key}", rtol)
    elif isinstance(expected, np.random.Generator):
        assert actual.bit_generator.state == expected.bit_generator.state, where
    elif isinstance(expected, functools.partial):
        assert_same(actual.keywords, expected.keywords, where, rtol)
    elif hasattr(expected, "state_dict"):
        assert_same(actual.state_dict(), expected.state_dict(), where, rtol)
    elif hasattr(expected, "__dict__") and not callable(expected):
        assert_same(vars(actual), vars(expected), where, rtol)
    else:
        assert actual == expected, f"{where}: {actual!r} for {expected!r}"


def _assert_close(actual, expected, where, rtol):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), where
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected, where)
        return
    if expected.dtype.kind == "c":
        # As in the checks: which part of an overflowed number is NaN is the library's accident.
        actual = np.where(np.isfinite(actual) | np.isfinite(expected), actual, expected)
    rtol = max(rtol or 0, 2e-5 if expected.real.dtype == np.float32 else 1e-9)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol, rtol * scale, err_msg=where)
