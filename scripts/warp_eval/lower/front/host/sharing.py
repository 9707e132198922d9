"""Where a patch has two copies of one array or list, and today's code has only one.

An attempt records who holds what. At its end, whatever would show the second copy is refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.storage import Storage
from warp_eval.lower.front.values import Host, Items
from warp_eval.lower.notes import Origin, Unsupported


class Sharing:
    """Each entry has the statement that made it, for a refusal to quote."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self.shown: dict[Host, Origin] = {}
        self._handed: dict[Storage, Origin] = {}
        self._kept: list[tuple[Storage, list[int], Origin]] = []
        self._lent: list[tuple[Storage, int, Origin]] = []
        self._copied: list[tuple[Items | dict[Any, Any], list[Any], Origin]] = []

    def show(self, host: Host) -> None:
        """The host looks into it while the call runs, and would see the inputs that it holds."""
        if host.path:
            self.shown.setdefault(host, self._b.origin)

    def hand_over(self, storage: Storage) -> None:
        """The caller may come to hold it."""
        self._handed.setdefault(storage, self._b.origin)

    def keep(self, storage: Storage) -> None:
        """The host holds on to it from here, and so from the start of each loop that this is in."""
        self._kept.append((storage, [*self._b.loop_starts, self._b.clock], self._b.origin))

    def is_kept(self, storage: Storage) -> bool:
        return any(each is storage for each, _, _ in self._kept)

    def lend(self, storage: Storage) -> None:
        """A carried variable holds a copy of it from here, where today's has a view."""
        self._lent.append((storage, self._b.clock, self._b.origin))

    def keep_a_copy(self, container: Items | dict[Any, Any]) -> None:
        """The host holds on to a list or dict of its own with these members."""
        self._copied.append((container, _members_in(container), self._b.origin))

    def refuse_shared_writes(self) -> None:
        for storage in self._b.storages:
            aliases = storage.aliases
            if aliases.shared and aliases.mutated:
                reason = (
                    "an array goes by two names, one of which is rebound here,"
                    " and is written in place"
                )
                raise Unsupported(reason, aliases.shared)
        kept = list(self._behind_kept())
        for storage, moment, origin in [*self._lent, *kept]:
            if storage.last_write > moment:
                raise Unsupported("an array is kept here, and written in place afterwards", origin)
        for container, members, origin in self._copied:
            if [*map(id, _members_in(container))] != [*map(id, members)]:
                raise Unsupported("a list or dict is kept here, and changed afterwards", origin)
        for storage, _, origin in kept:
            # The argument gets its new values only when the call can no longer decline.
            if storage.is_input and storage.dirty:
                raise Unsupported("an argument is written in place, and kept here", origin)

    def _behind_kept(self) -> Iterator[tuple[Storage, int, Origin]]:
        """Each array that a list may hold in today's code, and when it may last be written."""
        for kept, moments, origin in self._kept:
            for each in behind([kept]):
                # A name that a loop carries may hold what an earlier turn has kept.
                slots = (name for name in each.aliases.members if name.is_slot)
                yield from ((slot, moments[0], origin) for slot in slots)
                if since := [moment for moment in moments if moment >= each.made]:
                    yield each, since[0], origin

    def refuse_lost_views(self) -> None:
        """The caller must not get a copy of what it would get, or has, under another name."""
        seen = [*self._handed, *(storage for storage in self._b.storages if storage.is_input)]
        for storage, origin in self._handed.items():
            borrowed = behind(lender for each in _names_of(storage) for lender in each.lenders)
            others = (other for other in seen if other is not storage)
            if borrowed and any(borrowed & behind([other]) for other in others):
                raise Unsupported("it hands back a copy where NumPy may give a view", origin)


def behind(storages: Iterable[Storage]) -> set[Storage]:
    """All whose memory these may be in today's code."""
    found: set[Storage] = set()
    pending = list(storages)
    while pending:
        if (storage := pending.pop()) not in found:
            found.add(storage)
            pending += [*_names_of(storage), *storage.lenders]
    return found


def _names_of(storage: Storage) -> list[Storage]:
    return storage.aliases.members if storage.is_slot else [storage]


def _members_in(container: Items | dict[Any, Any]) -> list[Any]:
    return list(container.values() if isinstance(container, dict) else container.members)
