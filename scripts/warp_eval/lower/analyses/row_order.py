"""Whether a program's results may depend on the order of some rows that it has listed.

They do not if a row's number is used only to find that row, in arrays that have one for each, and
if only kernels see those arrays: the threads of a kernel, and the terms of a sum, have no order.
"""

from __future__ import annotations

from warp_eval.lower.analyses.remembering import once
from warp_eval.lower.ir.build import ZERO, combine, terms_of
from warp_eval.lower.ir.expr import INT, Buffer, Expr, Var
from warp_eval.lower.ir.host_lines import defined, has_role, host_statements, needed_after, used
from warp_eval.lower.ir.loops import spans_of
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import (
    Assign,
    Launch,
    Statement,
    Store,
    flattened,
    launches_in,
    loaded_in,
    own_expressions,
    stored_in,
)
from warp_eval.lower.passes.between_launches.dead import without_dead

_KEEPING_VALUE = ("named", "narrow", "check", "cast")


def shows_row_order(program: Program, count: Expr) -> bool:
    """`count` is the number of rows, which nothing before the kernel that lists them knows."""
    needed = set(needed_after(program))
    body, rows = without_dead(program.body, list(needed)), _Rows(count)
    listed: set[str] = set()
    for launch in launches_in(body):
        own = {e.name for e in loaded_in(launch.body) | stored_in(launch.body) if rows.has(e)}
        if listed and not rows.is_blind(launch):
            return True
        listed |= own
    lines = [
        e
        for e in host_statements(body)
        if not isinstance(e, Launch) and not has_role(e, "allocate")
    ]
    seen = needed.union(*(used(each) | defined(each) for each in lines))
    return not seen.isdisjoint(listed)


class _Rows:
    """A number has the stride c if it is c times a row's, plus a rest that ignores the order."""

    def __init__(self, count: Expr) -> None:
        self._count = count
        self._strides: dict[Var, int] = {}

    def _multiple(self, size: Expr) -> int:
        """Of the count, or 0."""
        terms, constant = terms_of(size)
        if len(terms) != 1 or constant:
            return 0
        [(atom, factor)] = terms.items()
        if atom is self._count:
            return max(factor, 0)
        if isinstance(atom, Var):
            return factor * self._multiple(atom.definition) if atom.definition else 0
        is_same = atom.op in _KEEPING_VALUE or (atom.op == "maximum" and atom.args[1] is ZERO)
        return factor * self._multiple(atom.args[0]) if is_same and atom.kind.is_whole else 0

    def _axis(self, buffer: Buffer) -> int | None:
        return next((k for k, size in enumerate(buffer.shape) if self._multiple(size)), None)

    def has(self, buffer: Buffer) -> bool:
        return self._axis(buffer) is not None

    def _note(self, var: Var, start: Expr, stop: Expr, step: int) -> None:
        if start is ZERO and step == 1 and (multiple := self._multiple(stop)):
            self._strides[var] = multiple

    def is_blind(self, launch: Launch) -> bool:
        for span in launch.threads:
            self._note(span.var, span.start, span.stop, span.step)
        return all(map(self._is_blind_statement, flattened(launch.body)))

    def _is_blind_statement(self, each: Statement) -> bool:
        """A loop's own variable is no row's number, since its turns have an order."""
        if isinstance(each, Store):
            return self._is_own_row(each.buffer, each.index) and self._is_blind(each.value)
        if isinstance(each, Assign) and not each.var.mutable and self._stride(each.value):
            self._strides[each.var] = self._stride(each.value)
            return True
        return all(map(self._is_blind, own_expressions(each)))

    def _is_own_row(self, buffer: Buffer, index: tuple[Expr, ...]) -> bool:
        axis = self._axis(buffer)
        return all(
            self._stride(place) == self._multiple(buffer.shape[k])
            if k == axis
            else self._is_blind(place)
            for k, place in enumerate(index)
        )

    @once
    def _is_blind(self, expr: Expr) -> bool:
        op, args = expr.op, expr.args
        if isinstance(expr, Var):
            return expr not in self._strides
        if op == "load":
            return self._is_own_row(expr.data, args)
        if op == "wrap" and args[1].is_const and self._stride(args[0]):
            return bool(self._stride(args[0]) % args[1].data == 0)
        if op == "call" and any(map(self.has, expr.data[0].buffers)):
            return False
        if op == "reduce" and not expr.data[0].startswith("arg"):
            for span in spans_of(expr):
                self._note(*span)
        return all(map(self._is_blind, args))

    @once
    def _stride(self, expr: Expr) -> int:
        op, args = expr.op, expr.args
        if isinstance(expr, Var):
            return self._strides.get(expr, 0)
        if expr.kind.dtype != INT.dtype or not args:
            return 0
        if op == "linear":
            for factor, atom in zip(expr.data[0], args):
                rest = combine((1, expr), (-factor, atom))
                if self._stride(atom) and _is_below(rest, factor) and self._is_blind(rest):
                    return int(factor * self._stride(atom))
            return 0
        if op not in (*_KEEPING_VALUE, "index", "quotient"):
            return 0
        inner = self._stride(args[0])
        if op == "quotient":
            return (
                int(inner // args[1].data) if args[1].is_const and inner % args[1].data == 0 else 0
            )
        if op == "index":
            return inner if inner == self._multiple(args[1]) else 0
        return inner if all(map(self._is_blind, args[1:])) else 0


def _is_below(expr: Expr, limit: int) -> bool:
    """Whether it is one of the natural numbers under the limit."""
    if expr.is_const:
        return bool(0 <= expr.data < limit)
    if expr.op == "select":
        return all(_is_below(arm, limit) for arm in expr.args[1:])
    if expr.op == "wrap":
        return expr.args[1].is_const and bool(expr.args[1].data <= limit)
    return expr.op in _KEEPING_VALUE and _is_below(expr.args[0], limit)
