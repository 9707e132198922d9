"""Warp kernels in which a block does one thread's work, where that has a long sum."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from warp_eval.lower.back.kernels import FAILED, Module, Parameter
from warp_eval.lower.back.warp_kernels import WarpPrinter
from warp_eval.lower.ir.build import const
from warp_eval.lower.ir.expr import Expr, Range
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.spelling import neat
from warp_eval.lower.ir.statements import Body, Jump
from warp_eval.lower.passes.in_kernels.tiling import FLAG, Tiling

_MOST_LANES = 1024


class TiledPrinter(WarpPrinter):
    def __init__(self, module: Module, parameters: Sequence[Parameter]) -> None:
        super().__init__(module, parameters)
        self._strided: set[Range] = set()

    def threads(self, names: list[str], body: Body) -> tuple[str, list[str], Body]:
        lane = counter("lane", const(_MOST_LANES)).var
        tiling = Tiling(body, lane, may_fail=FAILED in self.parameters)
        if not (names and tiling.strided):
            return super().threads(names, body)
        self._strided = tiling.strided
        return "launch_blocks", [*names, self.local(lane)], tiling.body

    def range_text(self, span: Range, ends: Sequence[Expr]) -> str:
        if span not in self._strided:
            return super().range_text(span, ends)
        # A block of a CPU has one lane, so the stride cannot be written as a number.
        return f"range({', '.join(neat(self.bound(end)) for end in ends)}, wp.block_dim())"

    def jump(self, each: Jump) -> Iterator[str]:
        yield from [f"{FAILED}[0] = 1"] if each.to == FLAG else super().jump(each)
