"""What earlier attempts have taught. Each attempt assumes the best about all else.

Facts only grow, so the attempts come to an end.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from warp_eval.lower.notes import Foreign, Unsupported

Site = Hashable
"""A node of the source, with the calls and loop attempts that lead to it."""


class Restart(Exception):
    """This attempt cannot go on, and the next one knows more."""


@dataclass
class Facts:
    in_memory: set[Site] = field(default_factory=set)
    """Arrays that cannot stay formulas, and lists that cannot stay their members."""
    pinned: set[Site] = field(default_factory=set)
    """Where the cheap way was wrong: a value must be held, checked or made after all."""
    written: set[Site] = field(default_factory=set)
    """Arrays and objects of the host that the call changes."""
    failures: dict[Site, list[Unsupported]] = field(default_factory=lambda: defaultdict(list))
    """Why each way that was tried at a site failed. Their number picks the next way."""
    assigned: dict[Site, dict[Any, None]] = field(default_factory=lambda: defaultdict(dict))
    """The variables that a loop or branch assigns."""
    carried: dict[Site, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))
    """Those that are read across it, each with its form once that is known."""
    kinds: dict[Site, set[Any]] = field(default_factory=lambda: defaultdict(set))
    """The types that a carried number has on some path, or the widths of a turn's draws."""
    changed: bool = False

    def note(self, sites: set[Site], site: Site) -> None:
        """The attempt goes on, to learn more, and is then made again."""
        if site not in sites:
            sites.add(site)
            self.changed = True

    def restart(self) -> NoReturn:
        self.changed = True
        raise Restart

    def failed(self, site: Site, why: Unsupported) -> NoReturn:
        """The next way is tried at this site, unless a fact that was just noted is to blame."""
        if isinstance(why, Foreign):
            raise why
        if not self.changed:
            self.failures[site].append(why)
        self.restart()
