"""After an attempt: refuses what would show that a patch has two copies of one array or list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from warp_eval.lower.front.data.storage import Storage
from warp_eval.lower.front.host.holding import members_in
from warp_eval.lower.front.host.probing import memory_of
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Origin, Unsupported


def refuse_lost_views(b: Walker) -> None:
    """The caller must not get a copy of what it would get, or has, under another name."""
    kept = [*b.handed, *(storage for storage in b.storages if storage.is_input)]
    for storage, origin in b.handed.items():
        borrowed = behind(lender for each in _names_of(storage) for lender in each.lenders)
        if borrowed and any(borrowed & behind([other]) for other in kept if other is not storage):
            raise Unsupported("it hands back a copy where NumPy may give a view", origin)


def _names_of(storage: Storage) -> list[Storage]:
    return storage.aliases.members if storage.is_slot else [storage]


def behind(storages: Iterable[Storage]) -> set[Storage]:
    """All whose memory these may be in today's code."""
    found: set[Storage] = set()
    pending = list(storages)
    while pending:
        if (storage := pending.pop()) not in found:
            found.add(storage)
            pending += [*_names_of(storage), *storage.lenders]
    return found


def refuse_shared_writes(b: Walker) -> None:
    for storage in b.storages:
        aliases = storage.aliases
        if aliases.shared and aliases.mutated:
            reason = (
                "an array goes by two names, one of which is rebound here, and is written in place"
            )
            raise Unsupported(reason, aliases.shared)
    kept = list(_behind_kept(b))
    for storage, moment, origin in [*b.lent, *kept]:
        if storage.last_write > moment:
            raise Unsupported("an array is kept here, and written in place afterwards", origin)
    for container, members, origin in b.copied:
        if [*map(id, members_in(container))] != [*map(id, members)]:
            raise Unsupported("a list or dict is kept here, and changed afterwards", origin)
    for storage, _, origin in kept:
        # The argument gets its new values only when the call can no longer decline.
        if storage.is_input and storage.dirty:
            raise Unsupported("an argument is written in place, and kept here", origin)


def _behind_kept(b: Walker) -> Iterator[tuple[Storage, int, Origin]]:
    """Each array that a list may hold in today's code, and when it may last be written."""
    for kept, moments, origin in b.kept:
        for each in behind([kept]):
            # A name that a loop carries may hold what an earlier turn has kept.
            yield from ((name, moments[0], origin) for name in each.aliases.members if name.is_slot)
            if since := [moment for moment in moments if moment >= each.made]:
                yield each, since[0], origin


def captured_memory(b: Walker, given: Storage) -> Any:
    return memory_of(b.symbols.by_path[str(given.site)].sample)
