"""Keeps in a thread's variables the elements that it would go back to memory for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Callable

from warp_eval.lower.analyses.dependence import Access, Turns, accesses
from warp_eval.lower.ir.build import cast
from warp_eval.lower.ir.expr import Buffer, Expr, Place, Var, is_stable, node
from warp_eval.lower.ir.host_lines import each_launch, uses_in
from warp_eval.lower.ir.statements import (
    Assign,
    Body,
    Launch,
    Loop,
    Statement,
    Store,
    flattened,
    jumps_out,
    loaded_in,
    rewritten,
    stored_in,
)
from warp_eval.lower.ir.substitution import replace_nodes
from warp_eval.lower.passes.in_kernels.elements import are_apart, bound_in, is_in_range, with_blocks
from warp_eval.lower.passes.in_kernels.naming import element_name


def in_variables(body: Body, known: Sequence[Expr], needed: Sequence[str]) -> Body:
    uses = uses_in(body, needed)

    def improve(launch: Launch) -> Body:
        for buffer in sorted(stored_in(launch.body), key=lambda each: each.serial):
            is_scratch = buffer.is_fresh and uses[buffer.name] == 1
            without = _without_memory(launch.body, buffer) if is_scratch else None
            launch = replace(launch, body=without or _with_fewer_visits(launch, buffer, known))
        return [launch]

    return each_launch(body, improve)


class _Stretch:
    """The statements of a block from the first that touches a buffer to the last."""

    def __init__(self, block: Body, buffer: Buffer) -> None:
        places = [place for place, each in enumerate(block) if _touches(each, buffer)]
        first, end = (places[0], places[-1] + 1) if places else (0, 0)
        self.before, self.body, self.after = block[:first], block[first:end], block[end:]
        self.buffer = buffer
        self.stores = [each.store for each in _accesses(self.body, buffer) if each.store]
        self.cells = list(dict.fromkeys(each.index for each in self.stores))

    def is_separable(self) -> bool:
        """Whether each written element is one fixed place, that no other index can mean."""
        inner = bound_in(self.body)
        places = [place for cell in self.cells for place in cell]
        if any(not is_stable(each) or each.fallible or each.free & inner for each in places):
            return False
        others = {each.index for each in _accesses(self.body, self.buffer)}
        is_plain = not any(each.atomic for each in self.stores)
        return is_plain and all(a == b or are_apart(a, b) for a in self.cells for b in others)

    def starts_with_store(self, cell: Place) -> bool:
        first = next(each for each in _accesses(self.body, self.buffer) if each.index == cell)
        return first.store in self.body

    def is_revisited(self) -> bool:
        """Whether an element is written in a loop, or always written twice."""
        loops: Body = [each for each in flattened(self.body) if isinstance(each, Loop)]
        certain = [each.index for each in self.stores if each in self.body]
        return len(certain) > len(set(certain)) or self.buffer in stored_in(loops)

    def variables(self, *, short: bool) -> dict[Place, Var]:
        def variable(cell: Place) -> Var:
            name = element_name(self.buffer, cell, short=short)
            mutable = not short or sum(each.index == cell for each in self.stores) > 1
            return Var(name, self.buffer.element, mutable=mutable)

        return {cell: variable(cell) for cell in self.cells}

    def using(self, variables: dict[Place, Var]) -> Body:
        def read(expr: Expr) -> Expr | None:
            return variables.get(expr.args) if expr.data is self.buffer else None

        def assigning(each: Statement) -> Statement:
            if isinstance(each, Store) and each.buffer is self.buffer:
                var = variables[each.index]
                return Assign(each.origin, var, cast(each.value, var.kind))
            return with_blocks(each, lambda block: list(map(assigning, block)))

        body = list(map(assigning, self.body))
        return _in_place(body, lambda expr: replace_nodes(expr, read))


def _touches(each: Statement, buffer: Buffer) -> bool:
    return buffer in loaded_in([each]) or buffer in stored_in([each])


def _accesses(body: Body, buffer: Buffer) -> Iterator[Access]:
    return (each for each in accesses(body) if each.buffer is buffer)


def _in_place(body: Body, change: Callable[[Expr], Expr]) -> Body:
    """`rewritten` makes whole-number variables anew, but later statements still use these."""
    result: Body = []
    for each in body:
        if isinstance(each, Assign):
            result.append(replace(each, value=change(each.value)))
        else:
            result += rewritten([each], change)
    return result


def _without_memory(block: Body, buffer: Buffer) -> Body | None:
    """For an array of which a thread reads only what it has just written."""
    stretch = _Stretch(block, buffer)
    read = {each.index for each in _accesses(stretch.body, buffer)}
    if stretch.is_separable() and read == set(stretch.cells):
        if all(map(stretch.starts_with_store, stretch.cells)):
            return [*stretch.before, *stretch.using(stretch.variables(short=True)), *stretch.after]
    only = stretch.body[0] if len(stretch.body) == 1 else None
    if not isinstance(only, Loop) or _touches(replace(only, body=[]), buffer):
        return None
    inner = _without_memory(only.body, buffer)
    return inner and [*stretch.before, replace(only, body=inner), *stretch.after]


def _with_fewer_visits(launch: Launch, buffer: Buffer, known: Sequence[Expr]) -> Body:
    """An element is now written even where a condition kept it, so it must be this thread's."""
    body = _held(launch.body, buffer, known)
    if len(list(flattened(body))) == len(list(flattened(launch.body))):
        return launch.body
    turns = Turns(launch.threads, body, known)
    is_contested = turns.stores_collide(buffer) or turns.reads_collide(buffer)
    return launch.body if is_contested and not buffer.private else body


def _held(block: Body, buffer: Buffer, known: Sequence[Expr]) -> Body:
    """Loads each element once before its uses, and stores it once after them."""
    stretch = _Stretch(block, buffer)
    if not stretch.is_revisited():
        return block
    unwritten = [cell for cell in stretch.cells if not stretch.starts_with_store(cell)]
    is_safe = stretch.is_separable() and jumps_out(stretch.body) <= {"fail"}
    if not is_safe or not all(is_in_range(buffer, cell, known) for cell in unwritten):
        return [with_blocks(each, lambda inner: _held(inner, buffer, known)) for each in block]
    variables = stretch.variables(short=False)
    first, last = stretch.stores[0].origin, stretch.stores[-1].origin
    loads = [
        Assign(first, variables[cell], node("load", cell, buffer.element, buffer))
        for cell in unwritten
    ]
    stores = [Store(last, buffer, cell, var) for cell, var in variables.items()]
    return [*stretch.before, *loads, *stretch.using(variables), *stores, *stretch.after]
