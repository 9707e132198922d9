import importlib.util
import sys

import pytest

import measure

from .children import in_fresh_process

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(importlib.util.find_spec("jax") is None, reason="JAX is not installed"),
]


def products(count):
    jax = pytest.importorskip("jax")
    matrix = jax.numpy.ones((600, 600))
    step = jax.jit(lambda x: jax.lax.fori_loop(0, count, lambda _, y: jax.numpy.tanh(y @ x), x))
    return lambda: step(matrix)


@in_fresh_process
def test_results_are_blocked_on_whether_returned_or_stored():
    call, stored = products(20), []
    assert not call().is_ready()
    timed = measure.time_it(lambda: stored.append(call()))
    assert all(result.is_ready() for result in stored)
    assert "jax cpu" in timed["synchronized"]
    assert measure.null_test(lambda k: products(10 * k))["pass"] is True


@in_fresh_process
def test_timing_does_not_start_a_back_end():
    pytest.importorskip("jax")
    assert measure.time_it(list)["synchronized"] == []
    assert not sys.modules["jax._src.xla_bridge"].backends_are_initialized()
