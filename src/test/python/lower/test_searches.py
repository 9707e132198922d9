"""The rules for SciPy's trees, distances and labelling, against SciPy."""

import textwrap

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree, cKDTree

from lower.differential import Seam, assert_same, load_source
from lower.on_cuda import OnCuda
from warp_eval.lower import Refusal

pytestmark = pytest.mark.usefixtures("any_share")
HEAD = """
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree, cKDTree
from scipy.spatial.distance import cdist, pdist, squareform
"""
PAIRS = "pairs = cKDTree(p).query_pairs(r, output_type='ndarray')\n"
GRAPH = "matrix = sparse.coo_matrix((np.ones(len(pairs)), pairs.T), shape=(len(p), len(p)))\n"
EDGES = "e = (p[:, :2] * (len(p) / 8)).astype(int)\n"
IMAGE = "image = (p[:, None, 0] * 50 + q[None, :, 1] * 70) % 1 < 0.5\n"

GRIDS = {
    "lengths": "return cKDTree(p).query_ball_point(q, r, return_length=True)",
    "a radius for each": "return KDTree(p).query_ball_point(q, q[:, 0] / 6, return_length=True)",
    "sums over lists": """
near = cKDTree(p).query_ball_point(q, r)
return np.asarray([w[each].sum() for each in near])""",
    "loops over lists": """
near, out = cKDTree(p).query_ball_point(q, r), np.zeros(len(q))
for i in range(len(near)):
    for j in near[i]:
        out[i] = out[i] / 2 + w[j] * len(near[i])
return out""",
    "a ball in each turn": """
tree, out = KDTree(p), np.zeros(len(q))
for i, x in enumerate(q):
    out[i] = w[tree.query_ball_point(x, r, return_sorted=True)].sum()
return out""",
    "a count": "return cKDTree(p).count_neighbors(cKDTree(q), r)",
    "forces over pairs": PAIRS
    + """i, j = pairs.T
d, out = p[i] - p[j], np.zeros_like(p)
np.add.at(out, i, d)
np.add.at(out, j, -d)
return out, (d * d).sum(), len(pairs)""",
    "the busier of each pair": PAIRS
    + """busy = np.bincount(pairs.ravel(), minlength=len(p))
chosen = pairs.ravel()[busy[pairs].argmax(axis=1) + 2 * np.arange(len(pairs))]
kept = np.ones(len(p), bool)
kept[chosen] = False
return p[kept]""",
    "a set of pairs": """
out, total = np.zeros(len(p)), 0.0
for i, j in KDTree(p).query_pairs(r):
    out[i] += w[j]
    total += w[i]
return out, total""",
    "cdist": "return (cdist(p, q) < r).sum(1)",
    "pdist": "d = pdist(p)\nreturn (d < r).sum(), d[d < r].sum()",
    "squareform": "return (squareform(pdist(p)) < r) @ w",
}
OPERATORS = {
    "the nearest": "return cKDTree(p).query(q)",
    "the nearest five": "d, i = KDTree(p[:, :2]).query(q[:, :2] * 3, k=5)\nreturn d, w[i]",
    "the nearest in a loop": """
tree = cKDTree(p)
for _ in range(len(p) // 30):
    q = q + (p[tree.query(q, 1)[1]] - q).mean(0)
return q""",
    "the nearest in independent turns": """
tree, out = cKDTree(p), np.zeros(len(p) // 10)
for k in range(len(out)):
    out[k] = tree.query(q + k)[0].sum()
return out""",
    "a triangle": "return pdist(p, 'cityblock'), squareform(pdist(q) ** 2)",
    "components": EDGES
    + """matrix = sparse.csr_matrix((w * (w > 0.5), (e[:, 0], e[:, 1])), shape=(len(p), len(p)))
count, labels = connected_components(matrix, directed=False)
return count, labels, np.bincount(labels, w)""",
    "components of a mask": """
pairs = np.argwhere(cdist(p, p) < r)
"""
    + GRAPH
    + "return connected_components(matrix.tocsr())",
    "an image": IMAGE + "return ndimage.label(image)",
    "an image with corners": IMAGE
    + "return ndimage.label(image & (w > 0.3)[:, None], np.ones((3, 3)))",
    "a volume": IMAGE + "return ndimage.label(image[:, :, None] * (p[:, None, :] > 2))",
    "one length": "return w * cKDTree(p).query_ball_point(q[0], 3 * r, return_length=True)",
    "a row": "return ndimage.label(np.where(w > 0.3, w, 0))",
}
COMPILED = ["sums over lists", "forces over pairs", "the nearest five", "components", "a volume"]
LOWERED = {**GRIDS, **OPERATORS}

# SciPy's own order shows, or it is used in a way that has no rule.
ON_HOST = {
    "pairs as they are": PAIRS + "return w[pairs]",
    "the first pair": PAIRS + "return w * pairs[0, 0]",
    "half of the pairs": PAIRS + "return w * w[pairs[::2]].sum()",
    "a pair's number": PAIRS + "return w * (w[pairs[:, 0]] * np.arange(len(pairs))).sum()",
    "the last pair that writes": PAIRS + "w = w.copy()\nw[pairs[:, 0]] = pairs[:, 1]\nreturn w",
    "the first of the greatest": PAIRS + "return w * (pairs[:, 0] % 2).argmax()",
    "neighbouring pairs": PAIRS + "return w * (pairs[1:, 0] * pairs[:-1, 1]).sum()",
    "a recurrence over pairs": PAIRS
    + "t = 0.0\nfor i, j in pairs:\n    t = t / 2 + w[i]\nreturn w * t",
    "a draw for each pair": """
out = np.zeros(len(p))
for i, j in cKDTree(p).query_pairs(r):
    out[i] += np.random.random()
return out * w""",
    "an unsorted ball": "return w[cKDTree(p).query_ball_point(q[0], 3 * r)] * 2",
    "one query in each turn": """
tree, out = cKDTree(p), np.zeros(len(q))
for i in range(len(q)):
    out[i] = tree.query(q[i])[0]
return out * 2""",
    "another metric": "return cKDTree(p).query(q, p=1)[0] * 2",
    "a periodic tree": "return cKDTree(p, boxsize=8).query(q)[0] * 2",
    "whether there are pairs": "return w * (2 if cKDTree(p).query_pairs(r / 1e6) else 3)",
    "a tree's type": "return w * isinstance(cKDTree(p), cKDTree)",
    "a matrix's product": EDGES
    + "return (sparse.coo_matrix((w, e.T), shape=(len(p), len(p))) @ w) * 2",
    "strong components": EDGES
    + "matrix = sparse.coo_matrix((w, e.T), shape=(len(p), len(p)))\n"
    + "return connected_components(matrix, connection='strong')[1] * w",
}


def clouds(count):
    random = np.random.default_rng(count)
    return (
        random.random((count, 3)) * 8,
        random.random((count - 9, 3)) * 8,
        random.random(count),
        1.2,
    )


def seam_of(folder, body, *args, names="p, q, w, r", kind=Seam):
    source = f"{HEAD}def f({names}):\n{textwrap.indent(body.strip(), '    ')}\n"
    return kind(folder, load_source(folder, source).f, *(args or clouds(80)))


@pytest.mark.parametrize("name", LOWERED)
@pytest.mark.heavy
def test_a_rule_gives_what_scipy_gives(tmp_path, name):
    seam = seam_of(tmp_path, LOWERED[name])
    assert all("np.asarray" in note.reason for note in seam.lowered.on_host)
    assert name not in GRIDS or "= cell_lists(" in seam.text("shuffled")
    for back_end in ["shuffled", "numpy", *["numba", "warp"] * (name in COMPILED)]:
        assert all(seam.agrees(back_end, *clouds(count)) for count in (75, 140))


@pytest.mark.parametrize("name", ON_HOST)
def test_what_only_scipy_can_say_is_left_to_it(tmp_path, name):
    seam = seam_of(tmp_path, ON_HOST[name])
    assert seam.lowered.on_host
    assert seam.agrees("shuffled", *clouds(100))


@pytest.mark.parametrize("kind", [KDTree, cKDTree])
def test_a_tree_that_the_call_is_given_is_read_through_its_points(tmp_path, kind):
    body = "return tree.query(q)[1], tree.query_ball_point(q, 1.5, return_length=True)"
    p, q, _, _ = clouds(90)
    seam = seam_of(tmp_path, body, kind(p), q, names="tree, q")
    assert not seam.lowered.on_host
    serve = seam.route("shuffled")
    assert_same(serve({"tree": kind(q), "q": p}), seam.function(kind(q), p), "another tree")
    assert serve({"tree": kind(q, boxsize=8), "q": p}) is NotImplemented


def test_a_given_tree_is_built_once_for_a_loop_of_queries(tmp_path):
    body = "for _ in range(len(q) // 20):\n    q = q + tree.query(q)[0].mean()\nreturn q"
    p, q, _, _ = clouds(90)
    seam = seam_of(tmp_path, body, cKDTree(p), q, names="tree, q")
    text = seam.text("shuffled")
    assert text.index("= point_tree(") < text.index("in range(", text.index("def serve"))
    assert_same(
        seam.route("shuffled")({"tree": cKDTree(q), "q": p}), seam.function(cKDTree(q), p), ""
    )


def test_a_tree_whose_points_are_then_written_is_not_taken_for_a_copy(tmp_path):
    body = (
        "tree = cKDTree(p)\nfor _ in range(len(p) // 30):\n    d = tree.query(q)[0]\n    p += d[0]"
    )
    with pytest.raises(Refusal, match="tree's points"):
        seam_of(tmp_path, body)


@pytest.mark.parametrize("kind", [KDTree, cKDTree])
def test_a_given_tree_is_not_queried_while_its_points_are_written(tmp_path, kind):
    body = "for _ in range(len(p) // 30):\n    p += tree.query(q)[0][0]"
    p, q, _, _ = clouds(80)
    function = seam_of(tmp_path, body, kind(q), p, q, names="tree, p, q").function

    def load():
        points = p.copy()
        return {"tree": kind(points), "p": points, "q": q}

    with pytest.raises(Refusal, match="would miss a write"):
        Seam(tmp_path, function, load=load)


def test_a_tie_declines_only_where_the_choice_shows(tmp_path):
    p, *rest = clouds(80)
    p[40:] = p[:40]
    assert not seam_of(tmp_path, "return cKDTree(p).query(q)[1]").agrees("shuffled", p, *rest)
    assert seam_of(tmp_path, "return cKDTree(p).query(q, 2)[0]").agrees("shuffled", p, *rest)


def test_a_pair_on_the_radius_declines_unless_nothing_is_rounded(tmp_path):
    seam, lattice = (
        seam_of(tmp_path, GRIDS["lengths"]),
        np.indices((5, 5, 5)).reshape(3, -1).T * 1.0,
    )
    assert seam.agrees("shuffled", lattice, lattice, np.zeros(9), 1.0)
    assert not seam.agrees("shuffled", lattice / 10, lattice / 10, np.zeros(9), 0.1)


@pytest.mark.parametrize("name", ["lengths", "the nearest", "components"])
@pytest.mark.parametrize("spoilt", [np.nan, -50.0, 1e200])
def test_input_that_scipy_rejects_is_left_to_it(tmp_path, name, spoilt):
    seam = seam_of(tmp_path, LOWERED[name])
    for which in (0, 1):
        args = clouds(70)
        args[which][3, 1] = spoilt
        is_rejected = which == 0 if name == "components" else spoilt != -50
        assert seam.agrees("shuffled", *args) != is_rejected


def test_warps_own_search_finds_the_nearest_among_awkward_points(tmp_path):
    seam = seam_of(tmp_path, "return cKDTree(p).query(q, 3)[0]")
    for seed in range(60):
        random = np.random.default_rng(seed)
        p = random.normal(size=(random.choice([4, 8, 9, 17, 64, 500]), 3)).round(seed % 4)
        p = p * random.choice([0, 1, 1, 1e-9, 1e9], 3) + random.choice([0, 1e7])
        p[0] *= random.choice([1, 1e12])
        q = p[random.integers(len(p), size=30)] + random.normal(size=(30, 3)) * (seed % 3)
        expected, actual = seam.outcomes("warp", (p, q, np.zeros(9), 1.0))
        np.testing.assert_allclose(actual[0], expected[0], rtol=1e-14)


def test_warps_own_labels_are_scipys_for_any_structure(tmp_path):
    seam = seam_of(
        tmp_path,
        "return ndimage.label(a, s)",
        np.ones((9, 8, 7)),
        np.ones((3, 3, 3), bool),
        names="a, s",
    )
    for seed in range(40):
        random = np.random.default_rng(seed)
        image = random.choice([0, 0, 0, 1, np.nan], random.integers(1, 12, 3))
        half = random.random((3, 3, 3)) < 0.2
        structure = (
            ndimage.generate_binary_structure(3, seed)
            if seed < 4
            else half | half[::-1, ::-1, ::-1]
        )
        assert seam.agrees("warp", image, structure)
    lopsided = np.arange(27).reshape(3, 3, 3) < 5
    assert seam.route("warp")({"a": image, "s": lopsided}) is NotImplemented


@pytest.mark.cuda
@pytest.mark.parametrize("name", LOWERED)
def test_a_rule_on_a_device_gives_what_scipy_gives(tmp_path, name):
    assert seam_of(tmp_path, LOWERED[name], kind=OnCuda).agrees("warp", *clouds(1500))
