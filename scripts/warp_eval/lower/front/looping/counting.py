"""`while i < n: ...; i += 1` is a loop over a range."""

from __future__ import annotations

import ast
import functools

from warp_eval.lower.front.language.variables import is_own, look_up
from warp_eval.lower.front.source import located
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import make, plus
from warp_eval.lower.ir.expr import INT, Expr, is_stable
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import bound_by, jumps_in, read_by


@functools.cache
def as_range_loop(loop: ast.While) -> ast.For | None:
    test, (*body, last) = loop.test, loop.body
    if not isinstance(test, ast.Compare) or not isinstance(test.left, ast.Name) or not body:
        return None
    name, bound = test.left.id, test.comparators[0]
    counts = ast.unparse(last) in (f"{name} += 1", f"{name} = {name} + 1")
    is_below = [type(each) for each in test.ops] in ([ast.Lt], [ast.LtE])
    is_fixed = {name, *read_by(bound)}.isdisjoint(bound_by(body)) and name not in read_by(bound)
    calls = {ast.unparse(each.func) for each in ast.walk(bound) if isinstance(each, ast.Call)}
    if not (counts and is_below and is_fixed) or jumps_in(body) or calls - {"len"}:
        return None
    over = ast.Name(f"<range {loop.lineno}>", ast.Load())
    made = ast.For(ast.Name(name, ast.Store()), over, body, [])
    return located(made, loop)


def count_through(b: Walker, loop: ast.While, counted: ast.For) -> None:
    """Unsupported if the bound turns out to be no fixed whole number."""
    assert isinstance(loop.test, ast.Compare) and isinstance(counted.target, ast.Name)
    assert isinstance(counted.iter, ast.Name)
    [source], name = loop.test.comparators, counted.target.id
    first, bound = look_up(b, name), b.evaluate(source)
    is_whole = (
        isinstance(first, Expr) and isinstance(bound, Expr) and first.kind == bound.kind == INT
    )
    if not is_whole or not is_stable(bound) or not is_own(b, name):
        raise Unsupported("it does not count to a fixed whole number")
    first, stop = b.pin(first, name), plus(bound, int(isinstance(loop.test.ops[0], ast.LtE)))
    b.frame.locals.add(counted.iter.id)
    b.variables[b.frame.key, counted.iter.id] = b.call(range, [first, stop], {})
    b.execute([counted])
    if b.evaluate(source) is not bound:
        raise Unsupported("its bound changes")
    b.assign(counted.target, make("maximum", first, stop))
