"""A long list of arrays, as one array and the places where it is cut."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.indexing import checked, subscript
from warp_eval.lower.front.values import Modelled, Series
from warp_eval.lower.ir.build import ZERO, plus
from warp_eval.lower.ir.expr import Expr


@dataclass(eq=False)
class Ragged(Modelled):
    """Piece `k` lies between `cut(k)` and `cut(k + 1)`. `list_text` gives the list on the host.
    It `is_whole` if its pieces are known to add up to the values."""

    values: Array
    axis: int
    count: Expr
    cut: Callable[[Expr], Expr]
    list_text: Callable[[Any, str], str]
    is_whole: bool = False

    def item(self, b: Any, key: Any) -> Any:
        if not isinstance(key, Expr):
            return super().item(b, key)
        place = b.pin(checked(b, key if b.in_kernel else b.to_host(key), self.count), "piece")
        insist_on(b, place)
        return self._piece(b, place)

    def series(self, b: Any) -> Series:
        return Series(ZERO, self.count, 1, lambda k: self._piece(b, k))

    def text(self, b: Any, use: str) -> str:
        return self.list_text(b, use)

    def _piece(self, b: Any, k: Expr) -> Any:
        ends = slice(self.cut(k), self.cut(plus(k, 1)))
        return subscript(b, self.values, (*[slice(None)] * self.axis, ends))
