"""Results that have rules for some uses only. After any other, the host makes them."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.rules import METHODS, NoRule, takes
from warp_eval.lower.front.values import Modelled, Ruled
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Unsupported


class Provisional(Modelled):
    def __init__(self, b: Walker, complaint: str) -> None:
        self._site = None if b.in_kernel else (b.chain, b.node)
        self._why = Unsupported(complaint, b.origin)

    def text(self, b: Walker, use: str) -> str:
        if self._site is None or b.facts.failures.get(self._site):
            raise self._why
        # The use that asks was sent to the host only for the sake of this value.
        if not b.facts.changed:
            b.facts.failures.pop((b.chain, b.node), None)
        b.facts.failed(self._site, self._why)


class Unordered(Provisional):
    """An array whose order along one axis is for NumPy's algorithm to decide."""

    def __init__(self, source: Provisional, array: Array, axis: int) -> None:
        self._site, self._why = source._site, source._why
        self.array, self.axis = array, axis

    def attribute(self, b: Walker, name: str) -> Any:
        def method(b: Walker, *args: Any, **kwargs: Any) -> Any:
            if not takes(METHODS[name], b, self, *args, **kwargs):
                raise NoRule
            return METHODS[name](b, self, *args, **kwargs)

        is_known = name in ("sum", "prod", "mean", "min", "max")
        return Ruled(method) if is_known else super().attribute(b, name)


def in_any_order(b: Walker, value: Any, axis: Any) -> Any:
    """For an operation whose result does not depend on the order along these axes."""
    if isinstance(value, Unordered) and value.axis in axes_of(b, axis, value.array.ndim):
        return value.array
    return value
