"""Statements of a kernel, and of the host code that launches it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Callable, Union

from warp_eval.lower.ir.build import TRUE
from warp_eval.lower.ir.expr import Buffer, Expr, HelperSummary, Kind, Range, Var
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Origin


@dataclass(eq=False)
class Assign:
    origin: Origin
    var: Var
    value: Expr


@dataclass(eq=False)
class Store:
    """With `atomic`, the value is joined to what is there by that operation."""

    origin: Origin
    buffer: Buffer
    index: tuple[Expr, ...]
    value: Expr
    atomic: str | None = None


@dataclass(eq=False)
class Append:
    """One row for a list. It becomes stores before its kernel is launched."""

    origin: Origin
    target: object
    values: tuple[Expr, ...]


@dataclass(eq=False)
class Jump:
    """break, continue, return (with `values`, from a helper) or fail."""

    origin: Origin
    to: str
    values: tuple[Expr, ...] = ()


@dataclass(eq=False)
class If:
    origin: Origin
    condition: Expr
    body: list[Statement]
    orelse: list[Statement] = field(default_factory=list)


@dataclass(eq=False)
class Loop:
    """Without a range it runs until a jump leaves it. `ends` are the range's, once scheduled."""

    origin: Origin
    range: Range | None
    body: list[Statement]
    ends: tuple[Expr, ...] = ()


@dataclass(eq=False)
class Unpack:
    """A call of a helper with several results, once scheduled."""

    origin: Origin
    results: list[Var]
    call: Expr


@dataclass(eq=False)
class Line:
    """Host source. A `let` only defines names, a `guard` only raises, an `allocate` gives fresh
    memory, and a `transfer` uploads. A `read` waits for the device, `device` work is done there,
    an `effect` cannot be undone, and a `step` is anything else."""

    role: str
    text: str


@dataclass(eq=False)
class Launch:
    origin: Origin
    name: str
    threads: list[Range]
    body: list[Statement]


@dataclass(eq=False)
class Block:
    """A compound statement of the host. `range` is set for a loop over one."""

    origin: Origin
    header: str
    body: list[Statement]
    orelse: list[Statement] = field(default_factory=list)
    range: Range | None = None

    @property
    def is_loop(self) -> bool:
        return not self.header.startswith("if ")


@dataclass(eq=False)
class Helper(HelperSummary):
    """A function of scalars that kernels call."""

    origin: Origin
    name: str
    parameters: list[Var]
    body: list[Statement]
    results: list[Kind]


Statement = Union[Assign, Store, Append, Jump, If, Loop, Unpack, Line, Launch, Block]
Body = list[Statement]


def under(origin: Origin, where: Expr, body: list[Statement]) -> list[Statement]:
    return body if where is TRUE else [If(origin, where, body)]


def nested(origin: Origin, ranges: Sequence[Range], body: list[Statement]) -> list[Statement]:
    for span in reversed(ranges):
        body = [Loop(origin, span, body)]
    return body


def blocks_of(statement: Statement) -> list[list[Statement]]:
    if isinstance(statement, (If, Block)):
        return [statement.body, statement.orelse]
    return [statement.body] if isinstance(statement, (Loop, Launch)) else []


def flattened(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        for block in blocks_of(statement):
            yield from flattened(block)


def launches_in(body: list[Statement]) -> list[Launch]:
    return [each for each in flattened(body) if isinstance(each, Launch)]


def own_expressions(statement: Statement) -> tuple[Expr, ...]:
    if isinstance(statement, Assign):
        return (statement.value,)
    if isinstance(statement, Store):
        return (*statement.index, statement.value)
    if isinstance(statement, (Append, Jump)):
        return statement.values
    if isinstance(statement, If):
        return (statement.condition,)
    if isinstance(statement, Launch):
        return tuple(end for span in statement.threads for end in (span.start, span.stop))
    if isinstance(statement, Loop) and statement.range:
        return (statement.range.start, statement.range.stop)
    return ()


def expressions_in(body: list[Statement]) -> list[Expr]:
    return [expr for each in flattened(body) for expr in own_expressions(each)]


def stored_in(body: list[Statement]) -> set[Buffer]:
    return {each.buffer for each in flattened(body) if isinstance(each, Store)}


def loaded_in(body: list[Statement]) -> set[Buffer]:
    return {buffer for expr in expressions_in(body) for buffer in expr.buffers}


def assigned_in(body: list[Statement]) -> set[Var]:
    statements = list(flattened(body))
    loops = {each.range.var for each in statements if isinstance(each, Loop) and each.range}
    return loops | {each.var for each in statements if isinstance(each, Assign)}


def can_fail(body: list[Statement]) -> bool:
    fails = any(isinstance(each, Jump) and each.to == "fail" for each in flattened(body))
    return fails or any(expr.fallible for expr in expressions_in(body))


def jumps_out(body: list[Statement]) -> set[str]:
    """The jumps that leave these statements."""
    found: set[str] = set()
    for statement in body:
        inner = {to for block in blocks_of(statement) for to in jumps_out(block)}
        found |= inner - {"break", "continue"} if isinstance(statement, Loop) else inner
        if isinstance(statement, Jump):
            found.add(statement.to)
    return found


def rewritten(body: list[Statement], change: Callable[[Expr], Expr]) -> list[Statement]:
    """A copy with every expression changed. Loop and named variables are made anew, since they
    carry what is known of their values."""
    return _Rewriter(change).block(body)


def substituted(body: list[Statement], values: Mapping[Var, Expr]) -> list[Statement]:
    return rewritten(body, lambda expr: substitute(expr, values))


class _Rewriter:
    def __init__(self, change: Callable[[Expr], Expr]) -> None:
        self._change = change
        self._renamed: dict[Var, Expr] = {}

    def block(self, body: list[Statement]) -> list[Statement]:
        return [self._statement(each) for each in body]

    def _expr(self, expr: Expr) -> Expr:
        return self._change(substitute(expr, self._renamed))

    def _statement(self, each: Statement) -> Statement:
        if isinstance(each, Assign):
            var, value = each.var, self._expr(each.value)
            if var.definition:
                self._renamed[each.var] = var = Var(var.data, var.kind)
                var.definition = value
            return Assign(each.origin, var, value)
        if isinstance(each, Store):
            index = tuple(map(self._expr, each.index))
            return replace(each, index=index, value=self._expr(each.value))
        if isinstance(each, (Append, Jump)):
            return replace(each, values=tuple(map(self._expr, each.values)))
        if isinstance(each, If):
            condition = self._expr(each.condition)
            return If(each.origin, condition, self.block(each.body), self.block(each.orelse))
        assert isinstance(each, Loop)
        span = each.range
        if span:
            old = span.var
            span = counter(old.data, self._expr(span.stop), self._expr(span.start), span.step)
            self._renamed[old] = span.var
        return Loop(each.origin, span, self.block(each.body))
