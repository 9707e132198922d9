"""Kernels for Warp, which converts nothing by itself and counts in 32 bits."""

from __future__ import annotations

import math
from collections.abc import Sequence

from warp_eval.lower.back.kernels import (
    FAILED,
    OWN_NAME,
    Parameter,
    Printer,
    name_of,
    three_halves_sign,
)
from warp_eval.lower.back.layout import indented
from warp_eval.lower.ir.build import const
from warp_eval.lower.ir.expr import INT, MOST_BUFFER_AXES, Buffer, Expr, Kind, Var
from warp_eval.lower.ir.loops import signed_turn_count
from warp_eval.lower.ir.magnitudes import SMALL, magnitude
from warp_eval.lower.ir.spelling import INFIX, PREFIX, host_text, sum_text, tuple_text
from warp_eval.lower.ir.statements import Body, Helper, Launch, Store
from warp_eval.lower.notes import Refusal

_SAME_NAME = """sqrt cbrt exp log log2 log10 sin cos tan sinh cosh tanh floor ceil trunc rint
    isnan isinf isfinite copysign erf erfc""".split()
_FUNCTIONS = {
    **{name: f"wp.{name}" for name in _SAME_NAME},
    **{f"arc{name}": f"wp.a{name}" for name in ("tan", "tan2")},
    "absolute": "wp.abs",
    "power": "wp.pow",
}
_WHOLE_FUNCTIONS = {
    "minimum": "wp.min",
    "maximum": "wp.max",
    **{name: f"whole_{name}" for name in ("remainder", "floor_divide")},
}


def _is_narrow(expr: Expr) -> bool:
    """Warp counts threads and turns in 32 bits, whatever is known of their bounds."""
    is_counter = isinstance(expr, Var) and expr.range is not None
    return expr.kind == INT and (is_counter or magnitude(expr) < 2**31)


def _type_of(kind: Kind) -> str:
    return "bool" if kind.family == "b" else f"{kind.family}{8 * kind.dtype.itemsize}"


def _array_type(buffer: Buffer) -> str:
    element = "wp.bool" if buffer.element.family == "b" else _type_of(buffer.element)
    return f"wp.array[{element}]" if buffer.rank == 1 else f"wp.array{buffer.rank}d[{element}]"


def _whole_type(*, narrow: bool) -> str:
    return "int" if narrow else "i64"


def _wide_sum(factors: Sequence[int], args: Sequence[str], constant: int) -> str:
    """A plain literal has 32 bits."""
    terms = [(f, arg if abs(f) == 1 else f"i64({abs(f)}) * {arg}") for f, arg in zip(factors, args)]
    terms += [(constant, f"i64({abs(constant)})")] if constant else []
    return sum_text([(1 if factor > 0 else -1, text) for factor, text in terms], 0)


class WarpPrinter(Printer):
    def kernel(self, launch: Launch) -> list[str]:
        for each in self.parameters:
            if isinstance(each, Buffer) and each.rank > MOST_BUFFER_AXES:
                raise Refusal(launch.origin, f"`{each.name}` has more axes than Warp's arrays can")
        launcher, names, work = self.threads(self.thread_names(launch), self.schedule(launch.body))
        head = [f"{', '.join(names)} = wp.tid()"] if names else []
        head += [line for span in launch.threads for line in self.shifted(span)]
        body = indented([*head, *self.block(work)])
        name = self.define(launch, ["@wp.kernel", self._header(), *body])
        sizes = tuple_text([host_text(signed_turn_count(span)) for span in launch.threads] or ["1"])
        arguments = ", ".join([name, sizes, *map(self._argument, self.parameters)])
        return [*self.module.borrowed(name, launch), f"{launcher}({arguments})"]

    def threads(self, names: list[str], body: Body) -> tuple[str, list[str], Body]:
        """The function that launches them, the names of their indexes, and what each does."""
        return "launch", names, body

    def _argument(self, parameter: Parameter) -> str:
        """Warp would wrap a whole number that is too large for its parameter."""
        is_wide = isinstance(parameter, Var) and parameter.kind == INT and not _is_narrow(parameter)
        return f"np.int64({name_of(parameter)})" if is_wide else name_of(parameter)

    def function(self, helper: Helper, body: list[str]) -> list[str]:
        return ["@wp.func", self._header(helper.parameters), *indented(body)]

    def _header(self, own: Sequence[Var] = ()) -> str:
        return f"def {OWN_NAME}({', '.join(map(self._declared, [*own, *self.parameters]))}):"

    def _declared(self, each: Parameter) -> str:
        if isinstance(each, str):
            return f"{each}: wp.array[int]"
        if isinstance(each, Var):
            return f"{self.local(each)}: {'int' if _is_narrow(each) else _type_of(each.kind)}"
        return f"{each.name}: {_array_type(each)}"

    def element(self, buffer: Buffer, index: Sequence[Expr]) -> str:
        return f"{buffer.name}[{', '.join(map(self.bound, index))}]"

    def atomic(self, store: Store) -> str:
        value = self.as_kind_of(store.value, Var("element", store.buffer.element))
        operands = [store.buffer.name, *map(self.bound, store.index), value]
        return f"wp.atomic_{str(store.atomic)[:3]}({', '.join(operands)})"

    def bound(self, expr: Expr) -> str:
        return self._sized(expr, narrow=True)

    def as_kind_of(self, value: Expr, var: Expr, *, declares: bool = False) -> str:
        text = self._sized(value, narrow=_is_narrow(var))
        # Only a variable that starts from a constructor may change inside a loop.
        return f"{_type_of(var.kind)}({text})" if declares and text.isidentifier() else text

    def _sized(self, expr: Expr, *, narrow: bool) -> str:
        """A whole number of Python's in 32 or in 64 bits. Any other type stays as it is."""
        if expr.kind.dtype != INT.dtype:
            return self.expr(expr)
        if expr.is_const:
            return str(expr.data) if narrow else self._literal(expr)
        if expr.op == "cast" and expr.args[0].kind.dtype == INT.dtype:
            return self._sized(expr.args[0], narrow=narrow)
        if expr.op == "cast":
            text, fits = self.expr(expr.args[0]), narrow and _type_of(expr.args[0].kind) == "i32"
        else:
            text, fits = self.expr(expr), _is_narrow(expr) == narrow
        return text if fits else f"{_whole_type(narrow=narrow)}({text})"

    def _literal(self, expr: Expr) -> str:
        value = expr.data.item() if hasattr(expr.data, "item") else expr.data
        if expr.kind.family == "b":
            return str(value)
        if expr.kind.family == "f" and not math.isfinite(value):
            value = "wp.nan" if math.isnan(value) else "wp.inf" if value > 0 else "-wp.inf"
        elif expr.kind.is_whole and value == -(2**63):
            return f"(i64({value + 1}) - i64(1))"
        elif expr is const(SMALL):
            value = "SIZE_LIMIT"
        return f"{_type_of(expr.kind)}({value})"

    def expr(self, expr: Expr) -> str:
        """In the width that `_is_narrow` gives it."""
        op, args = expr.op, expr.args
        if isinstance(expr, Var):
            return self.local(expr)
        if expr.is_const:
            return str(expr.data) if _is_narrow(expr) else self._literal(expr)
        if op == "load":
            return self.element(expr.data, args)
        if op == "call":
            return f"int({self.call(expr)})" if _is_narrow(expr) else self.call(expr)
        if op == "cast":
            return self._cast(expr)
        if op == "narrow":
            return self.bound(args[0])
        if op == "index":
            return f"checked({self._plain(args[0])}, {self.bound(args[1])}, {FAILED})"
        wholes = [each for each in (*args, expr) if each.kind.dtype == INT.dtype]
        narrow = all(map(_is_narrow, wholes))
        operands = [f"({self._sized(arg, narrow=narrow)})" for arg in args]
        text = self._operation(expr, operands, narrow)
        return f"int({text})" if _is_narrow(expr) and not narrow else text

    def _cast(self, expr: Expr) -> str:
        [inner] = expr.args
        if expr.kind.dtype == INT.dtype:
            return self._sized(expr, narrow=_is_narrow(expr))
        if inner.kind.dtype == expr.kind.dtype:
            return self.expr(inner)
        return f"{_type_of(expr.kind)}({self._plain(inner)})"

    def _plain(self, expr: Expr) -> str:
        """For a place that takes any whole type, and so needs no widening."""
        while expr.op == "cast" and expr.kind.dtype == INT.dtype and expr.args[0].kind.is_whole:
            if expr.args[0].kind.dtype.name == "uint64":
                break
            expr = expr.args[0]
        return self.expr(expr)

    def _operation(self, expr: Expr, args: list[str], narrow: bool) -> str:
        op, kind = expr.op, expr.args[0].kind
        if op == "linear":
            factors, constant = expr.data
            if narrow:
                return sum_text(zip(factors, args), constant)
            return _wide_sum(factors, args, constant)
        if op == "select":
            return f"{args[1]} if {args[0]} else {args[2]}"
        if op in INFIX:
            return f" {INFIX[op]} ".join(args)
        if op in PREFIX:
            return PREFIX[op] + args[0]
        if op == "quotient" or (op == "fmod" and not kind.is_whole):
            return f" {'//' if op == 'quotient' else '%'} ".join(args)
        if sign := three_halves_sign(expr):
            return f"{_type_of(kind)}(1.0) / " * (sign < 0) + f"three_halves{args[0]}"
        function = (kind.is_whole and _WHOLE_FUNCTIONS.get(op)) or _FUNCTIONS.get(op, op)
        return f"{function}({', '.join(args)})"
