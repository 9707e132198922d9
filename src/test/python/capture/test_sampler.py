"""The first run, which wraps nothing."""

import sys
from collections import Counter

import pytest

from capture.project import Project

pytestmark = pytest.mark.without_warp

MIB = 2**20


def sampled(tmp_path, main, *seams, **options):
    """Seconds by what was done and the target's functions that it was done under."""
    project = Project(tmp_path, {"main.py": main}, *seams)
    project.run("sample", seams=[], **options)
    seconds = Counter()
    for stack in project.reply["stacks"]:
        own = [frame["symbol"] for frame in stack["frames"] if frame["in_target"]]
        seconds[(stack["kind"], *own[1:])] += stack["seconds"]
    return seconds, project


def test_time_in_compiled_code_goes_to_the_function_that_was_compiled(tmp_path):
    main = """
        import numba, numpy as np
        @numba.njit
        def spin(x):
            return x + np.exp(np.arange(2e6) / -2e6).sum()
        def force(x):
            return np.abs(spin(x))
        for _ in range(20):
            force(np.ones(3))
    """
    seconds, _ = sampled(tmp_path, main)
    computing = Counter({key[1:]: spent for key, spent in seconds.items() if key[0] == "code"})
    assert computing.most_common(1)[0][0] == ("force", "spin")
    assert seconds["compiling", "force", "spin"] > 0


def test_native_code_that_keeps_the_lock_is_not_blamed_on_what_follows(tmp_path):
    main = """
        import json
        ROWS = [number / 7 for number in range(20_000)]
        def encode():
            return json.dumps(ROWS)
        def tally():
            for number in range(5_000):
                number * number
        for _ in range(200):
            encode(), tally()
    """
    seconds, _ = sampled(tmp_path, main)
    assert seconds["code", "encode"] > 30 * seconds["code", "tally"]


def test_sleeping_writing_and_waiting_are_not_computing(tmp_path):
    main = """
        import os, subprocess, time
        def rest():
            time.sleep(0.2)
        def delegate():
            subprocess.run(["sleep", "0.2"])
        def total():
            return sum(range(5_000_000))
        def log():
            ready, pipe = os.pipe()
            subprocess.Popen("sleep 0.2; cat >/dev/null", shell=True, stdin=ready)
            os.write(pipe, bytes(2**20))
        rest(), delegate(), log()
        print(total())
    """
    seconds, _ = sampled(tmp_path, main)
    for name, kind in {
        "rest": "sleeping",
        "delegate": "waiting",
        "log": "io",
        "total": "code",
    }.items():
        assert max((key for key in seconds if key[-1] == name), key=seconds.get)[0] == kind


def test_a_module_that_works_as_it_is_imported_is_not_start_up(tmp_path):
    # Many calls, since a busy host can delay any one sample past the call that it stands for.
    job = "def f():\n    for _ in range(200):\n        sum(range(100_000))\nf()"
    files = {"main.py": "import job", "job.py": job}
    project = Project(tmp_path, files)
    project.run("sample")
    largest = max(project.reply["stacks"], key=lambda stack: stack["seconds"])
    assert (largest["kind"], largest["frames"][-1]["symbol"]) == ("code", "f")


def test_memory_goes_to_the_function_that_took_it(tmp_path):
    main = """
        import time
        def large():
            table = b"x" * 200 * 2**20
            time.sleep(0.05)
        def small():
            time.sleep(0.1)
        large(), small()
    """
    held = Counter()
    for stack in sampled(tmp_path, main)[1].reply["stacks"]:
        if stack["kind"] == "code":
            held[stack["frames"][-1]["symbol"]] += stack["high_bytes"]
    assert held["large"] > 190 * MIB > 10 * held["small"]


def test_time_after_python_has_ended_is_unobserved(tmp_path):
    _, project = sampled(tmp_path, "pass", command=f"{sys.executable} main.py; sleep 0.6")
    assert project.reply["unobserved_s"] > 0.3


def test_a_small_helpers_calls_do_not_close_the_window(tmp_path):
    main = """
        import time
        def helper():
            pass
        def step():
            time.sleep(0.02)
        for _ in range(50):
            helper()
        while True:
            step()
    """
    _, project = sampled(tmp_path, main, "main.py::helper", "main.py::step", window=5)
    assert (project.total("helper"), project.total("step")) == (50, 5)


def test_a_collection_that_lets_the_program_run_does_not_crash_the_sampler(tmp_path):
    main = """
        import gc, time
        def descend(depth):
            return descend(depth - 1) if depth else sum(range(3000))
        gc.callbacks.append(lambda phase, info: time.sleep(0.0001))
        gc.set_threshold(20)
        end = time.monotonic() + 2
        while time.monotonic() < end:
            descend(900)
        assert gc.isenabled() and 20 in (gc.get_threshold()[0] for _ in range(10**7))
    """
    seconds, _ = sampled(tmp_path, main)
    assert seconds["code", "descend"] > 0
