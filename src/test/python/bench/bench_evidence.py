"""Times `evidence` on a generated PyTorch trace, in a 512 MiB heap, against `json.load`."""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The loaded trace is never freed, so that Python is charged for the reading alone.
LOAD = "import json, os, sys; trace = json.load(open(sys.argv[1])); os._exit(0)"
STEPS_PER_BATCH = 2000


def interval(category: str, name: str, thread: str, start: int, length: int, args: str) -> str:
    """Laid out as the profiler writes it, with times in microseconds to three decimals."""
    return (
        f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", {thread},\n'
        f'    "ts": {start // 1000}.{start % 1000:03}, "dur": {length / 1000:.3f},\n'
        f'    "args": {{\n      {args}\n    }}\n  }},\n'
    )


def step_events(step: int, kernel_ns: int) -> list[str]:
    """A Python frame around two operators, which launch one kernel and allocate its output."""
    at, kind = 3_545_056_405_000_000 + step * 100_000, step % 97
    host, device = '"pid": 4242, "tid": 4242', '"pid": 0, "tid": 7'
    inner, link = 2 * step + 2, f'"correlation": {7 * step + 5}'
    shapes = '"Input type": ["float", "float"], "Input Dims": [[64, 512], [512, 512]]'
    kernel = f"void at::native::vectorized_elementwise_kernel<4, Functor{kind}<float> >(int)"
    launch = '"device": 0, "stream": 7, "grid": [64, 1, 1], "block": [128, 1, 1]'
    frame = f'"Python parent id": {step}, "Python id": {step + 1}'
    operator = f'"External id": {inner}, '
    return [
        interval("python_function", f"model.py({kind}): forward", host, at, 90_000, frame),
        interval(
            "cpu_op",
            f"aten::outer{kind}",
            host,
            at + 900,
            80_000,
            f'"External id": {inner - 1}, {shapes}',
        ),
        interval("cpu_op", f"aten::inner{kind}", host, at + 2_500, 60_000, operator + shapes),
        interval("cuda_runtime", "cudaLaunchKernel", host, at + 9_000, 7_000, operator + link),
        interval("kernel", kernel, device, at + 20_000, kernel_ns, f"{operator}{link}, {launch}"),
        f'  {{\n    "ph": "f", "id": {step}, {device}, "ts": {at // 1000}, "cat": "ac2g"\n  }},\n',
        f'  {{\n    "ph": "i", "name": "[memory]", {host}, "ts": {at // 1000},\n    "args": {{\n'
        f'      "Total Allocated": {step}, "Bytes": 512, "Device Id": 0, "Device Type": 1\n'
        "    }\n  },\n",
    ]


def write_trace(path: Path, size: int) -> dict[str, int]:
    """Returns the facts that the packet must hold."""
    draws = random.Random(1)
    steps = events = kernel_time = 0
    with path.open("w") as file:
        written = file.write('{\n  "schemaVersion": 1,\n  "traceEvents": [\n')
        while written < size:
            lengths = [draws.randrange(1_000, 70_000) for _ in range(STEPS_PER_BATCH)]
            batch = [
                event for at, ns in enumerate(lengths) for event in step_events(steps + at, ns)
            ]
            draws.shuffle(batch)
            written += file.write("".join(batch))
            steps += len(lengths)
            events += len(batch)
            kernel_time += sum(lengths)
        file.write('  {"ph": "i", "name": "Record Window End"}\n]}\n')
    return {
        "events": events + 1,
        "total_kernel_time": kernel_time,
        "kernel_busy_time": kernel_time,
        "unattributed_device_time": 0,
        "operator_time": steps * 80_000,
        "peak_allocated": steps - 1,
    }


def measure(name: str, command: list[str], home: str) -> tuple[float, bytes]:
    environment = {**os.environ, "WARP_EVAL_HOME": home, "JDK_JAVA_OPTIONS": "-Xmx512m"}
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        child = subprocess.Popen(command, env=environment, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{name} failed with status {child.returncode}")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        cpu = usage.ru_utime + usage.ru_stime
        print(f"{name:10} {elapsed:6.1f} s, {cpu:6.1f} s of CPU, {peak:6.0f} MiB resident")
        output.seek(0)
        return elapsed, output.read()


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench-evidence", description=__doc__)
    parser.add_argument("tool", help=argparse.SUPPRESS)
    parser.add_argument("--megabytes", type=int, default=1000, help="Python needs five times that")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trace = Path(scratch, "trace.json")
        expected = write_trace(trace, max(1, args.megabytes) * 10**6)
        megabytes = trace.stat().st_size / 1e6
        print(f"{megabytes:.0f} MB, {expected['events']} events, {os.cpu_count()} cores")
        ours, packet = measure("evidence", [args.tool, "evidence", str(trace), "--json"], scratch)
        theirs, _ = measure("json.load", [sys.executable, "-c", LOAD, str(trace)], scratch)
    facts = {fact["code"]: fact["value"] for fact in json.loads(packet)["facts"]}
    if wrong := [code for code, value in expected.items() if facts.get(code) != value]:
        sys.exit(f"the packet is wrong in {', '.join(wrong)}")
    print(f"evidence / json.load: {ours / theirs:.2f}")
    if ours >= theirs:
        sys.exit("the import was not faster")


if __name__ == "__main__":
    main()
