"""Variables that each turn moves on by one step, such as `x += dx`. A thread works out its own."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Callable

from warp_eval.lower.front.data.elementwise import apply
from warp_eval.lower.front.language.variables import is_own, key_of, peek, write
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import cast, load, plus
from warp_eval.lower.ir.expr import FLOAT, INT, Buffer, Expr, Kind, Range
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.spelling import host_text
from warp_eval.target.syntax import bound_by, in_scope, jumps_in, read_by

_PLAIN = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)


@dataclass
class Stepper:
    """`after` gives its value after so many turns."""

    name: str
    span: Range
    after: Callable[[Expr], Expr]

    def enter(self, b: Walker) -> None:
        write(b, (b.frame.key, self.name), self.after(turn_number(self.span)))

    def leave(self, b: Walker) -> None:
        write(b, (b.frame.key, self.name), self.after(turn_count(self.span)))


def _steps_in(b: Walker, loop: ast.For) -> Iterator[tuple[str, ast.expr, bool]]:
    """Each name with its step, and whether that is taken away. A sum that nothing reads is none."""
    target: ast.expr
    for each in loop.body if not jumps_in(loop.body) else ():
        if isinstance(each, ast.AugAssign):
            target, step, op = each.target, each.value, each.op
        elif isinstance(each, ast.Assign) and isinstance(each.value, ast.BinOp):
            target, step, op = each.targets[0], each.value.right, each.value.op
            if each.targets[1:] or ast.unparse(target) != ast.unparse(each.value.left):
                continue
        else:
            continue
        if not isinstance(target, ast.Name) or not isinstance(op, (ast.Add, ast.Sub)):
            continue
        others = [loop.target, *(other for other in loop.body if other is not each)]
        is_read = any(target.id in read_by(other) for other in others)
        is_alone = is_own(b, target.id) and target.id not in bound_by(others)
        assigned = [*b.facts.assigned[b.chain, loop], *(key_of(b, n) for n in bound_by([loop]))]
        is_fixed = all(key_of(b, name) not in assigned for name in read_by(step))
        if (
            is_read
            and is_alone
            and is_fixed
            and all(isinstance(e, _PLAIN) for e in in_scope([step]))
        ):
            yield target.id, step, isinstance(op, ast.Sub)


def steppers_of(b: Walker, loop: ast.For, span: Range) -> list[Stepper]:
    """Before the loop is entered. In a thread, whole numbers are left as they are."""
    if not (span.start.on_host and span.stop.on_host):
        return []
    found = []
    for name, source, is_taken_away in _steps_in(b, loop):
        key = (b.frame.key, name)
        first = peek(b, key)
        step = b.evaluate(source) if isinstance(first, Expr) else None
        if not (isinstance(first, Expr) and isinstance(step, Expr) and step.on_host):
            continue
        first = first if b.in_kernel else b.to_host(first)
        step = apply(b, "negative", [step], "-{}") if is_taken_away else step
        kind = apply(b, "add", [first, step], "{} + {}").kind
        if kind.dtype == FLOAT.dtype and first.on_host:
            found.append(Stepper(name, span, _summed(b, name, first, step, span, kind)))
        elif kind == INT and step.is_const and not b.in_kernel:
            found.append(Stepper(name, span, _counted(b, b.small(first), step)))
    return found


def _counted(b: Walker, first: Expr, step: Expr) -> Callable[[Expr], Expr]:
    return lambda turns: plus(first, apply(b, "multiply", [turns, step], "{} * {}"))


def _summed(
    b: Walker, name: str, first: Expr, step: Expr, span: Range, kind: Kind
) -> Callable[[Expr], Expr]:
    """The host adds the steps up in order, since `first + turn * step` rounds otherwise."""
    table = Buffer(b.names.fresh(f"{name}_steps"), FLOAT.dtype, (plus(turn_count(span), 1),))
    values = f"stepped({host_text(first)}, {host_text(step)}, {host_text(turn_count(span))})"
    b.line("transfer", f"{table.name} = upload({values})")
    b.sealed.add(table)
    return lambda turns: cast(load(table, (turns,)), kind)
