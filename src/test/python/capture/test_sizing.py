import numpy as np
import pytest

from warp_eval.capture.mentions import Reach
from warp_eval.capture.sizes import SizeClasses
from warp_eval.capture.store import Store

pytestmark = pytest.mark.without_warp


def sized_calls(folder, value, seconds):
    sizes = SizeClasses(Store(folder), Reach(lambda cells: None))
    sized = 0
    for _ in range(100):
        size_class = sizes.at_a_glance((value,))
        if size_class is None:
            size_class, _ = sizes.enter((value,), {"cells": value})
            sized += 1
        sizes.leave(size_class, seconds)
    return sized


@pytest.mark.heavy
def test_few_calls_are_sized_if_that_takes_longer_than_they_do(tmp_path):
    cells = np.fromiter((np.zeros(2) for _ in range(5000)), object)
    assert sized_calls(tmp_path, cells, seconds=0.001) < 10
    assert sized_calls(tmp_path, cells, seconds=100) > 90
