"""Variants that are measured side by side, on a card that cannot hold them all."""

import json

import pytest

import measure

from .children import MIB, child_env, linux_only

pytestmark = linux_only

CHILD = """
import os, time
import measure

case = measure.isolated_case()

def note(word):
    with open(os.environ["TRACE"], "a") as trace:
        print(word, file=trace)

note(f"start-{case}")
if case.startswith("gpu"):
    import warp

    kept = warp.empty(600 << 20, dtype=warp.uint8, device="cuda:0")
if case.startswith("hidden"):
    # As a worker of the case would hold the card, unseen by the harness.
    from pretend_cuda.board import memory

    if not (memory.make_context() and memory.take(600 << 20)):
        raise MemoryError
if case == "broken":
    raise MemoryError
if case == "slow":
    time.sleep(600)
timing = measure.time_it(lambda: note(case))
measure.emit(None, {"timing": timing, "jax": os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"]})
"""


@pytest.fixture
def interleave(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", child_env(double=True)["PYTHONPATH"])
    monkeypatch.setenv("PRETEND_CUDA_POOL", str(tmp_path / "pool"))
    monkeypatch.setenv("PRETEND_CUDA_BYTES", str(1024 * MIB))
    monkeypatch.delenv("XLA_PYTHON_CLIENT_PREALLOCATE", raising=False)

    def run(*cases, **options):
        script, trace = tmp_path / "child.py", tmp_path / "trace"
        script.write_text(CHILD)
        variables = {case: {"TRACE": trace} for case in cases}
        records = measure.run_interleaved(variables, script=script, budget_s=60, **options)
        assert [each["case"] for each in records] == list(cases)
        return records, trace.read_text().split()

    return run


def starts(trace):
    return [word.removeprefix("start-") for word in trace if word.startswith("start-")]


@pytest.mark.parametrize(("host", "mib"), [("", 1024), ("exclusive", 8192)])
def test_each_gets_the_card_at_once_and_takes_turns_with_the_host(
    interleave, monkeypatch, host, mib
):
    monkeypatch.setenv("PRETEND_CUDA_HOST", host)
    monkeypatch.setenv("PRETEND_CUDA_BYTES", str(mib * MIB))
    records, trace = interleave("host", "gpu1", "gpu2")
    assert all("timing" in each for each in records), json.dumps(records)
    assert starts(trace) == ["host", "gpu1", "gpu2"]
    for case in ("gpu1", "gpu2"):
        after_warm_up = trace[trace.index(case) + 1 :]
        assert after_warm_up[:14] == (["host", case, case, "host"] * 4)[:14]


def test_a_case_that_was_starved_all_the_same_is_run_again_alone(interleave):
    records, trace = interleave("hidden1", "hidden2")
    assert starts(trace) == ["hidden1", "hidden2", "hidden2"]
    assert [each["timing"]["samples"] >= 7 for each in records] == [True, True]


def test_a_case_that_fails_alone_too_is_out_of_memory(interleave):
    (_, broken), trace = interleave("host", "broken")
    assert broken["out_of_memory"] and starts(trace) == ["host", "broken", "broken"]


def test_a_case_that_used_up_its_time_gets_no_more(interleave):
    (slow, _), trace = interleave("slow", "host", timeout=2)
    assert slow["timed_out"] and starts(trace).count("slow") <= 1


def test_jax_takes_only_what_it_needs_unless_the_user_says_otherwise(interleave, monkeypatch):
    assert interleave("host")[0][0]["jax"] == "false"
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "true")
    assert interleave("host")[0][0]["jax"] == "true"
