"""How many of 106 functions of public packages get a Warp patch that passes the checks.

Each has a model-written call, at two sizes that differ fivefold. A patch must serve both and fail
its mutant. The whole run and the packages' own tests are left out.
"""

import argparse
import collections
import itertools
import multiprocessing
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BENCH = Path(__file__).resolve().parent
sys.path.insert(0, str(BENCH.parents[3] / "scripts"))
# A pool of threads that waits for a busy core would distort the shares of time.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from reach import catalogue, packages, workload  # noqa: E402
from reach.checked import author_of_patch  # noqa: E402
from reach.operations import Missed  # noqa: E402
from reach.quick import try_package  # noqa: E402

TARGET = 45


def options_given():
    parser = argparse.ArgumentParser(prog="bench-reach", description=__doc__)
    parser.add_argument("packages", type=Path, help="their folder, which is filled if it is empty")
    parser.add_argument(
        "--only", nargs="+", metavar="NAME", help="a package, class, function or path::symbol"
    )
    parser.add_argument("--quick", action="store_true", help="only try the compiler")
    parser.add_argument("--run", action="store_true", help="with --quick, run its Warp modules")
    parser.add_argument("--gpu", action="store_true", help="check on cuda:0, not the pretend one")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="functions at a time")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave what was written here")
    parser.add_argument(
        "--workload", nargs=2, metavar=("NAME", "FILE"), help="only write a script that calls one"
    )
    options = parser.parse_args()
    seams = catalogue.seams()
    words = options.workload[:1] if options.workload else options.only or []
    for word in words:
        if not any(each.is_called(word) for each in seams):
            parser.error(f"there is no function or package called {word}")
    options.seams = [each for each in seams if not words or any(map(each.is_called, words))]
    if options.workload and options.seams[1:]:
        parser.error(f"{words[0]} may be {' or '.join(each.name for each in options.seams)}")
    if options.run and not options.quick:
        parser.error("--run goes with --quick")
    return options


def quickly(seams, root, folder, runs):
    sys.path.insert(0, str(root))
    context, counts = multiprocessing.get_context("fork"), collections.Counter()
    for _, group in itertools.groupby(seams, lambda each: each.package):
        left = list(group)
        while left:
            verdicts = context.SimpleQueue()
            child = context.Process(target=try_package, args=(left, root, folder, runs, verdicts))
            child.start()
            child.join()
            while not verdicts.empty():
                counts[verdicts.get()] += 1
                del left[0]
            if left:
                counts["CRASH"] += 1
                print(f"{'CRASH':10} {left.pop(0).name}  its process ended with {child.exitcode}")
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return not (counts["CRASH"] or counts["WRONG"])


def fully(seams, root, folder, options):
    def attempt(seam):
        own = folder / seam.stem
        shutil.rmtree(own, ignore_errors=True)
        own.mkdir()
        try:
            author, remark = author_of_patch(seam, root, own, options.gpu)
        except Missed as reason:
            author, remark = None, " ".join(str(reason).split())
        said = f"passed  {seam.name}  by {author}" if author else f"missed  {seam.name}"
        print(f"{said}: {remark}\n", end="")
        # Captures and copies of 106 functions would fill the disk.
        for bulky in ("captures", "patched", "reference", "rulings", "larger"):
            shutil.rmtree(own / bulky, ignore_errors=True)
        return author

    with ThreadPoolExecutor(options.jobs) as pool:
        authors = collections.Counter(filter(None, pool.map(attempt, seams)))
    print(f"\n{authors.total()} of {len(seams)} have a Warp patch that passes at two sizes")
    for author, count in authors.most_common():
        print(f"  {count} by {author}")
    return authors.total() >= TARGET or seams != catalogue.seams()


def main():
    options = options_given()
    root = options.packages.resolve()
    # Each of a thousand processes would else compile the packages again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    packages.install(root)
    if options.workload:
        Path(options.workload[1]).write_text(workload.script(options.seams[0]))
        print(options.seams[0].name)
        return 0
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if options.quick:
            return 0 if quickly(options.seams, root, folder, options.run) else 1
        return 0 if fully(options.seams, root, folder, options) else 1


if __name__ == "__main__":
    sys.exit(main())
