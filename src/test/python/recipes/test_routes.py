"""Every route of every recipe against its reference. Warp's kernels run on its CPU device here."""

import numpy as np
import pytest

from recipes.bound_problems import BENCHES, problem
from warp_eval.binding.recipe import NotResizable
from warp_eval.operations import cuda_compile
from warp_eval.trial.recipes import reaches_a_route

SEEDS = range(12)
each_recipe = pytest.mark.parametrize("bench", BENCHES, ids=lambda bench: bench.name)
each_route = pytest.mark.parametrize(
    ("bench", "route"),
    [
        pytest.param(bench, *param.values, id=param.id, marks=param.marks)
        for bench in BENCHES
        for param in bench.routes
    ],
)


def problems(bench, route, count=None):
    served = [
        problem(bench, seed) for seed in SEEDS if bench.serves(route, problem(bench, seed)[1])
    ]
    assert served
    return served[:count]


def wrong(bench, route, inputs, options, tolerance=None, tensors=False):
    found = bench.run(route, inputs, options, tensors)
    return None if found is None else bench.score(inputs, options, found, tolerance).wrong


@each_route
def test_random_problems(bench, route):
    for inputs, options in problems(bench, route):
        assert wrong(bench, route, inputs, options) == [], options


@each_route
def test_adversarial_cases_are_answered_rightly_or_declined(bench, route):
    for real, options in problems(bench, route, 2):
        outcomes = {
            case.name: wrong(bench, route, case.inputs, options, bench.recipe.tolerance(real))
            for case in bench.recipe.cases(real, options)
            if reaches_a_route(case)
        }
        assert {name: rows for name, rows in outcomes.items() if rows} == {}, options
        declined = [name for name, rows in outcomes.items() if rows is None]
        assert len(declined) <= len(outcomes) // 4, declined


@each_route
def test_inputs_changed_in_place_get_a_fresh_answer_and_leave_the_last_one_alone(bench, route):
    for real, options in problems(bench, route, 2):
        inputs = {
            role: np.array(value) if np.ndim(value) else value for role, value in real.items()
        }
        first = bench.run(route, inputs, options)
        for role, value in bench.recipe.moved(real, options).items():
            if np.ndim(value):
                inputs[role][:] = value
            else:
                inputs[role] = value
        assert wrong(bench, route, inputs, options) == []
        assert bench.score(real, options, first).wrong == []
        assert bench.score(inputs, options, first).wrong


@each_route
@pytest.mark.heavy
def test_the_mutant_is_caught(bench, route, tmp_path):
    broken = bench.mutant(route, tmp_path)
    real, options = problems(bench, route)[0]
    cases = (case for case in bench.recipe.cases(real, options) if case.ordinary)
    tolerance = bench.recipe.tolerance(real)
    assert any(wrong(bench, broken, case.inputs, options, tolerance) for case in cases)


@each_recipe
@pytest.mark.heavy
def test_warp_takes_tensors_as_they_are(bench):
    for inputs, options in problems(bench, bench.route("warp"), 4):
        assert wrong(bench, bench.route("warp"), inputs, options, tensors=True) == []


@each_recipe
def test_cases_have_names_of_their_own(bench):
    """Verdicts and scores are filed under them."""
    for seed in SEEDS:
        names = [case.name for case in bench.recipe.cases(*problem(bench, seed))]
        assert sorted(names) == sorted(set(names))


@each_recipe
def test_resized_inputs_have_the_size_and_are_valid(bench):
    route, made = bench.described["routes"][0], 0
    for real, options in problems(bench, route, 4):
        for axis, count in bench.recipe.size(real).items():
            for size in (count // 2 + 1, 3 * count):
                try:
                    inputs = bench.recipe.resized(real, options, axis, size, seed=1)
                except NotResizable:
                    continue
                made += 1
                assert bench.recipe.size(inputs)[axis] == pytest.approx(size, rel=0.25)
                assert wrong(bench, route, inputs, options) == []
    assert made


@each_recipe
@pytest.mark.heavy
def test_kernels_compile_to_ptx_and_a_cubin_without_a_driver(bench, tmp_path):
    file = bench.route("warp")["file"]
    (tmp_path / file).write_bytes((bench.folder / file).read_bytes())
    request = {"file": tmp_path / file, "folder": tmp_path / "ptx", "architecture": 75}
    reply = cuda_compile.answer(request)
    assert reply["problem"] is None
    assert reply["kernels"] >= 1 and reply["cubin_bytes"]
    assert ".target sm_75" in next((tmp_path / "ptx").glob("*.ptx")).read_text()


def test_a_kernel_that_does_not_compile_gives_no_ptx(tmp_path):
    file = tmp_path / "broken.py"
    file.write_text(
        "import warp as wp\n@wp.kernel\ndef k(a: wp.array[float]):\n    a[0] = nothing\n"
    )
    reply = cuda_compile.answer({"file": file, "folder": tmp_path / "ptx", "architecture": 75})
    assert reply["kernels"] == 0
    assert "nothing" in reply["problem"]


NEAREST = next(bench for bench in BENCHES if bench.name == "k-nearest")


@pytest.mark.parametrize("route", NEAREST.routes)
def test_a_search_for_the_nearest_that_leaves_ties_serves_only_calls_without_one(route):
    for inputs, options in problems(NEAREST, route, 6):
        options = {**options, "leaves_ties": True}
        found = NEAREST.run(route, inputs, options)
        assert not NEAREST.score(inputs, options, found).wrong
        twice = np.repeat(inputs["points"], 3, axis=0)
        assert NEAREST.run(route, {**inputs, "points": twice}, options) is None
