"""Cases that spoil the context of the CUDA double, and those that are not made for that reason."""

import numpy as np
import pytest

from audit.test_routes_against_today import Audited
from harness.children import child_env
from warp_eval.audit.variations import adversarial
from warp_eval.values.arrays import view
from warp_eval.values.walk import numbers_in

ROUTES = """
    def swallowing(x):
        import warp as wp
        from harness.sample_kernels import square

        try:
            given = wp.array(x, dtype=float, device="cuda:0")
            if len(x) == 1:
                given = wp.array(ptr=x.ctypes.data, dtype=float, shape=1, device="cuda:0")
            out = wp.empty_like(given)
            wp.launch(square, len(x), [given, out], device="cuda:0")
            return out.numpy().astype(x.dtype)
        except RuntimeError:
            return NotImplemented
    """


def test_a_route_that_swallows_the_error_is_seen_and_later_cases_run_on_a_sound_context(tmp_path):
    main = "lib.seam(np.arange(1, 9, dtype='float32'))"
    seam = Audited(tmp_path, "seam", "def seam(x):\n    return x * x\n", main, ROUTES)
    env = child_env(double=True, ROUTE="swallowing")
    first = seam.project.ask("audit", env=env, task="score", **seam.request)
    spoiler = first["spoilt_by"]
    assert (spoiler["name"], spoiler["error"].split(":")[0]) == ("one element", "SpoiltContext")

    second = seam.project.ask("audit", env=env, task="score", spoiling=[spoiler], **seam.request)
    assert "spoilt_by" not in second
    later = second["cases"][second["cases"].index(spoiler) + 1 :]
    assert {"strided arrays", "another dtype"} <= {case["name"] for case in later}
    assert all(case["launches"] and case["outputs"] and not case["error"] for case in later)


class OnAGpu:
    device, __dlpack__ = "cuda:0", None

    def __init__(self, values):
        self.get, self.shape, self.dtype = lambda: values, values.shape, values.dtype


@pytest.mark.parametrize(
    ("container", "indexes", "made"),
    [
        (np.asarray, [3, 1, 2], {"empty", "one element"}),
        (OnAGpu, [3, 1, 2], set()),
        (OnAGpu, [3, 1, 2, 0], {"empty"}),
        (OnAGpu, [0, 1, 2, 3], {"empty", "one element"}),
    ],
)
def test_no_array_on_a_gpu_is_cut_short_under_its_indexes(container, indexes, made):
    arguments = {"table": container(np.ones(4)), "indexes": container(np.array(indexes))}
    values = {path: view(place.value) for path, place in numbers_in(arguments).items()}
    names = {name for name, _ in adversarial([next(iter(values))], values, arguments)}
    assert names & {"empty", "one element"} == made
