"""How large a whole number can be, which decides the bits that it is computed in."""

from __future__ import annotations

from warp_eval.lower.ir.expr import INT, Expr, Kind, Var

SMALL = 2**28
"""Sizes stay below this, so that sums of several fit the 32 bits that Warp indexes with."""


def magnitude(expr: Expr) -> int:
    """A bound on a whole number's absolute value."""
    op, args = expr.op, expr.args
    if expr.is_const:
        return abs(int(expr.data))
    if isinstance(expr, Var):
        if expr.range:
            return max(magnitude(expr.range.start), magnitude(expr.range.stop))
        if expr.is_small or expr.definition:
            return magnitude(expr.definition) if expr.definition else SMALL
    elif op == "linear":
        weighted = sum(abs(factor) * magnitude(atom) for factor, atom in zip(expr.data[0], args))
        return int(weighted + abs(expr.data[1]))
    elif op == "multiply" and expr.kind == INT:
        return magnitude(args[0]) * magnitude(args[1])
    elif op in ("wrap", "index"):
        return magnitude(args[1])
    elif op in ("minimum", "maximum", "select"):
        return max(magnitude(args[-1]), magnitude(args[-2]))
    elif op in ("quotient", "check", "absolute", "named", "cast") and args[0].kind.family != "f":
        return min(magnitude(args[0]), _largest(expr.kind)) if expr.kind.family != "u" else 2**62
    elif op == "narrow" or (op == "reduce" and expr.data[0].startswith("arg")):
        return SMALL
    return _largest(expr.kind)


def _largest(kind: Kind) -> int:
    return 1 if kind.family == "b" else int(min(2 ** (8 * kind.dtype.itemsize), 2**62))
