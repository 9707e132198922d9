"""What the census costs, how true its shares are, and how large its captures grow.

overhead: a workload of large calls and one of tiny calls, each run plainly, sampled, timed and
under cProfile, in rotating order. Ratios are taken within a round.
shares: six short stages keep their own timers, against which the same run's shares are held.
gate: counts the evaluations that end at Gate F, on one core with a process that is busy in fits.
captures: the size on disk after 10 to 100,000 calls.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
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
WORKLOAD_LOGS = "state/evaluations/*/scratch/runs/*-workload-*/output.log"
NEAR_THE_GATE = """
import time

def smooth(values):
    means = list(values)
    for _ in range(100):
        for i in range(1, len(values) - 1):
            means[i] = 0.25 * values[i - 1] + 0.5 * values[i] + 0.25 * values[i + 1]
    return sum(means)

began = time.process_time()
smooth([1.0] * 20_000)
end = (time.process_time() - began) / 0.45 - 0.02
while time.process_time() < end:
    pass
"""
FITFUL = """
import random, time
while True:
    until = time.time() + random.uniform(0.2, 2)
    while time.time() < until:
        pass
    time.sleep(random.uniform(0, 1))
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

        def census(mode, project=project):
            project.run(mode, "work.py", seams=[] if mode == "sample" else None)
            return project.reply["seconds"], float(project.output)

        def direct(*options, project=project):
            began = time.perf_counter()
            cpu = project.python([*options, "work.py"], os.environ)
            return time.perf_counter() - began, float(cpu)

        variants = {
            "plain": direct,
            "sampled": lambda census=census: census("sample"),
            "timed": lambda census=census: census("census"),
            "cProfile": lambda direct=direct: direct("-m", "cProfile", "-o", os.devnull),
        }
        direct()
        taken = {variant: [] for variant in variants}
        for turn in range(rounds):
            order = list(variants)
            for variant in order[turn % 4 :] + order[: turn % 4]:
                taken[variant].append(variants[variant]())
        plain = taken.pop("plain")
        print(f"  {name}, {statistics.median(wall for wall, _ in plain):.2f} s plain")
        for variant, runs in taken.items():
            wall, cpu = ([run[at] / base[at] for run, base in zip(runs, plain)] for at in (0, 1))
            print(f"    {variant:9} wall {spread(wall)}   CPU {spread(cpu)}")


def spread(ratios):
    return f"{statistics.median(ratios):.3f} ({min(ratios):.2f} to {max(ratios):.2f})"


def stage_two(folder, command, workload, until):
    """The output of an evaluation of `folder/app`, which is stopped at a line of progress."""
    environment = {**os.environ, "WARP_EVAL_HOME": str(folder / "state")}
    start = ["start", "app", "--intent", "optional", "--python", sys.executable]
    start += ["--objective", "latency", "--workload", workload]
    options = {"cwd": folder, "env": environment, "stdout": subprocess.PIPE, "text": True}
    subprocess.run([*command, *start], check=True, **options)
    lines = []
    with subprocess.Popen([*command, "authorize"], stderr=subprocess.STDOUT, **options) as tool:
        for line in tool.stdout:
            lines.append(line)
            if re.search(until, line):
                tool.terminate()
                break
    return "".join(lines)


def shares(folder, command, trials):
    """The workload times its own stages, and the product has to find the same."""
    print("The largest gap from the workload's own timers, in points: call tree, timed seams")
    passed = 0
    for trial in range(trials):
        here = folder / str(trial)
        (here / "app").mkdir(parents=True)
        shutil.copy(TESTS / "workloads/known_shares.py", here / "app")
        stage_two(here, command, "python known_shares.py 200", "stubbed|replaying|Stage 3")
        first, _, timed = (
            json.loads(log.read_text()) for log in sorted(here.glob(WORKLOAD_LOGS))[:3]
        )
        tree = json.loads(min(here.glob("*/results/call-tree*.jsonl")).read_text())
        sampled = {call["symbol"]: call["time_share"] for call in tree["calls"]}
        gaps = [
            [sampled.get(name, 0) - own / tree["timing"]["seconds"] for name, own in first.items()]
        ]
        census = min(here.glob("*/results/census*.jsonl"))
        whole, *stages = map(json.loads, census.read_text().splitlines())
        busy = {each["case"].rpartition("::")[2]: each["census"].get("busy_s") for each in stages}
        seconds = whole["timing"]["seconds"]
        gaps.append([(busy[name] - own) / seconds for name, own in timed.items() if busy.get(name)])
        worst = [100 * max(map(abs, each)) for each in gaps]
        passed += max(worst) <= 3
        print(f"  {seconds:4.1f} s {worst[0]:5.1f} {worst[1]:5.1f}", flush=True)
    print(f"Within 3 points in {passed} of {trials} trials")


def gate(folder, command, trials):
    """A seam of 45 % is well above Gate F's third. It shares one core with a fitful process."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    endings, seen = Counter(), []
    with subprocess.Popen([sys.executable, "-c", FITFUL]) as busy:
        try:
            for trial in range(trials):
                here = folder / str(trial)
                (here / "app").mkdir(parents=True)
                (here / "app/work.py").write_text(NEAR_THE_GATE)
                output = stage_two(here, command, "python work.py", "Stage 3")
                endings[re.findall("Stage 3|Gate F|INCOMPLETE|$", output)[0]] += 1
                census = min(here.glob("*/results/census*.jsonl"))
                whole, *stages = map(json.loads, census.read_text().splitlines())
                seam = next(each for each in stages if each["case"].endswith("::smooth"))
                seen.append(seam["census"]["busy_s"] / whole["timing"]["seconds"])
        finally:
            busy.kill()
    print(f"Shares that the timed run saw: {spread(seen)}")
    print(f"Of {trials} trials: {endings['Stage 3']} went on, {endings['Gate F']} ended at Gate F")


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
    parser.add_argument("part", nargs="?", choices=["overhead", "shares", "gate", "captures"])
    parser.add_argument("--trials", type=int, help="20 for shares and 50 for gate")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--command", default=shlex.quote(str(TESTS.parents[2] / "scripts/warp-eval"))
    )
    options = parser.parse_args()
    parts = {
        "overhead": lambda folder: overhead(folder, options.rounds),
        "shares": lambda folder: shares(folder, shlex.split(options.command), options.trials or 20),
        "captures": captures,
        "gate": lambda folder: gate(folder, shlex.split(options.command), options.trials or 50),
    }
    for name in [options.part] if options.part else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
