"""The evaluator's state: frames and variables. `evaluator.py` fills in how source is walked."""

from __future__ import annotations

import abc
import ast
import contextlib
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Callable

from warp_eval.lower.front.builder import Builder, Scope
from warp_eval.lower.front.facts import Facts, Site
from warp_eval.lower.front.host.observe import Lines, Observer, lines_of
from warp_eval.lower.front.host.sharing import Sharing
from warp_eval.lower.front.source import Sources
from warp_eval.lower.front.symbols import Symbols
from warp_eval.lower.front.values import Function, Host, Items, Key
from warp_eval.lower.ir.expr import Buffer, Expr
from warp_eval.lower.ir.program import Program
from warp_eval.lower.notes import Note, Origin


@dataclass(eq=False)
class Frame:
    function: Function
    key: Hashable
    locals: set[str]
    statement: ast.stmt | None = None
    is_real: bool = True


@dataclass(frozen=True)
class LeftOut:
    """Work that no parallel kernel does. `seconds` is that of one run of an expression."""

    origin: Origin
    reason: str
    lines: Lines
    seconds: float | None = None
    in_numba: bool = False
    turns: int = 1


class Leave(Exception):
    """The path that is being evaluated has jumped away."""


class Walker(Builder, abc.ABC):
    def __init__(
        self, facts: Facts, symbols: Symbols, origin: Origin, sources: Sources, observer: Observer
    ) -> None:
        super().__init__(facts, symbols, origin)
        self.sources, self.observer = sources, observer
        self.frames: list[Frame] = []
        self.is_whole = False
        """Whether it is the whole function that is lowered, and not a part."""
        self.in_definition = False
        """Whether the source is a rule's, of which the host can run no part."""
        self.variables: dict[Key, Any] = {}
        self.consumers: list[tuple[ast.For, Frame]] = []
        """The loops over the generators that are being inlined."""
        self.lists: list[Items] = []
        """Those of slices, whose members may be replaced in any scope."""
        self.unset: set[str] = set()
        """Names of the host that some paths leave without a value."""
        self.regions: list[Any] = []
        self.carriers: dict[Key, Any] = {}
        self.adopted: dict[str, Any] = {}
        """The values of the call's inputs, by path."""
        self.identities: dict[int, tuple[str, Any]] = {}
        """The name and value of each input by its `id`, since two paths may lead to one."""
        self.identity_guards: list[str] = []
        self.modules: dict[int, Host] = {}
        self.spellings: dict[int, str] = {}
        """How a patch names each object of a library, by its `id`."""
        self.undo: dict[str, tuple[str, str]] = {}
        """What a declined call must put back: a line that saves each, and one to restore it."""
        self.left_out: list[LeftOut] = []
        self.read_ahead: list[Origin] = []
        """Where the host reads what the caller sees, as it was before the call."""
        self.effects: list[tuple[int, Origin]] = []
        self.declines: list[tuple[int, Origin]] = []
        """Both with their moments. That of an effect in a loop is the loop's start."""
        self.recursions = 0
        self.modes: tuple[str, ...] = ()
        """PyTorch's contexts round this place, which matter only to what the host runs."""
        self.loop_site: Site = None
        self.spelled_out_in: Scope | None = None
        """Where the innermost loop is, if it is spelled out."""
        self.may_spell_out = False
        """Whether a loop round this place can still be."""
        self.scratch: list[tuple[Buffer, Site, Origin]] = []
        self.reviews: list[Callable[[Program], None]] = []
        """Of the finished program. Each may note a fact, and so ask for another attempt."""
        self.unused: ast.expr | None = None
        """The expression of the last statement that drops its value."""
        self.unread: set[ast.expr] = set()
        """Arguments that the target's functions may never look at."""
        self.last_given: dict[Key, Any] = {}
        self.sharing = Sharing(self)

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def stack(self) -> tuple[Lines, ...]:
        """The statement that each real frame is at."""
        return tuple(
            lines_of(frame.function.file.filename, frame.statement)
            for frame in self.frames
            if frame.is_real and frame.statement
        )

    @property
    def notes(self) -> list[Note]:
        found = (Note(each.origin.path, each.origin.line, each.reason) for each in self.left_out)
        return list(dict.fromkeys(found))

    @contextlib.contextmanager
    def in_modes(self, modes: tuple[str, ...]) -> Iterator[None]:
        outer, self.modes = self.modes, (*self.modes, *modes)
        try:
            yield
        finally:
            self.modes = outer

    def assume(self, condition: Expr) -> None:
        """A guard that valid data may fail, so that today's code must still be able to run."""
        if not all(var.is_input for var in condition.free) or not condition.on_host:
            self.may_decline(self.origin)
        self.require(condition)

    def has_pending_writes(self, host: Host) -> bool:
        """Attributes and entries are set only once the call has succeeded."""
        within = re.compile(rf"{re.escape(host.path)}($|[.\[])")
        owners = (owner for owner, _ in self.variables if isinstance(owner, str))
        return bool(host.path) and any(map(within.match, owners))

    def may_decline(self, origin: Origin) -> None:
        """On a path that an ordinary call may take."""
        self.declines.append((self.tick(), origin))

    @abc.abstractmethod
    def evaluate(self, node: ast.expr) -> Any: ...

    @abc.abstractmethod
    def evaluate_optional(self, node: ast.expr) -> Any:
        """For a place that can take a number that may be None."""

    @abc.abstractmethod
    def execute(self, statements: Sequence[ast.stmt]) -> None: ...

    @abc.abstractmethod
    def assign(self, target: ast.expr, value: Any) -> None: ...

    @abc.abstractmethod
    def call(self, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any: ...
