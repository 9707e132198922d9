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
    pinned: set[Site] = field(default_factory=set)
    written: set[Site] = field(default_factory=set)
    failures: dict[Site, list[Unsupported]] = field(default_factory=lambda: defaultdict(list))
    assigned: dict[Site, dict[Any, None]] = field(default_factory=lambda: defaultdict(dict))
    carried: dict[Site, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))
    kinds: dict[Site, set[Any]] = field(default_factory=lambda: defaultdict(set))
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
