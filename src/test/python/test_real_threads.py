"""The tests that the recipes' and the compiler's kernels have for a GPU, on real threads."""

import pytest

from harness.children import TESTS, run_python


@pytest.mark.heavy
@pytest.mark.parametrize("file", ["recipes/test_routes.py", "lower/test_on_a_device.py"])
def test_kernels_are_right_on_real_threads(file):
    chosen = ["-m", "cuda", "-k", "not mutant", "-p", "no:cacheprovider", TESTS / file]
    printed = run_python("-m", "pytest", "-q", *chosen, double=True, PRETEND_CUDA_THREADS="4")
    assert "no CUDA device" not in printed
