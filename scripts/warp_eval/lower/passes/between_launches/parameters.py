"""What is the same for all threads is computed once by the host, and passed in."""

from __future__ import annotations

from dataclasses import replace
from typing import Callable

from warp_eval.lower.ir.expr import INT, Expr, Var, node
from warp_eval.lower.ir.host_lines import each_launch
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import host_text
from warp_eval.lower.ir.statements import Body, Helper, Launch, Line, expressions_in, rewritten
from warp_eval.lower.ir.substitution import replace_nodes, substitute
from warp_eval.lower.passes.in_kernels.naming import parameter_name


def with_parameters(body: Body, names: Names) -> Body:
    known: dict[Expr, Var] = {}
    return each_launch(body, lambda launch: _Extractor(known, names).extracted(launch))


class _Extractor:
    """`known` are the parameters of all launches so far."""

    def __init__(self, known: dict[Expr, Var], names: Names) -> None:
        self._known, self._names = known, names
        self._lines: dict[Var, Line] = {}
        self._helpers: dict[Helper, Helper] = {}

    def extracted(self, launch: Launch) -> Body:
        threads = [
            counter(span.var.data, self._changed(span.stop), self._changed(span.start), span.step)
            for span in launch.threads
        ]
        same = {old.var: new.var for old, new in zip(launch.threads, threads)}
        body = rewritten(launch.body, lambda expr: self._changed(substitute(expr, same)))
        return [*self._lines.values(), replace(launch, threads=threads, body=body)]

    def _changed(self, expr: Expr) -> Expr:
        return replace_nodes(expr, self._replacement)

    def _replacement(self, expr: Expr) -> Expr | None:
        if expr.op == "call":
            helper, place = expr.data
            if helper not in self._helpers:
                self._helpers[helper] = _rewritten_helper(helper, self._changed)
            args = [self._changed(each) for each in expr.args]
            return node("call", args, expr.kind, (self._helpers[helper], place))
        return self._parameter(expr) if expr.on_host and not _stays(expr) else None

    def _parameter(self, expr: Expr) -> Var:
        if expr not in self._known:
            self._known[expr] = Var(self._names.fresh(parameter_name(expr)), expr.kind, host=True)
            self._known[expr].definition = expr if expr.kind == INT else None
        var = self._known[expr]
        self._lines[var] = Line("let", f"{var.data} = {host_text(expr)}")
        return var


def _rewritten_helper(helper: Helper, change: Callable[[Expr], Expr]) -> Helper:
    body = rewritten(helper.body, change)
    free = frozenset(var for expr in expressions_in(body) for var in expr.free if var.on_host)
    return replace(helper, body=body, free=free)


def _stays(expr: Expr) -> bool:
    """What a kernel can say as plainly itself."""
    if expr.op == "cast":
        source = expr.args[0].kind
        return source.family != "c" and (source.is_whole or not expr.kind.is_whole)
    return (not expr.args and expr.op != "python") or expr.op == "linear"
