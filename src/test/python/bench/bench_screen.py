"""Times a cold `start` against `ast.parse` and `ruff check` on the same files, and its scaling."""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PARSE_ALL = """
import ast, pathlib, sys, warnings
warnings.simplefilter("ignore")
for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    try:
        ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        pass
"""


def copy_sources(files: list[Path], folder: Path, to: Path) -> int:
    """Copies the files alone, away from ignore files and documents. Returns their lines."""
    lines = 0
    for file in files:
        copy = to / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        lines += copy.read_bytes().count(b"\n")
    return lines


def seconds(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "WARP_EVAL_HOME": home, "JDK_JAVA_OPTIONS": "-Xmx512m"}
        began = time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        elapsed = time.perf_counter() - began
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return elapsed


def start(tool: list[str], folder: Path) -> list[str]:
    """Reads tests and examples too, as the other two tools do."""
    return [*tool, "start", str(folder), "--json", "--include", "**"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench-screen", description=__doc__)
    parser.add_argument("root", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("folder", type=Path, help="Python source, such as unpacked packages")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    files = sorted(file for file in args.folder.rglob("*.py") if file.is_file())
    if len(files) < 10 or args.runs < 1:
        parser.error("give a folder with ten or more Python files, and one or more runs")
    if shutil.which("ruff") is None:
        parser.error("ruff was not found. Run scripts/test once, or put ruff on the PATH")

    with tempfile.TemporaryDirectory() as scratch:
        whole, tenth = Path(scratch, "whole"), Path(scratch, "tenth")
        lines = copy_sources(files, args.folder, whole)
        fewer = copy_sources(files[::10], args.folder, tenth)
        ruff = ["ruff", "check", "--no-cache", "--isolated", "--silent", "--exit-zero"]
        launcher = [str(args.root / "scripts/warp-eval")]
        commands = {
            "start": start(launcher, whole),
            "java -jar": start(["java", "-jar", str(args.root / "target/warp-eval.jar")], whole),
            "ast.parse": [sys.executable, "-c", PARSE_ALL, str(whole)],
            "ruff check": [*ruff, "--config", "exclude=[]", str(whole)],
            "start, a tenth": start(launcher, tenth),
        }
        samples: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(args.runs):
            for name, command in commands.items():
                samples[name].append(seconds(command))

    print(f"{len(files)} files, {lines} lines, {os.cpu_count()} cores, median of {args.runs}")
    median = {name: statistics.median(times) for name, times in samples.items()}
    for name, times in samples.items():
        print(f"{name:15} {median[name]:6.2f} s  ({min(times):.2f} to {max(times):.2f})")
    for ours in ("start", "java -jar"):
        for other in ("ast.parse", "ruff check"):
            print(f"{ours} / {other}: {median[ours] / median[other]:.2f}")
    growth = median["start"] / median["start, a tenth"]
    print(f"{lines / fewer:.1f} times the lines took {growth:.1f} times as long")


if __name__ == "__main__":
    main()
