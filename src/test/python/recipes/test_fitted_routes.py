"""Each route as a patch holds it, fitted to one binding, against the same route left whole."""

import itertools
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from lower.differential import import_text
from recipes.bench import RECIPES, Bench
from recipes.bound_problems import BoundProblem, problem
from recipes.test_routes import SEEDS, each_recipe, each_route
from warp_eval.operations import cuda_compile
from warp_eval.trial.recipes import reaches_a_route

MORE_CASES = 12
pytestmark = pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning")


def bound(bench, route, seeds=SEEDS, container="array"):
    if route.get("device") and not pytest.importorskip("warp").is_cuda_available():
        pytest.skip("no CUDA device")
    served = [seed for seed in seeds if bench.serves(route, problem(bench, seed)[1])]
    return [BoundProblem(bench, route, seed, container) for seed in served]


def assert_same_answers(seam, folder):
    whole = import_text(folder, seam.adapter.around(seam.file))
    fitted = import_text(folder, seam.adapter.fitted(seam.file))
    assert seam.served(fitted, seam.inputs) is not None
    cases = filter(reaches_a_route, seam.bench.recipe.cases(*problem(seam.bench, seam.seed)))
    arrays = {name: value for name, value in seam.inputs.items() if np.ndim(value)}
    unsound = [
        {**seam.inputs, name: spoiled}
        for name, value in arrays.items()
        for spoiled in (np.ones(value.shape, "float16"), value[:0], value[None])
    ]
    further = (case.inputs for case in itertools.islice(cases, MORE_CASES))
    for inputs in (seam.inputs, *further, *unsound):
        np.testing.assert_equal(seam.served(fitted, inputs), seam.served(whole, inputs))


@each_route
@pytest.mark.heavy
def test_it_answers_and_declines_as_the_whole_route_does(bench, route, tmp_path):
    # Each of Warp's is a module to build.
    for seam in bound(bench, route, SEEDS[:2] if route["name"] == "warp" else SEEDS):
        assert_same_answers(seam, tmp_path)


@each_recipe
@pytest.mark.heavy
def test_so_do_warps_on_the_other_problems_and_on_tensors(bench, tmp_path):
    for seed in SEEDS[2:]:
        for seam in bound(bench, bench.route("warp"), [seed], "array" if seed % 3 else "tensor"):
            assert_same_answers(seam, tmp_path)


@each_recipe
@pytest.mark.heavy
def test_its_kernels_compile_for_cuda(bench, tmp_path):
    [seam] = bound(bench, bench.route("warp"), [0])
    (file := tmp_path / "route.py").write_text(seam.adapter.fitted(seam.file))
    reply = cuda_compile.answer({"file": file, "folder": tmp_path / "ptx", "architecture": 75})
    assert reply["problem"] is None and reply["cubin_bytes"]


@each_route
@pytest.mark.heavy
def test_its_mutant_runs_and_is_wrong(bench, route, tmp_path):
    fault = route["mutant"]
    for seam in bound(bench, route)[: 1 if route["name"] == "warp" else None]:
        source = seam.adapter.fitted(seam.file)
        sound = import_text(tmp_path, source)
        broken = import_text(tmp_path, source.replace(fault["find"], fault["replace"]))
        cases = (x.inputs for x in bench.recipe.cases(*problem(bench, seam.seed)) if x.ordinary)
        with pytest.raises(AssertionError):
            for inputs in cases:
                np.testing.assert_equal(seam.served(broken, inputs), seam.served(sound, inputs))


@each_recipe
@pytest.mark.heavy
@pytest.mark.without_warp
def test_it_is_shorter_and_has_no_loose_ends(bench, tmp_path):
    for route in bench.described["routes"]:
        for seam in bound(bench, route):
            source, fault = seam.adapter.fitted(seam.file), route["mutant"]
            assert fault["find"] in source, (route["name"], seam.seed)
            assert source.count("\n") < seam.adapter.around(seam.file).count("\n")
            if seam.container == "array":
                assert "torch" not in source and "dlpack" not in source
            (tmp_path / f"{route['name']}-{seam.seed}.py").write_text(source)
            broken = source.replace(fault["find"], fault["replace"])
            (tmp_path / f"{route['name']}-{seam.seed}-broken.py").write_text(
                "# ruff: noqa: E501, F841\n" + broken
            )
    rules = [
        "--isolated",
        "--select",
        "F,E501",
        "--line-length",
        "100",
        "--output-format",
        "concise",
    ]
    command = [sys.executable, "-m", "ruff", "check", "--quiet", *rules, tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout == ""


def test_a_route_stays_whole_if_fitting_would_take_away_its_mutant(tmp_path):
    bench = Bench("radius-neighbours")
    [seam] = bound(bench, bench.route("cell-list"), [0])
    folder = shutil.copytree(RECIPES, tmp_path / "recipes") / bench.name
    seam.route["mutant"]["find"] = "np.linalg.pinv(vectors)"
    (folder / "recipe.json").write_text(json.dumps(bench.described))
    assert "pinv" not in seam.adapter.fitted(seam.file)
    assert seam.adapter.fitted(folder / seam.file.name) == seam.adapter.around(seam.file)
