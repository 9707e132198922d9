"""Loops over all pairs that become a search of a grid, and those that must not."""

import sys

import numpy as np
import pytest

from lower.cutoffs import NOT_SEARCHED, SEARCHED
from lower.differential import Seam, assert_same, import_text, load_source, outcome
from warp_eval.lower.back import pipeline

pytestmark = pytest.mark.usefixtures("any_share")
SIDE = 8.0
COMPILED = ["forces under np.where", "half the pairs", "images in a box that is an array"]


def cloud(count, dtype=np.float64, radius=1.1):
    random = np.random.default_rng(count)
    return (random.random((count, 3)) * SIDE).astype(dtype), random.random(count, dtype), radius


def seam_of(folder, source, dtype=np.float64):
    return Seam(folder, load_source(folder, source).f, *cloud(70, dtype))


def cells_built(seam, back_end):
    """Notes the number of cells of each grid that the route builds from now on."""
    seam.route(back_end)
    route = next(m for name, m in reversed(sys.modules.items()) if name.startswith("route_"))
    laid_out, counts = route.cell_axes, []

    def noting(*args):
        axes = laid_out(*args)
        counts.append(np.prod([cells for _, cells, _ in axes]))
        return axes

    route.cell_axes = noting
    return counts


@pytest.mark.parametrize("name", SEARCHED)
def test_a_search_gives_the_sources_answer(tmp_path, name):
    seam = seam_of(tmp_path, SEARCHED[name])
    back_ends = ["shuffled"] + ["numpy"] * (name != "the first in reach")
    for back_end in back_ends + ["numba", "warp"] * (name in COMPILED):
        counts = cells_built(seam, back_end)
        assert all(seam.agrees(back_end, *cloud(count)) for count in (90, 130))
        assert counts and min(counts) >= 16
        assert seam.agrees(back_end, *cloud(7))


@pytest.mark.parametrize("name", NOT_SEARCHED)
def test_a_loop_in_which_far_pairs_count_stays_whole(tmp_path, name):
    assert "cell_lists" not in seam_of(tmp_path, NOT_SEARCHED[name]).text("shuffled")


def test_counting_and_filling_share_one_grid(tmp_path):
    assert seam_of(tmp_path, SEARCHED["appends"]).text("warp").count("= cell_lists(") == 1


def awkward(seed, dtype):
    """On a lattice of the radius, so that points lie on the borders of cells and of the cutoff."""
    random = np.random.default_rng(seed)
    count = random.choice([0, 1, 64, 80, 80, 80, 80, 80])
    spacing = random.choice([1.0, 1.0, 0.1, 1.01, 2.0**-20, 1e-25, 1e12])
    points = random.integers(-6, 6, (count, 3)) * spacing
    points[: count // 4] = points[count // 4 : count // 4 * 2]
    points += random.choice([0, 0, -1e3, 1e6, 1e15]) * spacing
    points = points.astype(dtype)
    points[::3] = np.nextafter(points[::3], dtype(random.choice([-np.inf, np.inf])))
    weights = random.random(count, dtype)
    if count and seed % 3 == 0:
        spoilt = random.choice([np.nan, np.inf, -np.inf, 1e30, 1e9])
        (points if seed % 2 else weights).flat[random.integers(count)] = spoilt
    factor = random.choice([1, 1, 1, 1, 2, 2, 2**0.5, 0, -1, 1e-30, 1e30, np.inf, np.nan])
    return points, weights, float(spacing * factor)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "name", ["counts and places", "a mask as a factor", "nearest images", "a radius for each point"]
)
def test_a_search_changes_no_bit_on_awkward_points(tmp_path, monkeypatch, name, dtype):
    seam = seam_of(tmp_path, SEARCHED[name], dtype)
    back_ends = ["numba", "warp"] if name == "a mask as a factor" else ["shuffled"]
    counts = [cells_built(seam, back_end) for back_end in back_ends]
    monkeypatch.setattr(pipeline, "with_searches", lambda body, _: body)
    whole = seam.load("numba", seam.text("numba"))
    for seed in range(40 if back_ends == ["shuffled"] else 400):
        call = seam.named(awkward(seed, dtype))
        expected = outcome(whole, call)[0]
        for back_end in back_ends:
            actual = outcome(seam.route(back_end), call)[0]
            np.testing.assert_equal(actual, expected, f"{back_end}, seed {seed}")
    assert all(sum(cells > 1 for cells in each) >= 5 for each in counts)


@pytest.mark.cuda
@pytest.mark.parametrize("name", SEARCHED)
def test_a_search_on_a_device_gives_the_sources_answer(tmp_path, name):
    import warp as wp

    if not wp.is_cuda_available():
        pytest.skip("no CUDA device")
    seam = seam_of(tmp_path, SEARCHED[name])
    route, call = import_text(tmp_path, seam.text("warp")), seam.named(cloud(400))
    wp.load_module(route, "cuda:0")
    actual = outcome(lambda own: route.serve(own, seam.module, "cuda:0"), call)
    assert_same(actual, outcome(lambda own: seam.function(**own), call), name)
