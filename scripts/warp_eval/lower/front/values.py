"""What a name can stand for during evaluation, besides a scalar `Expr`, an `Array` and a tuple.

What is known outright (None, a string, a dtype, a library's module or function) stands for itself.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable

from warp_eval.lower.front.builder import Scope
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.storage import Storage
from warp_eval.lower.front.facts import Site
from warp_eval.lower.front.source import Definition, SourceFile
from warp_eval.lower.ir.expr import Expr, Var
from warp_eval.lower.notes import Unsupported

Key = tuple[Hashable, Any]
"""A variable: what owns it (a frame's chain or an object's path), and its name there."""


@dataclass(eq=False)
class Items:
    """A list whose length is known. That can change only in the scope that made it."""

    members: list[Any]
    scope: Scope | None
    site: Site = None

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Any]:
        if any(each is UNSETTLED for each in self.members):
            raise Unsupported("a list is changed in a loop or a branch")
        return iter(self.members)


CONTAINERS = (tuple, list, Items, dict)


@dataclass(eq=False)
class Host:
    """An object that stays on the host. `path` leads to one that the call was given.

    `follows` stand for the arrays of which it may hold a copy, where today's object has the array.
    """

    var: Var
    sample: Any
    path: str = ""
    is_targets: bool = False
    follows: tuple[Storage, ...] = ()

    @property
    def text(self) -> str:
        return str(self.var.data)


@dataclass(eq=False)
class Function:
    """A function of the target. `closure` is the frame that defined it, or the object itself.
    `signatures` are those that were declared to Numba, which then casts to them. `found` is the
    callable with its decorators, and what holds it if it is an input. `modes` are theirs."""

    definition: Definition
    file: SourceFile
    module: Host
    closure: Any
    numba: dict[str, Any] | None = None
    defaults: dict[str, Any] = field(default_factory=dict)
    signatures: Sequence[Any] = ()
    found: tuple[Any, Host | None] | None = None
    modes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return getattr(self.definition, "name", "lambda")


@dataclass(eq=False)
class Generator:
    """A call of a function that yields, in the header of the loop that consumes it."""

    function: Function
    arguments: dict[str, Any]


@dataclass(eq=False)
class Bound:
    """A method. `function` is a `Function`, or the name of a rule."""

    function: Any
    owner: Any


@dataclass(eq=False)
class Series:
    """What `range`, `zip` and their like give. `item` takes a number from `start` to `stop`,
    and gives just that if it `counts`. A loop skips the numbers for which `holds` does not.
    `made` is set for an iterator, which runs only once."""

    start: Expr
    stop: Expr
    step: int
    item: Callable[[Expr], Any]
    counts: bool = False
    holds: Callable[[Expr], Expr] | None = None
    made: int | None = None
    is_spent: bool = False


@dataclass(eq=False)
class Unknown:
    """A variable after or inside a loop or branch that assigns it. Reading it makes it carried."""

    site: Site
    key: Key


class Unset:
    """The type of what stands in for a value that is not there."""


UNBOUND = Unset()
ANYTHING = Unset()
"""No path reads it before it is assigned."""
UNSETTLED = Unset()
"""A member of a list that depends on the path taken."""


def describe(value: Any) -> str:
    if isinstance(value, Host):
        return f"an object of type {type(value.sample).__name__}"
    names = {Array: "an array", Items: "a list", Series: "a range", Function: "a function"}
    if isinstance(value, Expr):
        return "a number"
    return names.get(type(value)) or f"a value of type {type(value).__name__}"


@dataclass(eq=False)
class Record:
    """An object of the target's that the seam makes. It can change only in the scope that did."""

    maker: Host
    fields: dict[str, Any]
    scope: Scope


@dataclass(eq=False)
class Parent:
    """What `super()` gives in a method of the class that is named `below`."""

    owner: Any
    below: str


@dataclass(eq=False)
class Vectorised:
    """A function of scalars that a decorator maps over arrays. `original` is what that made, and
    None where the source itself wraps the function."""

    function: Function
    original: Any


@dataclass(eq=False)
class Maybe:
    """A number or an array, or None on some paths."""

    is_set: Expr
    value: Expr | Array


class Modelled:
    """An object of a library, for which rules stand in. What it does not define has no rule."""

    def attribute(self, b: Any, name: str) -> Any:
        raise Unsupported(f"`{name}` of {describe(self)} has no rule")

    def item(self, b: Any, key: Any) -> Any:
        raise Unsupported(f"a subscript of {describe(self)} has no rule")

    def series(self, b: Any) -> Series:
        raise Unsupported(f"it iterates over {describe(self)}")

    def text(self, b: Any, use: str) -> str:
        raise Unsupported(f"{describe(self)} cannot be handed to the host")


@dataclass(eq=False)
class Ruled:
    """A callable that is a rule, and so takes the walker first."""

    rule: Callable[..., Any]


@dataclass(eq=False)
class Unmade:
    """A result that is computed only from the attempt in which something reads it."""

    site: Site


@dataclass(eq=False)
class Partial:
    """What `functools.partial` gives."""

    function: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class TensorShape(tuple[Any, ...]):
    """PyTorch's `Size`, which a slice or a sum of one is too."""
