"""Other ways to put the same program to Warp. Each changes one thing, so its row shows that."""

from __future__ import annotations

import functools
from dataclasses import replace

from warp_eval.lower.back.back_ends import BACK_ENDS, BackEnd, by_printer
from warp_eval.lower.back.tiled_kernels import TiledPrinter
from warp_eval.lower.passes.between_launches.graphs import with_graphs
from warp_eval.lower.passes.between_launches.keeping import Steady, with_kept_arrays


def formulations(steady: Steady) -> dict[str, BackEnd]:
    plain = BACK_ENDS["warp"]
    return {
        "warp-tiled": replace(plain, spell=by_printer(TiledPrinter, needs_stops=False)),
        "warp-graph": replace(plain, last_pass=with_graphs),
        "warp-kept": replace(plain, last_pass=functools.partial(with_kept_arrays, steady=steady)),
    }
