"""The back ends: what each draws on, and how it spells a launch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable

from warp_eval.lower.back.kernels import Module, Printer, parameters_of
from warp_eval.lower.back.numba_kernels import NumbaPrinter
from warp_eval.lower.back.numpy_kernels import numpy_kernel
from warp_eval.lower.back.warp_kernels import WarpPrinter
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.statements import Body, Launch

Spelling = Callable[[Module, Launch, Sequence[Expr]], list[str]]


def by_printer(printer: type[Printer], *, needs_stops: bool) -> Spelling:
    def spell(module: Module, launch: Launch, _: Sequence[Expr]) -> list[str]:
        ends = [span.start for span in launch.threads]
        ends += [span.stop for span in launch.threads if needs_stops]
        return printer(module, parameters_of(launch.body, ends)).kernel(launch)

    return spell


@dataclass(frozen=True)
class BackEnd:
    """`context` surrounds the work, and `lanes` share out a sum in one round or several."""

    title: str
    spell: Spelling
    support: tuple[str, ...]
    imports: tuple[str, ...]
    lanes: tuple[int, ...]
    on_gpu: bool = False
    context: str = ""
    options: str = ""
    last_pass: Callable[[Body, Names], Body] = lambda body, _: body

    @property
    def shares_memory(self) -> bool:
        """Whether its kernels can read the caller's arrays where they are."""
        return "on_host" in self.support


BACK_ENDS = {
    "warp": BackEnd(
        "Warp kernels",
        by_printer(WarpPrinter, needs_stops=False),
        ("on_warp",),
        ("warp as wp",),
        lanes=(65536, 256),
        on_gpu=True,
        context="wp.ScopedDevice(device)",
        options="# Fused multiply-adds would round otherwise than the source does.\n"
        'wp.set_module_options({"enable_backward": False, "fuse_fp": False})',
    ),
    "numba": BackEnd(
        "Numba kernels on all cores",
        by_printer(NumbaPrinter, needs_stops=True),
        ("on_host", "on_numba"),
        ("numba",),
        lanes=(64,),
    ),
    "numpy": BackEnd(
        "NumPy over blocks of rows",
        numpy_kernel,
        ("on_host", "on_numpy"),
        (),
        lanes=(),
        context="np.errstate(all='ignore')",
    ),
}
