"""The modules that are written, run by the real Warp, Numba and NumPy."""

import ast
import tracemalloc

import numpy as np
import pytest

from lower.differential import Seam, assert_same, import_text, load_source, outcome
from warp_eval.lower.back.layout import WIDTH, laid_out, statement

RANDOM = np.random.default_rng(5)
FORCES = """
def softened(r2):
    if r2 < 0.01:
        return 1000.0
    return r2 ** -1.5

def f(pos, new, counts):
    pull = np.zeros_like(pos)
    for i in range(len(pos)):
        for j in range(len(pos)):
            d = pos[j] - pos[i]
            pull[i] += d * softened(d[0] ** 2 + d[1] ** 2)
    np.add.at(counts, new, 1)
    return pull, np.abs(pull).max(), (pos > 2).any()
"""
ESCAPES = """
def f(c, turns):
    z = np.zeros_like(c)
    for _ in range(turns):
        inside = (abs(z) < 2) & (c.real < 5)
        z[inside] = z[inside] ** 2 + c[inside]
    return z, c[abs(z) < 2]
"""
DIFFUSION = """
def f(u, rate, steps):
    for _ in range(steps):
        u[1:-1, 1:-1] += rate * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])
"""
ALL_PAIRS = "def f(x):\n    return np.abs(x[:, None] - x[None, :]).sum()"
PROGRAMS = {
    "forces": (FORCES, lambda n: (RANDOM.random((n, 2)), RANDOM.integers(-7, 7, n), np.zeros(7))),
    "escapes": (ESCAPES, lambda n: (RANDOM.normal(size=n) + 1j * RANDOM.normal(size=n), 8)),
    "diffusion": (DIFFUSION, lambda n: (RANDOM.random((n, n + 1)), 0.1, 3)),
}


def seam_of(folder, source, *args):
    return Seam(folder, load_source(folder, source).f, *args)


def program(folder, name):
    source, arguments = PROGRAMS[name]
    return seam_of(folder, source, *arguments(40)), arguments


def defined_in(text):
    return {each.name: each for each in ast.parse(text).body if hasattr(each, "name")}


@pytest.mark.parametrize("back_end", ["warp", "numba"])
@pytest.mark.parametrize("name", ["forces", "escapes"])
def test_a_module_gives_the_sources_answer_at_another_size(tmp_path, name, back_end):
    seam, arguments = program(tmp_path, name)
    assert seam.agrees(back_end, *arguments(300))


@pytest.mark.cuda
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_patch_gives_the_sources_answer_on_a_cuda_device(tmp_path, name):
    import warp as wp

    if not wp.is_cuda_available():
        pytest.skip("no CUDA device")
    seam, arguments = program(tmp_path, name)
    route, call = import_text(tmp_path, seam.text("warp")), seam.named(arguments(1000))
    wp.load_module(route, "cuda:0")
    actual = outcome(lambda own: route.serve(own, seam.module, "cuda:0"), call)
    assert_same(actual, outcome(lambda own: seam.function(**own), call), name)


def test_a_patch_compiles_to_ptx_and_a_cubin(tmp_path):
    from warp_eval.operations import cuda_compile

    file, text = tmp_path / "forces_route.py", program(tmp_path, "forces")[0].text("warp")
    file.write_text(text, encoding="utf-8")
    reply = cuda_compile.answer({"file": file, "folder": tmp_path / "built", "architecture": 86})
    assert (reply["problem"], reply["kernels"]) == (None, text.count("@wp.kernel"))
    assert reply["cubin_bytes"]


@pytest.mark.parametrize("back_end", ["warp", "numba"])
def test_a_power_of_three_halves_and_a_hypotenuse_hold_at_the_extremes(tmp_path, back_end):
    source = "def f(x):\n    return np.log(x**1.5), np.log(x**-1.5), np.log(np.hypot(x, x))"
    x = np.array([0, -0.0, -1, 4, 1e-200, 1e200, np.inf, -np.inf, np.nan])
    assert seam_of(tmp_path, source, RANDOM.random(40)).agrees(back_end, x)


def test_a_helper_is_a_warp_function_under_its_own_name(tmp_path):
    helper = defined_in(program(tmp_path, "forces")[0].text("warp"))["softened"]
    assert [ast.unparse(each) for each in helper.decorator_list] == ["wp.func"]


@pytest.mark.parametrize("back_end", ["warp", "numba", "numpy"])
def test_a_module_holds_only_the_support_code_that_it_uses(tmp_path, back_end):
    text = program(tmp_path, "diffusion")[0].text(back_end)
    used = {each.id for each in ast.walk(ast.parse(text)) if isinstance(each, ast.Name)}
    assert defined_in(text).keys() - used == {"serve"}
    assert "warp_eval" not in text and "complex" not in text
    assert max(map(len, text.splitlines())) <= WIDTH


@pytest.mark.parametrize("back_end", ["numba", "numpy"])
def test_all_pairs_take_no_square_of_memory(tmp_path, back_end):
    seam, x = seam_of(tmp_path, ALL_PAIRS, RANDOM.random(40)), RANDOM.random(2000)
    assert seam.agrees(back_end, x)
    tracemalloc.start()
    seam.route(back_end)({"x": x})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(x) ** 2


@pytest.mark.parametrize("back_end", ["warp", "numba", "numpy"])
def test_the_text_of_a_source_line_stays_inside_its_comment(tmp_path, back_end):
    hostile = '\f raise SystemExit \u2028 \x85 \x1b[2J \u202e """ <name> ' + "hostile " * 60 + "\\"
    plain, quoting = (
        seam_of(tmp_path, f"def f(x):\n    return x * 2  # {remark}\n", np.ones(40)).text(back_end)
        for remark in ("", hostile)
    )
    assert ast.dump(ast.parse(quoting)) == ast.dump(ast.parse(plain))
    assert all(line.isprintable() for line in quoting.split("\n"))
    assert "hostile" in quoting


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_mutant_serves_the_call_wrongly(tmp_path, name):
    seam, arguments = program(tmp_path, name)
    call = seam.named(arguments(40))
    expected = outcome(lambda own: seam.function(**own), call)
    assert_same(outcome(seam.route("numpy"), call), expected, name)
    wrong = outcome(seam.load("numpy", seam.lowered.mutant("numpy").source), call)
    assert wrong[0] is not NotImplemented
    with pytest.raises(AssertionError):
        assert_same(wrong, expected, name)


def test_the_mutant_spoils_an_object_that_the_seam_makes(tmp_path):
    source = """
        class Field:
            def __init__(self, values):
                self.values = values
        def f(a):
            return Field(np.exp(a[:, None] * a).sum(1))
    """
    module, call = load_source(tmp_path, source), {"a": np.linspace(0, 1, 300)}
    seam = Seam(tmp_path, module.f, call["a"])
    wrong = seam.load("numpy", seam.lowered.mutant("numpy").source)(call)
    assert not np.allclose(wrong.values, module.f(**call).values)


def test_a_fault_of_the_device_declines_the_call_and_says_so(tmp_path):
    seam, arguments = program(tmp_path, "diffusion")
    route, call = import_text(tmp_path, seam.text("warp")), seam.named(arguments(9))
    before = call["u"].copy()

    def launch(*_):
        raise RuntimeError("out of memory")

    route.launch = launch
    with pytest.warns(RuntimeWarning, match="out of memory"):
        assert route.serve(call, seam.module, "cpu") is NotImplemented
    np.testing.assert_array_equal(call["u"], before)


@pytest.mark.parametrize(
    "source",
    [
        "x = " + " + ".join(f"(a{k} - b[i, {k}]) * f(c, d)" for k in range(20)),
        "x, y = ((1,), (a and (b or c) and (d < 2)))",
        "print(" + ", ".join(["'a + (b, \\'c'", '"it\'s \\" )"'] * 9) + ")",
        "print(" + ", ".join(["f\"{d['k']:>{w}} + (x, y\""] * 9) + ")",
    ],
)
def test_laying_out_a_line_keeps_its_meaning(source):
    text = "\n".join(laid_out([statement(source)]))
    assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(source))
