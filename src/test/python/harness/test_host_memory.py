import multiprocessing
import os
import subprocess
import sys
import time
from unittest import mock

import pytest

import measure
from warp_eval.harness import polling, rss
from warp_eval.harness.processes import process_tree

from .children import MIB, in_fresh_process, linux_only, resident, run_body

pytestmark = [linux_only, pytest.mark.without_warp]


def about(mib):
    return pytest.approx(mib, abs=12)


def allocating(mib):
    return lambda: len(resident(mib))


@in_fresh_process
def test_the_peak_is_of_the_calls_and_not_of_their_preparation():
    resident(300)
    measure.time_it(allocating(100))
    host = measure.host_memory()
    assert host["workload_mb"] == about(100)
    assert host["resident_bytes"] / MIB == about(host["floor_mb"])
    assert (
        host["peak_bytes"] == host["peak_mb"] * MIB == host["floor_bytes"] + host["workload_bytes"]
    )


def around_a_null_test(order, can_reset):
    if not can_reset:
        rss.reset_peak = lambda: False
    kept = []

    def make(k):
        kept.append(resident(20 * k))
        return allocating(50 * k)

    for step in order:
        measure.time_it(allocating(50)) if step == "time" else measure.null_test(make)
    workload = measure.host_memory()["workload_mb"]
    assert workload == (None if order[0] == "null" and not can_reset else about(50))


@pytest.mark.parametrize("can_reset", [True, False])
@pytest.mark.parametrize("order", [("time", "null"), ("null", "time"), ("time", "null", "null")])
@pytest.mark.heavy
def test_the_null_test_does_not_inflate_the_peak(order, can_reset):
    run_body(around_a_null_test, order, can_reset)


def assert_small():
    assert measure.host_memory()["peak_mb"] < 150


def test_the_peak_is_not_inherited_from_the_parent():
    ballast = resident(300)
    run_body(assert_small)
    del ballast


@in_fresh_process
def test_the_peak_can_be_reset_around_a_call():
    resident(200)
    before = measure.peak_rss_bytes()
    assert measure.reset_peak_rss()
    resident(40)
    assert (before - measure.peak_rss_bytes()) / MIB == about(160)
    assert measure.host_memory()["workload_mb"] == about(40)


@in_fresh_process
def test_the_whole_process_tree_counts():
    hold = "import time; block = b'x' * (200 << 20); time.sleep(0.5)"
    relay = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hold!r}])"
    measure.time_it(lambda: subprocess.run([sys.executable, "-c", relay], check=True))
    host = measure.host_memory()
    assert 190 < host["workload_mb"] < 240
    assert 200 < host["workers_bytes"] / MIB < 240


def work_in_a_fork():
    block = resident(30)
    time.sleep(0.5)
    del block


@in_fresh_process
def test_pages_shared_with_forked_workers_count_once():
    shared = resident(200)

    def fan_out():
        workers = [multiprocessing.get_context("fork").Process(target=work_in_a_fork) for _ in "ab"]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()

    measure.time_it(fan_out)
    assert 50 < measure.host_memory()["workload_mb"] < 100
    del shared


@in_fresh_process
def test_a_worker_that_ends_between_two_readings_does_not_count_its_pages_twice():
    shared = resident(200)
    worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=(60,))
    worker.start()
    read = process_tree.proportional_bytes

    def read_and_end_the_worker(pid):
        size = read(pid)
        worker.kill()
        worker.join()
        return size

    with mock.patch.object(process_tree, "proportional_bytes", read_and_end_the_worker):
        shares = process_tree.shares([worker.pid, os.getpid()])
    assert len(shared) < sum(shares.values()) <= rss.current() + 8 * MIB


@in_fresh_process
def test_pages_shared_with_an_unrelated_program_hide_none_of_the_workers_memory():
    shared = resident(200)
    leave, stay = os.pipe()
    if not os.fork():
        if not os.fork():
            os.close(stay)
            os.read(leave, 1)
        os._exit(0)
    os.wait()
    hold = "import time; block = b'x' * (100 << 20); time.sleep(0.5)"
    measure.time_it(lambda: subprocess.run([sys.executable, "-c", hold], check=True))
    assert 90 < measure.host_memory()["workload_mb"] < 130
    del shared


@in_fresh_process
def test_polling_runs_in_the_warm_up_and_not_in_the_samples():
    polls, seen = [], []
    polling.add(lambda: polls.append(None))

    def call():
        before = len(polls)
        time.sleep(0.3)
        seen.append(len(polls) > before)

    measure.time_it(call, samples=2)
    assert seen == [True, False, False]
