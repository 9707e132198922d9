"""Whether the compiler is right on NPBench's kernels, and how fast, small and short its output is.

match: each kernel is lowered unedited against one small call, and run at two sizes on random
inputs, with its threads shuffled.
speed: the whole warm call, with guards and copies, at preset M; the least of interleaved rounds.
Launches, transfers and bytes are counted on the pretend device, and times need a GPU.
memory: what an all-pairs sum adds to the peak of a fresh process.
length: statements in the kernels and their helpers, over those in the source.
formulations: eight small programs, counted and timed as for speed.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS.parents[2] / "scripts")]
# The checkout is only read.
sys.dont_write_bytecode = True

from compiler import formulations, length, match, memory, speed  # noqa: E402
from compiler.npbench import Checkout  # noqa: E402

PARTS = {"match": match.run, "speed": speed.run, "memory": memory.run, "length": length.run}
WITHOUT_CHECKOUT = {"formulations": formulations.run}
PARTS |= WITHOUT_CHECKOUT


def main():
    parser = argparse.ArgumentParser(prog="bench-compiler", description=__doc__)
    parser.add_argument(
        "npbench", help="a checkout of spcl/npbench at f2d7f27, or just `formulations`"
    )
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    parser.add_argument("--only", nargs="+", metavar="KERNEL", help="just these kernels")
    parser.add_argument("--preset", default="M", choices=["S", "M", "L", "paper"])
    options = parser.parse_args()
    if options.npbench in WITHOUT_CHECKOUT:
        options.parts.insert(0, options.npbench)
    parts = options.parts or list(PARTS)
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"there is no part called {min(unknown)}")
    checkout = Checkout(Path(options.npbench).resolve(), options.preset, options.only)
    if not checkout.names and set(parts) - WITHOUT_CHECKOUT.keys():
        parser.error(f"{options.npbench} is not a checkout of NPBench")
    if unknown := set(options.only or ()) - set(checkout.names):
        parser.error(f"NPBench has no kernel called {min(unknown)}")
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("NUMBA_CACHE_DIR", f"{folder}/numba")
        os.environ["WARP_CACHE_PATH"] = f"{folder}/warp"
        met = [PARTS[part](checkout, Path(folder)) for part in parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
