"""The axes of a call, and its arguments at another size."""

from types import SimpleNamespace

import numpy as np
import pytest

from warp_eval.binding.recipe import NotResizable
from warp_eval.sweep.assembling import resize
from warp_eval.sweep.axes import series_of
from warp_eval.sweep.stretching import stretched

pytestmark = pytest.mark.without_warp

RANDOM = np.random.default_rng(0)


def seam():
    """Names no global."""


def axes_of(arguments, given=()):
    return [each.axis()[:4] for each in series_of(seam, arguments, given)]


def resized(size, **arguments):
    resize(seam, arguments, series_of(seam, arguments, ())[0], size)
    return arguments


def test_lengths_and_numbers_that_nearly_agree_grow_together():
    arguments = {"u": np.zeros((42, 42, 9)), "w": np.ones(9), "nx": 40, "steps": 500, "dt": 41.0}
    assert axes_of(arguments) == [("N", 42, 2, ["u.shape[0]", "u.shape[1]", "nx"])]
    assert series_of(seam, arguments, ())[0].axis().sizes() == [13, 42, 133, 420, 1328]
    grown = resized(100, **arguments)
    assert (grown["u"].shape, grown["nx"], grown["steps"]) == ((100, 100, 9), 98, 500)


def test_the_compilers_steps_stay_apart_from_a_grid_of_the_same_size():
    def axis(name, arrays=(), numbers=()):
        return {"name": name, "count": 1, "arrays": arrays, "numbers": numbers}

    given = [
        axis("steps", numbers=[{"path": "steps", "offset": 0}]),
        axis("nx", [{"path": "world.u", "axis": 0, "offset": 2}]),
        axis("ny", [{"path": "world.u", "axis": 1, "offset": 2}]),
    ]
    assert axes_of({"world": SimpleNamespace(u=np.zeros((52, 52))), "steps": 50}, given) == [
        ("nx", 50, 2, ["world.u.shape[0]", "world.u.shape[1]"]),
        ("steps", 50, 1, ["steps"]),
    ]


def test_a_call_without_arrays_has_no_axis():
    assert axes_of({"count": 1000, "corner": np.zeros(3)}) == []


def test_containers_dtypes_order_and_aliases_are_kept():
    u = np.asfortranarray(RANDOM.random((20, 3), np.float32))
    grown = resized(50, u=u, both=(SimpleNamespace(v=u), 1.5), rows=u.tolist(), n=np.int32(20))
    assert grown["both"][0].v is grown["u"]
    assert (grown["u"].shape, grown["u"].dtype, grown["u"].flags.f_contiguous) == ((50, 3), "f4", 1)
    assert (type(grown["rows"]), np.shape(grown["rows"])) == (list, (50, 3))
    assert (type(grown["n"]), grown["n"]) == (np.int32, 50)


@pytest.mark.parametrize("size", [9, 1250, 12500])
@pytest.mark.parametrize("kind", ["cloud", "lattice"])
def test_points_stay_distinct_and_inside_their_box(kind, size):
    lattice = np.indices((5, 5, 5), float).reshape(3, -1).T
    points = RANDOM.random((125, 3)) if kind == "cloud" else lattice
    grown = stretched(points, {0: size}, {})
    assert len(np.unique(grown, axis=0)) == size
    assert points.min() <= grown.min() <= grown.max() <= points.max()


def test_flags_borders_infinities_and_fields_survive():
    mask = (RANDOM.random(30) < 0.5) * 1.0
    assert set(stretched(mask, {0: 77}, {})) == {0, 1}
    assert np.allclose(stretched(np.linspace(0, 1, 30), {0: 77}, {}), np.linspace(0, 1, 77))
    costs = np.where(mask, np.inf, RANDOM.random(30))
    assert not np.isnan(stretched(costs, {0: 77}, {})).any()
    records = np.zeros(30, [("at", float, 2), ("kind", "i1")])
    assert stretched(records, {0: 77}, {})["at"].shape == (77, 2)


@pytest.mark.parametrize("size", [10, 1000])
def test_indexes_follow_the_length_that_they_point_into(size):
    edges = np.array([[0, 99], [5, -1], [60, 7]])
    grown = resized(size, x=np.zeros(100), edges=edges, order=np.arange(100))
    assert (grown["edges"].max(), grown["edges"][1, 1]) == (size - 1, -1)
    assert grown["order"].tolist() == list(range(size))
    sparse = resized(size * 5, values=np.zeros(500), offsets=np.arange(0, 501, 10))
    assert sparse["offsets"][[0, -1]].tolist() == [0, size * 5]


def test_it_gives_up_with_a_reason():
    u = np.zeros((40, 40))
    with pytest.raises(NotResizable, match="more than 256 MiB"):
        resized(40_000, u=u)
    with pytest.raises(NotResizable, match="views of the same memory"):
        resized(80, u=u, inner=u[1:-1, 1:-1])
