"""What stands in for a Python object while compiling must never answer otherwise than it would."""

import contextlib

import pytest

from lower.differential import Seam, load_source
from warp_eval.lower import Refusal

pytestmark = pytest.mark.usefixtures("any_share", "only_as_a_whole")

WRAPPING = """
        import functools
        def checked(function):
            @functools.wraps(function)
            def wrapper(a, verbose=False):
                return function(a)
            return wrapper
"""
# `f` is compiled for the first of OTHERS, its second argument, and is then called with each.
OF_NUMPY = {
    "the keys of a dict are a set": """
        def f(a, table):
            return a * (2 if table.keys() == {"x", "y"} else 3)
        OTHERS = [dict(y=1, x=2)]
    """,
    "the items of a dict change as it does": """
        def f(a, table):
            for _, value in table.items():
                table["y"], a = value * 10, a + value
            return a
        OTHERS = [dict(x=1.0, y=2.0)]
    """,
    "a whole number is a key": """
        def f(a, _):
            table = {k: a * k for k in range(3)}
            return table[1] if 1 in table else a * 7
        OTHERS = [None]
    """,
    "a wrapper has other defaults": WRAPPING
    + """
        @checked
        def scaled(a, by=np.array([2.0])):
            return a * by
        def f(a, _):
            return scaled(a)
        OTHERS = [None]
    """,
    "two wrappers have one code": WRAPPING
    + """
        @checked
        def near(a):
            return a * 5
        @checked
        def far(a):
            return -a
        def f(a, measure):
            return a * 2 if measure == far else measure(a) + 1
        OTHERS = [far, near]
    """,
    "two caches have one type": """
        import functools
        half = functools.cache(lambda k: k / 2)
        twice = functools.cache(lambda k: k * 2)
        def f(a, scale):
            return a * scale(3)
        OTHERS = [half, twice]
    """,
    "two classes have one name": """
        def kit(function):
            class Kit:
                def apply(self, a):
                    return function(a)
            return Kit()
        def f(a, tools):
            return tools.apply(a) + 1
        OTHERS = [kit(np.exp), kit(np.sin)]
    """,
    "a library writes to an array without axes": """
        def f(a, weight):
            np.add(weight, 1, out=weight)
            return a * weight
        OTHERS = [np.array(0.5)]
    """,
    "a library changes a local list": """
        import bisect
        def f(a, _):
            marks = [1, 3]
            bisect.insort(marks, 2)
            return a * marks[1]
        OTHERS = [None]
    """,
    "a library reads an attribute that was just set": """
        import types
        def f(a, settings):
            settings.scale = 3
            return a * vars(settings)["scale"]
        OTHERS = [types.SimpleNamespace(scale=1)]
    """,
    "a cast gives the list itself": """
        import typing
        def f(a, _):
            parts = [a * 2]
            typing.cast(list, parts).append(a + 1)
            return parts
        OTHERS = [None]
    """,
    "a reversed range runs once": """
        def f(a, _):
            steps = reversed(range(5))
            return a * next(iter(steps)) + sum(steps)
        OTHERS = [None]
    """,
    "an iterator sees a later store": """
        def f(a, _):
            parts = [a, a * 2]
            each = iter(parts)
            parts[0] = a * 5
            return next(each) + 1
        OTHERS = [None]
    """,
    "a tuple is an operand of a written rule": """
        def f(a, _):
            return np.logaddexp((a[0], -np.inf), (a[1], -np.inf)), a + 1
        OTHERS = [None]
    """,
}
OF_TORCH = {
    "a layer is set, and then run on the host": """
        def f(a, layer):
            layer.scale_factor = 3.0
            return layer(a[None, None]) * 2
        OTHERS = [torch.nn.Upsample(scale_factor=2)]
    """,
    "a list of layers grows": """
        def f(a, layers):
            layers.append(layers[0])
            for layer in layers:
                a = layer(a)
            return a
        OTHERS = [torch.nn.ModuleList([torch.nn.Tanh()])]
    """,
    "a layer is named like a keyword": """
        def f(a, layers):
            return a * next(layers.parameters()).sum()
        OTHERS = [torch.nn.ModuleDict({"in": torch.nn.Linear(3, 3)}).requires_grad_(False)]
    """,
    "the host is asked for a mode": """
        def f(a, _):
            with torch.set_grad_enabled(False):
                return a * (2 if torch.is_grad_enabled() else 3)
        OTHERS = [None]
    """,
    "an array without axes widens a tensor": """
        def f(a, weight):
            return a * weight + 1
        OTHERS = [np.array(0.5)]
    """,
    "a written rule follows a message": """
        def f(a, floor):
            print("resizing")
            return torch.nn.functional.interpolate((a * floor).log()[None, None], 9, mode="linear")
        OTHERS = [1.0, 0.0]
    """,
}


def assert_never_wrong(folder, module, values):
    with contextlib.suppress(Refusal):
        seam = Seam(folder, module.f, values, module.OTHERS[0])
        for each in module.OTHERS:
            seam.agrees("shuffled", values, each)


@pytest.mark.parametrize("name", OF_NUMPY)
def test_it_is_right_declined_or_refused(tmp_path, name):
    module = load_source(tmp_path, OF_NUMPY[name])
    assert_never_wrong(tmp_path, module, module.np.linspace(1, 2, 20))


@pytest.mark.heavy
@pytest.mark.parametrize("name", OF_TORCH)
def test_it_is_right_declined_or_refused_for_tensors(tmp_path, name):
    torch = pytest.importorskip("torch")
    module = load_source(tmp_path, "        import torch" + OF_TORCH[name])
    assert_never_wrong(tmp_path, module, torch.linspace(1, 2, 20))
