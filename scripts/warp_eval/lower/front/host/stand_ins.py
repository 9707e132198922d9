"""Objects of a library that are never made, as long as rules cover all that is done with them."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Callable, ClassVar, NoReturn

from warp_eval.lower.front.facts import Site
from warp_eval.lower.front.rules import NoRule, Rule, takes
from warp_eval.lower.front.values import Modelled, Ruled, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Unsupported


class StandIn(Modelled):
    """Any other use leaves the call at `site`, which made it, to the host from the next attempt."""

    what: ClassVar[str]
    methods: ClassVar[Mapping[str, Rule]] = {}
    """Each takes the walker, and then the object."""

    def __init__(self, b: Walker, site: Site = None) -> None:
        if b.in_kernel and site is None:
            raise Unsupported(f"each turn would make {self.what}")
        self._facts, self.site = b.facts, site or (b.chain, b.node)

    def give_up(self, reason: str) -> NoReturn:
        self._facts.failed(self.site, Unsupported(reason))

    def attribute(self, b: Walker, name: str) -> Any:
        if name not in self.methods:
            self.give_up(f"`{name}` of {self.what} has no rule")
        return _Method(functools.partial(self._call, name), self.text)

    def _call(self, name: str, b: Walker, /, *args: Any, **kwargs: Any) -> Any:
        reason = f"`{name}` of {self.what} has no rule for these arguments"
        if not takes(self.methods[name], b, self, *args, **kwargs):
            self.give_up(reason)
        try:
            return self.methods[name](b, self, *args, **kwargs)
        except (NoRule, Unsupported) as why:
            if b.in_kernel:
                # The loop may yet run on the host, where the rule can serve.
                raise Unsupported(getattr(why, "reason", reason)) from None
            self.give_up(getattr(why, "reason", reason))

    def item(self, b: Walker, key: Any) -> Any:
        self.give_up(f"a subscript of {self.what} has no rule")

    def series(self, b: Walker) -> Series:
        self.give_up(f"it iterates over {self.what}")

    def text(self, b: Walker, use: str) -> str:
        self.give_up(f"the host needs {self.what}")

    # The evaluator asks a value that it knows outright, which would answer for the wrong object.
    def __bool__(self) -> bool:
        self.give_up(f"{self.what} is used as a condition")

    def __eq__(self, other: object) -> bool:
        self.give_up(f"{self.what} is compared")

    __hash__ = Modelled.__hash__


class _Method(Ruled, Modelled):
    def __init__(self, rule: Rule, owners_text: Callable[[Walker, str], str]) -> None:
        super().__init__(rule)
        self._owners_text = owners_text

    def text(self, b: Walker, use: str) -> str:
        return self._owners_text(b, use)
