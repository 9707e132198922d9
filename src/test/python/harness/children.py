"""Running a test's body in a process of its own: the harness keeps state for a process's life."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from warp_eval.harness.gpu import cuda_driver

TESTS = Path(__file__).resolve().parents[1]
SCRIPTS = TESTS.parents[2] / "scripts"
DOUBLE = TESTS / "cuda_double"
MIB = 1 << 20

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def child_env(*, double=False, **variables):
    folders = [DOUBLE, SCRIPTS, TESTS] if double else [SCRIPTS, TESTS]
    folders += filter(None, [os.environ.get("PYTHONPATH")])  # It may name another release of Warp.
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders)), **variables}


def run_python(*arguments, double=False, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=child_env(double=double, **variables),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_body(body, *arguments, **options):
    """`body` is a module-level function, or one that the decorators below replaced."""
    code = (
        "import pytest\n"
        f"pytest.register_assert_rewrite({body.__module__!r})\n"
        f"from {body.__module__} import {body.__name__} as test\n"
        f"getattr(test, 'body', test)(*{arguments!r})"
    )
    return run_python("-c", code, **options)


def in_fresh_process(body):
    def test():
        run_body(body)

    return _standing_for(body, test)


def on_the_double(body):
    def test():
        run_body(body, double=True)

    return _standing_for(body, test)


def on_each_device(body):
    """Once on the double, and once on a real GPU if there is one."""

    @pytest.mark.parametrize("gpu", ["double", pytest.param("real", marks=pytest.mark.cuda)])
    def test(gpu):
        if gpu == "real" and cuda_driver.device(0) is None:
            pytest.skip("no CUDA device")
        run_body(body, double=gpu == "double")

    return _standing_for(body, test)


def _standing_for(body, test):
    test.body = body
    return test


def resident(mib):
    """A block whose pages are all in memory."""
    return b"x" * (mib * MIB)
