"""Source that looks like a case which has a rule, and means something else."""

import contextlib
import textwrap

import numpy as np
import pytest

from lower.differential import Seam, load_source
from warp_eval.lower.notes import Refusal

pytestmark = pytest.mark.usefixtures("any_share", "only_as_a_whole")

ARGUMENTS = np.linspace(0.1, 1, 50), "xy", [1.0, 2.0]


def lowered(folder, body, before=""):
    module = load_source(folder, before + "def f(x, word, few):\n" + textwrap.indent(body, "    "))
    return Seam(folder, module.f, *ARGUMENTS)


@pytest.mark.parametrize(
    "result",
    [
        "(x * 2).copy('F')",
        "np.copy(x * 2, 'F')",
        "np.ndarray(x.shape, float, x) * 2",
        "np.linspace(0, 1, len(x), endpoint=np.array(False)) * x",
        "np.histogram(x, 4, (0, 1), density=np.array(False))[0] * x[:4]",
    ],
)
def test_an_argument_means_what_it_does_to_its_own_function(tmp_path, result):
    assert lowered(tmp_path, f"return {result}").agrees("shuffled", *ARGUMENTS)


def test_the_indexing_of_a_grid_may_be_a_setting(tmp_path):
    seam = lowered(tmp_path, "u, v = np.meshgrid(x, x * 2, indexing=word)\nreturn u + 3 * v")
    assert seam.agrees("shuffled", *ARGUMENTS)
    assert not seam.agrees("shuffled", ARGUMENTS[0], "ij", [])


CLASSES = """
class Bag:
    def __init__(self, count): self.count = count
    def __len__(self): return self.count
class Switch(Bag):
    def __bool__(self): return self.count == 0
"""


@pytest.mark.parametrize(
    "condition",
    ["'per' in 'periodic'", "'' not in 'open'", "Bag(0)", "Bag(len(x))", "Switch(0)", "Switch(1)"],
)
def test_a_condition_goes_the_way_that_python_takes(tmp_path, condition):
    seam = lowered(tmp_path, f"return x * 2 if {condition} else x * 3", CLASSES)
    assert seam.agrees("shuffled", *ARGUMENTS) and not seam.lowered.on_host


def test_an_array_that_is_added_to_a_list_makes_an_array(tmp_path):
    seam = lowered(tmp_path, "a = [1.0, 2.0]\na += x[:2]\nreturn x * len(a), a")
    assert seam.agrees("shuffled", *ARGUMENTS)


@pytest.mark.parametrize("first", ["[1.0]", "few"])
def test_a_list_that_is_repeated_in_place_is_right_or_refused(tmp_path, first):
    with contextlib.suppress(Refusal):
        seam = lowered(tmp_path, f"a = same = {first}\na *= 2\nreturn x * len(same)")
        assert seam.agrees("shuffled", *ARGUMENTS)


@pytest.mark.parametrize("test", ["np.iscomplexobj([1j, x[0]])", "np.iscomplexobj((x[0], 1j))"])
def test_a_list_is_complex_if_a_member_is(tmp_path, test):
    assert lowered(tmp_path, f"return x * 2 if {test} else x").agrees("shuffled", *ARGUMENTS)
