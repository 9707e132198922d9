"""The arrays of CuPy and JAX in recipes' patches. CuPy is a stand-in, and JAX is on the host."""

import importlib
import sys

import numpy as np
import pytest

from capture.project import RECIPES
from harness.children import on_the_double, run_body
from patching.patches import write_patch
from patching.test_recipe_patches import DESCRIPTIONS, source_of
from recipes import gallery
from recipes.test_routes import BENCHES, each_recipe, problems

LAYOUTS = ["pair_array", "two_sets", "compressed", "padded", "mask_of_literal", "nearest"]
IMPORTS = """
from recipes import pretend_cupy as cupy

def in_cupy(result):
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(map(in_cupy, result))
    return cupy.asarray(result)
"""
FEW = 16
"""So many values are a bound, a count or a flag."""


def with_cupy(parameters, arguments, body):
    names = [name for name in parameters.split(", ") if name in "pq"]
    fetching = "".join(f"{name} = {name}.get(); " for name in names)
    each = f"cupy.asarray(x) if np.ndim(x) else x for x in ({arguments},)"
    return parameters, f"*({each})", f"{fetching}{body.replace('return ', 'return in_cupy(')})"


def warp_source(fit):
    recipe = DESCRIPTIONS[fit["recipe"]]
    route = next(each for each in recipe["routes"] if each["name"] == "warp")
    return {**source_of(fit, "numpy"), "file": RECIPES / fit["recipe"] / route["file"]}


def answers_without_today(module, arguments):
    calls, present = [], module.seam.__wrapped__.__code__
    sys.setprofile(lambda frame, event, _: frame.f_code is present and calls.append(event))
    result = module.seam(*arguments)
    sys.setprofile(None)
    assert not calls
    return result


def compare_with_today(root, on_warp):
    from recipes import pretend_cupy as cupy

    sys.path.insert(0, root)
    for name in LAYOUTS:
        module = importlib.import_module(name)
        arguments = module.calls(seed=7)
        cupy.crossings.clear()
        ours = answers_without_today(module, arguments)
        # The search for the nearest looks at a sample of the points, which here is all of them.
        if on_warp:
            assert sum(size > FEW for size in cupy.crossings) == (name == "nearest"), name
        theirs = module.seam.__wrapped__(*arguments)
        assert type(ours) is type(theirs), name
        for one, other in zip(ours, theirs) if isinstance(ours, tuple) else [(ours, theirs)]:
            assert type(one) is cupy.ndarray, name
            np.testing.assert_allclose(one.get(), other.get(), rtol=1e-9, strict=True, err_msg=name)


@pytest.mark.heavy
def test_cupy_arrays_bind_and_come_back_as_such_without_a_copy_to_the_host(tmp_path):
    seams = {name: with_cupy(*gallery.BINDING[name]) for name in LAYOUTS}
    replies, root = gallery.bound(tmp_path, seams, IMPORTS), tmp_path / "root"
    today = {name: (root / f"{name}.py").read_text() for name in seams}
    for route in ("fast", "warp"):
        on = {}
        for name, reply in replies.items():
            (root / f"{name}.py").write_text(today[name])
            fit = reply["fit"]
            source = warp_source(fit) if route == "warp" else source_of(fit, "numpy")
            on |= write_patch(root, f"{name}.py::seam", source, route)[1]
        run_body(compare_with_today, str(root), route == "warp", double=True, **on)


def solves_its_problems(bench, device, library, count):
    route = {**bench.route("warp"), "device": device}
    for inputs, options in problems(bench, route, count):
        found = bench.run(route, inputs, options, library=library)
        assert bench.score(inputs, options, found).wrong == [], (bench.name, options)


@pytest.mark.heavy
@on_the_double
def test_every_warp_route_takes_cupy_arrays():
    from recipes import pretend_cupy

    for bench in BENCHES:
        solves_its_problems(bench, "cuda:0", pretend_cupy, 4)


@on_the_double
def test_borrowed_memory_is_not_given_back_under_a_kernel():
    import warp as wp
    from warp_arrays import to_device

    from harness.sample_kernels import spinner, square
    from recipes import pretend_cupy as cupy

    given = to_device(cupy.asarray(np.arange(3, dtype="float32")), wp.float32, "cuda:0")
    out, delay = wp.empty_like(given), spinner(2_000_000)
    delay()
    wp.launch(square, 3, [given, out], device="cuda:0")
    del given
    assert out.numpy().tolist() == [0, 1, 4]


@each_recipe
@pytest.mark.heavy
def test_every_warp_route_takes_jax_arrays(bench):
    import jax

    with jax.enable_x64(True):
        solves_its_problems(bench, "cpu", jax.numpy, 1)


@pytest.mark.heavy
@pytest.mark.parametrize("dtype", ["bool", "int32", "float32"])
def test_jax_without_wide_types_lends_and_takes_arrays_that_warp_casts(dtype):
    import jax
    import warp as wp
    from warp_arrays import to_device
    from warp_layouts import handed_to

    given = jax.numpy.arange(6).reshape(2, 3).astype(dtype)
    back = handed_to(jax.numpy, to_device(given, wp.vec3d, "cpu"), dtype, True)
    assert isinstance(back, jax.Array)
    np.testing.assert_array_equal(back, given, strict=True)


@pytest.mark.heavy
def test_a_jax_array_on_the_host_becomes_numpys_and_a_tracer_is_declined():
    import jax
    from guards import array_for_warp

    def guard(value):
        return array_for_warp(value, jax.Array, "float32", 1)

    assert type(guard(jax.numpy.ones(3))) is np.ndarray
    with pytest.raises((AttributeError, TypeError)):
        jax.jit(guard)(jax.numpy.ones(3))


@pytest.mark.parametrize("row", [[], [0, 0, 2]])
def test_warp_lays_out_pairs_as_numpy_does(row):
    import layouts
    import warp as wp
    import warp_layouts

    found = {"row": np.array(row, "int64"), "column": np.arange(len(row), dtype="int32")}
    calls = [(name, found, 4) for name in ("counts_per_row", "any_per_row", "row_offsets")]
    calls += [("side_by_side", *found.values(), axis) for axis in (0, 1)]
    calls += [("padded_rows", found, 4, found["row"] / 2, np.inf, width) for width in (None, 3)]
    with wp.ScopedDevice("cpu"):
        for name, *arguments in [*calls, ("pair_mask", found, 4, 3)]:
            ours = getattr(warp_layouts, f"warp_{name}")(*arguments).numpy()
            assert ours.tolist() == getattr(layouts, name)(*arguments).tolist(), name
