"""Generated kernels on a CUDA device, at sizes where many threads write to one element."""

import numpy as np
import pytest

from lower.differential import Seam, assert_same, import_text, load_source, outcome
from lower.test_programs import RANDOM, SERVED

SCATTERS = """
def f(cells, values):
    sums, counts = np.zeros((3, 2), values.dtype), np.zeros(3, np.int64)
    for i in range(len(values)):
        sums[cells[i], i % 2] += values[i] * values[i]
        counts[cells[i]] -= 1
    return sums, counts
"""


def scatters(dtype):
    return SCATTERS, lambda m, n: (RANDOM.integers(0, 3, n * 50), RANDOM.random(n * 50, dtype))


PROGRAMS = {**SERVED, "float32 scatters": scatters(np.float32), "scatters": scatters(np.float64)}


@pytest.mark.cuda
@pytest.mark.usefixtures("any_share")
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_the_sources_answer(tmp_path, name):
    import warp as wp

    if not wp.is_cuda_available():
        pytest.skip("no CUDA device")
    source, make = PROGRAMS[name]
    module = load_source(tmp_path, source)
    seam = Seam(tmp_path, module.f, *make(module, 20))
    route, call = import_text(tmp_path, seam.text("warp")), seam.named(make(module, 14))
    assert "scatters" not in name or seam.text("warp").count("wp.atomic_") == 2
    wp.load_module(route, "cuda:0")
    actual = outcome(lambda own: route.serve(own, seam.module, "cuda:0"), call)
    assert_same(actual, outcome(lambda own: seam.function(**own), call), name)
