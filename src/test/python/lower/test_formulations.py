"""Tiles, graphs and kept arrays: where each applies, and that it gives the source's answer."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from harness.children import on_each_device
from lower.differential import DECLINED, import_text, load_source
from lower.formulated import Formulated
from lower.fuzz import judging
from lower.fuzz.inputs import calls_for
from lower.fuzz.programs import random_body
from warp_eval.lower import worth
from warp_eval.lower.notes import Origin, Refusal
from warp_eval.lower.passes.between_launches import graphs, keeping
from warp_eval.lower.passes.in_kernels import tiling

pytestmark = pytest.mark.usefixtures("any_share")
RANDOM = np.random.default_rng(7)
rand = RANDOM.random

TILED = {
    "all pairs": (
        """
        def f(pos, vel, mass):
            gap = pos[None, :] - pos[:, None]
            pull = mass / ((gap**2).sum(axis=-1) + 0.1) ** 1.5
            vel += 0.01 * (gap * pull[:, :, None]).sum(axis=1)
            return (pull > 1).sum(axis=1)
        """,
        lambda n: (rand((n, 3)), rand((n, 3)), rand(n)),
    ),
    "windows of float32": (
        """
        def f(x, w):
            out = np.empty((len(x), x.shape[1] - len(w) + 1), x.dtype)
            for i in range(len(x)):
                for j in range(out.shape[1]):
                    out[i, j] = np.sum(x[i, j : j + len(w)] * w)
            return out
        """,
        lambda n: (rand((5, n + 9), np.float32), rand(n, np.float32)),
    ),
    "a sum that needs the one before, and may fail": (
        """
        def f(x, y):
            means, out = np.zeros(len(x)), np.zeros(len(x))
            for i in range(len(x)):
                mean = 1.0
                for j in range(i, len(y)):
                    if y[j] < 0.1:
                        continue
                    mean += 1 / (float(x[i]) + float(y[j]))
                means[i] = mean
                if x[i] > 0.3:
                    spread = 0.0
                    for j in range(len(y)):
                        spread -= math.sin(y[j] * mean / len(y))
                    out[i] = spread
            return means, out
        """,
        lambda n: (rand(6 + n // 100), rand(n)),
    ),
}
GRAPHED = {
    "steps in batches": (
        """
        def f(u, v, steps):
            for _ in range(steps):
                v[1:-1] = (u[:-2] + u[1:-1] + u[2:]) / 3
                u, v = v, u
            return u
        """,
        lambda n: (rand(40), rand(40), n),
    ),
    "a new array in each turn": (
        """
        def f(u, earlier, steps):
            for _ in range(steps):
                ahead = 2 * u - earlier + 0.2 * (np.roll(u, 1) - 2 * u + np.roll(u, -1))
                earlier, u = u, ahead
            return u, earlier
        """,
        lambda n: (rand(40), rand(40), n),
    ),
    "sweeps until it converges": (
        """
        def f(p, source, sweeps):
            change, rounds = 1.0, 0
            while change > 1e-4:
                before = p.copy()
                for _ in range(sweeps):
                    p[1:-1] = 0.49 * (p[2:] + p[:-2]) + source[1:-1]
                change = np.abs(p - before).max()
                rounds += 1
            return rounds
        """,
        lambda n: (rand(40), rand(40), 3 + n // 50),
    ),
    "a number that changes, and an index that may fail": (
        """
        def f(u, v, places, steps):
            t = 0.0
            for _ in range(steps):
                u[0] = np.sin(t)
                v[:] = 0.5 * (u[places] + np.roll(u, 1))
                u[:] = 0.5 * (v[::-1] + np.roll(v, 1))
                t += 0.1
            return t
        """,
        lambda n: (rand(40), rand(40), RANDOM.integers(0, 40, 40), n),
    ),
}
LOOK_UP = """
def f(table, places):
    return np.sqrt(table[places]) + np.copysign(1.0, table[places])
"""
NORMALISED = """
def f(points, width, values):
    near = np.exp(-((points[:, None] - points[None, :]) ** 2) / width)
    return near @ (values / near.sum(axis=0))
"""
TABULATED = """
def f(points, width, values):
    table = np.zeros(len(points))
    for i in range(len(points)):
        for power in range(20):
            table[i] = table[i] * width + points[i]
    return table[::-1] * values
"""
NOTHING_APPLIES = {
    "a short sum": ("def f(x, y): return np.exp(x[:, None] * y).sum(axis=1)", 300, 20),
    "an extreme": ("def f(x, y): return np.abs(x[:, None] - y).min(axis=1)", 20, 300),
    "a sum that reads itself": (
        """
        def f(x, y):
            for i in range(len(x)):
                s = 0.0
                for j in range(len(y)):
                    s += y[j] * x[i] - 0.5 * s
                x[i] = s
        """,
        40,
        300,
    ),
    "a sum that stops early": (
        """
        def f(x, y):
            for i in range(len(x)):
                s = 0.0
                for j in range(len(y)):
                    if y[j] > 0.9 + x[i]:
                        break
                    s += y[j]
                x[i] = s
        """,
        40,
        300,
    ),
    "a write that might overtake a read": (
        """
        def f(x, y):
            for i in range(len(x)):
                s = 0.0
                if x[i] > 0.5:
                    for j in range(len(y)):
                        s += math.sin(y[j] * x[i])
                x[i] = s + 1
        """,
        40,
        300,
    ),
    "a few steps": (
        """
        def f(x, y):
            for _ in range(len(y) - 1):
                x[1:] = 0.5 * (x[:-1] + x[1:])
        """,
        40,
        6,
    ),
}


@pytest.fixture(params=["cpu", pytest.param("cuda:0", marks=pytest.mark.cuda)])
def device(request, monkeypatch):
    import warp as wp

    if request.param != "cpu" and not wp.is_cuda_available():
        pytest.skip("no CUDA device")
    monkeypatch.setattr(Formulated, "device", request.param)
    return request.param


def formulated(folder, source, *calls):
    return Formulated(folder, load_source(folder, source).f, *calls[-1], earlier=calls[:-1])


def assert_tiles_agree(folder, name):
    source, make = TILED[name]
    seam = formulated(folder, source, make(150))
    assert seam.lowered.formulations() == ["warp-tiled"]
    # Fewer terms than lanes, and more.
    assert all(seam.agrees("warp-tiled", *make(n)) for n in (5, 150, 300))
    return seam


@pytest.mark.parametrize("name", TILED)
def test_tiles_give_the_sources_answer_and_repeat_it_exactly(tmp_path, device, name):
    seam, call = assert_tiles_agree(tmp_path, name), TILED[name][1](300)
    np.testing.assert_equal(*(seam.outcomes("warp-tiled", call)[1] for _ in range(2)))


@pytest.fixture
def many_lanes(monkeypatch):
    import warp as wp

    if not hasattr(wp.config, "enable_cpu_blocks"):
        pytest.skip("in this Warp a block of a CPU has one lane")
    monkeypatch.setattr(wp.config, "enable_cpu_blocks", True)


@pytest.mark.usefixtures("many_lanes")
@pytest.mark.parametrize("name", TILED)
def test_tiles_give_the_sources_answer_in_blocks_of_many_lanes(tmp_path, name):
    assert_tiles_agree(tmp_path, name)


def test_a_lane_that_fails_declines_the_call(tmp_path, device):
    source, make = TILED["a sum that needs the one before, and may fail"]
    seam, (x, y) = formulated(tmp_path, source, make(150)), make(300)
    x[2], y[200] = -0.5, 0.5
    assert seam.outcomes("warp-tiled", (x, y)) == ((ZeroDivisionError, None, None), DECLINED)


def test_tiles_fit_a_gpu(tmp_path):
    from warp_eval.operations.cuda_compile import build

    source, make = TILED["all pairs"]
    module = import_text(tmp_path, formulated(tmp_path, source, make(150)).text("warp-tiled"))
    assert build(module, 90, tmp_path) is None
    assert list(tmp_path.glob("*.cubin"))


@pytest.mark.parametrize("name", GRAPHED)
def test_graphs_give_the_sources_answer(tmp_path, device, monkeypatch, name):
    import warp as wp

    source, make = GRAPHED[name]
    seam, replays, replay = formulated(tmp_path, source, make(100)), [], wp.capture_launch
    monkeypatch.setattr(wp, "capture_launch", lambda graph: replays.append(replay(graph)))
    assert seam.lowered.formulations() == ["warp-graph"]
    assert all(seam.agrees("warp-graph", *make(n)) for n in (0, 1, 13, 100, 101))
    assert len(replays) > 10


def test_a_failure_in_a_graph_declines_the_call(tmp_path, device):
    source, make = GRAPHED["a number that changes, and an index that may fail"]
    seam, (u, v, places, steps) = formulated(tmp_path, source, make(100)), make(30)
    places[7] = 40
    assert seam.outcomes("warp-graph", (u, v, places, steps))[1] is DECLINED
    assert seam.agrees("warp-graph", *make(30))


@on_each_device
def test_a_graph_serves_a_caller_on_cudas_default_stream():
    import warp as wp

    worth.LEAST_SHARE, Formulated.device = 0, "cuda:0"
    source, make = GRAPHED["sweeps until it converges"]
    with TemporaryDirectory() as folder, wp.ScopedStream(wp.get_device("cuda:0").null_stream):
        assert formulated(Path(folder), source, make(100)).agrees("warp-graph", *make(100))


def counted_route(seam, monkeypatch, function):
    """Serves the caller's own arrays, where `agrees` would copy them."""
    module, calls = import_text(seam.folder, seam.text("warp-kept")), []
    real = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *args: calls.append(1) or real(*args))

    def serve(*args):
        calls.clear()
        result = module.serve(seam.named(args), seam.module, seam.device)
        np.testing.assert_allclose(result, seam.function(*args), rtol=1e-12)
        return result, len(calls)

    return serve


def test_a_kept_array_is_sent_again_after_any_change(tmp_path, device, monkeypatch):
    table, places = rand(20_000), np.arange(50)
    seam = formulated(tmp_path, LOOK_UP, (table, places[::-1].copy()), (table, places))
    assert seam.lowered.formulations() == ["warp-kept"]
    serve = counted_route(seam, monkeypatch, "upload")
    assert [serve(each, places)[1] for each in (table, table, table.copy())] == [2, 1, 1]
    for value in (0.0, -0.0, np.nan):
        table[3] = value
        assert [serve(table, places)[1] for _ in range(2)] == [2, 1]
    assert [serve(each, places)[1] for each in (table[::2], table[::2], table[::-2])] == [2, 1, 2]


@pytest.mark.parametrize("source", [NORMALISED, TABULATED], ids=["fused sum", "whole array"])
def test_a_structure_is_built_again_when_a_source_changes(tmp_path, device, monkeypatch, source):
    points = rand(60)
    seam = formulated(tmp_path, source, (points, 0.5, rand(60)), (points, 0.5, rand(60)))
    serve = counted_route(seam, monkeypatch, "launch")
    first, launches = serve(points, 0.5, values := rand(60))
    first[:] = 0
    assert [serve(points, 0.5, each)[1] for each in (values, rand(60))] == [launches - 1] * 2
    assert serve(points, 0.25, values)[1] == launches
    points[59] += 1
    assert [serve(points, 0.25, values)[1] for _ in range(2)] == [launches, launches - 1]


def test_only_what_the_captured_calls_share_is_kept(tmp_path):
    def offered(source, *calls):
        return formulated(tmp_path, source, *calls).lowered.formulations()

    table, places, points = rand(20_000), np.arange(50), rand(60)
    assert not offered(LOOK_UP, (table, places))
    assert not offered(LOOK_UP, (table + 1, places), (table, places))
    assert not offered(NORMALISED, (points, 0.5, rand(60)), (points, 0.6, rand(60)))
    assert not offered(NORMALISED, *[(points, 0.5, points + 1)] * 2)
    writes = "def f(table, places): table[places] += 1"
    assert not offered(writes, (table, places + 1), (table, places))


@pytest.mark.parametrize("name", NOTHING_APPLIES)
def test_no_formulation_is_offered_where_it_would_be_wrong_or_idle(tmp_path, name):
    source, *sizes = NOTHING_APPLIES[name]
    assert not formulated(tmp_path, source, tuple(map(rand, sizes))).lowered.formulations()


class _Eager(Formulated):
    """Takes every input for steady, so the fuzzer's other calls all change what is kept."""

    def __init__(self, folder, function, *args):
        super().__init__(folder, function, *args)
        calls = [lambda: self.named(args)] * 2
        steady = self.lowered.across(calls, self.module).steady
        self.lowered.steady = steady._replace(others_vary=True)

    def route(self, back_end):
        if self.text(back_end) == self.text("warp"):
            raise Refusal(Origin("", 0, ""), "it does not apply")
        return super().route(back_end)


def fuzzed(folder, monkeypatch, back_end, seeds):
    monkeypatch.setattr(judging, "Seam", _Eager)
    monkeypatch.setattr(tiling, "LEAST_TERMS", 2)
    monkeypatch.setattr(keeping, "LEAST_BYTES", 1)
    monkeypatch.setattr(graphs, "LEAST_TURNS", 1)
    monkeypatch.setattr(graphs, "LEAST_LAUNCHES", 1)
    counts = Counter()
    for seed in seeds:
        body = random_body(seed, False, 4)
        if back_end == "warp-graph":
            *turn, result = body.splitlines()
            body = "\n".join(["for _ in range(k + 9):", *(f" {line}" for line in turn), result])
        verdict = judging.judge(folder, body, calls_for(seed), [back_end])
        assert not verdict.sort, f"seed {seed}: {verdict.sort} in\n{body}\n{verdict.details}"
        counts += verdict.counts
    return counts


@pytest.mark.parametrize(
    ("back_end", "seeds"), [("warp-tiled", 25), ("warp-graph", 12), ("warp-kept", 4)]
)
def test_random_programs_get_todays_answers(tmp_path, monkeypatch, back_end, seeds):
    assert fuzzed(tmp_path, monkeypatch, back_end, range(seeds))["served"] >= 5
