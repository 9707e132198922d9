"""What the census costs, how true its shares are, and how large its captures grow.

references/census.md gives the method.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS.parents[2] / "scripts")]

from capture.project import Project  # noqa: E402
from warp_eval.capture.store import CAPS, MIB  # noqa: E402

REPORT_CPU = "import time\nprint(time.process_time())\n"
LARGE_CALLS = """
import numpy as np

def pairs(points, radius):
    return np.argwhere(np.linalg.norm(points[:, None] - points, axis=-1) < radius)

points = np.random.default_rng(0).random((1000, 3))
for step in range(50):
    points[pairs(points, 0.05)[:, 0]] += 1e-4
"""
TINY_CALLS = """
import numpy as np

def pairs(points, bird):
    return np.flatnonzero(np.linalg.norm(points - points[bird], axis=1) < 0.1)

def pull(one, other):
    return 1e-3 * (other - one)

points = np.random.default_rng(0).random((400, 2))
for step in range(60):
    for bird in range(len(points)):
        for other in pairs(points, bird)[:20]:
            points[bird] += pull(points[bird], points[other])
"""
CAPTURED = """
import sys
import numpy as np

def scaled(values, factor):
    return values * factor

values = np.arange(32_768.0)
for call in range(int(sys.argv[1])):
    scaled(values, call)
"""


def overhead(folder, rounds):
    print(f"Time as a multiple of the plain run: the median of {rounds} interleaved rounds (range)")
    for name, source in (("50 large calls", LARGE_CALLS), ("24,000 tiny calls", TINY_CALLS)):
        files = {"work.py": source + REPORT_CPU}
        project = Project(folder / name, files, "work.py::pairs")

        def census(project=project):
            project.run("time", "work.py")
            return project.reply["seconds"], float(project.output)

        def direct(*options, project=project):
            began = time.perf_counter()
            cpu = project.python([*options, "work.py"], os.environ)
            return time.perf_counter() - began, float(cpu)

        variants = {
            "plain": direct,
            "census": census,
            "cProfile": lambda direct=direct: direct("-m", "cProfile", "-o", os.devnull),
        }
        direct()
        taken = {variant: [] for variant in variants}
        for turn in range(rounds):
            order = list(variants)
            for variant in order[turn % 3 :] + order[: turn % 3]:
                taken[variant].append(variants[variant]())
        plain = taken.pop("plain")
        print(f"  {name}, {statistics.median(wall for wall, _ in plain):.2f} s plain")
        for variant, runs in taken.items():
            wall, cpu = ([run[at] / base[at] for run, base in zip(runs, plain)] for at in (0, 1))
            print(f"    {variant:9} wall {spread(wall)}   CPU {spread(cpu)}")


def spread(ratios):
    return f"{statistics.median(ratios):.3f} ({min(ratios):.2f} to {max(ratios):.2f})"


def shares(folder, command):
    """The workload times its own stages, and the product's census has to find the same."""
    target, timers = folder / "known", folder / "timers.jsonl"
    target.mkdir()
    shutil.copy(TESTS / "workloads/known_shares.py", target)
    environment = {**os.environ, "WARP_EVAL_HOME": str(folder / "state")}
    start = ["start", "known", "--intent", "optional", "--python", sys.executable]
    start += ["--seam", "known_shares.py::smooth", "--seam", "known_shares.py::count_words"]
    start += ["--workload", f"python known_shares.py 300 {shlex.quote(str(timers))}"]
    for arguments in (start, ["authorize", "--stage", "2"]):
        subprocess.run([*command, *arguments], cwd=folder, env=environment, capture_output=True)
    census = min(folder.glob("*/results/census*.jsonl"))
    whole, *stages = map(json.loads, census.read_text().splitlines())
    own = json.loads(timers.read_text().splitlines()[1])  # The second pass is the timed one.
    found = {
        stage["case"].rpartition("::")[2]: stage["census"].get("busy_s", stage["timing"]["seconds"])
        for stage in stages
    }
    seconds = whole["timing"]["seconds"]
    print(f"Shares of a run of {seconds:.1f} s, in points: own timers, census, gap")
    for name, spent in own.items():
        true = 100 * spent / seconds
        seen = 100 * found[name] / seconds if name in found else None
        row = "no row" if seen is None else f"{seen:6.1f} {seen - true:+6.1f}"
        print(f"  {name:12} {true:6.1f} {row}")


def captures(folder):
    cap = sum(CAPS.values()) // MIB
    print(f"Captures of a seam that takes and gives 256 KiB; the cap is {cap} MiB")
    for calls in (10, 1_000, 5_000, 100_000):
        project = Project(folder / str(calls), {"work.py": CAPTURED}, "work.py::scaled")
        project.run("capture", "work.py", str(calls))
        sizes = {True: 0, False: 0}
        for file in Path(project.sites[0]["store"]).iterdir():
            sizes[file.suffix == ".spool"] += file.stat().st_size / MIB
        print(f"  {calls:7,} calls: samples {sizes[False]:5.1f} MiB, spool {sizes[True]:6.1f} MiB")
        shutil.rmtree(project.folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["overhead", "shares", "captures"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--command", default=shlex.quote(str(TESTS.parents[2] / "scripts/warp-eval"))
    )
    options = parser.parse_args()
    parts = {
        "overhead": lambda folder: overhead(folder, options.rounds),
        "shares": lambda folder: shares(folder, shlex.split(options.command)),
        "captures": captures,
    }
    for name in [options.part] if options.part else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
