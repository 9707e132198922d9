"""Source that looks like a case which has a rule, and means something else."""

import textwrap

import numpy as np
import pytest

from lower.differential import Seam, load_source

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
        "np.identity(len(x), int) * 2",
    ],
)
def test_an_argument_means_what_it_does_to_its_own_function(tmp_path, result):
    assert lowered(tmp_path, f"return {result}").agrees("shuffled", *ARGUMENTS)


def test_the_indexing_of_a_grid_may_be_a_setting(tmp_path):
    seam = lowered(tmp_path, "u, v = np.meshgrid(x, x * 2, indexing=word)\nreturn u + 3 * v")
    assert seam.agrees("shuffled", *ARGUMENTS)
    assert not seam.agrees("shuffled", ARGUMENTS[0], "ij", [])
