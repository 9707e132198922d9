"""An audit with Warp's kernels skipped, on the CUDA double."""

import pytest

from capture.project import Project
from harness.children import child_env

LIBRARY = """
    import os

    def squares(x):
        how = os.environ.get("ROUTE")
        if how is None:
            return x * x
        import warp as wp
        from harness.sample_kernels import square

        device = "cpu" if how == "on the cpu" else "cuda:0"
        given = wp.array(x, dtype=float, device=device)
        out = wp.empty_like(given)
        wp.launch(square, len(x), [given, out], device=device)
        return x * x if how == "token" else out.numpy()
"""
MAIN = "import numpy, lib\nlib.squares(numpy.arange(1, 9, dtype='float32'))"


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    project = Project(folder, {"lib.py": LIBRARY, "main.py": MAIN}, "lib.py::squares")
    project.run("capture")
    request = dict.fromkeys(("binding", "oracle", "route"))
    request |= {"cases": ["real"], "seed": 0, "traced": [], "without_warp": False}
    request["reference"] = str(folder / "reference")
    request["tolerance"] = {"rtol": 1e-4, "atol": 0, "scaled": True}

    def audit(task, note=None, **variables):
        env = child_env(double=True, **variables)
        return project.ask("audit", env=env, task=task, skip_note=note, **request)["cases"][0]

    audit("record")
    return audit


@pytest.mark.parametrize(
    ("route", "wrong", "skipped"),
    [("honest", 8, True), ("token", 0, True), ("on the cpu", 0, False)],
)
def test_only_answers_that_a_skipped_kernel_computes_go_wrong(
    audit, tmp_path, route, wrong, skipped
):
    case = audit("score without kernels", str(tmp_path / "note"), ROUTE=route)
    assert (case["launches"], case["error"], len(case["wrong"])) == (1, None, wrong)
    assert (tmp_path / "note").exists() == skipped


def test_in_the_control_the_kernels_run(audit):
    case = audit("score without kernels", ROUTE="honest")
    assert (case["launches"], case["error"], case["wrong"]) == (1, None, [])
