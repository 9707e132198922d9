import numpy as np
import pytest

from recipes import seams
from recipes.bench import Bench

BENCH = Bench("gather-scatter")
INPUTS = {
    "values": np.array([1.0, -10, 100]),
    "edges": np.array([[0, 1, 1, 2], [2, 2, 0, 2]]),
    "weights": np.array([2.0, 3, 4, 0.5]),
}
SUM = {"ends": "rows", "rows": "as values", "reduce": "sum", "empty": "0"}


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({}, [-40, 0, 22]),
        ({"ends": "rows reversed"}, [200, 304, 50]),
        ({"reduce": "mean", "empty": "nan"}, [-40, np.nan, 22 / 3]),
        ({"reduce": "max"}, [-40, 0, 50]),
        ({"reduce": "min", "empty": "inf"}, [-40, np.inf, -30]),
    ],
)
def test_the_reference_gives_results_known_by_hand(options, result):
    found = np.array(result, dtype=float)
    assert BENCH.score(INPUTS, SUM | options, {"result": found}).wrong == []
    assert BENCH.score(INPUTS, SUM | options, {"result": found + np.eye(3)[2] * 1e-8}).wrong == [2]


@pytest.mark.parametrize("route", BENCH.routes)
def test_malformed_edges_are_declined(route):
    for spoilt in (
        {"edges": INPUTS["edges"] - 1},
        {"edges": INPUTS["edges"] + [[1], [0]]},
        {"edges": INPUTS["edges"] + [[0], [1]]},
        {"weights": np.ones(3)},
    ):
        assert BENCH.run(route, INPUTS | spoilt, SUM) is None, spoilt


def test_warp_sorts_the_edges_again_only_when_they_change(monkeypatch):
    import warp as wp

    sorts, sort = [], wp.utils.radix_sort_pairs
    monkeypatch.setattr(wp.utils, "radix_sort_pairs", lambda *args: sorts.append(sort(*args)))
    inputs = {**INPUTS, "edges": np.array([[0, 1, 2, 2], [1, 1, 0, 2]])}
    counts = []
    for role in ("values", "values", "weights", "edges"):
        inputs[role] = inputs[role][::-1].copy()
        assert BENCH.score(inputs, SUM, BENCH.run(BENCH.route("warp"), inputs, SUM)).wrong == []
        counts.append(len(sorts))
    assert counts == [1, 1, 1, 2]


LIBRARY = """
import numpy as np

def summed(terms, targets, count):
    out = np.zeros((count, *terms.shape[1:]), terms.dtype)
    np.add.at(out, targets, terms)
    return out
class Graph:
    def __init__(self, ends, weights):
        self.pairs, self.strength = ends.T.copy(), weights

def diffuse(graph, heat):
    return summed(heat[graph.pairs[:, 1]] * graph.strength[:, None], graph.pairs[:, 0], len(heat))
def pooled(owners, items, groups):
    return summed(items, owners, groups) / np.maximum(np.bincount(owners, None, groups), 1)
def strongest(into, x, out_of):
    out = np.full_like(x, -np.inf)
    np.maximum.at(out, into, x[out_of])
    return out
def rectified(x, a, b, w):
    return summed(np.maximum(x[a] * w[:, None], 0), b, len(x))
def no_loops(x, a, b):
    return summed(x[a[a != b]], b[a != b], len(x))
def normalized(x, a, b, w):
    return summed(x[a] * w[:, None], b, len(x)) / np.maximum(summed(w, b, len(x)), 1e-9)[:, None]
def last_write_wins(x, a, b):
    out = np.zeros_like(x)
    out[b] += x[a]
    return out

def main():
    random = np.random.default_rng(0)
    x, a = random.uniform(size=(30, 4)), random.integers(30, size=90)
    b = (a + random.integers(1, 30, 90)) % 30
    diffuse(Graph(np.stack([a, b]), random.uniform(size=90)), x)
    pooled(a, random.uniform(size=90), 30)
    strongest(b, x.astype("float32"), a)
    rectified(x, a, b, random.uniform(size=90))
    no_loops(x, a, b)
    normalized(x, a, b, np.ones(90))
    last_write_wins(x, a[:30], np.arange(30))
"""

WITH_TENSORS = """
import torch

def propagate(x, edge_index, norm):
    return torch.zeros_like(x).index_add_(0, edge_index[1], norm.view(-1, 1) * x[edge_index[0]])
def training(x, edge_index):
    return torch.zeros_like(x).index_add(0, edge_index[1], x[edge_index[0]])

def main():
    x, edge_index = torch.rand(30, 4), torch.randint(30, (2, 90))
    propagate(x, edge_index, torch.rand(90))
    training(x.requires_grad_(), edge_index)
"""


def test_seams_bind_by_example_and_their_look_alikes_do_not(tmp_path):
    fits = seams.fits(tmp_path, BENCH.name, LIBRARY)
    assert [name for name, fit in fits.items() if fit] == ["diffuse", "pooled", "strongest"]
    roles = {"values": "heat", "edges": "graph.pairs", "weights": "graph.strength"}
    assert seams.roles(fits["diffuse"]) == roles
    assert seams.options(fits["diffuse"], "ends", "rows") == ("columns reversed", "as values")
    assert seams.roles(fits["pooled"]) == {
        "values": "items",
        "targets": "owners",
        "nodes": "groups",
    }
    assert seams.options(fits["pooled"], "reduce", "empty") == ("mean", "0")
    assert seams.options(fits["strongest"], "reduce", "empty") == ("max", "-inf")


@pytest.mark.heavy
def test_tensors_bind_unless_gradients_cross_the_seam(tmp_path):
    fits = seams.fits(tmp_path, BENCH.name, WITH_TENSORS)
    assert seams.roles(fits["propagate"]) == {
        "values": "x",
        "edges": "edge_index",
        "weights": "norm",
    }
    assert fits["training"] is None
