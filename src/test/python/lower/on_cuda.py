"""A seam whose Warp routes run on a CUDA device. Without one, its test is skipped."""

import pytest

from lower.formulated import Formulated


class OnCuda(Formulated):
    device = "cuda:0"

    def __init__(self, *args):
        import warp as wp

        if not wp.is_cuda_available():
            pytest.skip("no CUDA device")
        super().__init__(*args)
