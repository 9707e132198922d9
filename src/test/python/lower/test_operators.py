"""The rules for sorting, searching, ragged data and filters, against the real libraries."""

import functools
import re

import numpy as np
import pytest

from lower.differential import Seam, import_text, load_source
from lower.fuzz.inputs import Call
from lower.fuzz.judging import judge
from lower.operators import IN_THREADS, OF_NUMPY, OF_SCIPY
from lower.test_rules import CALLS, lines, program
from warp_eval.lower.front import rules

pytest.importorskip("scipy")
pytestmark = pytest.mark.usefixtures("any_share")

LOOP = """knots, ranked, out = np.arange(m) / 2, np.sort(A), np.zeros(n)
for i in range(n):
    out[i] = {}
return out"""
PROGRAMS = {line: program(line) for line in lines(OF_NUMPY) + lines(OF_SCIPY)}
PROGRAMS |= {line: LOOP.format(line) for line in lines(IN_THREADS)}
TWO_SIZES = [Call(1), Call(3, "special"), Call(6, "large")]
BACK_ENDS = ["shuffled", "numpy"]
# Between them these use every kernel of the support code, and every sort of statement.
SOME = ("np.sort(x),", "np.unique(P", "np.histogram(A,", "ndi.binary_fill", "np.interp(x[i]")
COMPILED = [line for line in PROGRAMS if line.startswith(SOME)]


def counts_of(folder, body, calls, back_ends):
    verdict = judge(folder, body, calls, back_ends)
    assert not verdict.sort, verdict.details
    assert verdict.counts["lowered"]
    return verdict.counts


def assert_served(folder, line, calls, back_ends):
    counts = counts_of(folder, PROGRAMS[line], calls, back_ends)
    assert counts["served"] >= 2 and not counts["partly on the host"]


@pytest.mark.parametrize("line", PROGRAMS)
def test_an_operator_gives_what_its_library_gives(tmp_path, line):
    assert_served(tmp_path, line, CALLS, BACK_ENDS)


@pytest.mark.parametrize("line", COMPILED)
def test_an_operator_gives_the_same_in_warp(tmp_path, line):
    assert_served(tmp_path, line, TWO_SIZES, ["warp"])


@pytest.mark.heavy
@pytest.mark.parametrize("back_end", ["warp", "numba"])
@pytest.mark.parametrize("line", PROGRAMS)
def test_every_operator_gives_the_same_when_compiled(tmp_path, line, back_end):
    assert_served(tmp_path, line, TWO_SIZES, [back_end])


@pytest.mark.cuda
@pytest.mark.parametrize("line", PROGRAMS)
def test_an_operator_gives_the_same_on_a_device(tmp_path, monkeypatch, line):
    import warp as wp

    if not wp.is_cuda_available():
        pytest.skip("no CUDA device")

    def load(seam, _, text):
        route = import_text(tmp_path, text, "route")
        wp.load_module(route, "cuda:0")
        return functools.partial(route.serve, module=seam.module, device="cuda:0")

    monkeypatch.setattr(Seam, "load", load)
    assert_served(tmp_path, line, TWO_SIZES, ["warp"])


def test_the_table_leaves_out_no_filter():
    tried = set(re.findall(r"\w+", OF_SCIPY))
    ruled = [
        name for name in rules._IF_IMPORTED if name.startswith(("scipy.ndimage", "scipy.signal"))
    ]
    mine = [name for name in ruled if not re.search("label|distance|find_objects", name)]
    assert [name for name in mine if name.rpartition(".")[2] not in tried] == []


def seam_of(folder, source, *args):
    return Seam(folder, load_source(folder, source).f, *args)


RAMP = np.arange(12.0)


@pytest.mark.parametrize(
    ("result", "spoiled"),
    [
        ("np.argsort(x)[:3]", np.r_[0.0, RAMP[:-1]]),
        ("np.searchsorted(x, x * 0.5)", RAMP[::-1]),
        ("np.array([np.interp(u, x, x * x) for u in x / 2])", RAMP[::-1]),
        ("np.repeat(x, x.astype(int))", RAMP - 1),
        ("np.add.reduceat(x, x.astype(int))", RAMP + 1),
        ("np.histogram(x)", RAMP + np.inf),
        ("np.percentile(x, x * 9)", RAMP + 1),
        ("ndi.uniform_filter(x)", np.r_[np.nan, RAMP]),
        ("ndi.median_filter(x, 3)", np.r_[np.nan, RAMP]),
    ],
)
def test_what_the_library_leaves_open_is_declined(tmp_path, result, spoiled):
    seam = seam_of(tmp_path, f"from scipy import ndimage as ndi\ndef f(x): return {result}", RAMP)
    assert not seam.lowered.on_host
    assert seam.agrees("shuffled", RAMP) and not seam.agrees("shuffled", spoiled)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "result",
    [
        "np.histogram(x, 30, (0.1, 0.7)), np.histogram(x, 49), np.histogram(x, np.arange(9) / 10)",
        "np.histogram2d(x, x[::-1], (7, 30), [(0, 0.7), (0.1, 0.7)]), np.histogramdd([x], 49)",
        "np.searchsorted(x, 0.1), np.digitize(0.3, x), np.isin(x, 0.1), np.isin(x, [0.7, 0.5])",
    ],
)
def test_a_number_on_an_edge_falls_on_numpys_side(tmp_path, result, dtype):
    hundredths = (np.arange(99) / 100).astype(dtype)
    near = np.sort(np.concatenate([np.nextafter(hundredths, hundredths + k) for k in (-1, 0, 1)]))
    seam = seam_of(tmp_path, f"def f(x): return {result}", near)
    assert not seam.lowered.on_host and seam.agrees("shuffled", near)


def test_a_running_sum_of_weights_never_falls(tmp_path):
    weights = np.random.default_rng(0).random(3000) * (np.arange(3000) % 7 == 0)
    seam = seam_of(tmp_path, "def f(x): return np.sign(np.diff(np.cumsum(x)))", weights)
    assert seam.agrees("numpy", weights)


def test_a_tie_that_nothing_reads_does_not_decline(tmp_path):
    seam = seam_of(tmp_path, "def f(x): return np.argsort(x)[:3] + 1", RAMP)
    assert seam.agrees("shuffled", np.minimum(RAMP, 5))


def test_a_line_that_the_loop_writes_is_checked_in_every_turn(tmp_path):
    source = """
    def f(x, found):
        for i in range(len(found)):
            found[i] = np.searchsorted(x, found[i - 1] + 3)
            x[i] += 16
        return x + 1
    """
    seam = seam_of(tmp_path, source, RAMP * 99, np.zeros(6))
    assert seam.agrees("shuffled", RAMP * 99, np.zeros(6))
    assert not seam.agrees("shuffled", RAMP, np.zeros(6))


@pytest.mark.parametrize("result", ["np.partition(x, 4)[:4] * 2", "np.partition(x, 4)[3] * x"])
def test_an_order_that_only_numpy_knows_comes_from_the_host(tmp_path, result):
    seam = seam_of(tmp_path, f"def f(x): return {result}", RAMP[::-1] % 5)
    assert [each.reason for each in seam.lowered.on_host] == [
        "the order that `np.partition` leaves is NumPy's own"
    ]
    assert seam.agrees("shuffled", np.cos(RAMP))


@pytest.mark.parametrize(
    "result", ["np.median(w, (2, 3))", "np.sort(w.reshape(*w.shape[:2], 25))[..., 7]"]
)
def test_windows_get_no_memory(tmp_path, result):
    source = f"""
    def f(x):
        w = np.lib.stride_tricks.sliding_window_view(x, (5, 5))
        return {result} + 1
    """
    image = np.cos(np.outer(RAMP, RAMP))
    seam = seam_of(tmp_path, source, image)
    assert seam.text("warp").count(" = empty((") == 1 and seam.agrees("shuffled", image)
