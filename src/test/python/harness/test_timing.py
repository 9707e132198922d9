import time
import tracemalloc

import pytest

import measure
from warp_eval.harness import stopwatch, timing


@pytest.fixture
def spend(monkeypatch):
    """Moves a clock that nothing else moves."""
    now = [0.0]
    for module in (stopwatch, timing):
        monkeypatch.setattr(module, "perf_counter", lambda: now[0])

    def advance(seconds):
        now[0] += seconds

    return advance


def test_figures_are_per_call_and_leave_out_the_warm_up(spend):
    costs = iter([900, 40, 10, 30, 80])
    timed = measure.time_it(lambda: spend(next(costs)), samples=4, calls=10)
    assert timed == {
        "seconds": 3.5,
        "min_s": 1,
        "max_s": 8,
        "samples": 4,
        "samples_s": [4, 1, 3, 8],
        "calls": 10,
        "warmup_discarded": 1,
        "statistic": "synchronized_wall_clock",
        "synchronized": [],
        "device": "cpu",
        "warp_candidate": False,
        "launches": 0,
    }


@pytest.mark.parametrize(
    ("samples", "budget_s", "taken"), [(50, 0, 3), (2, 0, 2), (50, 5, 5), (4, 99, 4), (7, None, 7)]
)
def test_a_budget_ends_sampling_but_not_before_three(spend, samples, budget_s, taken):
    timed = measure.time_it(lambda: spend(1), samples=samples, budget_s=budget_s)
    assert timed["samples"] == len(timed["samples_s"]) == taken


def test_state_is_restored_outside_the_timer(spend):
    pending = []

    def refill():
        spend(100)
        pending.extend(range(3))

    def consume():
        spend(len(pending))
        pending.clear()

    assert measure.time_it(consume, setup=refill, samples=2)["samples_s"] == [3, 3]


def test_the_warm_up_rebuilds_a_cache_that_a_copy_dropped(spend):
    cache = {}

    def query():
        spend(5 if cache else 43)
        cache["tree"] = True

    assert measure.time_it(query)["seconds"] == 5


def test_freeing_the_last_result_is_not_timed(spend):
    class Costly:
        def __del__(self):
            spend(50)

    assert measure.time_it(Costly, samples=2)["samples_s"] == [0, 0]


def test_phases_run_once_in_order(spend):
    ran = []

    def phase(seconds):
        return lambda: (ran.append(seconds), spend(seconds))

    timed = measure.time_phases({"import": phase(7), "first call": phase(2)})
    assert ran == [7, 2]
    assert list(timed["phases_s"].items()) == [("import", 7), ("first call", 2)]
    assert (timed["seconds"], timed["samples"], timed["warmup_discarded"]) == (9, 1, 0)
    assert timed.keys() == measure.time_it(time.time).keys() | {"phases_s"}


def test_nothing_is_timed_under_tracemalloc():
    tracemalloc.start()
    try:
        with pytest.raises(RuntimeError, match="tracemalloc"):
            measure.time_it(list)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("bad", [{"samples": 0}, {"calls": 0}, {"warmup": -1}, {"device": "gpu0"}])
def test_a_bad_option_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        measure.time_it(list, **bad)


def test_the_threshold_is_applied_before_rounding():
    below, above = measure.comparison(1.46, 1), measure.comparison(1.54, 1)
    assert below == {"ratio": 1.5, "comparison": "no measured difference at this precision"}
    assert above == {"ratio": 1.5, "comparison": "directional difference"}
    assert measure.comparison(0.2, 0.3) == {"ratio": 0.67, "comparison": "directional difference"}


@pytest.mark.parametrize("seconds", [0, -1, None, float("nan"), float("inf")])
def test_only_measured_times_are_compared(seconds):
    with pytest.raises(ValueError, match="candidate_s"):
        measure.comparison(1, seconds)


def test_two_significant_digits():
    figures = [1234, 0.0004567, -9.96, 0, None, float("nan")]
    assert [measure.sig2(x) for x in figures] == [1200, 0.00046, -10, 0, None, None]
