import numpy as np
import pytest
from scipy import ndimage

from recipes import seams
from recipes.bench import Bench

BENCH = Bench("connected-components")
GRAPH = {"edges": np.array([[4, 0], [1, 3], [3, 3]]), "nodes": 6}
OPTIONS = {"ends": "columns", "numbering": "consecutive", "first": 0, "background": -1}
OPTIONS["order"] = "by first member"


@pytest.mark.parametrize(
    ("numbering", "order", "labels", "wrong"),
    [
        ("consecutive", "by first member", [0, 1, 2, 1, 0, 3], []),
        ("consecutive", "by first member", [1, 0, 2, 0, 1, 3], [0, 1, 3, 4]),
        ("greatest member", "by last member", [4, 3, 2, 3, 4, 5], []),
        ("consecutive", "not kept", [1, 0, 2, 0, 1, 3], []),
        ("consecutive", "not kept", [0, 1, 2, 1, 0, 2], [2, 5]),
        ("consecutive", "not kept", [0, 1, 2, 1, 3, 7], [4, 5]),
        ("least member", "not kept", [4, 1, 2, 1, 4, 5], []),
        ("least member", "not kept", [4, 1, 5, 1, 4, 2], [2, 5]),
    ],
)
def test_the_labels_that_the_reference_accepts(numbering, order, labels, wrong):
    options = OPTIONS | {"numbering": numbering, "order": order}
    assert BENCH.score(GRAPH, options, {"labels": np.array(labels)}).wrong == wrong


@pytest.mark.parametrize(("axes", "steps"), [(2, 1), (2, 2), (3, 1), (3, 2), (3, 3)])
def test_the_reference_agrees_with_scipy_on_one_connectivity_alone(axes, steps):
    grid = np.random.default_rng(0).uniform(size=(12,) * axes) < 0.5 / (axes - 1) ** 2
    labels, count = ndimage.label(grid, ndimage.generate_binary_structure(axes, steps))
    options = OPTIONS | {"axes": axes, "foreground": "nonzero", "first": 1, "background": 0}
    found = {"labels": labels, "count": np.array(count)}
    for tried in range(1, axes + 1):
        wrong = BENCH.score({"grid": grid}, options | {"steps": tried}, found).wrong
        assert bool(wrong) == (tried != steps)


@pytest.mark.parametrize("route", BENCH.routes)
def test_edges_out_of_range_are_declined(route):
    for edges in ([[0, 6]], [[-1, 2]], [[0, 1, 2]]):
        assert BENCH.run(route, GRAPH | {"edges": np.array(edges)}, OPTIONS) is None


@pytest.mark.parametrize("route", BENCH.routes)
def test_a_batch_is_declined_where_only_single_images_were_seen(route):
    options = OPTIONS | {"axes": 2, "steps": 1, "foreground": "nonzero", "single": [0]}
    assert BENCH.run(route, {"grid": np.ones((1, 3, 3))}, options)["count"] == 1
    assert BENCH.run(route, {"grid": np.ones((2, 3, 3))}, options) is None


LIBRARY = """
import numpy as np
from scipy import ndimage, sparse

def matrix(a, b, n):
    return sparse.coo_matrix((np.ones(len(a)), (a, b)), shape=(n, n))

def molecules(masses, bonds):
    return sparse.csgraph.connected_components(matrix(*bonds, len(masses)), directed=False)
def union_find(count, pairs):
    parents = list(range(count))
    def find(node):
        return node if parents[node] == node else find(parents[node])
    for a, b in pairs:
        parents[find(a)] = find(b)
    return [find(node) for node in range(count)]
def blobs(image, cut):
    return ndimage.label(image >= cut, np.ones((3, 3)))[0]
def islands(ends):
    labels = sparse.csgraph.connected_components(matrix(*ends, ends.max() + 1), directed=False)[1]
    return [set(np.flatnonzero(labels == each).tolist()) for each in np.unique(labels[ends])]
def largest_first(ends):
    labels = sparse.csgraph.connected_components(matrix(*ends, ends.max() + 1), directed=False)[1]
    return sorted((np.flatnonzero(labels == each) for each in set(labels)), key=len, reverse=True)
def strong(a, b, n):
    return sparse.csgraph.connected_components(matrix(a, b, n), connection="strong")[1]
def heavy_only(a, b, weights, n):
    kept = weights > 0.5
    return sparse.csgraph.connected_components(matrix(a[kept], b[kept], n), directed=False)[1]
def hexagonal(mask):
    return ndimage.label(mask, [[1, 1, 0], [1, 1, 1], [0, 1, 1]])[0]
def wrapped(mask):
    labels = ndimage.label(mask)[0]
    for left, right in zip(labels[:, 0], labels[:, -1]):
        if left and right:
            labels[labels == right] = left
    return labels
def without_specks(mask):
    labels = ndimage.label(mask)[0]
    return ndimage.label(mask & (np.bincount(labels.ravel())[labels] > 1))[0]

def main():
    random = np.random.default_rng(0)
    ends = random.integers(60, size=(2, 35))
    squares = np.zeros((20, 20), dtype=bool)
    squares[2:6, 3:8] = squares[10:15, 9:12] = True
    molecules(np.ones(64), ends)
    union_find(60, list(map(tuple, ends.T.tolist())))
    blobs(squares * 0.75, 0.5)
    islands(ends)
    largest_first(ends)
    strong(ends.ravel(), ends[::-1].ravel(), 60)
    heavy_only(*ends, np.ones(35), 60)
    hexagonal(squares)
    wrapped(squares)
    without_specks(squares)
"""


def test_seams_bind_by_example_and_their_look_alikes_do_not(tmp_path):
    fits = seams.fits(tmp_path, BENCH.name, LIBRARY)
    assert [name for name, fit in fits.items() if fit] == [
        "molecules",
        "union_find",
        "blobs",
        "islands",
    ]
    assert [name for name, fit in fits.items() if fit and fit["disputes"]] == ["union_find"]
    assert seams.options(fits["islands"], "listed") == ("with an edge",)
    assert seams.roles(fits["molecules"]) == {"edges": "bonds", "per_node": "masses"}
    assert seams.options(fits["molecules"], "ends", "order") == ("rows", "by first member")
    assert seams.roles(fits["union_find"]) == {"edges": "pairs", "nodes": "count"}
    assert seams.options(fits["union_find"], "numbering", "order") == ("least member", "not kept")
    assert seams.options(fits["blobs"], "foreground", "steps") == ("from level", 2)
