"""Puts seeded faults into sound patches of ten programs, and hands each to `solution check`.

A fault is a dropped step, an off-by-one, swapped axes, a lost channel, another order or an ignored
setting. Only those count that run through and change an output, and some begin late in the run.
"""

import argparse
import ast
import collections
import difflib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faults import mutations, truth
from faults.programs import PROGRAMS

ROOT = Path(__file__).resolve().parents[4]
NUMPY = "import numpy as np\n"
LATE_CALL = 45
"""One fault in four begins only here, after more calls than the checks of single calls make."""
SERVE = """
calls = 0

def serve(*arguments):
    global calls
    calls += 1
    return (route if calls > {start} else sound)(*arguments)
"""


class Evaluated:
    def __init__(self, folder, program, tool):
        self.folder, self.program, self.tool = folder, program, tool
        self.sim = NUMPY + program.sim
        for place in ("target", "truth"):
            (folder / place).mkdir(parents=True)
            (folder / place / "sim.py").write_text(self.sim)
            (folder / place / "run.py").write_text(f"{NUMPY}import sim\n{program.run}")
        options = {"seam": f"sim.py::{program.seam}", "workload": "python run.py", "budget": "1s"}
        options |= {"python": sys.executable, "intent": "any", "fact": "representative=no"}
        self.run("start", "target", *(f"--{name}={value}" for name, value in options.items()))
        self.status = self.run("authorize")
        while self.status["state"] == "AWAITING_AUTHORIZATION":
            self.run("authorize", "--decline")
            self.status = self.run("resume")

    def run(self, *words):
        environment = {**os.environ, "WARP_EVAL_HOME": str(self.folder / "state")}
        command = [self.tool, *words, "--json"]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True)
        if done.returncode > 1:
            raise RuntimeError(f"{self.folder.name}: {(done.stdout + done.stderr).decode()}")
        return json.loads(done.stdout)

    def own_routes(self):
        """How the tool's own patches ended, which are sound too."""
        lines = (self.folder / "warp-evaluation-report/results/journal.jsonl").read_text()
        rows = (json.loads(line)["data"].get("solution") for line in lines.splitlines())
        return {row["name"]: row for row in rows if row and row["status"] in ("PASSED", "FAILED")}

    def module(self, route, start=0):
        sound = self.program.route.replace("def route(", "def sound(")
        return NUMPY + mutations.HELPERS + sound + f"\n{route}\n" + SERVE.format(start=start)

    def truth(self, module):
        (self.folder / "truth/fast.py").write_text(module)
        command = [sys.executable, "-B", truth.__file__, self.program.seam]
        return subprocess.run(command, cwd=self.folder / "truth", capture_output=True).returncode

    def check(self, module):
        name = self.program.seam.split(".")[-1]
        seam = next(n for n in ast.walk(ast.parse(self.sim)) if getattr(n, "name", "") == name)
        indent, passed = " " * seam.body[0].col_offset, ast.unparse(seam.args)
        switch = ['if __import__("os").environ.get("FAST"):', "    import fast"]
        switch.append(f"    return fast.serve({passed})")
        lines = self.sim.splitlines(keepends=True)
        patched = [*lines[: seam.lineno], *(f"{indent}{each}\n" for each in switch)]
        diff = [
            *difflib.unified_diff(lines, patched + lines[seam.lineno :], "a/sim.py", "b/sim.py"),
            *difflib.unified_diff([], module.splitlines(keepends=True), "/dev/null", "b/fast.py"),
        ]
        (self.folder / "try.patch").write_text("".join(diff))
        return self.run("solution", "check", "try.patch", "--enable=FAST=1")


def drawn(program, draw):
    """The kinds take turns. What is left when they run out comes once more, as late faults."""
    by_kind = collections.defaultdict(list)
    for kind, source in mutations.faults(program.route, program.settings):
        by_kind[kind].append((kind, source))
    for each in by_kind.values():
        draw.shuffle(each)
    turns = [each for turn in itertools.zip_longest(*by_kind.values()) for each in turn if each]
    starts = [LATE_CALL * (draw.random() < 0.25) for _ in turns]
    yield from ((*each, start) for each, start in zip(turns, starts))
    yield from ((*each, LATE_CALL - start) for each, start in zip(turns, starts))


def trial(name, folder, options):
    program, counts = PROGRAMS[name], collections.Counter()
    evaluated = Evaluated(folder / name, program, options.tool)
    sound = evaluated.module(program.route)
    assert evaluated.truth(sound) == truth.UNCHANGED, name
    notes = {row: each["note"] for row, each in evaluated.own_routes().items()}
    notes["written otherwise"] = "; ".join(evaluated.check(sound)["failures"])
    for row, note in notes.items():
        counts.update({"sound patches": 1, "sound patches refused": bool(note)})
        print(f"{name}: {row}: {note or 'passes'}", flush=True)
    for kind, source, start in drawn(program, random.Random(f"{options.seed} {name}")):
        module = evaluated.module(source, start)
        # One that crashes or changes nothing says nothing of the comparison.
        if counts["faults"] < options.faults and evaluated.truth(module) == truth.CHANGED:
            failures = evaluated.check(module)["failures"]
            counts.update({"faults": 1, kind: 1, "late": bool(start), "missed": not failures})
            counts["caught only by the whole run"] += "the whole workload" in str(failures[:1])
            print(f"{name}: {kind}, from call {start + 1}: {failures[0] if failures else source}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=list(PROGRAMS))
    parser.add_argument("--faults", type=int, default=20, help="for each program")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tool", default=str(ROOT / "scripts/warp-eval"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        each = pool.map(lambda name: trial(name, Path(folder), options), options.programs)
        total = sum(each, collections.Counter())
    for what in ("faults", *mutations.KINDS, "late", "caught only by the whole run", "missed"):
        print(f"{what}: {total[what]}")
    print(f"sound patches: {total['sound patches']}, refused: {total['sound patches refused']}")
    return bool(total["missed"] or total["sound patches refused"])


if __name__ == "__main__":
    sys.exit(main())
