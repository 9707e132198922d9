"""Names for the values that the author did not name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from warp_eval.lower.ir.expr import INT, Buffer, Expr
from warp_eval.lower.ir.spelling import host_text

_OPERATORS: dict[type, str] = {
    ast.Div: "over",
    ast.FloorDiv: "over",
    ast.Add: "plus",
    ast.Sub: "less",
    ast.USub: "minus",
    ast.Mod: "mod",
}
_NUMBERS: dict[object, str] = {0.5: "half", 1: "one", 2: "two", 3: "three", 4: "four"}
_SILENT = re.compile(r"np|math|small|(float|int)\d*")
_LONGEST = 24
RESULTS = {
    "add": "total",
    "multiply": "product",
    "minimum": "least",
    "maximum": "most",
    "logical_or": "found",
    "logical_and": "always",
    "argmin": "least",
    "argmax": "most",
}


def stem_of(name: str) -> str:
    """Without the number that tells it from a namesake."""
    return re.sub(r"_\d+$", "", name)


def element_name(buffer: Buffer, index: Sequence[Expr], *, short: bool = False) -> str:
    """`x[i, 0]` is `x_i_0`, or for short `x_0`."""
    places = [str(each.data) for each in index if each.is_const or not (each.args or short)]
    if buffer.dtype.kind == "c" and index[-1].is_const:
        places[-1] = ("re", "im")[index[-1].data]
    return "_".join([stem_of(buffer.name), *places])


def value_name(expr: Expr) -> str:
    while expr.op == "cast":
        expr = expr.args[0]
    if expr.op == "load":
        return element_name(expr.data, expr.args)
    if expr.op in ("index", "narrow") and expr.args[0].buffers:
        return value_name(expr.args[0])
    own = [var.data for var in sorted(expr.free, key=lambda v: v.serial) if not var.on_host]
    if expr.kind == INT and own:
        return f"{own[0]}_{'wrapped' if expr.op == 'wrap' else 'at'}"
    return "holds" if expr.kind.family == "b" else "term"


def parameter_name(expr: Expr) -> str:
    """`dt / dx ** 2` is `dt_over_dx_sq`."""
    words = _words(ast.parse(host_text(expr), mode="eval"))
    name = "_".join(word for word in words if word and not _SILENT.fullmatch(word))
    if len(name) <= _LONGEST:
        return name
    variables = dict.fromkeys(str(var.data) for var in sorted(expr.free, key=lambda v: v.serial))
    return "_".join([*list(variables)[:2], "factor"])


def _words(part: ast.AST) -> Iterator[str]:
    if isinstance(part, ast.Name):
        yield part.id.removesuffix("_host").strip("_")
    elif isinstance(part, ast.Constant):
        yield _NUMBERS.get(part.value, str(part.value) if isinstance(part.value, int) else "c")
    elif isinstance(part, ast.BinOp) and isinstance(part.op, ast.Pow):
        yield from _words(part.left)
        yield "sq" if getattr(part.right, "value", None) == 2 else "pow"
    else:
        yield _OPERATORS.get(type(part), "")
        for child in ast.iter_child_nodes(part):
            yield from _words(child)
        yield getattr(part, "attr", "")
