"""The lines of each recipe's routes, whole and as patches hold them. See references/figures.md."""

import statistics
import time

from recipes.bound_problems import BENCHES, BoundProblem, problem

SEEDS = range(6)


def main():
    print("| recipe | route | whole | fitted (least to most) | CPU time to fit |")
    print("|---|---|---|---|---|")
    for bench in BENCHES:
        for route in bench.described["routes"]:
            served = [seed for seed in SEEDS if bench.serves(route, problem(bench, seed)[1])]
            seams = [BoundProblem(bench, route, seed) for seed in served]
            whole = [seam.adapter.around(seam.file).count("\n") for seam in seams]
            start = time.process_time()
            fitted = [seam.adapter.fitted(seam.file).count("\n") for seam in seams]
            seconds = (time.process_time() - start) / len(seams)
            print(
                f"| `{bench.name}` | `{route['name']}` | {statistics.median_low(whole)} "
                f"| {statistics.median_low(fitted)} ({min(fitted)} to {max(fitted)}) "
                f"| {seconds:.2f} s |"
            )


if __name__ == "__main__":
    main()
