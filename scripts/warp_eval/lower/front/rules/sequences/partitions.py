"""The rule for `np.partition`, whose result is fixed only at the places that it was given."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.indexing import checked, subscript
from warp_eval.lower.front.data.placing import dense
from warp_eval.lower.front.data.sorting import sorted_along
from warp_eval.lower.front.host.provisional import Provisional, Unordered
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.sequences.ordering import rows_along
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import LAST, cast, plus
from warp_eval.lower.ir.expr import INT, Expr


class Partitioned(Provisional):
    def __init__(self, b: Walker, ranked: Array, axis: int, places: list[Expr]) -> None:
        super().__init__(b, "the order that `np.partition` leaves is NumPy's own")
        self._ranked, self._axis, self._places = ranked, axis, places

    def item(self, b: Walker, key: Any) -> Any:
        parts = list(key) if isinstance(key, tuple) else [key]
        rest: list[Any] = [WHOLE_AXIS] * (self._ranked.ndim - len(parts) + parts.count(...))
        gap = parts.index(...) if ... in parts else len(parts)
        parts[gap : gap + 1] = rest
        if len(parts) == self._ranked.ndim and all(isinstance(p, (slice, Expr)) for p in parts):
            own = parts[self._axis]
            if isinstance(own, Expr) and cast(own, INT) in self._places:
                return subscript(b, self._ranked, tuple(parts))
            if isinstance(own, slice) and self._is_one_side(own):
                axis = sum(isinstance(each, slice) for each in parts[: self._axis])
                return Unordered(self, subscript(b, self._ranked, tuple(parts)), axis)
        return super().item(b, key)

    def _is_one_side(self, cut: slice) -> bool:
        edges = [plus(place, k) for place in self._places for k in (0, 1)]
        ends = [end for end in (cut.start, cut.stop) if end is not None]
        return cut.step is None and all(isinstance(e, Expr) and cast(e, INT) in edges for e in ends)


@rule("np.partition")
def _partition(b: Walker, a: Any, kth: Any, axis: Any = LAST) -> Partitioned:
    array, k = rows_along(b, a, axis)
    array = dense(b, array)
    places = [kth] if isinstance(kth, Expr) else members_of(b, kth)
    if not all(isinstance(each, Expr) and each.kind.is_whole for each in places):
        raise NoRule
    places = [b.pin(cast(each, INT), "place") for each in places]
    for place in places:
        insist_on(b, checked(b, place, array.sizes[k]))
    return Partitioned(b, sorted_along(b, array, k), k, places)
