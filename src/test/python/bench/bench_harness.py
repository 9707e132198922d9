"""How far the harness's verdicts and memory figures can be trusted. See references/figures.md."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time

import measure

MIB = 1 << 20
SAMPLE_S = 0.05


def compute(units):
    return sum(number * number for number in range(20_000 * units))


def hold(size, all_filled=None):
    block = b"\1" * size
    if all_filled:
        all_filled.wait()
        time.sleep(0.2)
    return len(block)


def hold_in_workers(size):
    context = multiprocessing.get_context("fork")
    all_filled = context.Barrier(2)
    workers = [context.Process(target=hold, args=(size // 2, all_filled)) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def child(case):
    kind, amount = case.split()[:2]
    work = {"compute": compute, "process": hold, "workers": hold_in_workers}[kind]
    timing = measure.time_it(lambda: work(int(amount)), least_s=SAMPLE_S)
    measure.emit(None, {"timing": timing, "host": measure.host_memory()})


def compare(units, times):
    """The ratio of each comparison, and how many were called a difference."""
    ratios, differences = [], 0
    for _ in range(times):
        cases = {f"compute {units} first": {}, "compute 1 second": {}}
        first, second = (each["timing"]["seconds"] for each in measure.run_interleaved(cases))
        ratios.append(first / second)
        verdict = measure.comparison(first, second)["comparison"]
        differences += verdict == "directional difference" and (units == 1 or first > second)
    print(f"  {differences} of {times} reported; ratios {min(ratios):.2f} to {max(ratios):.2f}")
    return differences


def verdicts():
    # On one core with the busy process, so that it really is in the way.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            print("a variant against itself, beside a busy process")
            false = compare(1, 200)
            print("twice the work, beside a busy process")
            true = compare(2, 100)
        finally:
            busy.kill()
    return false == 0 and true >= 95


def memory():
    errors = []
    for where in ("process", "workers"):
        for mib in (100, 500, 2048):
            read = measure.run_isolated(f"{where} {mib * MIB}")["host"]["workload_mb"]
            errors.append(read / mib - 1)
            print(f"{mib} MiB in the {where}: read {read:.0f} MiB ({errors[-1]:+.1%})")
    return max(map(abs, errors)) <= 0.05


if __name__ == "__main__":
    if case := measure.isolated_case():
        child(case)
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("part", choices=["verdicts", "memory"])
        sys.exit(0 if {"verdicts": verdicts, "memory": memory}[parser.parse_args().part]() else 1)
