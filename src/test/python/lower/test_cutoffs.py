"""Loops over all pairs that become a search of a grid, and those that must not."""

import random
import sys

import numpy as np
import pytest

from lower.cutoffs import NOT_SEARCHED, SEARCHED, random_sum
from lower.differential import DECLINED, Seam, load_source, outcome
from lower.formulated import Formulated
from lower.on_cuda import OnCuda
from warp_eval.lower.back import pipeline
from warp_eval.lower.back.formulations import formulations

pytestmark = pytest.mark.usefixtures("any_share")
SIDE = 8.0
RANDOM_SUMS = 80
COMPILED = ["forces under np.where", "half the pairs", "images in a box that is an array"]


def cloud(count, dtype=np.float64, radius=1.1):
    rng = np.random.default_rng(count)
    return (rng.random((count, 3)) * SIDE).astype(dtype), rng.random(count, dtype), radius


def seam_of(folder, source, dtype=np.float64, kind=Seam):
    return kind(folder, load_source(folder, source).f, *cloud(70, dtype))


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


@pytest.mark.parametrize("name", ["forces under np.where", "points that move"])
def test_each_formulation_of_a_search_gives_the_sources_answer(tmp_path, name):
    points, weights, radius = cloud(400)
    function = load_source(tmp_path, SEARCHED[name]).f
    seam = Formulated(
        tmp_path, function, points, weights, radius, earlier=[(points, -weights, 0.9)]
    )
    for target in formulations(seam.lowered.steady).values():
        if seam.text(target) != seam.text("warp"):
            assert all(
                seam.agrees(target, points * scale, weights, radius) for scale in (1, 1, 0.7)
            )


def test_threads_that_share_the_listing_give_the_same_lists(tmp_path):
    seam = seam_of(tmp_path, SEARCHED["a box"])
    assert seam.agrees("numba", *cloud(1600, radius=0.7))


def test_counting_and_filling_share_one_grid(tmp_path):
    assert seam_of(tmp_path, SEARCHED["appends"]).text("warp").count("= cell_lists(") == 1


def awkward(seed, dtype):
    """On a lattice of the radius, so that points lie on the borders of cells and of the cutoff."""
    rng = np.random.default_rng(seed)
    count = rng.choice([0, 1, 64, 80, 80, 80, 80, 80])
    spacing = rng.choice([1.0, 1.0, 0.1, 1.01, 2.0**-20, 1e-25, 1e12])
    points = rng.integers(-6, 6, (count, 3)) * spacing
    points[: count // 4] = points[count // 4 : count // 4 * 2]
    points += rng.choice([0, 0, -1e3, 1e6, 1e15]) * spacing
    points = points.astype(dtype)
    points[::3] = np.nextafter(points[::3], dtype(rng.choice([-np.inf, np.inf])))
    weights = rng.random(count, dtype)
    if count and seed % 3 == 0:
        spoilt = rng.choice([np.nan, np.inf, -np.inf, 1e30, 1e9])
        (points if seed % 2 else weights).flat[rng.integers(count)] = spoilt
    factor = rng.choice([1, 1, 1, 1, 2, 2, 2**0.5, 0, -1, 1e-30, 1e30, np.inf, np.nan])
    return points, weights, float(spacing * factor)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "name", ["counts and places", "a mask as a factor", "nearest images", "a radius for each point"]
)
@pytest.mark.heavy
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


@pytest.mark.heavy
def test_no_random_sum_is_searched_if_far_pairs_count(tmp_path):
    points, weights, _ = cloud(70)
    searched = 0
    for seed in range(RANDOM_SUMS):
        source = random_sum(random.Random(seed))
        with np.errstate(all="ignore"):
            seam = seam_of(tmp_path, source)
        if "cell_lists" in seam.text("numpy"):
            searched += 1
            for others, radius in ((weights, 1.1), (weights.round(1) - 0.5, 0.9), (weights, -1.0)):
                expected, actual = seam.outcomes("numpy", (points, others, radius))
                if actual is not DECLINED:
                    np.testing.assert_allclose(actual[0], expected[0], 1e-7, 1e-9, err_msg=source)
    assert searched >= RANDOM_SUMS // 8


@pytest.mark.cuda
@pytest.mark.parametrize("name", SEARCHED)
def test_a_search_on_a_device_gives_the_sources_answer(tmp_path, name):
    assert seam_of(tmp_path, SEARCHED[name], kind=OnCuda).agrees("warp", *cloud(400))
