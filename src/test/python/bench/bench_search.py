"""Whether the work of a compiled cutoff sum grows linearly with the points, at one density.

It counts the turns of an all-pairs force in a periodic box, with 27 neighbours for each point, and
checks the forces against SciPy's tree. With a GPU it also times whole calls.
"""

import argparse
import math
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS.parents[2] / "scripts")]

import numpy as np  # noqa: E402
from scipy.spatial import cKDTree  # noqa: E402

SOURCE = """
def forces(positions, box, cutoff):
    gaps = positions[:, None, :] - positions[None, :, :]
    gaps = gaps - box * np.round(gaps / box)
    squares = (gaps * gaps).sum(axis=2)
    strength = np.where(squares < cutoff * cutoff, (1 - squares / cutoff**2) ** 2, 0.0)
    return (strength[:, :, None] * gaps).sum(axis=1)
"""
SIZES = (10_000, 20_000, 50_000, 100_000)
DENSITY, CUTOFF = 0.8, 2.0
STEEPEST = 1.1
REPEATS = 5


def call_of(count):
    box = (count / DENSITY) ** (1 / 3)
    positions = np.random.default_rng(count).random((count, 3)) * box
    return {"positions": positions, "box": box, "cutoff": CUTOFF}


def by_tree(positions, box, cutoff):
    """The source would need 240 GB for 100,000 points."""
    i, j = cKDTree(positions, boxsize=box).query_pairs(cutoff, output_type="ndarray").T
    gaps = positions[i] - positions[j]
    gaps -= box * np.round(gaps / box)
    pulls = (1 - (gaps * gaps).sum(1, keepdims=True) / cutoff**2) ** 2 * gaps
    sums = [np.bincount(np.r_[i, j], np.r_[axis, -axis], len(positions)) for axis in pulls.T]
    return np.stack(sums, axis=1)


def counting(text):
    """The Warp module, in which each turn adds one to the first sum in place of its force."""
    counted, found = re.subn(r"(?m)^( +total \+= ).*$", r"\1f64(1.0)", text)
    assert found == 1, "the kernel is not as this benchmark expects"
    return counted


def milliseconds(serve, call):
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        serve(call)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(folder, sizes):
    import warp as wp

    from lower.differential import Seam, import_text, load_source
    from warp_eval.lower.back import pipeline

    wp.config.log_level = wp.LOG_WARNING
    device = "cuda:0" if wp.is_cuda_available() else "cpu"
    seam = Seam(folder, load_source(folder, SOURCE).forces, *call_of(500).values())

    def on_device(text):
        route = import_text(folder, text, "route")
        return lambda call: route.serve(call, seam.module, device)

    count, routes = on_device(counting(seam.text("warp"))), {"Warp": on_device(seam.text("warp"))}
    if device != "cpu":
        routes["Numba"] = seam.route("numba")
        pipeline.with_searches = lambda body, _: body
        routes["all pairs"] = on_device(seam.text("warp"))
        cores = len(os.sched_getaffinity(0))
        print(f"Whole calls on {wp.get_device(device).name}, and Numba on {cores} cores.")
    else:
        print("No GPU: the pair tests are counted on Warp's CPU device, and nothing is timed.")
    timed = routes if device != "cpu" else {}
    print(row("points", "pair tests", "for each", *(f"{name}, ms" for name in timed)))
    tests = []
    for size in sizes:
        call = call_of(size)
        expected = by_tree(**call)
        for name, serve in routes.items():
            np.testing.assert_allclose(serve(call), expected, atol=1e-9, err_msg=name)
        tests.append(int(count(call)[:, 0].sum()))
        times = [f"{milliseconds(serve, call):.2f}" for serve in timed.values()]
        print(row(f"{size:,}", f"{tests[-1]:,}", f"{tests[-1] / size:.1f}", *times))
    return tests


def row(*cells):
    return "".join(f"{cell:>15}" for cell in cells)


def main():
    parser = argparse.ArgumentParser(prog="bench-search", description=__doc__)
    parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("NUMBA_CACHE_DIR", f"{folder}/numba")
        os.environ["WARP_CACHE_PATH"] = f"{folder}/warp"
        tests = measure(Path(folder), SIZES)
    slope = math.log(tests[-1] / tests[0]) / math.log(SIZES[-1] / SIZES[0])
    print(
        f"Pair tests grow as N^{slope:.2f}. The target is at most N^{STEEPEST}; all pairs is N^2."
    )
    return 0 if slope <= STEEPEST else 1


if __name__ == "__main__":
    sys.exit(main())
