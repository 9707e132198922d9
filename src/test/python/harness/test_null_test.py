import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import measure
from warp_eval.harness import null_test, stopwatch

from .children import in_fresh_process, linux_only, on_each_device, on_the_double


@pytest.fixture
def costing(monkeypatch):
    """Makes a workload whose cost, on a clock that nothing else moves, is `cost(k)`."""
    now = [0.0]
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])

    def workload(cost, result=lambda: None):
        def call(k):
            now[0] += cost(k)
            return result()

        return lambda k: lambda: call(k)

    return workload


@pytest.mark.parametrize(
    ("cost", "ratio", "passes"),
    [
        (lambda k: k, 4, True),
        (lambda k: k * k, 16, True),
        (lambda k: 2 + k, 2, True),
        (lambda k: 11 + k, 1.25, False),
        (lambda k: 1, 1, False),
        (lambda k: 0, None, None),
    ],
    ids=["linear", "quadratic", "fixed cost", "mostly fixed cost", "constant", "unmeasurable"],
)
def test_time_must_respond_to_work(costing, cost, ratio, passes):
    outcome = measure.null_test(costing(cost))
    assert (outcome["scale"], outcome["observed_ratio"], outcome["pass"]) == (4, ratio, passes)


def test_waking_after_a_pause_is_not_charged_to_the_small_workload(costing, monkeypatch):
    asleep = []
    monkeypatch.setattr(null_test, "unfinished_work", lambda *_, **__: asleep.append(9) or [])
    monkeypatch.setattr(null_test, "threads_settle", lambda: asleep.append(9) or True)
    outcome = measure.null_test(costing(lambda k: k + (asleep.pop() if asleep else 0)))
    assert (outcome["observed_ratio"], outcome["pass"]) == (4, True)


def test_one_lucky_run_on_a_busy_host_does_not_fail_it(costing):
    runs = itertools.count()

    def cost(k):
        run = next(runs)
        has_a_core = run > 40 or (k > 1 and run > 4)
        return k * 2**-16 + (0 if has_a_core else 2**-8)

    outcome = measure.null_test(costing(cost))
    assert (outcome["observed_ratio"], outcome["pass"]) == (4, True)


def test_a_lazy_result_fails_even_if_making_it_scales(costing):
    outcome = measure.null_test(costing(lambda k: k, lambda: (x for x in "ab")))
    assert (outcome["pass"], outcome["unfinished"]) == (False, ["the result"])


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


@linux_only
@in_fresh_process
def test_dispatch_to_a_thread_fails_even_if_the_dispatch_scales():
    pool = ThreadPoolExecutor(1)

    def dispatch(k):
        time.sleep(0.02 * k)
        pool.submit(burn, 0.2)

    outcome = measure.null_test(lambda k: lambda: dispatch(k))
    assert (outcome["pass"], outcome["unfinished"]) == (False, ["another thread"])


@in_fresh_process
def test_threads_that_are_waited_for_pass():
    pool = ThreadPoolExecutor(1)
    outcome = measure.null_test(lambda k: lambda: pool.submit(burn, 0.02 * k).result())
    assert outcome["pass"] is True


@linux_only
@in_fresh_process
def test_an_always_busy_thread_leaves_it_undecided():
    threading.Thread(target=burn, args=(60,), daemon=True).start()
    outcome = measure.null_test(lambda k: lambda: time.sleep(0.02 * k))
    assert (outcome["responds"], outcome["synchronized"], outcome["pass"]) == (True, None, None)


@linux_only
@in_fresh_process
def test_a_thread_that_is_busy_in_fits_is_not_taken_for_quiet():
    def in_fits():
        while True:
            burn(0.03)
            time.sleep(0.025)

    threading.Thread(target=in_fits, daemon=True).start()
    outcome = measure.null_test(lambda k: lambda: time.sleep(0.02 * k))
    assert outcome["synchronized"] is None


@on_each_device
def test_synchronized_kernels_pass():
    from .sample_kernels import spinner

    outcome = measure.null_test(lambda k: spinner(200_000 * k), warp_candidate=True)
    assert outcome["pass"] is True


@on_the_double
def test_a_timer_that_does_not_wait_for_the_device_is_caught():
    import warp

    from .sample_kernels import spinner

    warp.synchronize_device = lambda device: None
    launch = spinner(2_000_000)

    def dispatch(k):
        time.sleep(0.005 * k)
        launch()

    outcome = measure.null_test(lambda k: lambda: dispatch(k), warp_candidate=True)
    assert (outcome["pass"], outcome["synchronized"]) == (False, False)
    assert "warp cuda:0" in outcome["unfinished"]
