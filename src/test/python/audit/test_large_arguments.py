"""The checks make few copies of a huge array, and still see all of it."""

import tracemalloc

import numpy as np
import pytest

from warp_eval.audit import reference, variations
from warp_eval.capture import doubts, state
from warp_eval.capture.mentions import Reach
from warp_eval.values.comparison import same

pytestmark = pytest.mark.without_warp


@pytest.fixture
def grid(monkeypatch):
    """16 MB stand for gigabytes."""
    for module in (doubts, state, variations):
        monkeypatch.setattr(module, "SAMPLE_BYTES", 1 << 20)
    monkeypatch.setattr(reference, "MAPPED_BYTES", 1 << 20)
    return np.random.default_rng(0).random((2000, 1000))


def copies_made(grid, action):
    tracemalloc.start()
    try:
        result = action()
        return tracemalloc.get_traced_memory()[1] / grid.nbytes, result
    finally:
        tracemalloc.stop()


def test_its_last_bits_change_in_place(grid):
    before = grid.copy()
    copies, changed = copies_made(grid, lambda: doubts.nudge({"grid": grid, "alias": grid}))
    assert changed and copies < 0.2
    assert (grid != before).mean() > 0.9 and np.allclose(grid, before, rtol=1e-13, atol=0)


def test_a_write_to_its_last_element_is_seen_without_a_copy(grid):
    before = grid.copy()
    copies, snapshot = copies_made(grid, lambda: state.Snapshot({"grid": grid}, Reach(same)))
    assert copies < 0.2 and not snapshot.changes()
    grid[-1, -1] *= -1
    copies, is_same = copies_made(grid, lambda: same(grid, before))
    assert copies < 0.2 and not is_same
    assert len(snapshot.changes()) == 1


def test_every_value_of_it_is_jittered(grid):
    assert (variations.jittered(grid, seed=1) != grid).all()


def test_a_reference_loads_without_reading_it(grid, tmp_path):
    recorded = reference.Reference()
    recorded.note_inputs({"grid": grid})
    recorded.save(tmp_path / "reference", [])
    copies, loaded = copies_made(grid, lambda: reference.Reference.load(tmp_path / "reference"))
    assert copies < 0.2 and same(loaded.inputs[0]["grid"], grid)
