"""Prints a kernel's statements. A back end says how types, functions and threads are spelled."""

from __future__ import annotations

import abc
import re
from collections.abc import Iterator, Sequence
from typing import Union

from warp_eval.lower.back.layout import comment, indented, is_comment, statement
from warp_eval.lower.ir.build import ZERO, const, negation
from warp_eval.lower.ir.expr import INT64, Buffer, Expr, Range, Var, walk
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import neat
from warp_eval.lower.ir.statements import (
    Assign,
    Helper,
    If,
    Jump,
    Launch,
    Loop,
    Statement,
    Store,
    Unpack,
    assigned_in,
    can_fail,
    expressions_in,
    loaded_in,
    stored_in,
)
from warp_eval.lower.notes import Origin
from warp_eval.lower.passes.in_kernels.scheduling import scheduled
from warp_eval.lower.passes.in_kernels.tidying import tidied

FAILED = "failed"
OWN_NAME = "<name>"
"""Stands for a function's name in its text, until it has one."""
Parameter = Union[Buffer, Var, str]
_IN_PLACE = {"add": "+=", "subtract": "-=", "multiply": "*="}
_INDEX_NAMES = "ijklmn"


def parameters_of(body: list[Statement], also: Sequence[Expr] = ()) -> list[Parameter]:
    """Arrays that are read, numbers, arrays that are written, and the flag of a failure."""
    written = stored_in(body)
    free = {var for expr in [*expressions_in(body), *also] for var in expr.free if var.on_host}
    groups: list[set[Buffer] | set[Var]] = [loaded_in(body) - written, free, written]
    ordered = [each for group in groups for each in sorted(group, key=lambda p: p.serial)]
    return [*ordered, *([FAILED] if can_fail(body) else [])]  # type: ignore[list-item]


def name_of(parameter: Parameter) -> str:
    if isinstance(parameter, str):
        return parameter
    return parameter.name if isinstance(parameter, Buffer) else str(parameter.data)


def three_halves_sign(expr: Expr) -> int:
    """1 for `x ** 1.5` and -1 for `x ** -1.5`, where a root is much quicker than `pow`."""
    if expr.op != "power" or not expr.args[1].is_const:
        return 0
    return {1.5: 1, -1.5: -1}.get(expr.args[1].data, 0)


class Module:
    """The kernels and helpers so far. Two that differ only in their variables' names are one."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.definitions: list[list[str]] = []
        self.origins: dict[str, Origin] = {}
        self._by_shape: dict[str, str] = {}

    def define(self, source: Launch | Helper, lines: list[str], variables: Sequence[str]) -> str:
        shape = _shape_of(lines, variables)
        if shape not in self._by_shape:
            is_taken = source.name in self.names.taken and "_line" not in source.name
            name = self.names.fresh(source.name + f"_line{source.origin.line}" * is_taken)
            self._by_shape[shape], self.origins[name] = name, source.origin
            self.definitions.append([line.replace(OWN_NAME, name) for line in lines])
        return self._by_shape[shape]

    def borrowed(self, name: str, launch: Launch) -> list[str]:
        """A comment for a launch whose kernel quotes another line."""
        return [] if self.origins[name] == launch.origin else [comment(launch.origin)]


def _shape_of(lines: list[str], variables: Sequence[str]) -> str:
    numbers: dict[str, int] = {}

    def numbered(word: re.Match[str]) -> str:
        return f"${numbers.setdefault(word[0], len(numbers))}" if word[0] in variables else word[0]

    return re.sub(r"(?<![.\w])\w+", numbered, "\n".join(e for e in lines if not is_comment(e)))


class Printer(abc.ABC):
    """Prints one function."""

    def __init__(self, module: Module, parameters: Sequence[Parameter]) -> None:
        self.module, self.parameters = module, list(parameters)
        self.names = Names([*map(name_of, parameters), *module.origins])
        self.helper: Helper | None = None
        self._locals: dict[Var, str] = {}
        self._quoted: list[Origin] = []
        self._free_counters: set[str] = set()

    @abc.abstractmethod
    def expr(self, expr: Expr) -> str: ...

    @abc.abstractmethod
    def element(self, buffer: Buffer, index: Sequence[Expr]) -> str: ...

    @abc.abstractmethod
    def kernel(self, launch: Launch) -> list[str]:
        """Defines it in the module, and gives the host's lines that launch it."""

    @abc.abstractmethod
    def function(self, helper: Helper, body: list[str]) -> list[str]: ...

    @abc.abstractmethod
    def atomic(self, store: Store) -> str: ...

    def as_kind_of(self, value: Expr, var: Expr, *, declares: bool = False) -> str:
        """A value for this variable or parameter."""
        return self.expr(value)

    def bound(self, expr: Expr) -> str:
        return self.expr(expr)

    def skip_turn(self) -> str:
        return "return"

    def define(self, source: Launch | Helper, lines: list[str]) -> str:
        variables = [*map(name_of, self.parameters), *self._locals.values(), *self._free_counters]
        return self.module.define(source, lines, variables)

    def local(self, var: Var) -> str:
        if var.on_host:
            return str(var.data)
        if var not in self._locals:
            self._locals[var] = self.names.fresh(var.data)
        return self._locals[var]

    def thread_names(self, launch: Launch) -> list[str]:
        """An index letter gives way to the author's variable of that name."""
        wanted = {*self.names.taken, *(var.data for var in assigned_in(launch.body))}
        own = {span.var.data for span in launch.threads}
        spare = [each for each in _INDEX_NAMES if each not in wanted | own]
        for span in launch.threads:
            if span.var.data in wanted and span.var.data in _INDEX_NAMES and spare:
                self._locals[span.var] = self.names.fresh(spare.pop(0))
        return [self.local(span.var) for span in launch.threads]

    def call(self, expr: Expr) -> str:
        helper: Helper = expr.data[0]
        extra = parameters_of(helper.body)
        printer = type(self)(self.module, extra)
        printer.helper = helper
        for parameter in helper.parameters:
            printer.local(parameter)
        name = printer.define(helper, printer.function(helper, printer.body(helper.body)))
        self.names.taken.add(name)
        given = [self.as_kind_of(arg, own) for arg, own in zip(expr.args, helper.parameters)]
        return f"{name}({', '.join([*given, *map(name_of, extra)])})"

    def body(self, statements: list[Statement]) -> list[str]:
        return self.block(self.schedule(statements))

    def schedule(self, statements: list[Statement]) -> list[Statement]:
        calls = [each for each in walk(*expressions_in(statements)) if each.op == "call"]
        self.names.taken.update(each.data[0].name for each in calls)
        return scheduled(tidied(statements))

    def range_text(self, span: Range, ends: Sequence[Expr]) -> str:
        start, stop = (neat(self.bound(end)) for end in ends)
        if span.step != 1:
            return f"range({start}, {stop}, {span.step})"
        return f"range({stop})" if ends[0] is ZERO else f"range({start}, {stop})"

    def shifted(self, span: Range) -> list[str]:
        """Turns a thread's number into its place in the range."""
        name, start = self.local(span.var), self.bound(span.start)
        if span.step == 1:
            return [] if span.start is ZERO else [statement(f"{name} += {start}")]
        return [statement(f"{name} = {start} {'-+'[span.step > 0]} {abs(span.step)} * {name}")]

    def block(self, statements: Sequence[Statement]) -> list[str]:
        return [line for each in statements for line in self._statement(each)] or ["pass"]

    def _statement(self, each: Statement) -> Iterator[str]:
        assert isinstance(each, (Assign, Store, Jump, If, Loop, Unpack))
        yield from self._source_of(each.origin)
        if isinstance(each, Assign):
            yield statement(self._assignment(each))
        elif isinstance(each, Store):
            yield statement(self.atomic(each) if each.atomic else self._store(each))
        elif isinstance(each, Unpack):
            call = self.call(each.call)
            yield statement(f"{', '.join(map(self.local, each.results))} = {call}")
        elif isinstance(each, Jump):
            yield from self.jump(each)
        elif isinstance(each, If):
            yield from self._branch(each)
        else:
            yield from self._counted(each, each.range) if each.range else self._repeated(each.body)

    def _source_of(self, origin: Origin) -> Iterator[str]:
        """A line is quoted once, and only named when the kernel comes back to it."""
        if origin.text and [origin] != self._quoted[-1:]:
            yield comment(origin, quoting=origin not in self._quoted)
            self._quoted.append(origin)

    def _assignment(self, each: Assign) -> str:
        var, value, is_declared = each.var, each.value, each.var in self._locals
        can_update = is_declared and (var.kind.family == "f" or var.kind == INT64)
        if can_update and value.op in _IN_PLACE and value.args[0] is var:
            return f"{self.local(var)} {_IN_PLACE[value.op]} {self.as_kind_of(value.args[1], var)}"
        text = self.as_kind_of(value, var, declares=var.mutable and not is_declared)
        return f"{self.local(var)} = {text}"

    def _store(self, each: Store) -> str:
        value = self.as_kind_of(each.value, const(0, each.buffer.element))
        return f"{self.element(each.buffer, each.index)} = {value}"

    def jump(self, each: Jump) -> Iterator[str]:
        if each.to in ("break", "continue"):
            yield each.to
            return
        if each.to == "fail":
            yield f"{FAILED}[0] = 1"
        if self.helper:
            values = each.values or [const(0, kind) for kind in self.helper.results]
            results = [self.as_kind_of(v, Var("result", v.kind)) for v in values]
            yield statement(f"return {', '.join(results)}")
        else:
            yield "return" if each.to == "fail" else self.skip_turn()

    def _branch(self, each: If, keyword: str = "if") -> Iterator[str]:
        if not each.body:
            each = If(each.origin, negation(each.condition), each.orelse)
        yield statement(f"{keyword} {self.expr(each.condition)}:")
        yield from indented(self.block(each.body))
        if len(each.orelse) == 1 and isinstance(each.orelse[0], If):
            yield from self._branch(each.orelse[0], "elif")
        elif each.orelse:
            yield "else:"
            yield from indented(self.block(each.orelse))

    def _counted(self, loop: Loop, span: Range) -> Iterator[str]:
        """A later loop may have the same counter."""
        turns, name = self.range_text(span, loop.ends), self._counter(span.var)
        yield f"for {name} in {turns}:"
        yield from indented(self.block(loop.body))
        del self._locals[span.var]
        self._free_counters.add(name)

    def _counter(self, var: Var) -> str:
        if var not in self._locals and var.data in self._free_counters:
            self._free_counters.remove(var.data)
            self._locals[var] = var.data
        return self.local(var)

    def _repeated(self, body: list[Statement]) -> Iterator[str]:
        # After a failure the values are garbage, on which the loop might never end.
        tests = [f"{FAILED}[0] == 0"] if FAILED in self.parameters else []
        if body and (leaving := _breaks_if(body[0])):
            tests, body = [f"({self.expr(negation(leaving))})", *tests], body[1:]
        yield statement(f"while {' and '.join(tests) or 'True'}:")
        yield from indented(self.block(body))


def _breaks_if(each: Statement) -> Expr | None:
    if not isinstance(each, If) or each.orelse:
        return None
    return (
        each.condition if [getattr(inner, "to", "") for inner in each.body] == ["break"] else None
    )
