"""NumPy makes floats of an empty list, whatever its items would have been."""

import numpy as np
import pytest

from lower.differential import Seam, load_source

pytestmark = pytest.mark.usefixtures("any_share")

VALUES = np.linspace(0, 1, 20)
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


@pytest.mark.parametrize("name", EMPTY_FOR_NO_N)
def test_an_empty_list_of_whole_numbers_is_left_to_numpy(tmp_path, name):
    source = f"from scipy.spatial import cKDTree\ndef f(x, n):\n    {EMPTY_FOR_NO_N[name]}"
    seam = Seam(tmp_path, load_source(tmp_path, source).f, VALUES, 8)
    assert seam.agrees("shuffled", VALUES, 8)
    assert not seam.agrees("shuffled", VALUES, 0)
