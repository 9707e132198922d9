"""Numbers that are an int on one path and a float on another."""

import textwrap

import numpy as np
import pytest

from lower.differential import Seam, load_source
from warp_eval.lower.notes import Refusal

pytestmark = pytest.mark.usefixtures("any_share", "only_as_a_whole")

X, K = np.linspace(0.1, 1, 50), np.arange(50)


def lowered(folder, body, x=X, k=K):
    source = "def f(x, k):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    return Seam(folder, load_source(folder, source).f, x, k)


def with_two_types(folder, first, second, result, k=K):
    """`s` is the first for X, and the second for -X."""
    body = f"s = {first}\nif x.sum() < 0:\n    s = {second}\nreturn {result}"
    return lowered(folder, body, k=k)


@pytest.mark.parametrize(
    "case",
    [
        ("1", "0.5", "x * isinstance(s, int)"),
        ("1.0", "x.sum()", "x * hasattr(s, 'dtype')"),
        ("1", "1j", "x * np.iscomplexobj(s)"),
        ("True", "2", "x * (s is True)"),
        ("True", "2", "np.full(len(x), s)"),
        ("np.float32(1.5)", "x.sum()", "np.full(len(x), s)"),
    ],
)
def test_a_type_that_no_value_can_prove_is_refused(tmp_path, case):
    with pytest.raises(Refusal, match="which way an earlier branch"):
        with_two_types(tmp_path, *case)


@pytest.mark.parametrize(
    "result",
    [
        "k * s",
        "k * [s]",
        "k.dot(s)",
        "k[:2] * np.array([s, 3])",
        "np.full(len(x), s)",
        "np.where(x > 0.5, s, 0)",
        "np.clip(k, s, 9)",
        "np.repeat(s, len(x))",
        "np.array([s] * len(x))",
        "np.array([s * i for i in range(len(x))])",
        "np.array([[s, i] for i in range(len(x))])",
        "k * np.sum(s)",
        "x * np.exp2(s * 70)",
    ],
)
def test_a_fraction_proves_the_dtype_and_a_whole_number_declines(tmp_path, result):
    seam = with_two_types(tmp_path, "1", "0.51", result)
    assert not seam.agrees("shuffled", X, K)
    assert seam.agrees("shuffled", -X, K) and seam.agrees("warp", -X, K)


@pytest.mark.heavy
@pytest.mark.parametrize("result", ["k * s", "k.clamp(s)", "k.add(s)"])
def test_so_it_is_with_tensors(tmp_path, result):
    k = pytest.importorskip("torch").arange(50)
    seam = with_two_types(tmp_path, "1", "0.5", result, k)
    assert not seam.agrees("shuffled", X, k) and seam.agrees("shuffled", -X, k)


@pytest.mark.parametrize(
    "result",
    [
        "x * isinstance(s, (int, float))",
        "np.full(len(x), s, float)",
        "np.where(x > 0.5, s, x)",
        "np.linspace(0, s, len(x))",
        "x[:2] * np.array([s, 0.5])",
        "k * float(s)",
        "k * math.sqrt(s)",
    ],
)
def test_a_type_that_does_not_show_may_depend_on_the_path(tmp_path, result):
    assert with_two_types(tmp_path, "1", "0.5", result).agrees("shuffled", X, K)


def test_a_flag_that_stands_for_a_number_stays_a_flag_on_the_host(tmp_path):
    assert with_two_types(tmp_path, "True", "2", "x * s, str(s)").agrees("shuffled", X, K)


def test_a_narrow_integer_on_one_path_is_not_summed_as_a_float(tmp_path):
    seam = with_two_types(tmp_path, "np.uint8(200)", "0.5", "x * sum(s for each in x)")
    assert not seam.agrees("shuffled", X, K)


IN_A_THREAD = """
out = np.zeros((len(x), 2))
for i in range(len(x)):
    s = 0
    if x[i] > 0.5:
        s += x[i] / 3
    pair = np.array([s, i])
    {}
    out[i] = pair * 2
return out
"""


def test_a_thread_may_read_an_array_of_either_dtype(tmp_path):
    assert lowered(tmp_path, IN_A_THREAD.format("pass")).agrees("warp", X, K)


@pytest.mark.parametrize("write", ["pair[1] = 0.5", "pair = pair + 1; pair[:] = 0.5"])
def test_a_thread_that_writes_to_it_needs_the_proof(tmp_path, write):
    seam = lowered(tmp_path, IN_A_THREAD.format(write))
    assert not seam.agrees("warp", X, K) and seam.agrees("warp", X + 0.501, K)
