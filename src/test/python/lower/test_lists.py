"""An array in a list is still the one that the function goes on with. An empty list has no type."""

import numpy as np
import pytest

from lower.differential import Seam, load_source
from warp_eval.lower import Refusal, hot_part

pytestmark = pytest.mark.usefixtures("any_share")

VALUES = np.linspace(0, 1, 20)
HISTORIES = {
    "after each step": """
        for _ in range(n):
            x = x / 2 + 1
            kept.append(x)""",
    "before each step": """
        for _ in range(n):
            kept.append(x)
            x = x / 2 + 1""",
    "in a branch": """
        x = x * 2
        if n > 3:
            x = x / 2 + 1
            kept.append(x)""",
    "an older one, and a new one in each turn": """
        y = x * 2
        for k in range(n):
            if y[k] > 0.4:
                return y, kept
            kept.append(y)
            kept.append(x * k)""",
    "two that swap, and a view": """
        y = x * 3
        for k in range(n):
            kept.append(x)
            x, y = y, x + y
            if k % 2:
                kept.append(y[1:])""",
}
WRITTEN_THOUGH_KEPT = {
    "by the next turn": """
        x = x * 2
        for _ in range(n):
            x += 1
            x = x / 2
            kept.append(x)""",
    "an argument": """
        x += 1
        for _ in range(n):
            kept.append(x)
            x = x * 2""",
}
EMPTY_FOR_NO_N = {
    "repeated": "return np.array([1] * n), x * 2",
    "cut": "return np.array(([1] * len(x))[:n]) + 1, x * 2",
    "neighbours": """tree = cKDTree(x[:, None])
    return np.array(tree.query_ball_point(np.ones(1) * (8.5 - n), 0.3, return_sorted=True))""",
    "neighbours in threads": """out = np.zeros(len(x))
    for i, near in enumerate(cKDTree(x[:, None]).query_ball_point(x[:, None] + (8 - n), 0.3)):
        out[i] = x[np.array(near)].sum()
    return out""",
}


@pytest.fixture(autouse=True)
def only_as_a_whole(monkeypatch):
    monkeypatch.setattr(hot_part, "LEAST_SHARE", 2)


def keeping(folder, body):
    source = f"    def f(x, n):\n        kept = []{body}\n        return x, kept"
    return Seam(folder, load_source(folder, source).f, VALUES, 5)


def sharing(result, arguments, _printed):
    arrays = [arguments["x"], result[0], *result[1]]
    return [[np.shares_memory(a, b) for a in arrays] for b in arrays]


@pytest.mark.parametrize("back_end", ["shuffled", "numpy"])
@pytest.mark.parametrize("name", HISTORIES)
def test_results_share_memory_as_todays_do(tmp_path, name, back_end):
    seam = keeping(tmp_path, HISTORIES[name])
    for turns in (0, 2, 7):
        assert seam.agrees(back_end, VALUES, turns)
        today, ours = seam.outcomes(back_end, (VALUES, turns))
        assert sharing(*ours) == sharing(*today)


def test_warps_arrays_are_told_apart_though_their_memory_is_used_again(tmp_path):
    seam = keeping(tmp_path, HISTORIES["two that swap, and a view"])
    assert seam.agrees("warp", VALUES, 30)


@pytest.mark.parametrize("name", WRITTEN_THOUGH_KEPT)
def test_a_write_that_the_list_would_miss_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match="kept here"):
        keeping(tmp_path, WRITTEN_THOUGH_KEPT[name])


@pytest.mark.parametrize("name", EMPTY_FOR_NO_N)
def test_an_empty_list_of_whole_numbers_is_left_to_numpy(tmp_path, name):
    source = f"from scipy.spatial import cKDTree\ndef f(x, n):\n    {EMPTY_FOR_NO_N[name]}"
    seam = Seam(tmp_path, load_source(tmp_path, source).f, VALUES, 8)
    assert seam.agrees("shuffled", VALUES, 8)
    assert not seam.agrees("shuffled", VALUES, 0)
