"""A long list of arrays that the call is given."""

import numpy as np
import pytest

from lower.differential import Seam, load_source
from warp_eval.lower import Refusal

pytestmark = pytest.mark.usefixtures("any_share")

NEIGHBOURS = """
def f(points, neighbours, shifts, forces):
    for i in range(len(points)):
        gaps = points[neighbours[i]] + shifts[i] - points[i]
        forces[i] += (gaps / (1 + (gaps**2).sum(1))[:, None]).sum(0)
    return np.array([own.sum() for own in neighbours]), np.concatenate(shifts) * len(shifts)
"""


def neighbourhood(count):
    chance = np.random.default_rng(count)
    lengths = chance.integers(0, 6, count)
    lists = (
        [chance.integers(0, count, n) for n in lengths],
        [chance.random((n, 3)) for n in lengths],
    )
    return chance.random((count, 3)), *lists, np.zeros((count, 3))


@pytest.mark.parametrize(
    "back_end", ["shuffled", "warp", pytest.param("numba", marks=pytest.mark.heavy)]
)
def test_a_list_of_arrays_is_indexed_by_threads(tmp_path, back_end):
    module = load_source(tmp_path, NEIGHBOURS)
    seam = Seam(tmp_path, module.f, *neighbourhood(40), earlier=[neighbourhood(30)])
    assert not seam.lowered.on_host and len(seam.lowered.programs) == 1
    assert seam.agrees(back_end, *neighbourhood(7)) and seam.agrees(back_end, *neighbourhood(90))
    points, neighbours, shifts, forces = neighbourhood(40)
    assert not seam.agrees(back_end, points, neighbours[:-1], shifts, forces)
    assert not seam.agrees(back_end, points, neighbours, [*shifts[:-1], points[:, :2]], forces)
    shifts[5] = forces[: len(shifts[5]) + 1]
    neighbours[5] = np.arange(len(shifts[5]))
    call = seam.named((points, neighbours, shifts, forces))
    assert seam.route(back_end)(call) is NotImplemented


@pytest.mark.parametrize(
    "line", ["rows[i][:] = x[i]", "rows[i] = rows[i] * x[i]", "return rows[0]"]
)
def test_an_array_of_a_list_is_neither_written_nor_handed_back(tmp_path, line):
    source = f"def f(x, rows):\n    for i in range(len(x)):\n        {line}\n    return x + 1"
    with pytest.raises(Refusal):
        Seam(tmp_path, load_source(tmp_path, source).f, np.arange(40.0), neighbourhood(40)[2])
