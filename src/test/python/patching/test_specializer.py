"""The specializer on small sources, and on random programs against CPython."""

import ast
import itertools
import os
import textwrap

import pytest

from capture.project import RECIPES
from patching.random_routes import program
from warp_eval.patch.specialize.printing import printed
from warp_eval.patch.specialize.remarks import parse_with_remarks, remarks_of
from warp_eval.patch.specialize.specializer import specialized

PROGRAMS = int(os.environ.get("WARP_EVAL_RANDOM_ROUTES", "150"))


def outcomes(source):
    namespace = {"__name__": __name__}
    exec(source, namespace)
    for a, b in itertools.product((0, 1, 2, -3), repeat=2):
        yield namespace["serve"](a, b), list(namespace.get("LOG", ()))


def test_random_programs_give_the_same_results_and_effects():
    before = after = 0
    for seed in range(PROGRAMS):
        source = program(seed)
        left = specialized(source, "serve", {}, {})
        assert list(outcomes(left)) == list(outcomes(source)), f"seed {seed}\n{source}\n{left}"
        before, after = before + len(source), after + len(left)
    assert after < before / 2


@pytest.mark.parametrize("folder", sorted(RECIPES.iterdir()), ids=lambda folder: folder.name)
def test_a_statement_that_is_spelled_anew_means_the_same(folder):
    for file in folder.glob("*.py"):
        tree = parse_with_remarks(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt):
                remarks_of(node).meaning = ""
        assert ast.dump(ast.parse(printed(tree))) == ast.dump(ast.parse(file.read_text())), file


def assert_leaves(source, expected, answers=None, keys=None):
    left = specialized(textwrap.dedent(source).lstrip(), "serve", answers or {}, keys or {})
    assert left == textwrap.dedent(expected).lstrip()


def test_comments_stay_with_the_code_that_stays():
    source = '''
        import math
        import sys

        LIMIT = 1e15
        """Why it is large."""
        OTHER = 2
        """Why it is two."""


        def clipped(value, wrap, **options):
            """Never over the limit. With `wrap`, it starts again."""
            if wrap:
                # Only for wrapping.
                value %= OTHER * sys.maxsize
            # The caller asked for it.
            if options["closed"] and not is_tensor(value):
                value = math.floor(value * 1e3)  # Downwards.
            while value > LIMIT:
                value /= 2
            return value


        def serve(a, b):
            return clipped(a, False, closed=True), clipped(b, wrap=False, closed=True)
    '''
    expected = '''
        import math

        LIMIT = 1e15
        """Why it is large."""


        def clipped(value):
            """Never over the limit."""
            # The caller asked for it.
            value = math.floor(value * 1e3)  # Downwards.
            while value > LIMIT:
                value /= 2
            return value


        def serve(a, b):
            return clipped(a), clipped(b)
    '''
    assert_leaves(source, expected, answers={"is_tensor": False})


def test_a_kernel_loses_its_settled_flags_and_gets_its_one_type():
    source = """
        from typing import Any

        import warp as wp

        REALS = {"float32": wp.float32, "float64": wp.float64}


        @wp.struct
        class Rules:
            doubles: bool
            shifts: bool


        @wp.kernel
        def scale(rules: Rules, by: wp.float64, unused: wp.array[Any], out: wp.array[Any]):
            if rules.doubles:
                out[0] *= by
            if rules.shifts:
                out[0] += by


        for _real in REALS.values():
            wp.overload(scale, {"unused": wp.array[_real], "out": wp.array[_real]})


        def serve(out, late):
            rules = Rules()
            rules.doubles = True
            if late:
                rules.shifts = True
            inputs = [rules, 0.1, wp.empty(0), out]
            wp.launch(scale, dim=1, inputs=inputs)
    """
    expected = """
        import warp as wp


        @wp.struct
        class Rules:
            shifts: bool


        @wp.kernel
        def scale(rules: Rules, by: wp.float64, out: wp.array[wp.float64]):
            out[0] *= by
            if rules.shifts:
                out[0] += by


        def serve(out, late):
            rules = Rules()
            if late:
                rules.shifts = True
            inputs = [rules, 0.1, out]
            wp.launch(scale, dim=1, inputs=inputs)
    """
    assert_leaves(source, expected, keys={"REALS": ["float64"]})


def test_a_device_function_that_casts_a_constant_is_not_inlined():
    source = """
        import warp as wp

        REACH = 1e6


        @wp.func
        def is_near(length: wp.float64) -> bool:
            return length < wp.float64(REACH)


        @wp.kernel
        def mark(lengths: wp.array[wp.float64], out: wp.array[float]):
            if is_near(lengths[0]):
                out[0] = 4.0 * REACH


        def serve(lengths, out):
            wp.launch(mark, 1, [lengths], [out])
    """
    assert_leaves(source, source)


def test_a_generator_whose_yields_are_gone_is_still_one():
    source = """
        def some(n, wanted):
            if wanted:
                yield n
        def serve(a, b):
            return list(some(a, False))
    """
    assert next(outcomes(specialized(textwrap.dedent(source), "serve", {}, {}))) == ([], [])


def test_a_route_that_rebinds_a_global_is_refused():
    with pytest.raises(ValueError, match="global"):
        specialized("kept = 0\ndef serve():\n    global kept\n    kept = 1\n", "serve", {}, {})
