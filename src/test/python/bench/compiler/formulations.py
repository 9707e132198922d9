"""Each formulation of some small programs: what a warm call asks of a device, and its time.

The counts come from the pretend device, and the times from a real one.
"""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from compiler import traffic
from compiler.small_programs import PROGRAMS
from compiler.timing import check, in_fresh_process, least_seconds, outcome, serving
from lower.formulated import Formulated

DEVICE = "cuda:0"
_SPAWN = multiprocessing.get_context("spawn")
_MOST_WAIT_S = 300


def run(_, folder):
    print("A warm call on the pretend device. Launches include copies and fills")
    print(f"  {'':28}{traffic.HEADINGS}")
    with ProcessPoolExecutor(min(len(PROGRAMS), _cores()), _SPAWN, _use_the_double) as pool:
        for rows in pool.map(_counted, PROGRAMS, repeat(folder)):
            print(*rows, sep="\n")
    if device := in_fresh_process(_device_name):
        print(f"\nThe least time of a warm call on {device}, transfers included")
        print(f"  {'':28}{'ms':>10}{'plain / this':>14}")
        with _SPAWN.Manager() as manager, ProcessPoolExecutor(len(PROGRAMS), _SPAWN) as pool:
            ready, turn = manager.Barrier(len(PROGRAMS), timeout=_MOST_WAIT_S), manager.Lock()
            for rows in pool.map(_timed, PROGRAMS, repeat(folder), repeat(ready), repeat(turn)):
                print(*rows, sep="\n")
    else:
        print("\nThere is no CUDA device, so the formulations were not timed")
    print()
    return True


def _cores():
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def _use_the_double():
    sys.path.insert(0, str(traffic.DOUBLE))


def _device_name():
    import warp as wp

    wp.config.log_level = wp.LOG_WARNING
    return wp.is_cuda_available() and wp.get_device(DEVICE).name


def _checked_versions(function, folder, arguments):
    """Each is held against the source at a small size, and on `arguments` against the plain one."""
    make, size, _ = PROGRAMS[function]
    own = folder / f"{function.__name__}-{os.getpid()}"
    own.mkdir()
    small = make(size)
    seam = Formulated(own, function, *small, root=Path(__file__).parent, earlier=[make(size)])
    expected, plain = outcome(function, small), None
    for name in ["warp", *seam.lowered.formulations()]:
        version = serving(seam, name, DEVICE)
        check(version, small, expected)
        plain = plain or outcome(version, arguments)
        check(version, arguments, plain)
        yield name, version


def _counted(function, folder):
    from pretend_cuda.board import memory

    make, _, size = PROGRAMS[function]
    counts, arguments, held, rows = traffic.counted_calls(), make(size), memory.used, []
    for name, version in _checked_versions(function, folder, arguments):
        counts.clear()
        memory.high_water = memory.used
        outcome(version, arguments)
        # What it has kept from its earlier calls is part of its memory.
        cells, held = traffic.cells(counts, memory.high_water - held), memory.used
        rows.append(f"  {function.__name__:16}{name:12}{cells}")
    return rows


def _timed(function, folder, ready, turn):
    """All programs are compiled at once, and then timed one at a time."""
    make, _, size = PROGRAMS[function]
    try:
        _device_name()
        versions = dict(_checked_versions(function, folder, arguments := make(size)))
    finally:
        ready.wait()
    with turn:
        seconds = least_seconds(versions, arguments)
    return [
        f"  {function.__name__:16}{name:12}{each * 1e3:10.3f}{seconds['warp'] / each:14.2f}"
        for name, each in seconds.items()
    ]
