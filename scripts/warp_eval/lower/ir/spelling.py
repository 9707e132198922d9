"""Host expressions as Python source, and their values in the captured calls."""

from __future__ import annotations

import ast
import importlib
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from warp_eval.lower.ir.build import fold, linear, terms_of
from warp_eval.lower.ir.expr import Expr, Kind, Var

MISSING: Any = object()
"""In place of a sample: this captured call did not give the value."""
INFIX = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
    "logical_and": "and",
    "logical_or": "or",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "left_shift": "<<",
    "right_shift": ">>",
}
PREFIX = {"negative": "-", "logical_not": "not ", "invert": "~"}
_TEMPLATES = {
    "divide": "np.divide({}, {})",
    "wrap": "{} % {}",
    "quotient": "{} // {}",
    "narrow": "small({})",
    "named": "{}",
    "complex": "complex({}, {})",
    "select": "{1} if {0} else {2}",
}


def neat(source: str) -> str:
    """Without the brackets that were put round every operand."""
    return ast.unparse(ast.parse(source, mode="eval"))


def dtype_text(dtype: np.dtype[Any]) -> str:
    return "np.bool_" if dtype.kind == "b" else f"np.{dtype.name}"


def type_text(kind: Kind) -> str:
    return type(kind.of(0)).__name__ if kind.weak else dtype_text(kind.dtype)


def number_text(value: Any) -> str:
    plain = value.item() if isinstance(value, np.generic) else value
    if isinstance(plain, complex):
        return f"complex({number_text(plain.real)}, {number_text(plain.imag)})"
    return repr(plain).replace("inf", "np.inf").replace("nan", "np.nan")


def sum_text(terms: Iterable[tuple[int, str]], constant: int) -> str:
    signed = [(f, text if abs(f) == 1 else f"{abs(f)} * {text}") for f, text in terms]
    signed = sorted(signed, key=lambda term: term[0] < 0)
    if constant:
        signed.insert(
            0 if signed[0][0] < 0 < constant else len(signed), (constant, f"{abs(constant)}")
        )
    return " ".join(f"{'-' if f < 0 else '+'} {text}" for f, text in signed).removeprefix("+ ")


def host_text(expr: Expr) -> str:
    """A choice keeps its brackets, since the text may become an operand."""
    tree = ast.parse(_text(expr), mode="eval").body
    return f"({ast.unparse(tree)})" if isinstance(tree, ast.IfExp) else ast.unparse(tree)


def natural_text(expr: Expr) -> str:
    """That it is at least zero, without a minus sign."""
    terms, constant = terms_of(expr)
    above = linear({atom: factor for atom, factor in terms.items() if factor > 0})
    below = linear({atom: -factor for atom, factor in terms.items() if factor < 0}, -constant)
    return f"{host_text(above)} >= {host_text(below)}"


def tuple_text(members: Sequence[str]) -> str:
    return f"({', '.join(members)}{',' if len(members) == 1 else ''})"


def shape_text(shape: Sequence[Expr]) -> str:
    return tuple_text([host_text(size) for size in shape])


def _text(expr: Expr) -> str:
    op = expr.op
    if isinstance(expr, Var):
        return str(expr.data)
    if expr.is_const:
        number = number_text(expr.data)
        return number if expr.kind.weak else f"{type_text(expr.kind)}({number})"
    args = [f"({_text(each)})" for each in expr.args]
    if op == "linear":
        return sum_text(zip(expr.data[0], args), expr.data[1])
    if op == "cast":
        return f"{type_text(expr.kind)}{args[0]}"
    if op in ("minimum", "maximum") and expr.kind.is_whole:
        return f"{op[:3]}({args[0]}, {args[1]})"
    if op == "python" or op in _TEMPLATES:
        return str(_TEMPLATES.get(op, expr.data)).format(*args)
    if op in INFIX:
        return f" {INFIX[op]} ".join(args)
    return PREFIX[op] + args[0] if op in PREFIX else f"np.{op}({', '.join(args)})"


def samples_of(expr: Expr) -> list[Any]:
    """Its value in each captured call that gives one. Empty if it varies within a call."""
    return [value for value in aligned_samples(expr) or () if value is not MISSING]


def aligned_samples(expr: Expr) -> tuple[Any, ...] | None:
    lengths = [len(var.samples or ()) for var in expr.free]
    if not expr.on_host or 0 in lengths:
        return None
    return tuple(_sample(expr, call) for call in range(max(lengths, default=1)))


def _sample(expr: Expr, call: int) -> Any:
    if isinstance(expr, Var):
        assert expr.samples
        return expr.samples[min(call, len(expr.samples) - 1)]
    if expr.is_const:
        return expr.data
    values = [_sample(each, call) for each in expr.args]
    if any(value is MISSING for value in values):
        return MISSING
    if expr.op == "linear":
        return sum(f * int(value) for f, value in zip(expr.data[0], values)) + expr.data[1]
    try:
        if expr.op != "python":
            return fold(expr.op, values, expr.kind)
        names = {f"_{place}": value for place, value in enumerate(values)}
        with np.errstate(all="ignore"):
            return eval(
                expr.data.format(*names),
                {"np": np, "math": math, "imported": importlib.import_module, **names},
            )
    except (ArithmeticError, LookupError, ValueError, NameError):
        return MISSING
