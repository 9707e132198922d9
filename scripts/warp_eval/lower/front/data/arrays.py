"""An array during evaluation: a view onto a storage, along axes that a mask may have filtered."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Callable, Union

import numpy as np

from warp_eval.lower.front.data.storage import Formulas, Memory, Storage
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.ir.build import ONE, TRUE, ZERO, both, cast, const, minus, plus
from warp_eval.lower.ir.expr import Expr, Kind, Place, Range, Var
from warp_eval.lower.ir.loops import counter

SHORT = 4
"""An axis of at most this length is a constant, and is spelled out."""
MOST_UNROLLED = 9
_LETTERS = "ijklmn"


@dataclass(eq=False)
class Filter:
    """The axis that a mask leaves. Its index is a place in the mask, where the mask must hold."""

    mask: Array


Axis = Union[Expr, Filter]
Index = tuple[Any, ...]
"""One expression for each plain axis, and a tuple of them for each filtered one."""


def flat(index: Index) -> Place:
    return tuple(each for part in index for each in (part if isinstance(part, tuple) else (part,)))


@dataclass(eq=False)
class Array:
    """`locate` maps its index to the storage's, and `spelling` says the same in NumPy."""

    storage: Storage
    shape: tuple[Axis, ...]
    locate: Callable[[Index], Index] | None = None
    spelling: str | None = "{}"
    scattered: bool = False
    is_list: bool = False

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.storage.dtype

    @property
    def kind(self) -> Kind:
        return Kind(self.dtype, weak=self.is_list and not self.storage.holds_numpy_scalars)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def is_filtered(self) -> bool:
        return any(isinstance(axis, Filter) for axis in self.shape)

    @property
    def is_formula(self) -> bool:
        return isinstance(self.storage.content, Formulas)

    @property
    def sizes(self) -> tuple[Expr, ...]:
        """The shape of an array that is not filtered."""
        sizes = tuple(axis for axis in self.shape if isinstance(axis, Expr))
        assert len(sizes) == self.ndim
        return sizes

    def place(self, index: Index) -> Place:
        return flat(self.locate(index) if self.locate else index)

    def at(self, index: Index) -> Expr:
        return cast(self.storage.read(self.place(index)), self.kind)

    def view(
        self, shape: Sequence[Axis], locate: Callable[[Index], Index], spelling: str | None
    ) -> Array:
        """`locate` gives this array's index, and `spelling` has a `{}` for it."""
        outer = self.locate
        composed = (lambda index: outer(locate(index))) if outer else locate
        text = spelling.replace("{}", self.spelling) if spelling and self.spelling else None
        return Array(self.storage, tuple(shape), composed, text, self.scattered, self.is_list)


def long_axes(shape: Sequence[Axis]) -> int:
    """How many axes grow with the problem."""
    return sum(
        long_axes(axis.mask.shape) if isinstance(axis, Filter) else not axis.is_const
        for axis in shape
    )


class Nest:
    """Index variables over a shape. With `unroll`, short axes are spelled out instead."""

    def __init__(
        self,
        shape: Sequence[Axis],
        *,
        unroll: bool = False,
        starts: Sequence[Expr] | None = None,
        first: int = 0,
    ) -> None:
        self.ranges: list[Range] = []
        self._filters: list[tuple[Filter, Index]] = []
        self._first = first
        choices: list[list[Any]] = []
        room = MOST_UNROLLED if unroll else 0
        for axis, start in zip(shape, starts or itertools.repeat(ZERO)):
            if isinstance(axis, Filter):
                index = tuple(self._variable(size, ZERO) for size in axis.mask.sizes)
                self._filters.append((axis, index))
                choices.append([index])
            elif axis.is_const and 0 < axis.data <= min(SHORT, room):
                room //= axis.data
                choices.append([const(k) for k in range(axis.data)])
            else:
                choices.append([ZERO if unroll and axis is ONE else self._variable(axis, start)])
        self.indexes: list[Index] = list(itertools.product(*choices))

    def _variable(self, size: Expr, start: Expr) -> Expr:
        letter = _LETTERS[min(self._first + len(self.ranges), len(_LETTERS) - 1)]
        self.ranges.append(counter(letter, plus(start, size), start))
        return minus(self.ranges[-1].var, start)

    @property
    def index(self) -> Index:
        [only] = self.indexes
        return only

    @property
    def variables(self) -> list[Var]:
        return [span.var for span in self.ranges]

    def where(self) -> Expr:
        return both(TRUE, *(axis.mask.at(index) for axis, index in self._filters))


def buffer_name(array: Array) -> str:
    assert isinstance(array.storage.content, Memory)
    return array.storage.content.buffer.name


def arrays_in(value: Any) -> Iterator[Array]:
    return (each for each in leaves_of(value, tuple, list) if isinstance(each, Array))
