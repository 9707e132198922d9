"""A loop's first turn apart, where it turns a 0 or None into the array that the others update."""

from __future__ import annotations

import ast
import functools
from dataclasses import replace
from typing import Any, Union

from warp_eval.lower.front.language.branches import truth
from warp_eval.lower.front.language.variables import look_up
from warp_eval.lower.front.looping.iterating import length_of
from warp_eval.lower.front.source import located
from warp_eval.lower.front.values import Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, make, plus, select
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import jumps_in

LoopNode = Union[ast.For, ast.While]


def can_be_peeled(over: Any) -> bool:
    return over is None or (isinstance(over, Series) and not over.holds)


def after_first_turn(b: Walker, node: LoopNode, over: Any) -> tuple[LoopNode, Any]:
    """Runs it, and gives the loop that is left."""
    chain, origin = b.chain, b.origin
    b.chain = (*chain, node, "first")
    b.frame.locals.update(_flags(node))
    if isinstance(node, ast.For):
        b.assume(make("greater", length_of(over), ZERO))
        b.assign(node.target, over.item(over.start))
    else:
        b.assume(truth(b, b.evaluate(node.test)))
    b.execute(_first_turn(node))
    b.chain, b.origin, b.frame.statement = chain, origin, node
    if isinstance(node, ast.While):
        return _unless_ended(node), None
    has_ended, start = look_up(b, _flags(node)[1]), plus(over.start, over.step)
    stop = select(has_ended if b.in_kernel else b.to_host(has_ended), start, over.stop)
    return node, replace(over, start=start, stop=b.small(stop))


def _flags(node: LoopNode) -> tuple[str, str]:
    return f"<jumped {node.lineno}>", f"<ended {node.lineno}>"


def _is_unset(flag: str) -> ast.expr:
    return ast.UnaryOp(ast.Not(), ast.Name(flag, ast.Load()))


@functools.cache
def _unless_ended(node: ast.While) -> ast.While:
    test = ast.BoolOp(ast.And(), [_is_unset(_flags(node)[1]), node.test])
    return located(ast.While(test, node.body, []), node)


@functools.cache
def _first_turn(node: LoopNode) -> list[ast.stmt]:
    """The body, with flags for its `break` and `continue`."""
    jumped, ended = _flags(node)

    def setting(flags: list[str], value: bool, at: ast.stmt) -> list[ast.stmt]:
        names = [ast.Name(each, ast.Store()) for each in flags]
        return [located(ast.Assign([name], ast.Constant(value)), at) for name in names]

    def without_jumps(body: list[ast.stmt]) -> list[ast.stmt]:
        place = next((k for k, each in enumerate(body) if jumps_in([each])), None)
        if place is None:
            return body
        first, rest = body[place], without_jumps(body[place + 1 :])
        if isinstance(first, (ast.Break, ast.Continue)):
            flags = [jumped, ended] if isinstance(first, ast.Break) else [jumped]
            return [*body[:place], *setting(flags, True, first)]
        if not isinstance(first, ast.If):
            raise Unsupported("its first turn differs, and may be left from a `with` or `try`")
        made = ast.If(first.test, without_jumps(first.body), without_jumps(first.orelse))
        after = [located(ast.If(_is_unset(jumped), rest, []), rest[0])] if rest else []
        return [*body[:place], located(made, first), *after]

    return [*setting([jumped, ended], False, node.body[0]), *without_jumps(node.body)]
