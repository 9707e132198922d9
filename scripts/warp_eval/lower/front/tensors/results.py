"""The values and indexes that `max`, `sort` and their like give together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from warp_eval.lower.front.host.handing import text_of
from warp_eval.lower.front.language.members import item
from warp_eval.lower.front.language.variables import settled
from warp_eval.lower.front.looping.iterating import series_of
from warp_eval.lower.front.tensors.values import at_home
from warp_eval.lower.front.values import Modelled, Series, Unmade
from warp_eval.lower.front.walker import Walker

_FIELDS = ("values", "indices")


@dataclass(eq=False)
class WithIndexes(Modelled):
    function: str
    members: tuple[Any, Any]

    def attribute(self, b: Walker, name: str) -> Any:
        if name not in _FIELDS:
            return super().attribute(b, name)
        return settled(b, self.members[_FIELDS.index(name)])

    def item(self, b: Walker, key: Any) -> Any:
        return settled(b, item(b, self.members, key))

    def series(self, b: Walker) -> Series:
        return series_of(b, self.members)

    def text(self, b: Walker, use: str) -> str:
        both = text_of(b, tuple(settled(b, each) for each in self.members), use)
        return f"imported('torch').return_types.{self.function}({both})"


def with_indexes(
    b: Walker, function: str, source: Any, values: Callable[[], Any], indexes: Callable[[], Any]
) -> WithIndexes:
    """Each is made only once something reads it, since it may take a sort or decline a tie."""
    site, since, home = b.next_site(), b.clock, source.storage.home
    made = []
    for field, make in zip(_FIELDS, (values, indexes)):
        with b.apart((site, field)):
            is_read = (site, field) in b.facts.pinned
            made.append(at_home(b, make(), home, since) if is_read else Unmade((site, field)))
    return WithIndexes(function, (made[0], made[1]))
