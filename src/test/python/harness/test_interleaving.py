import textwrap

import pytest

import measure

pytestmark = pytest.mark.without_warp

CHILD = """
import os, time
import measure

case = measure.isolated_case()
held = []

def work():
    with open(os.environ["TRACE"], "a") as trace:
        trace.write(case[0])
    {body}

measure.emit(None, {{"timing": measure.time_it(work), "host": measure.host_memory()}})
"""


@pytest.fixture
def interleave(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", measure.__file__.removesuffix("measure.py"))

    def run(body, cases=("a", "b"), **options):
        script, trace = tmp_path / "child.py", tmp_path / "trace"
        script.write_text(CHILD.format(body=textwrap.dedent(body)))
        variables = {case: {"TRACE": trace} for case in cases}
        return measure.run_interleaved(variables, script=script, **options), trace.read_text()

    return run


def test_cases_sample_in_turns_and_the_order_alternates(interleave):
    records, trace = interleave("time.sleep(0.01)", budget_s=60)
    warm_ups, samples = trace[:2], trace[2:]
    assert warm_ups == "ab"
    assert samples.startswith("abbaabbaabbaab")
    assert [each["timing"]["samples"] for each in records] == [samples.count(c) for c in "ab"]


def test_a_difference_whose_ranges_overlap_is_sampled_more(interleave):
    uneven = "held.append(1); time.sleep(0.01 if case == 'a' else 0.001 if len(held) == 3 else 0.1)"
    records, _ = interleave(uneven, budget_s=60)
    assert [each["timing"]["samples"] for each in records] == [21, 21]


def test_a_case_that_dies_or_passes_the_cap_does_not_stop_the_others(interleave):
    body = (
        "held.append(b'1' * (100 << 20) if case == 'big' else b'');"
        " time.sleep(0.1); assert case != 'failing' or len(held) < 3"
    )
    (big, failing, sound), _ = interleave(
        body, ("big", "failing", "sound"), budget_s=0.2, memory_cap=150 << 20
    )
    assert big["out_of_memory"] and "cap" in big["error"]
    assert "AssertionError" in failing["stderr_tail"] and not failing["out_of_memory"]
    assert sound["timing"]["samples"] >= 1
