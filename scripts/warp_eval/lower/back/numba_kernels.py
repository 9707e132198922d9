"""Kernels for Numba. Each does one part of the first thread axis, and `prange` runs the parts."""

from __future__ import annotations

from collections.abc import Sequence

from warp_eval.lower.analyses.certainty import certain_parts
from warp_eval.lower.analyses.work import likely_product
from warp_eval.lower.back.kernels import (
    FAILED,
    OWN_NAME,
    Parameter,
    Printer,
    name_of,
    three_halves_sign,
)
from warp_eval.lower.back.launch_work import is_even, operations_of
from warp_eval.lower.back.layout import indented
from warp_eval.lower.ir.build import COMPARISONS, const, product
from warp_eval.lower.ir.expr import FLOAT, INT, Buffer, Expr, Range, Var, is_relabelled
from warp_eval.lower.ir.loops import signed_turn_count
from warp_eval.lower.ir.spelling import (
    INFIX,
    PREFIX,
    dtype_text,
    host_text,
    neat,
    number_text,
    sum_text,
    type_text,
)
from warp_eval.lower.ir.statements import Helper, Launch, Store, flattened

# Numba's `np.floor_divide` floors a rounded quotient, where its `//` is Python's and NumPy's.
_OPERATORS = {**INFIX, "quotient": "//", "floor_divide": "//", "power": "**"}
_WITHOUT_BRANCH = {"logical_and": "&", "logical_or": "|"}
_FUNCTIONS = {
    "erf": "math.erf",
    "erfc": "math.erfc",
    "absolute": "abs",
    "whole_power": "np.power",
    **{name: name for name in ("square", "wrap", "hypot")},
}
_MAY_WANT_THREADS = 400
"""From this many operations, a larger call may well be worth a threaded form."""


class NumbaPrinter(Printer):
    def kernel(self, launch: Launch) -> list[str]:
        self.thread_names(launch)
        stores = [each for each in flattened(launch.body) if isinstance(each, Store)]
        can_share = launch.threads and not any(each.atomic not in (None, "add") for each in stores)
        work = operations_of(launch)
        if can_share and likely_product(work) >= _MAY_WANT_THREADS:
            summed = list(dict.fromkeys(each.buffer for each in stores if each.atomic == "add"))
            return self._threaded(launch, summed, f"parts_for({host_text(product(work))})")
        body = self._nest(launch.threads, launch)
        name = self.define(launch, _compiled(list(map(name_of, self.parameters)), body))
        arguments = ", ".join(map(self._argument, self.parameters))
        return [*self.module.borrowed(name, launch), f"{name}({arguments})"]

    def _threaded(self, launch: Launch, summed: list[Buffer], count: str) -> list[str]:
        """Each part has sums of its own, in place of the arrays that are added to atomically."""
        part, parts = self.names.fresh("part"), self.names.fresh("parts")
        sums: dict[Parameter, str] = {each: f"{each.name}_sums" for each in summed}
        names = [parts, *(sums.get(each) or name_of(each) for each in self.parameters)]
        body = [f"{each.name} = {sums[each]}[{part}]" for each in summed]
        body += self._own_part(launch, part, parts)
        body += indented(self._nest(launch.threads[1:], launch))
        name = self.define(launch, [*_compiled([part, *names], body), "", "", *_parts(part, names)])
        arguments = [sums.get(each) or self._argument(each) for each in self.parameters]
        return [
            *self.module.borrowed(name, launch),
            *(f"{sums[each]} = own_sums({each.name}, {count})" for each in summed),
            f"launch({', '.join([name, f'{name}_threaded', count, *arguments])})",
            *(f"add_sums({each.name}, {sums[each]})" for each in summed),
        ]

    def _own_part(self, launch: Launch, part: str, parts: str) -> list[str]:
        """Turns of unequal length are dealt out one by one."""
        span = launch.threads[0]
        count = neat(self.expr(signed_turn_count(span)))
        dealt = f"range({part}, {count}, {parts})"
        turns = f"share({count}, {part}, {parts})" if is_even(launch) else dealt
        return [f"for {self.local(span.var)} in {turns}:", *indented(self.shifted(span))]

    def _nest(self, spans: Sequence[Range], launch: Launch) -> list[str]:
        lines = self.body(launch.body)
        for span in reversed(spans):
            turns = self.range_text(span, (span.start, span.stop))
            lines = [f"for {self.local(span.var)} in {turns}:", *indented(lines)]
        return lines

    def _argument(self, parameter: Parameter) -> str:
        """Numba goes by the type that a number has at run time."""
        if not isinstance(parameter, Var) or parameter.kind == INT:
            return name_of(parameter)
        return f"{type_text(parameter.kind)}({parameter.data})"

    def function(self, helper: Helper, body: list[str]) -> list[str]:
        names = [*map(self.local, helper.parameters), *map(name_of, self.parameters)]
        return _compiled(names, body)

    def skip_turn(self) -> str:
        return "continue"

    def element(self, buffer: Buffer, index: Sequence[Expr]) -> str:
        places = [self.expr(each) if each.is_const else f"ix({self.expr(each)})" for each in index]
        return f"{buffer.name}[{', '.join(places)}]"

    def atomic(self, store: Store) -> str:
        own, value = self.element(store.buffer, store.index), self.expr(store.value)
        how = str(store.atomic)[:3]
        return f"{own} += {value}" if how == "add" else f"{own} = {how}({own}, {value})"

    def expr(self, expr: Expr) -> str:
        op, args, kind = expr.op, expr.args, expr.kind
        is_native = kind.dtype in (INT.dtype, FLOAT.dtype) or kind.family == "b"
        if isinstance(expr, Var):
            return self.local(expr)
        if expr.is_const and is_native:
            return self.literal(expr)
        if expr.is_const:
            return f"{dtype_text(kind.dtype)}({number_text(expr.data)})"
        if op == "load":
            return self.element(expr.data, args)
        if op == "call":
            return self.call(expr)
        if op == "narrow" or is_relabelled(expr):
            return self.expr(args[0])
        texts = [f"({self.expr(arg)})" for arg in args]
        if op == "cast":
            return f"{dtype_text(kind.dtype)}{texts[0]}"
        text = self.operation(expr, texts)
        # Numba widens the narrower whole types, where NumPy wraps round.
        return f"{dtype_text(kind.dtype)}({text})" if kind.is_whole and not is_native else text

    def literal(self, expr: Expr) -> str:
        is_least = expr.kind.is_whole and expr.data == -(2**63)
        return f"({-(2**63) + 1} - 1)" if is_least else number_text(expr.data)

    def operation(self, expr: Expr, args: list[str]) -> str:
        op = expr.op
        if op == "linear":
            return sum_text(zip(expr.data[0], args), expr.data[1])
        if op == "index":
            return f"checked({args[0]}, {args[1]}, {FAILED})"
        if op == "select":
            return f"{args[1]} if {args[0]} else {args[2]}"
        if sign := three_halves_sign(expr):
            return f"{self.expr(const(1, expr.kind))} / " * (sign < 0) + f"three_halves{args[0]}"
        if op in _WITHOUT_BRANCH and _is_free_after(*expr.args):
            return f" {_WITHOUT_BRANCH[op]} ".join(args)
        if op in _OPERATORS:
            return f" {_OPERATORS[op]} ".join(args)
        if op in PREFIX:
            return PREFIX[op] + args[0]
        if op in ("minimum", "maximum") and expr.kind.is_whole:
            return f"{op[:3]}({', '.join(args)})"
        return f"{_FUNCTIONS.get(op, f'np.{op}')}({', '.join(args)})"


def _is_free_after(first: Expr, second: Expr) -> bool:
    """Whether it only compares what is at hand, which is cheaper than a branch wrongly guessed."""
    if not second.args or second in certain_parts([first]):
        return second.op != "call"
    is_plain = second.op in (*COMPARISONS, *_WITHOUT_BRANCH, "logical_not", "cast")
    return is_plain and all(_is_free_after(first, each) for each in second.args)


def _compiled(names: Sequence[str], body: list[str]) -> list[str]:
    return ["@compiled", f"def {OWN_NAME}({', '.join(names)}):", *indented(body)]


def _parts(part: str, names: Sequence[str]) -> list[str]:
    """The function that runs all parts at once. The first name is that of their count."""
    signature = ", ".join(names)
    return [
        "@in_parallel",
        f"def {OWN_NAME}_threaded({signature}):",
        f"    for {part} in numba.prange({names[0]}):",
        f"        {OWN_NAME}(np.int64({part}), {signature})",
    ]
