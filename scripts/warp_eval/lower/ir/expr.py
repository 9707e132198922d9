"""Scalar expressions. They are interned, so two that mean the same are one object."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable

import numpy as np

from warp_eval.lower.notes import Origin

_SERIALS = itertools.count()
_INTERNED: weakref.WeakValueDictionary[Hashable, Expr] = weakref.WeakValueDictionary()


@dataclass(frozen=True)
class Kind:
    """A scalar's type. Python's numbers are weak: they take the type of an array beside them."""

    dtype: np.dtype[Any]
    weak: bool = False

    @property
    def family(self) -> str:
        return self.dtype.kind

    @property
    def is_whole(self) -> bool:
        return self.family in "iu"

    @property
    def real(self) -> Kind:
        return Kind(np.zeros(0, self.dtype).real.dtype, self.weak)

    @property
    def in_python(self) -> Kind:
        return {"b": BOOL, "i": INT, "u": INT, "f": FLOAT, "c": COMPLEX}[self.family]

    def of(self, value: Any) -> Any:
        """The value as a Python number or NumPy scalar of this kind."""
        typed = np.array(value).astype(self.dtype)[()]
        return typed.item() if self.weak else typed


BOOL = Kind(np.dtype("bool"), weak=True)
INT = Kind(np.dtype("int64"), weak=True)
FLOAT = Kind(np.dtype("float64"), weak=True)
COMPLEX = Kind(np.dtype("complex128"), weak=True)
NUMPY_BOOL, INT64, FLOAT64 = Kind(BOOL.dtype), Kind(INT.dtype), Kind(FLOAT.dtype)
_PYTHON_KINDS = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX}
DTYPES = [np.dtype(code) for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()]


def kind_of(value: Any) -> Kind | None:
    if isinstance(value, np.generic):
        return Kind(value.dtype) if value.dtype in DTYPES else None
    return _PYTHON_KINDS.get(type(value))


MOST_BUFFER_AXES = 4
"""Of an array of Warp's."""


@dataclass(eq=False)
class Buffer:
    """Device memory. A complex one has a last axis of two, which `shape` leaves out.

    A `private` one has a part for each thread, and a fresh one goes by no other name at first.
    """

    name: str
    dtype: np.dtype[Any]
    shape: tuple[Expr, ...]
    private: bool = False
    is_fresh: bool = False
    serial: int = field(default_factory=lambda: next(_SERIALS))

    @property
    def rank(self) -> int:
        return len(self.shape) + (self.dtype.kind == "c")

    @property
    def element(self) -> Kind:
        return Kind(self.dtype).real


class Expr:
    """`op` is the name of a NumPy ufunc, or one of these:

    const, var, linear (whole numbers times `data`'s factors, plus its constant), load, at (one
    element of a formula), reduce, select, cast, complex, named (the author's name for a value),
    python (host source, with a `{}` for each argument), call, check (fails unless its second
    argument holds), index (wraps a negative one, fails out of range), narrow (fails unless it fits
    32 bits), and wrap and quotient (remainder and floor division by a positive number).
    """

    def __init__(self, op: str, args: tuple[Expr, ...], kind: Kind, data: Any) -> None:
        self.op, self.args, self.kind, self.data = op, args, kind, data
        self.serial = next(_SERIALS)
        self.free: frozenset[Var] = frozenset().union(*(each.free for each in args))
        self.buffers: frozenset[Buffer] = frozenset().union(*(each.buffers for each in args))
        self.on_host: bool = all(each.on_host for each in args) and op not in _DEVICE_ONLY
        self.fallible: bool = op in _FALLIBLE or any(each.fallible for each in args)
        self.loops: bool = op == "reduce" or any(each.loops for each in args)
        self.size: int = min(1 + sum(each.size for each in args), 10**6)
        if op == "narrow" and self.on_host:
            self.fallible = False
        elif op == "load":
            self.buffers |= {data}
        elif op == "reduce":
            self.free -= set(data[1])
        elif op in ("at", "call"):
            inner: Formula | HelperSummary = data if op == "at" else data[0]
            self.free |= inner.free
            self.buffers |= inner.buffers
            self.fallible |= inner.fallible
            self.loops |= inner.loops

    @property
    def is_const(self) -> bool:
        return self.op == "const"

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else repr(self.data)


Place = tuple[Expr, ...]
"""The index of one element in memory."""


_DEVICE_ONLY = frozenset({"load", "at", "reduce", "call", "check", "index"})
_FALLIBLE = frozenset({"check", "index", "narrow"})


class Var(Expr):
    """A variable of the host, or of one thread. `data` is its name; only a host's is unique."""

    def __init__(self, name: str, kind: Kind, *, host: bool = False, mutable: bool = False) -> None:
        super().__init__("var", (), kind, name)
        self.free, self.on_host, self.mutable = frozenset({self}), host, mutable
        self.samples: tuple[Any, ...] | None = None
        self.definition: Expr | None = None
        self.range: Range | None = None
        self.is_small = False
        self.is_size = False
        self.is_input = False


@dataclass(eq=False)
class Range:
    var: Var
    start: Expr
    stop: Expr
    step: int = 1

    def __post_init__(self) -> None:
        self.var.range = self


@dataclass(eq=False)
class Formula:
    """An array without memory: its element, in terms of its own index variables."""

    indexes: tuple[Var, ...]
    body: Expr
    origin: Origin
    name: str = ""

    def __post_init__(self) -> None:
        self.serial = next(_SERIALS)
        self.free = self.body.free - set(self.indexes)
        self.buffers, self.fallible = self.body.buffers, self.body.fallible
        self.loops = self.body.loops


@dataclass(eq=False)
class HelperSummary:
    """What a call to a helper needs to know of it, without its statements."""

    free: frozenset[Var]
    buffers: frozenset[Buffer]
    fallible: bool
    loops: bool


def node(op: str, args: Sequence[Expr], kind: Kind, data: Hashable = None) -> Expr:
    key = (op, tuple(args), kind, repr(data) if op == "const" else data)
    found = _INTERNED.get(key)
    if found is None:
        found = _INTERNED[key] = Expr(op, tuple(args), kind, data)
    return found


def walk(
    *roots: Expr, into: Callable[[Expr], Sequence[Expr]] = lambda expr: expr.args
) -> Iterator[Expr]:
    """Every node once, parents first and in the order of the source."""
    seen: set[Expr] = set()
    stack = list(reversed(roots))
    while stack:
        expr = stack.pop()
        if expr not in seen:
            seen.add(expr)
            yield expr
            stack.extend(reversed(into(expr)))


def is_stable(expr: Expr) -> bool:
    """Whether it has the same value wherever its variables are in scope."""
    return not expr.buffers and not any(var.mutable for var in expr.free)


def is_relabelled(expr: Expr) -> bool:
    """Whether it is a cast between Python's and NumPy's number of one dtype."""
    return expr.op == "cast" and expr.args[0].kind.dtype == expr.kind.dtype
