"""Judges the programs of many seeds, and prints each faulty one cut down."""

import argparse
import gc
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


def run(seed, options, sorts):
    with tempfile.TemporaryDirectory() as folder:

        def judged(body):
            return judge(Path(folder), body, calls, options.back_ends, options.njit)

        library = options.library[seed % len(options.library)]
        loaded, calls = set(sys.modules), calls_for(seed, as_tensors=library == "torch")
        body = random_body(seed, options.njit, options.statements, WRITERS[library])
        verdict = judged(body)
        if verdict.sort:
            sorts[verdict.sort] += 1
            print(f"=== seed {seed}: {verdict.sort}", flush=True)
            if sorts[verdict.sort] <= options.shrink:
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
    for seed in range(options.first_seed, options.first_seed + options.count):
        counts.update(run(seed, options, sorts))
        # Else the collector spends much of a long run on what the compiler's caches hold.
        gc.collect()
        gc.freeze()
    print(", ".join(f"{count} {name}" for name, count in sorted(counts.items())))
    return 1 if sorts else 0


sys.exit(main())
