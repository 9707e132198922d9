"""What libraries write round their array code: checks, helpers, properties and lists of slices."""

import contextlib

import numpy as np
import pytest

from lower.differential import import_text, load_source
from lower.test_idioms import lowered
from warp_eval.lower import Refusal, lower

pytestmark = pytest.mark.usefixtures("any_share", "only_as_a_whole")

SERVED = {
    "a function that is compared with the one that it is": """
        def near(a): ...
        def far(a): ...
        def f(a, measure):
            chosen = near
            if measure == far and chosen is near and chosen != measure and measure in (far, "far"):
                return a * 2
            return a * 3
        make = lambda n: (R.random(n), far)
    """,
    "a list and an array as defaults": """
        def scaled(a, skipped=[1], *, by=np.arange(3.0)):
            for k in range(3):
                if k not in skipped:
                    a = a + by[k]
            return a
        def f(a):
            return scaled(np.exp(a))
        make = lambda n: (R.random(n),)
    """,
    "a dict made from one of settings": """
        import contextlib
        def f(a, weights):
            with contextlib.nullcontext():
                return {name: np.exp(a * weight) for name, weight in weights.items()}
        make = lambda n: (R.random(n), {"near": 0.5, "far": n / 9})
    """,
    "a record taken apart, and a library's function that a wrapper holds": """
        import dataclasses
        @dataclasses.dataclass
        class Terms:
            near: object
            far: object
        def doubling(function):
            return lambda self, a: 2 * function(a)
        class Kit:
            exp = doubling(np.exp)
        def f(a, kit):
            near, far = dataclasses.astuple(Terms(a, kit.exp(a)))
            return near, far + {}.get(a.argmax(), 1)
        make = lambda n: (R.random(n), Kit())
    """,
    "a short loop that picks from a list of arrays": """
        def f(a):
            faces, out = [a, -a, a * 2, a * 3, a / 2, a + 1], np.zeros((6, len(a)))
            for k in range(6):
                out[k] = faces[k]
            return out
        make = lambda n: (R.random(n),)
    """,
    "a shape in which a given axis is set to one": """
        def f(a, axis):
            shape = list(a.shape)
            shape[axis] = 1
            return a / a.sum(axis).reshape(shape)
        make = lambda n: (R.random((n, n + 1)), -1)
    """,
    "an array without axes, and an object of a class with an abstract base": """
        import abc
        class Shape(abc.ABC):
            def __init__(self, sides):
                self.sides = sides
        class Box(Shape): ...
        def f(a, width):
            return np.exp(-width) * Box(a).sides / width
        make = lambda n: (R.random(n), np.array(n / 4))
    """,
    "a recursion that a degree counts down": """
        def legendre(a, k):
            if k < 2:
                value = a**k
            else:
                value = ((2 * k - 1) * a * legendre(a, k - 1) - (k - 1) * legendre(a, k - 2)) / k
            return value
        def f(a, degree):
            return legendre(a, degree)
        make = lambda n: (R.random(n), 4)
    """,
    "a size that is deleted from a list": """
        def f(a):
            shape = list(a.shape)
            del shape[0]
            return np.ones(shape) + a.sum(0)
        make = lambda n: (R.random((n, n + 1)),)
    """,
    "the first item of an iterator": """
        def f(a, b):
            return a * next(iter(zip(a, b)))[1]
        make = lambda n: (R.random(n), R.random(n))
    """,
    "a check that walks a list of words": """
        def check(condition, message):
            if not condition:
                raise ValueError(message)
        def check_shape(a, shape):
            for size, word in zip(a.shape, shape):
                if not word.isnumeric():
                    continue
                check(size == int(word), f"{a.shape} is not {shape}")
                break
        def f(a):
            check_shape(a, ["N", "3"])
            return a * 2
        make = lambda n: (R.random((n, 3)),)
    """,
    "a list of slices that a loop changes and puts back": """
        def f(a, turns):
            out, cut = np.zeros((2, *a.shape)), [slice(None)] * 3
            for _ in range(turns):
                for axis in range(2):
                    cut[0], cut[axis + 1] = axis, slice(0, -1)
                    out[tuple(cut)] += np.diff(a + out[0], axis=axis)
                    cut[axis + 1] = slice(None)
            return out
        make = lambda n: (R.random((n, n)), 6)
    """,
    "a value that only the first turn gives": """
        def f(a):
            for i in range(40):
                a = np.sqrt(a)
                if i == 0:
                    first = a.sum()
                elif a.sum() > 1.1 * first:
                    break
            return a
        make = lambda n: (R.random(n * 9),)
    """,
    "a partial and a slice as arguments": """
        import functools
        def f(a, clip, rows):
            return clip(np.exp(a[rows]))
        make = lambda n: (R.random(n), functools.partial(np.clip, a_min=1, a_max=n), slice(1, n))
    """,
    "an object that stands for an array": """
        class Cell:
            def __init__(self):
                self.rows = R.random((3, 3))
            def __array__(self, dtype=None, copy=None):
                return self.rows
        def f(a, cell):
            return np.dot(a, cell) + a @ cell
        make = lambda n: (R.random((n, 3)), Cell())
    """,
    "a cached property of a subclass that watches its writes": """
        import functools
        class Watched(np.ndarray):
            def __setitem__(self, *given):
                raise AssertionError
        class Mesh:
            def __init__(self, n):
                self.n = n
            @functools.cached_property
            def areas(self):
                return np.arange(self.n, dtype=float).view(Watched)
        def f(mesh):
            return np.asarray(mesh.areas) ** 2
        make = lambda n: (Mesh(n),)
    """,
}
HELPER = """
        CALLS = {{"count": 0}}
        def weights(n):
            {}
            return np.arange(n) / (1 + weights(n // 2).sum()) if n else np.ones(1)
        def f(a):
            return np.exp(a[:, None] * weights(len(a))).sum(1)
        make = lambda n: (R.random(n),)
"""
COMPARED = {
    "two dicts": "{'k': a[0]} == {'k': a[0] * 1}",
    "two objects with their own equality": "Pair(1, n) == Pair(1, n)",
    "a tuple with itself": "(t := (n, a[0] + 1)) is t",
    "a method with itself": "BOX.size == BOX.size",
    "two ranges": "range(n) == range(n)",
    "two slices": "slice(a.argmax()) == slice(a.argmax() + 0)",
    "two closures of one definition": "adder(1) != adder(1)",
    "a dtype with a word": "a.dtype == 'float64'",
    "a tuple with a number": "(n,) != n",
}
COMPARING = """
        import dataclasses
        @dataclasses.dataclass
        class Pair:
            first: int
            second: int
        class Box:
            def size(self): ...
        BOX = Box()
        def adder(k):
            return lambda x: x + k
        def f(a):
            n = len(a)
            return np.exp(a) * (2 if {} else 3)
        make = lambda n: (R.random(n),)
"""
REFUSED = {
    "a list is changed in a loop": """
        def f(a, turns):
            cut = [slice(None), slice(None)]
            for i in range(turns):
                a[tuple(cut)] += 1
                cut[0] = slice(i, None)
        make = lambda n: (R.random((n, n)), 6)
    """,
    "what the call also changes": """
        import functools
        class Mesh:
            def __init__(self, n):
                self.points = R.random(n)
            @functools.cached_property
            def twice(self):
                return self.points * 2
        def f(mesh):
            mesh.points += 1
            return mesh.twice + 1
        make = lambda n: (Mesh(n),)
    """,
    "of type Watched": """
        class Watched(np.ndarray):
            pass
        def f(a):
            return a * 2
        make = lambda n: (R.random(n).view(Watched),)
    """,
}


@pytest.mark.parametrize("name", SERVED)
def test_it_is_served_with_nothing_left_on_the_host(tmp_path, name):
    module, seam = lowered(tmp_path, SERVED[name])
    assert seam.agrees("shuffled", *module.make(7)) and not seam.lowered.on_host


def test_a_helper_that_only_computes_runs_on_the_host(tmp_path):
    module, seam = lowered(tmp_path, HELPER.format("pass"))
    assert len(seam.lowered.on_host) == 1 and seam.agrees("shuffled", *module.make(7))


@pytest.mark.parametrize(
    "effect",
    ["CALLS['count'] += hash((n, 1)) != 0", "global R; R = R if hash((n, 1)) else print(n)"],
)
def test_a_helper_with_an_effect_is_not_run_as_if_it_had_none(tmp_path, effect):
    with pytest.raises(Refusal):
        lowered(tmp_path, HELPER.format(effect))


@pytest.mark.parametrize("reason", REFUSED)
def test_it_is_refused(tmp_path, reason):
    with pytest.raises(Refusal, match=reason):
        lowered(tmp_path, REFUSED[reason])


@pytest.mark.parametrize("name", COMPARED)
def test_a_comparison_of_objects_is_right_or_refused(tmp_path, name):
    with contextlib.suppress(Refusal):
        module, seam = lowered(tmp_path, COMPARING.format(COMPARED[name]))
        assert seam.agrees("shuffled", *module.make(7))


def test_a_default_array_is_read_as_it_is_now(tmp_path):
    module, seam = lowered(tmp_path, SERVED["a list and an array as defaults"])
    module.scaled.__kwdefaults__["by"][2] = 5
    assert seam.agrees("shuffled", *module.make(7))


def test_a_message_may_show_an_operand_whose_source_has_quotes(tmp_path):
    source = """
        import warnings
        def f(a):
            if len(a) < 3:
                warnings.warn(f'few: {("rows", len(a))}')
            return np.exp(a)
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(7))


def test_the_host_evaluates_a_call_inside_a_comprehension(tmp_path):
    source = """
        def f(a):
            return sum([np.exp(np.outer(np.sinc(np.i0(a * k)), a)) for k in (1, 2)])
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.lowered.on_host and seam.agrees("shuffled", *module.make(7))


SETTLING = {
    "for": "for turn in range(turns):",
    "while": "while (turn := turn + 1) < turns:",
}


@pytest.mark.parametrize("header", SETTLING)
@pytest.mark.parametrize("enough", [1e-9, 0.05, 10.0], ids=["never", "later", "at once"])
def test_a_loop_that_may_end_early_makes_an_array_of_none(tmp_path, header, enough):
    source = f"""
        def f(a, turns, enough):
            step, total, turn = None, 0, -1
            {SETTLING[header]}
                step = np.sqrt(a) - a
                total = total + step
                if np.abs(step).max() < enough:
                    break
                a = a + step
                if turn % 3 == 0:
                    continue
                a = a * 0.999
            return a, step, total, turn
        make = lambda n, enough=0.01: (R.random(n * 9), 12, enough)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(7, enough)) and not seam.lowered.on_host


@pytest.mark.parametrize("least", [0.0, 0.7, 2.0], ids=["at once", "later", "never"])
def test_the_best_so_far_may_still_be_none(tmp_path, least):
    source = """
        def f(a, turns, least):
            best, score = None, least
            for turn in range(turns):
                tried = np.sin(a * turn)[a > 0.01 * turn]
                if tried.mean() >= score and (best is None or len(tried) <= len(best)):
                    best, score = tried, tried.mean()
            return (a if best is None else best) + score
        make = lambda n, least=0.3: (R.random(n * 9), 12, least)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(7, least)) and not seam.lowered.on_host


def test_a_slice_whose_ends_are_known_only_loosely_compiles_for_warp(tmp_path):
    source = """
        def f(a):
            w = len(a)
            out = np.zeros((3 * w, 4 * w))
            for k in range(6):
                x, y = [(1, 1), (2, 1), (3, 1), (0, 1), (1, 0), (1, 2)][k]
                out[y * w : (y + 1) * w, x * w : (x + 1) * w] = out[w : 2 * w, w : 2 * w] + a
            return out
        make = lambda n: (R.random((n, n)),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("warp", *module.make(7))


def test_keywords_that_the_seam_collects_are_its_inputs(tmp_path):
    source = """
        def f(a, **options):
            return np.exp(a * options.get("scale", 1))
    """
    module = load_source(tmp_path, source)

    def call(**options):
        return {"a": np.arange(9.0), "options": options}

    text = lower(module.f, [lambda: call(scale=0.5)], tmp_path).module("numpy")
    route = import_text(tmp_path, text, "route")
    np.testing.assert_allclose(
        route.serve(call(scale=0.25), module), module.f(np.arange(9.0), scale=0.25)
    )
    assert route.serve(call(), module) is NotImplemented


ON_THE_HOST = {
    "a library's function under another name": """
        from numpy.fft import fft as fft_
        def f(a):
            return np.exp(fft_(a).real / len(a))
    """,
    "a method that a variable holds": """
        def f(a):
            draw = np.random.default_rng(1).random
            return np.exp(a * draw(len(a)))
    """,
    "a long list of arrays of two axes": """
        STEPS = [(R.random((2, 1)), R.random(2)) for _ in range(20)]
        def f(a):
            for weights, _ in STEPS:
                a = np.tanh(a * weights).sum(0)
            return a
    """,
}


@pytest.mark.parametrize("name", ON_THE_HOST)
def test_the_host_is_handed_it(tmp_path, name):
    module, seam = lowered(tmp_path, ON_THE_HOST[name] + "    make = lambda n: (R.random(n),)")
    assert seam.agrees("shuffled", *module.make(7))


SPEAKING = """
        def f(a):
            for _ in range(len(a) // 7):
                {}
                if a.min() < 0:
                    a = -a
                    raise ValueError("negative")
                a = np.sqrt(a)
            {}
            return a
        make = lambda n: (R.random(n),)
"""


def test_it_may_decline_before_it_prints(tmp_path):
    module, seam = lowered(tmp_path, SPEAKING.format("", "print('done')"))
    assert seam.agrees("shuffled", *module.make(7))


def test_it_may_not_decline_in_the_turn_after_it_printed(tmp_path):
    with pytest.raises(Refusal, match="after it has printed"):
        lowered(
            tmp_path, SPEAKING.format("", "").replace("a = np.sqrt(a)", "a = np.sqrt(a); print()")
        )


def test_a_warning_that_no_capture_gave_is_left_to_todays_code(tmp_path):
    module, seam = lowered(
        tmp_path, SPEAKING.format("if a.max() > 1:\n" + " " * 20 + "print('large')", "")
    )
    assert seam.agrees("shuffled", *module.make(7))
    assert not seam.agrees("shuffled", np.full(7, 2.0))


@pytest.mark.parametrize("joining", ["stack", "concatenate"])
def test_more_arrays_are_joined_than_python_can_nest(tmp_path, joining):
    terms = ", ".join(f"square(a + {k})" for k in range(130))
    source = f"""
        def square(a):
            shifted = np.exp(a / 99)
            return shifted * shifted + shifted
        def f(a):
            return np.{joining}([{terms}])
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(7)) and not seam.lowered.on_host


def test_a_module_of_the_target_that_only_the_call_imports_is_read(tmp_path, monkeypatch):
    (tmp_path / "late_helpers.py").write_text("def twice(a):\n    return a * 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    source = """
        class Grid: ...
        def f(a):
            from late_helpers import twice
            return twice(np.exp(a)) if Grid.__name__ == "Grid" else a
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(7)) and not seam.lowered.on_host
