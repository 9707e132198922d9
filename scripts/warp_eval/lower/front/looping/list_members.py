"""Members of a short list that a loop or a branch replaces, as in a list of slices."""

from __future__ import annotations

from warp_eval.lower.front.facts import Site
from warp_eval.lower.front.values import UNSETTLED
from warp_eval.lower.front.walker import Walker


class ListMembers:
    """A member that a turn or an arm does not put back may be replaced again, but not read."""

    def __init__(self, b: Walker, site: Site) -> None:
        self._b, self._site = b, site
        self._before = [(items, list(items.members)) for items in b.lists]

    def reset(self, *, unsettling: bool) -> None:
        for items, members in self._before:
            items.members[:] = [
                UNSETTLED if unsettling and self._fact(items.site, k) in self._b.facts.pinned else e
                for k, e in enumerate(members)
            ]

    def review(self) -> None:
        for items, members in self._before:
            for place, (old, new) in enumerate(zip(members, items.members)):
                if old is not new and not (isinstance(old, slice) and old == new):
                    self._b.facts.note(self._b.facts.pinned, self._fact(items.site, place))

    def _fact(self, items: Site, place: int) -> Site:
        return self._site, items, place
