"""Judges the programs of many seeds, and prints each faulty one cut down."""

import argparse
import gc
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lower.fuzz.inputs import calls_for
from lower.fuzz.judging import judge
from lower.fuzz.operators import OperatorWriter
from lower.fuzz.programs import Writer, random_body
from lower.fuzz.shrinking import shrunk
from lower.fuzz.tensors import TorchWriter

WRITERS = {"numpy": Writer, "operators": OperatorWriter, "torch": TorchWriter}
MOST_SECONDS = 20
"""Of CPU time for one program, and six times that where a back end compiles."""


def _out_of_time(*_):
    raise TimeoutError


def run(seed, options, sorts):
    with tempfile.TemporaryDirectory() as folder:

        def judged(body):
            compiles = options.njit or {"warp", "numba"} & set(options.back_ends)
            signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS * (6 if compiles else 1))
            try:
                return judge(Path(folder), body, calls, options.back_ends, options.njit)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)

        library = options.library[seed % len(options.library)]
        loaded, calls = set(sys.modules), calls_for(seed, as_tensors=library == "torch")
        body = random_body(seed, options.njit, options.statements, WRITERS[library])
        verdict = judged(body)
        if verdict.sort:
            sorts[verdict.sort] += 1
            print(f"=== seed {seed}: {verdict.sort}", flush=True)
            if verdict.sort.startswith("TimeoutError"):
                print(body, verdict.details, sep="\n", flush=True)
            elif sorts[verdict.sort] <= options.shrink:
                body = shrunk(body, lambda each: judged(each).sort == verdict.sort)
                print(body, judged(body).details, sep="\n", flush=True)
        for name in set(sys.modules) - loaded:
            if name.startswith(("target_", "route_")):
                del sys.modules[name]
    return verdict.counts


def main():
    parser = argparse.ArgumentParser("scripts/fuzz-compiler", description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--back-ends", nargs="+", default=["shuffled", "numpy"])
    parser.add_argument(
        "--library",
        nargs="+",
        choices=WRITERS,
        default=["numpy"],
        help="several take turns; operators adds sorting, ragged data and SciPy to numpy",
    )
    parser.add_argument("--njit", action="store_true", help="today's code is under numba.njit")
    parser.add_argument("--statements", type=int, default=6, help="in each program, roughly")
    parser.add_argument("--shrink", type=int, default=3, help="how many faults of each sort")
    options, counts, sorts = parser.parse_args(), Counter(), Counter()
    if options.njit and options.library != ["numpy"]:
        parser.error("--njit goes with --library numpy only")
    signal.signal(signal.SIGVTALRM, _out_of_time)
    for seed in range(options.first_seed, options.first_seed + options.count):
        counts.update(run(seed, options, sorts))
        # Else the collector spends much of a long run on what the compiler's caches hold.
        gc.collect()
        gc.freeze()
    print(", ".join(f"{count} {name}" for name, count in sorted(counts.items())))
    return 1 if sorts else 0


sys.exit(main())
