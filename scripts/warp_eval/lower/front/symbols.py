"""The inputs of a call that the seam has been seen to read. They outlast an attempt."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from warp_eval.lower.ir.build import linear, minus, terms_of
from warp_eval.lower.ir.expr import Expr, Var
from warp_eval.lower.ir.substitution import substitute


@dataclass(eq=False)
class Symbol:
    """A value on the host. `path` leads to it from a parameter, and is empty for a result."""

    path: str
    source: str
    var: Var
    guards: list[str] = field(default_factory=list)
    shape: list[Expr] = field(default_factory=list)
    sample: Any = None
    name: str = ""


class Symbols:
    def __init__(self) -> None:
        self.by_path: dict[str, Symbol] = {}
        self.same: dict[Var, Expr] = {}
        self.unnamed: set[Var] = set()
        self.names: set[str] = set()

    def resolved(self, expr: Expr) -> Expr:
        # A formula or a helper keeps its own variables until the next attempt.
        while (simpler := substitute(expr, self.same)) is not expr:
            expr = simpler
        return expr

    def unify(self, a: Expr, b: Expr) -> bool:
        """Writes one input in terms of the others from now on, if that makes two sizes equal."""
        terms, constant = terms_of(minus(self.resolved(a), self.resolved(b)))
        inputs = [atom for atom in terms if isinstance(atom, Var) and atom.is_input]
        units = [var for var in inputs if abs(terms[var]) == 1]
        if len(inputs) < len(terms) or not units:
            return False
        # The author's own names for sizes stay.
        gone = max(units, key=lambda var: (var in self.unnamed, var.serial))
        sign = -terms.pop(gone)
        self.same[gone] = linear({a: sign * f for a, f in terms.items()}, sign * constant)
        return True
