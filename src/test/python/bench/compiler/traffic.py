"""What each Warp patch asks of a device, counted on the pretend one, and how long it takes to make.

Warp's own Python runs as it would with a GPU, and the kernels run as compiled for the CPU.
"""

import functools
import sys
import time
from collections import Counter
from pathlib import Path

from compiler.timing import check, in_fresh_process, outcome, serving
from lower.differential import import_text

DOUBLE = Path(__file__).resolve().parents[2] / "cuda_double"
MOST_SECONDS = 30
COUNTED = {
    "wp_cuda_launch_kernel": "launches",
    "wp_memcpy_d2d": "launches",
    "wp_memset_device": "launches",
    "wp_memtile_device": "launches",
    "wp_array_scan_int_device": "launches",
    "wp_cuda_graph_launch": "graphs",
    "wp_memcpy_h2d": "in",
    "wp_memcpy_d2h": "out",
}
HEADINGS = (
    f"{'launches':>9}{'graphs':>8}{'uploads':>9}{'KiB':>8}{'downloads':>11}{'KiB':>8}"
    f"{'device KiB':>12}"
)


def report(kernels, folder):
    print("The Warp patches at preset S, on the pretend device. Launches include copies and fills")
    print(f"  {'':16}{HEADINGS}{'lowering, s':>13}{'to PTX, s':>11}")
    slowest = in_fresh_process(_rows, kernels, folder)
    print(f"Lowering and compiling took at most {slowest:.1f} s (target: under {MOST_SECONDS} s)\n")
    return slowest < MOST_SECONDS


def _rows(kernels, folder):
    sys.path.insert(0, str(DOUBLE))
    counts = counted_calls()
    return max(_row(kernel, folder, counts) for kernel in kernels)


@functools.cache
def counted_calls():
    """A launch that is recorded in a graph counts once, however often the graph runs."""
    import warp as wp
    from warp._src import context

    wp.config.log_level = wp.LOG_WARNING
    wp.init()
    counts, library = Counter(), context.runtime.core

    def counting(function, kind):
        def call(*arguments):
            counts[kind] += 1
            counts[f"bytes {kind}"] += arguments[3] if kind in ("in", "out") else 0
            return function(*arguments)

        return call

    for name, kind in COUNTED.items():
        setattr(library, name, counting(getattr(library, name), kind))
    return counts


def cells(counts, device_bytes):
    return (
        f"{counts['launches']:9,}{counts['graphs']:8,}"
        f"{counts['in']:9,}{counts['bytes in'] >> 10:8,}"
        f"{counts['out']:11,}{counts['bytes out'] >> 10:8,}{device_bytes >> 10:12,}"
    )


def _row(kernel, folder, counts):
    import warp as wp
    from pretend_cuda.board import ARCHITECTURE, memory

    arguments = kernel.arguments("S")
    start = time.perf_counter()
    seam = kernel.seam(folder, arguments)
    text = seam.text("warp")
    lowered = time.perf_counter()
    ptx = folder / f"{kernel.name}_ptx"
    wp.compile_aot_module(
        import_text(folder, text), arch=ARCHITECTURE, module_dir=ptx, use_ptx=True
    )
    compiled = time.perf_counter()
    assert any(".entry " in file.read_text(encoding="utf-8") for file in ptx.glob("*.ptx"))

    expected = outcome(kernel.function(), arguments)

    def counted(back_end):
        counts.clear()
        memory.high_water = held = memory.used
        check(serving(seam, back_end, "cuda:0"), arguments, expected)
        return cells(counts, memory.high_water - held)

    seconds = f"{lowered - start:13.1f}{compiled - lowered:11.1f}"
    print(f"  {kernel.name:16}{counted('warp')}{seconds}", flush=True)
    for name in seam.lowered.formulations():
        print(f"    {name:14}{counted(name)}", flush=True)
    return compiled - start
